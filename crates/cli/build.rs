//! Hands the weights that a model need not have to `include_bytes!`, as no bytes where `models/` lacks them.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    // The folder, because a file that is missing would count as changed at every build.
    println!("cargo::rerun-if-changed=../../models");
    for name in ["second-look.safetensors", "pattern.safetensors"] {
        let weights = Path::new("../../models").join(name);
        let bytes = if weights.exists() { fs::read(weights)? } else { Vec::new() };
        fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join(name), bytes)?;
    }
    Ok(())
}
