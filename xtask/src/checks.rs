//! `cargo xtask test`

use std::{collections::BTreeSet, env::consts::EXE_EXTENSION};

use anyhow::{Context, Result};
use xshell::cmd;

use crate::{
    engine, serve,
    site::{self, Finish},
    tools::{Tools, WASM},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// rustfmt, clippy for native and wasm, Biome and tsc
    Lint,
    /// The Rust tests
    Native,
    /// The Playwright tests, in Chromium and Firefox
    Browser,
}

pub fn run(tools: &Tools, only: Option<Part>, arguments: &[String]) -> Result<()> {
    for part in only.map_or(vec![Part::Lint, Part::Native, Part::Browser], |part| vec![part]) {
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

fn lint(tools: &Tools) -> Result<()> {
    let sh = &tools.sh;
    tools.linters()?;
    tools.npm_packages(".")?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    let npm = tools.find("npm").context("install Node.js")?;
    cmd!(sh, "{npm} run --silent lint").run()?;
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
    tools.npm_packages(".")?;
    tools.chromium()?;
    tools.firefox()?;
    // This also makes the `tala` binary. A plain build would compile burn again, with other features.
    cmd!(sh, "cargo test --release {NATIVE...} --no-run --quiet").run()?;
    let site = site::build(tools, Finish::Quick)?;
    let checks = sh.create_dir(site.join("check"))?;
    for module in &engine::FOR_TESTS {
        module.build(tools, &checks, Finish::Quick)?;
    }
    cmd!(sh, "node node_modules/@playwright/test/cli.js test --config tests {arguments...}")
        .env("TALA_URL", serve::in_background(&site)?)
        .env("TALA_SITE", &site)
        .env("TALA_CLI", tools.target.join("release/tala").with_extension(EXE_EXTENSION))
        .run()?;
    Ok(())
}
