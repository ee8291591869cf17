//! `cargo xtask test`

use std::{collections::BTreeSet, env::consts::EXE_EXTENSION, path::PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::{
    engine, serve,
    site::{self, Finish},
    tools::{Tools, WASM},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// rustfmt, clippy for native and wasm, Biome, tsc and actionlint
    Lint,
    /// The Rust tests
    Native,
    /// The Playwright tests, in Chromium and Firefox
    Browser,
}

pub fn run(tools: &Tools, only: Option<Part>, arguments: &[String]) -> Result<()> {
    let parts = only.map_or(vec![Part::Lint, Part::Native, Part::Browser], |part| vec![part]);
    // What is missing is named now, and not after the long builds.
    if parts != [Part::Native] {
        tools.npm_packages(".")?;
    }
    if parts.contains(&Part::Browser) {
        tools.chromium()?;
        tools.firefox()?;
    }
    for part in parts {
        match part {
            Part::Lint => lint(tools)?,
            Part::Native => {
                cmd!(tools.sh, "cargo test --release {NATIVE...} {arguments...}").run()?;
                cmd!(tools.sh, "cargo test --release {SAVED...} {arguments...}").run()?;
            }
            Part::Browser => browser(tools, arguments)?,
        }
    }
    Ok(())
}

/// What is built natively. Naming the same packages each time keeps their dependencies' features, and so the cache.
const NATIVE: [&str; 5] = ["--workspace", "--exclude", "tala-web", "--exclude", "tala-worker"];
/// Saved reviews are built apart, because their encryption changes the features of burn's dependencies.
const SAVED: [&str; 4] = ["--package", "tala-report", "--features", "saved"];
const FUZZ: [&str; 2] = ["--manifest-path", "fuzz/Cargo.toml"];

/// Returns the `tala` binary that the tests run. A plain build would compile burn again, with other features.
pub fn build_command_line(tools: &Tools) -> Result<PathBuf> {
    cmd!(tools.sh, "cargo test --release {NATIVE...} --test screen --no-run").run()?;
    Ok(tools.target.join("release/tala").with_extension(EXE_EXTENSION))
}

fn lint(tools: &Tools) -> Result<()> {
    let sh = &tools.sh;
    tools.linters()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo fmt {FUZZ...} --check").run()?;
    let npm = tools.npm()?;
    cmd!(sh, "{npm} run --silent lint").run()?;
    if tools.optional("actionlint", "actionlint")? {
        cmd!(sh, "actionlint .github/workflows/ci.yml").run()?;
    }
    // Its default feature compiles libFuzzer.
    cmd!(sh, "cargo clippy {FUZZ...} --no-default-features -- -D warnings").run()?;
    cmd!(sh, "cargo clippy --release {NATIVE...} --all-targets -- -D warnings").run()?;
    cmd!(sh, "cargo clippy --release {SAVED...} --all-targets -- -D warnings").run()?;
    cmd!(sh, "cargo clippy --release --package tala-train --features gpu -- -D warnings").run()?;
    cmd!(sh, "cargo clippy --profile web --target {WASM} --package tala-web --all-targets -- -D warnings").run()?;
    for features in BTreeSet::from_iter(engine::SHIPPED.iter().map(|module| module.features)) {
        cmd!(
            sh,
            "cargo clippy --profile web --target {WASM} --package tala-worker --features {features} -- -D warnings"
        )
        .run()?;
    }
    Ok(())
}

fn browser(tools: &Tools, arguments: &[String]) -> Result<()> {
    let sh = &tools.sh;
    let tala = build_command_line(tools)?;
    let site = site::build(tools, Finish::Quick)?;
    let checks = sh.create_dir(site.join("check"))?;
    for module in &engine::FOR_TESTS {
        module.build(tools, &checks, Finish::Quick)?;
    }
    cmd!(sh, "node node_modules/@playwright/test/cli.js test --config tests {arguments...}")
        .env("TALA_URL", serve::in_background(&site)?)
        .env("TALA_SITE", &site)
        .env("TALA_CLI", tala)
        .run()?;
    Ok(())
}
