//! Makes and measures Tala's weights. Only native code depends on this crate.

mod augment;
pub mod base;
mod card;
pub mod data;
mod error;
pub mod evaluate;
pub mod files;
mod fit;
pub mod folds;
pub mod gelu;
pub mod hub;
pub mod jobs;
pub mod learner;
mod lessons;
pub mod logistic;
pub mod metrics;
mod ngrams;
mod options;
mod product;
pub mod progress;
pub mod quantize;
mod recipe;
pub mod runner;
pub mod table;
pub mod tensors;
mod thresholds;
pub mod timeline;
pub mod times;
mod vocabulary;

pub use error::{Error, InFile};
pub use options::Recipe;
