//! `cargo xtask`: everything that takes more than one cargo command. Each task installs what it lacks.

mod archives;
mod bench;
mod checks;
mod engine;
mod files;
mod first_run;
mod serve;
mod site;
mod tools;

use std::{path::Path, process::ExitCode};

use anyhow::Context;
use clap::Parser;
use serve::Server;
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
    /// Write the static site, its zip, tala.html and the npm package to dist/
    Dist {
        /// Instead, add an archive of the command line to dist/
        #[arg(long)]
        cli: bool,
    },
    /// Time Tala beside transformers.js, in Chromium
    Bench {
        /// Passed on to bench/run.js
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> anyhow::Result<()> {
    // `cargo run` sets this as it starts us. The value at compile time may be another checkout's that shares the cache.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    let tools = Tools::set_up(Path::new(&manifest).parent().expect("xtask is in the workspace"))?;
    let wrote = |path: &Path| println!("Wrote {}", path.display());
    match task {
        Task::Serve { port } => {
            // A port that is taken is named now, and not after the build.
            let server = Server::listen(port).context("choose another port with --port")?;
            let site = first_run::site_to_serve(tools)?;
            println!("Tala is at {}", server.url());
            server.serve(&site);
            Ok(())
        }
        Task::Test { part, arguments } => checks::run(&tools, part, &arguments),
        Task::Dist { cli: true } => archives::command_line(&tools).map(|archive| wrote(&archive)),
        Task::Dist { cli: false } => {
            let folder = site::build(&tools, Finish::Dist)?;
            archives::site(&folder).map(|()| wrote(&folder))
        }
        Task::Bench { arguments } => bench::run(&tools, &arguments),
    }
}
