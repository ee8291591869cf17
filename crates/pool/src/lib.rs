//! The main thread's side of the workers, shared by the page and the JavaScript module.

mod engine;
mod error;
mod pool;
mod queue;
mod worker;

pub use engine::Engine;
pub use error::Error;
pub use pool::{Choice, Options, Pool, Results};
pub use worker::{Worker, parse};
