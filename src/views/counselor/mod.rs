//! The views that only a counselor's visit has.

pub mod client;
pub mod consent;
mod keep;
pub mod report;
