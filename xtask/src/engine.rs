//! Builds the engine: the workers' wasm modules with their scripts, the model, and the words that the page fetches.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};
use xshell::cmd;

use crate::{
    files,
    site::Finish,
    tools::{Tools, WASM},
};

/// One binary of `tala-worker`, with one set of features.
pub struct Module {
    pub name: &'static str,
    pub binary: &'static str,
    pub features: &'static str,
}

pub const SHIPPED: [Module; 6] = [
    Module { name: "import", binary: "import", features: "import" },
    Module { name: "review", binary: "review", features: "review" },
    Module { name: "client", binary: "client", features: "client" },
    Module { name: "cpu", binary: "screen", features: "screen" },
    Module { name: "cpu-relaxed", binary: "screen", features: "relaxed-simd" },
    Module { name: "webgpu", binary: "screen", features: "webgpu" },
];

pub const FOR_TESTS: [Module; 3] = [
    Module { name: "cpu", binary: "check", features: "screen" },
    Module { name: "cpu-relaxed", binary: "check", features: "relaxed-simd" },
    Module { name: "webgpu", binary: "check", features: "webgpu" },
];

/// Writes the engine into `site`, in a folder named for its contents so that no cache can mix two builds. Returns that name.
pub fn build(tools: &Tools, site: &Path, finish: Finish) -> Result<String> {
    let sh = &tools.sh;
    let folder = sh.create_dir(site.join("engine"))?;
    for module in SHIPPED.iter().filter(|module| finish != Finish::CpuOnly || module.name != "webgpu") {
        module.build(tools, &folder, finish)?;
    }
    for file in sh.read_dir("models")?.into_iter().filter(|file| file.extension().is_some_and(|kind| kind != "md")) {
        sh.copy_file(file, &folder)?;
    }
    write_texts(tools, &folder)?;
    let mut hash = Sha256::new();
    for file in sh.read_dir(&folder)? {
        hash.update(sh.read_binary_file(file)?);
    }
    let name = format!("engine-{:.12x}", hash.finalize());
    std::fs::rename(folder, site.join(&name))?;
    Ok(name)
}

/// The words that the page fetches only when it needs them: `src/text.rs` and `src/samples.rs` name the files.
fn write_texts(tools: &Tools, folder: &Path) -> Result<()> {
    let sh = &tools.sh;
    for file in sh.read_dir("www/samples")? {
        sh.copy_file(&file, folder.join(format!("text.{}", file.file_name().unwrap_or_default().display())))?;
    }
    let apart = ["results", "counselor", "pattern"];
    for (part, language) in apart.iter().flat_map(|part| [(part, "en"), (part, "fil")]) {
        let name = format!("text.{part}-{language}.txt");
        sh.copy_file(format!("www/locales/{language}/page/{part}.txt"), folder.join(name))?;
    }
    let is_apart = |file: &PathBuf| apart.iter().any(|part| file.ends_with(format!("{part}.txt")));
    let files = sh.read_dir("www/locales/fil/page")?.into_iter().filter(|file| !is_apart(file));
    let filipino: String = files.map(|file| sh.read_file(file)).collect::<Result<_, _>>()?;
    Ok(sh.write_file(folder.join("text.fil.txt"), filipino)?)
}

impl Module {
    /// Writes `{name}.wasm` and `{name}.js`.
    pub fn build(&self, tools: &Tools, folder: &Path, finish: Finish) -> Result<()> {
        let (sh, Self { name, binary, features }) = (&tools.sh, self);
        cmd!(
            sh,
            "cargo build --profile web --target {WASM} --package tala-worker --bin {binary} --features {features}"
        )
        .run()?;
        let built = tools.target.join(WASM).join("web").join(binary).with_extension("wasm");

        let kept = tools.target.join("modules").join(format!("{binary}-{name}-{finish:?}"));
        let (wasm, script) = (kept.join(format!("{name}_bg.wasm")), kept.join(format!("{name}.js")));
        let in_worker = *binary != "client";
        files::make_once(sh, &kept, &sh.read_binary_file(&built)?, || {
            // Classic workers also start from a file:// page, where module workers do not.
            let kind = if in_worker { "no-modules" } else { "web" };
            cmd!(sh, "wasm-bindgen {built} --target {kind} --no-typescript --out-name {name} --out-dir {kept}")
                .quiet()
                .run()?;
            finish.optimize(tools, &wasm, &[])
        })?;
        sh.copy_file(wasm, folder.join(format!("{name}.wasm")))?;
        let glue = sh.read_file(script)?.replace(&format!("{name}_bg.wasm"), &format!("{name}.wasm"));
        let tail = if in_worker { sh.read_file("crates/worker/worker.js")? } else { String::new() };
        Ok(sh.write_file(folder.join(format!("{name}.js")), glue + &tail)?)
    }
}
