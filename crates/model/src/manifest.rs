//! `manifest.json`: what a model's files hold, and how to read its scores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Scores, Shape, Thresholds};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub shape: Shape,
    pub thresholds: Thresholds,
    pub probe: Probe,
    /// The XXH3-64 of each other file, which tells a damaged or half-downloaded one.
    pub hashes: BTreeMap<String, String>,
}

impl Manifest {
    pub const FORMAT: u32 = 1;

    pub fn hash(bytes: &[u8]) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
    }
}

/// A passage whose answer is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub tokens: Vec<u32>,
    pub logits: [f32; Scores::COUNT],
}

impl Probe {
    /// Wide enough for another device's rounding. A NaN never agrees.
    pub(crate) fn agrees(&self, logits: &[f32]) -> bool {
        self.logits.iter().zip(logits).all(|(known, given)| (known - given).abs() < 0.05)
    }
}
