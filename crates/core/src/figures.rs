//! `models/figures.json`: the shipped model's error rates, which the page and the report show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By kind of post: each source of the model's first report file, and `suicidal` at its worst in any of them.
/// What was not measured is absent.
pub type Figures = BTreeMap<String, Rates>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rates {
    pub precision: f64,
    pub recall: f64,
    /// How many were tested.
    pub posts: u32,
}
