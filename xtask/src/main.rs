//! `cargo xtask`: everything that takes more than one cargo command. Each task installs what it lacks.

mod bench;
mod checks;
mod engine;
mod serve;
mod site;
mod tools;

use std::path::Path;

use clap::Parser;
use site::Finish;
use tools::Tools;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Build the page and serve it on localhost
    Serve {
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Run every check and test, the browser's too
    Test {
        /// Run only this part
        part: Option<checks::Part>,
        /// Passed on to the part's test runner
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Write the static site, tala.html and the npm package to dist/
    Dist,
    /// Time Tala beside transformers.js, in Chromium
    Bench {
        /// Passed on to bench/run.js
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    // `cargo run` sets this as it starts us. The value at compile time may be another checkout's that shares the cache.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    let tools = Tools::set_up(Path::new(&manifest).parent().expect("xtask is in the workspace"))?;
    match task {
        Task::Serve { port } => serve::serve(&site::build(&tools, Finish::Quick)?, port),
        Task::Test { part, arguments } => checks::run(&tools, part, &arguments),
        Task::Dist => site::build(&tools, Finish::Dist).map(|folder| println!("Wrote {}", folder.display())),
        Task::Bench { arguments } => bench::run(&tools, &arguments),
    }
}
