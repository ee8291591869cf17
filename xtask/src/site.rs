//! Builds the static site: the page, the engine, `tala.html` and the npm package.

mod package;
mod policy;
mod single_file;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::{engine, tools::Tools};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// Into the target folder.
    Quick,
    /// The same, without the WebGPU module.
    CpuOnly,
    /// Into `dist/`, through wasm-opt.
    Dist,
}

impl Finish {
    pub fn optimize(self, tools: &Tools, wasm: &Path, more: &[&str]) -> Result<()> {
        if self == Self::Dist {
            cmd!(tools.sh, "wasm-opt -O2 {more...} {wasm} -o {wasm}").quiet().run()?;
        }
        Ok(())
    }
}

/// wasm-opt's options for the page. Copies of a generic function stay whole and side by side, for gzip to find.
const FOR_GZIP: [&str; 3] =
    ["--one-caller-inline-max-function-size=0", "--always-inline-max-function-size=4", "--reorder-functions-by-name"];

/// A site while it is built.
struct Site<'a> {
    tools: &'a Tools,
    folder: PathBuf,
    /// What Trunk wrote for `index.html` to load.
    page_files: Vec<String>,
    /// The name of the engine's folder.
    engine: String,
}

/// Returns the site's folder.
pub fn build(tools: &Tools, finish: Finish) -> Result<PathBuf> {
    let sh = &tools.sh;
    if finish == Finish::Dist {
        tools.wasm_opt()?;
    }
    tools.wasm_builders()?;
    let folder = match finish {
        Finish::Quick => tools.target.join("site"),
        Finish::CpuOnly => tools.target.join("site-cpu"),
        Finish::Dist => sh.current_dir().join("dist"),
    };
    // Trunk's offline mode uses the programs on PATH, but would also keep cargo from fetching crates.
    cmd!(sh, "cargo fetch --locked").quiet().run()?;
    cmd!(sh, "trunk build --offline --dist {folder}").run()?;
    let mut page_files = names(tools, &folder)?;
    page_files.retain(|file| file != "index.html");
    for wasm in page_files.iter().filter(|file| file.ends_with(".wasm")) {
        finish.optimize(tools, &folder.join(wasm), &FOR_GZIP)?;
    }

    let site = Site { tools, engine: engine::build(tools, &folder, finish)?, folder, page_files };
    let page = site.read("index.html")?;
    package::write(&site, &page)?;
    single_file::write(&site, &page, finish)?;
    site.copy_in("www/app", "")?;
    let page = fill(&fill(&page, "__ENGINE__", &site.engine)?, "__FILES__", &site.needed_offline()?.join(" "))?;
    site.write("index.html", &policy::add(tools, &page, policy::HOSTED)?)?;
    Ok(site.folder)
}

impl Site<'_> {
    fn read(&self, file: &str) -> Result<String> {
        Ok(self.tools.sh.read_file(self.folder.join(file))?)
    }

    fn write(&self, file: &str, text: &str) -> Result<()> {
        Ok(self.tools.sh.write_file(self.folder.join(file), text)?)
    }

    /// Copies the files of a folder of the workspace.
    fn copy_in(&self, from: &str, to: &str) -> Result<()> {
        let sh = &self.tools.sh;
        let to = sh.create_dir(self.folder.join(to))?;
        Ok(sh.read_dir(from)?.iter().try_for_each(|file| sh.copy_file(file, &to))?)
    }

    /// The names of the engine's files, without those whose name up to the dot is in `left_out`.
    fn engine_files(&self, left_out: &[&str]) -> Result<Vec<String>> {
        let mut files = names(self.tools, &self.folder.join(&self.engine))?;
        files.retain(|file| !file.split_once('.').is_some_and(|(stem, _)| left_out.contains(&stem)));
        Ok(files)
    }

    /// Both CPU modules are among them, because an update to the browser can change which one it runs.
    fn needed_offline(&self) -> Result<Vec<String>> {
        let mut engine = self.engine_files(&["client", "webgpu"])?;
        // It is the largest, and a first result does not need it.
        engine.sort_by_key(|file| file.starts_with("second-look."));
        let engine = engine.iter().map(|file| format!("{}/{file}", self.engine));
        Ok(self.page_files.iter().cloned().chain(engine).collect())
    }
}

fn names(tools: &Tools, folder: &Path) -> Result<Vec<String>> {
    let files = tools.sh.read_dir(folder)?;
    Ok(files.iter().filter_map(|file| file.file_name()).map(|name| name.to_string_lossy().into()).collect())
}

/// Replaces a marker that must be there.
fn fill(text: &str, marker: &str, with: &str) -> Result<String> {
    ensure!(text.contains(marker), "a file of the site has lost its {marker}");
    Ok(text.replace(marker, with))
}
