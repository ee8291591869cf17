//! What `cargo xtask dist` packs for download: the site, and the command line.

use std::{
    env::consts::EXE_SUFFIX,
    fs::File,
    io,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use anyhow::Result;
use chrono::{DateTime, Datelike, Timelike};
use flate2::{Compression, write::GzEncoder};
use xshell::cmd;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{checks, files, tools::Tools};

/// What goes with the binary. The model's pages give the terms of the weights that it carries.
const PAPERS: [(&str, &str); 5] = [
    ("xtask/archive/README.md", "README.md"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("models/README.md", "models/README.md"),
    ("models/pattern.md", "models/pattern.md"),
];

/// Zips a site that has just been built, and puts the zip in its folder.
pub fn site(folder: &Path) -> Result<()> {
    let files = files::under(folder)?;
    let mut zip = ZipWriter::new(File::create(folder.join("tala-site.zip"))?);
    // With the default date of 1980, hosts and browsers would take each new `index.html` for the old one.
    let options = SimpleFileOptions::default().last_modified_time(now()?);
    for file in files {
        zip.start_file_from_path(Path::new("tala-site").join(&file), options)?;
        io::copy(&mut File::open(folder.join(file))?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

fn now() -> Result<zip::DateTime> {
    let now = DateTime::UNIX_EPOCH + UNIX_EPOCH.elapsed()?;
    let [month, day, hour, minute, second] =
        [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(|part| part as u8);
    Ok(zip::DateTime::from_date_and_time(now.year().try_into()?, month, day, hour, minute, second)?)
}

/// A tar, because every tool that unpacks one keeps the binary executable.
pub fn command_line(tools: &Tools) -> Result<PathBuf> {
    let sh = &tools.sh;
    let binary = checks::build_command_line(tools)?;
    let host = cmd!(sh, "rustc --print host-tuple").quiet().read()?;
    let name = format!("tala-{}-{host}", env!("CARGO_PKG_VERSION"));
    let path = sh.create_dir("dist")?.join(format!("{name}.tar.gz"));
    let mut tar = tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::default()));
    tar.mode(tar::HeaderMode::Deterministic);
    tar.append_path_with_name(binary, format!("{name}/tala{EXE_SUFFIX}"))?;
    for (from, to) in PAPERS {
        tar.append_path_with_name(sh.current_dir().join(from), format!("{name}/{to}"))?;
    }
    tar.into_inner()?.finish()?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_zip_holds_every_file_but_itself() -> anyhow::Result<()> {
        let sh = xshell::Shell::new()?;
        let folder = sh.create_temp_dir()?;
        sh.change_dir(folder.path());
        sh.write_file("index.html", "page")?;
        sh.write_file("engine/cpu.js", "worker")?;
        super::site(folder.path())?;
        let mut zip = zip::ZipArchive::new(std::fs::File::open(folder.path().join("tala-site.zip"))?)?;
        assert_eq!(Vec::from_iter(zip.file_names()), ["tala-site/engine/cpu.js", "tala-site/index.html"]);
        assert_eq!(std::io::read_to_string(zip.by_index(0)?)?, "worker");
        assert!(zip.by_index(1)?.last_modified() > Some(zip::DateTime::default()));
        Ok(())
    }
}
