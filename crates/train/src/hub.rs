//! Downloads a public model's files from Hugging Face.
//!
//! hf-hub's small releases fail behind mirrors that send no ETag with a range, and its current one brings in an async
//! runtime and the Xet client. One GET for each file is all that is needed.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use crate::{Error, error::InFile, files, progress};

/// A file of the model `name`, which is a folder or is on Hugging Face.
pub fn locate(name: &str, file: &str, cache: &Path) -> Result<PathBuf, Error> {
    if !Path::new(name).is_dir() {
        return fetch(name, file, cache);
    }
    let path = Path::new(name).join(file);
    fs::metadata(&path).in_file(&path).map(|_| path.clone())
}

/// The file's path under `cache`, downloaded unless it is there. `HF_ENDPOINT` names a mirror.
fn fetch(name: &str, file: &str, cache: &Path) -> Result<PathBuf, Error> {
    let folder = cache.join("base").join(name.replace(['/', '\\'], "--"));
    let path = folder.join(file);
    if path.exists() {
        return Ok(path);
    }
    let failed = |cause: String| Error::Fetch { name: name.to_owned(), file: file.to_owned(), cause };
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let request = ureq::builder().try_proxy_from_env(true).build().get(&format!("{hub}/{name}/resolve/main/{file}"));
    let response = request.call().map_err(|cause| failed(cause.to_string()))?;
    let bar = progress::bar(file, response.header("content-length").and_then(|n| n.parse().ok()).unwrap_or(0));

    fs::create_dir_all(&folder).in_file(&folder)?;
    files::write_whole(&path, bar.wrap_read(response.into_reader())).map_err(|cause| failed(cause.to_string()))?;
    bar.finish_and_clear();
    Ok(path)
}
