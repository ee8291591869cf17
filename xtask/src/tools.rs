//! Finds the programs that a task needs, and installs the missing ones into a cache outside the checkout.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

pub const WASM: &str = "wasm32-unknown-unknown";
/// conda-forge's first Rust with a wasm target that is new enough for burn.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
const OLDEST_NODE: u32 = 20;

pub struct Tools {
    /// In the workspace's root, with the installed programs on its `PATH`.
    pub sh: Shell,
    /// Cargo's target folder.
    pub target: PathBuf,
    cache: PathBuf,
}

impl Tools {
    /// With a Rust that can build for wasm.
    pub fn set_up(root: &Path) -> Result<Self> {
        let sh = Shell::new()?;
        sh.change_dir(root);
        let home_cache = || Some(env::home_dir()?.join(".cache/tala"));
        let cache =
            env::var_os("TALA_CACHE").map(PathBuf::from).or_else(home_cache).context("set TALA_CACHE to a folder")?;
        let target = root.join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
        sh.set_var("CARGO_TARGET_DIR", &target);
        // These describe xtask's own build. Build scripts that watch them would run again, and so rebuild their users.
        for (name, _) in env::vars_os() {
            let own = ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix));
            if own {
                remove_variable(name);
            }
        }
        let tools = Self { sh, target, cache };
        tools.rust()?;
        Ok(tools)
    }

    fn rust(&self) -> Result<()> {
        let sh = &self.sh;
        let has_wasm = || {
            cmd!(sh, "rustc --print target-libdir --target {WASM}")
                .quiet()
                .read()
                .is_ok_and(|folder| sh.path_exists(folder))
        };
        let conda = self.cache.join("toolchain");
        if !conda.join("lib/rustlib").join(WASM).exists() {
            // micromamba goes before rustup, because it also brings Trunk and wasm-opt ready built.
            let use_rustup = !self.has("micromamba") && self.has("rustup");
            let add_target = || use_rustup && cmd!(sh, "rustup target add {WASM}").run().is_ok();
            if has_wasm() || (add_target() && has_wasm()) {
                return Ok(());
            }
            let packages =
                [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}"), format!("trunk={TRUNK}")];
            if !self.conda(&conda, &[&packages[..], &["binaryen".into()]].concat())? {
                bail!("Rust has no wasm target: run `rustup target add {WASM}`, or install micromamba");
            }
        }
        self.use_programs_in(&conda)?;
        sh.set_var("CARGO", conda.join("bin/cargo"));
        Ok(())
    }

    /// Trunk, and the wasm-bindgen that matches `Cargo.lock`.
    pub fn wasm_builders(&self) -> Result<()> {
        let sh = &self.sh;
        let lock = sh.read_file("Cargo.lock")?;
        let after_name = lock.lines().skip_while(|line| *line != r#"name = "wasm-bindgen""#).nth(1);
        let version = after_name.and_then(|line| line.split('"').nth(1)).context("Cargo.lock has no wasm-bindgen")?;
        let installed = cmd!(sh, "wasm-bindgen --version").quiet().ignore_stderr().read().unwrap_or_default();
        if !installed.ends_with(version) {
            self.cargo_install("wasm-bindgen-cli", version, "wasm-bindgen")?;
        }
        if !self.has("trunk") {
            self.cargo_install("trunk", TRUNK, "trunk")?;
        }
        Ok(())
    }

    pub fn wasm_opt(&self) -> Result<()> {
        if !self.optional("wasm-opt", "binaryen")? {
            // Windows keeps its compilers off the `PATH`.
            let can_build = cfg!(windows) || self.has("c++") || self.sh.var_os("CXX").is_some();
            ensure!(can_build, "this needs wasm-opt: install binaryen, or a C++ compiler to build it with");
            self.cargo_install("wasm-opt", "0.116.1", "wasm-opt")?;
        }
        Ok(())
    }

    /// Takes a missing program from conda-forge's `package`. False if there is no conda client to do so.
    pub fn optional(&self, program: &str, package: &str) -> Result<bool> {
        if !self.has(program) {
            self.use_conda_package(package)?;
        }
        Ok(self.has(program))
    }

    pub fn linters(&self) -> Result<()> {
        let sh = &self.sh;
        let works = |tool| cmd!(sh, "cargo {tool} --version").quiet().ignore_stderr().read().is_ok();
        if !works("fmt") || !works("clippy") {
            ensure!(self.has("rustup"), "rustfmt or clippy is missing: install both");
            cmd!(sh, "rustup component add rustfmt clippy").run()?;
        }
        Ok(())
    }

    /// With a Node.js that is new enough.
    pub fn npm(&self) -> Result<PathBuf> {
        let find = || {
            let version = cmd!(self.sh, "node --version").quiet().read().ok()?;
            let major: u32 = version.trim_start_matches('v').split('.').next()?.parse().ok()?;
            self.find("npm").filter(|_| major >= OLDEST_NODE)
        };
        // Not from apt, because Debian 12's is too old.
        if find().is_none() {
            self.use_conda_package(&format!("nodejs={OLDEST_NODE}"))?;
        }
        find()
            .with_context(|| format!("this needs Node.js {OLDEST_NODE} or later, with npm: install it, or micromamba"))
    }

    /// The packages of `folder`'s `package-lock.json`.
    pub fn npm_packages(&self, folder: &str) -> Result<()> {
        let (sh, npm) = (&self.sh, self.npm()?);
        let _in_folder = sh.push_dir(folder);
        let (lock, installed) = (sh.read_file("package-lock.json")?, "node_modules/installed-lock.json");
        if sh.read_file(installed).ok().as_ref() != Some(&lock) {
            cmd!(sh, "{npm} ci --ignore-scripts --no-audit --no-fund").run()?;
            sh.write_file(installed, lock)?;
        }
        Ok(())
    }

    /// Sets `CHROMIUM` to a browser, unless it is set.
    pub fn chromium(&self) -> Result<()> {
        const NAMES: [&str; 4] = [
            "chromium",
            "chromium-browser",
            "google-chrome",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        ];
        self.browser("CHROMIUM", &NAMES, "chromium")
    }

    /// Sets `FIREFOX` to a browser, unless it is set.
    pub fn firefox(&self) -> Result<()> {
        const NAMES: [&str; 3] = ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"];
        self.browser("FIREFOX", &NAMES, "firefox-esr")
    }

    fn browser(&self, variable: &str, names: &[&str], package: &str) -> Result<()> {
        if let Some(chosen) = self.sh.var_os(variable) {
            let found = which::which(&chosen);
            let path =
                found.ok().with_context(|| format!("{variable} is {}, which is no program", chosen.display()))?;
            self.sh.set_var(variable, path);
            return Ok(());
        }
        let find = || names.iter().find_map(|name| self.find(name));
        if find().is_none() {
            self.debian(package)?;
        }
        let advice = || format!("this needs a browser: install {package}, or set {variable} to its path");
        self.sh.set_var(variable, find().with_context(advice)?);
        Ok(())
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.sh.var_os("PATH"), self.sh.current_dir()).ok()
    }

    fn has(&self, program: &str) -> bool {
        self.find(program).is_some()
    }

    fn use_programs_in(&self, prefix: &Path) -> Result<()> {
        let path = self.sh.var_os("PATH").unwrap_or_default();
        self.sh.set_var("PATH", env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&path)))?);
        Ok(())
    }

    fn cargo_install(&self, package: &str, version: &str, program: &str) -> Result<()> {
        let root = self.cache.join(format!("{program}-{version}"));
        if !root.join("bin").join(program).with_extension(env::consts::EXE_EXTENSION).exists() {
            cmd!(self.sh, "cargo install {package} --version {version} --locked --bin {program} --root {root}")
                .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
                .env("CARGO_PROFILE_RELEASE_LTO", "off")
                .env_remove("CARGO_TARGET_DIR")
                .run()?;
        }
        self.use_programs_in(&root)
    }

    /// False if there is no conda client.
    fn conda(&self, prefix: &Path, packages: &[String]) -> Result<bool> {
        let Some(client) = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| self.find(name)) else {
            return Ok(false);
        };
        cmd!(
            self.sh,
            "{client} create --yes --quiet --prefix {prefix} --override-channels -c conda-forge {packages...}"
        )
        .run()?;
        Ok(true)
    }

    /// Does nothing if there is no conda client.
    fn use_conda_package(&self, package: &str) -> Result<()> {
        let folder = self.cache.join(package);
        if folder.join("bin").exists() || self.conda(&folder, &[package.into()])? {
            self.use_programs_in(&folder)?;
        }
        Ok(())
    }

    /// Does nothing unless run as root with apt, so it never asks for a password. It is no error if apt fails, as on
    /// Ubuntu, which has no such Firefox: the caller knows what to advise.
    fn debian(&self, package: &str) -> Result<()> {
        let sh = &self.sh;
        if self.has("apt-get") && cmd!(sh, "id -u").quiet().read().is_ok_and(|user| user == "0") {
            cmd!(sh, "apt-get update -qq").ignore_status().run()?;
            cmd!(sh, "apt-get install -y -qq {package}")
                .env("DEBIAN_FRONTEND", "noninteractive")
                .ignore_status()
                .run()?;
        }
        Ok(())
    }
}

#[allow(unsafe_code, reason = "xshell cannot drop a variable for all of its commands")]
fn remove_variable(name: OsString) {
    // SAFETY: no other thread has been started yet.
    unsafe { env::remove_var(name) };
}
