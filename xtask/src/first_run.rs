//! The first `cargo xtask serve`, which does not wait for the WebGPU module, by far the slowest to compile.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
};

use anyhow::Result;

use crate::{
    files,
    site::{self, Finish},
    tools::Tools,
};

/// Returns a site's folder as soon as the page works. A site that lacks the WebGPU module gains it later.
pub fn site_to_serve(tools: Tools) -> Result<PathBuf> {
    if tools.target.join("site/tala.html").exists() {
        return site::build(&tools, Finish::Quick);
    }
    let served = site::build(&tools, Finish::CpuOnly)?;
    println!("The page runs on the CPU until the WebGPU module is built.");
    let folder = served.clone();
    thread::spawn(move || match site::build(&tools, Finish::Quick).and_then(|whole| update(&folder, &whole)) {
        Ok(()) => println!("The WebGPU module is built. Reload the page to use it."),
        Err(error) => eprintln!("error: the page stays on the CPU: {error:#}"),
    });
    Ok(served)
}

/// Each file changes at once, `index.html` last. The old engine stays, for the tabs that are open.
fn update(served: &Path, whole: &Path) -> Result<()> {
    let mut files = files::under(whole)?;
    files.sort_by_key(|file| file.ends_with("index.html"));
    let incoming = served.join("incoming");
    for file in files {
        fs::create_dir_all(served.join(&file).with_file_name(""))?;
        fs::copy(whole.join(&file), &incoming)?;
        fs::rename(&incoming, served.join(file))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_update_replaces_the_page_and_keeps_the_old_engine() -> anyhow::Result<()> {
        let sh = xshell::Shell::new()?;
        let (served, whole) = (sh.create_temp_dir()?, sh.create_temp_dir()?);
        for (site, engine) in [(&served, "engine-1"), (&whole, "engine-2")] {
            sh.write_file(site.path().join("index.html"), engine)?;
            sh.write_file(site.path().join(engine).join("cpu.js"), "")?;
        }
        super::update(served.path(), whole.path())?;
        let expected = ["engine-1/cpu.js", "engine-2/cpu.js", "index.html"].map(std::path::Path::new);
        assert_eq!(crate::files::under(served.path())?, expected);
        assert_eq!(sh.read_file(served.path().join("index.html"))?, "engine-2");
        Ok(())
    }
}
