//! From text to symptoms: text preparation, the network, its operators, and loading a model from bytes.

mod decision;
mod error;
mod look;
mod manifest;
mod model;
mod network;
mod ngrams;
pub mod operators;
mod screener;
mod second_look;
pub mod text;
pub mod timeline;
mod weights;

pub use decision::{Scored, ScoredPassage, Scores, Thresholds, sigmoid};
pub use error::Error;
pub use manifest::{Manifest, Probe};
pub use model::{Model, ModelFiles};
pub use network::{Batch, Network, Output, Role, Shape, names};
pub use ngrams::Ngrams;
pub use screener::{Answer, Encoded, Screener};
pub use second_look::SecondLook;
pub use weights::{Matrix, Values, Weights};
