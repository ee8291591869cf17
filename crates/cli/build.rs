//! Hands the pattern's weights to `include_bytes!`, as no bytes where `models/` does not have them.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    // The folder, because a file that is missing would count as changed at every build.
    println!("cargo::rerun-if-changed=../../models");
    let weights = Path::new("../../models/pattern.safetensors");
    let bytes = if weights.exists() { fs::read(weights)? } else { Vec::new() };
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("pattern.safetensors"), bytes)
}
