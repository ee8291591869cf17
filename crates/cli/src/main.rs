//! The `tala` command.

mod classify;
mod evaluate;
mod import;
mod model;
mod people;
mod screen;
mod study;
mod train;

use std::{io, process::ExitCode};

use clap::Parser;

/// Training frees and asks for large buffers at every step, which the system's allocator hands back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds mentions of depression symptoms in your own posts, on your own device. It is not a diagnosis.
#[derive(Parser)]
#[command(name = "tala", version)]
enum Command {
    Classify(classify::Args),
    Import(import::Args),
    Screen(screen::Args),
    Train(Box<train::Args>),
    Evaluate(evaluate::Args),
    Study(Box<study::Args>),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Classify(args) => classify::run(args),
        Command::Import(args) => import::run(args),
        Command::Screen(args) => screen::run(args),
        Command::Train(args) => train::run(*args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Study(args) => study::run(*args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("tala: {error:#}");
            ExitCode::FAILURE
        }
    }
}
