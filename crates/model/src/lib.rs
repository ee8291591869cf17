//! From text to symptoms: text preparation, the network, its operators, and loading a model from bytes.

mod decision;
mod error;
mod manifest;
mod model;
mod network;
mod ngrams;
pub mod operators;
mod screener;
pub mod text;
pub mod timeline;
mod weights;

pub use decision::{Scored, ScoredPassage, Scores, Thresholds};
pub use error::Error;
pub use manifest::{Manifest, Probe};
pub use model::{Model, ModelFiles};
pub use network::{Batch, Network, Output, Role, Shape, names};
pub use ngrams::Ngrams;
pub use screener::{Encoded, Screener};
pub use weights::{Matrix, Values, Weights};
