//! The main thread's side of the workers, shared by the page and the JavaScript module.

mod device;
mod engine;
mod error;
mod files;
mod pool;
mod queue;
mod seats;
mod worker;

pub use engine::Engine;
pub use error::Error;
pub use pool::{Choice, Options, Pool, Results};
pub use worker::{Worker, parse, typed};
