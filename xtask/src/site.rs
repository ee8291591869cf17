//! Builds the static site: the page, the engine and `tala.js`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::{engine, tools::Tools};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// Into the target folder.
    Quick,
    /// Into `dist/`, through wasm-opt.
    Dist,
}

impl Finish {
    pub fn optimize(self, tools: &Tools, wasm: &Path) -> Result<()> {
        if self == Self::Dist {
            tools.wasm_opt()?;
            cmd!(tools.sh, "wasm-opt -O2 {wasm} -o {wasm}").quiet().run()?;
        }
        Ok(())
    }
}

/// Returns the site's folder.
pub fn build(tools: &Tools, finish: Finish) -> Result<PathBuf> {
    let sh = &tools.sh;
    tools.wasm_builders()?;
    let site = match finish {
        Finish::Quick => tools.target.join("site"),
        Finish::Dist => sh.current_dir().join("dist"),
    };
    // Trunk's offline mode uses the programs on PATH, but would also keep cargo from fetching crates.
    cmd!(sh, "cargo fetch --locked").quiet().run()?;
    cmd!(sh, "trunk build --offline --dist {site}").run()?;
    for wasm in sh.read_dir(&site)?.iter().filter(|file| file.extension().is_some_and(|kind| kind == "wasm")) {
        finish.optimize(tools, wasm)?;
    }

    let engine = engine::build(tools, &site, finish)?;
    for file in ["crates/worker/tala.js", "crates/worker/tala.d.ts", "LICENSE-MIT", "LICENSE-APACHE"] {
        sh.copy_file(file, &site)?;
    }
    for file in ["index.html", "tala.js"].map(|file| site.join(file)) {
        sh.write_file(&file, sh.read_file(&file)?.replace("__ENGINE__", &engine))?;
    }
    Ok(site)
}
