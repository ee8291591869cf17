//! The experiments of the three papers that Tala comes from, each from a data set to a report.
//!
//! Each study is a struct of options with a `run` method. Only native code depends on this crate.

mod cache;
mod measure;
mod multiple_instance;
mod net;
mod options;
mod people;
mod report;
pub mod temporal;
mod two_stage;
mod words;

pub use multiple_instance::MultipleInstance;
pub use report::Report;
pub use tala_train::Error;
pub use temporal::Temporal;
pub use two_stage::TwoStage;

type Result<T> = std::result::Result<T, Error>;
