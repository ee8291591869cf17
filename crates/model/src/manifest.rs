//! `manifest.json`: what a model's files hold, and how to read its scores.

use std::{borrow::Cow, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use crate::{Error, Scores, SecondLook, Shape, Thresholds, Weights};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub shape: Shape,
    pub thresholds: Thresholds,
    pub probe: Probe,
    /// The XXH3-64 of each other file, which tells a damaged or half-downloaded one.
    pub hashes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_look: Option<SecondLook>,
}

impl Manifest {
    /// Format 1 is the same without `second_look`.
    pub const FORMAT: u32 = 2;

    pub fn hash(bytes: &[u8]) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
    }
}

pub(crate) fn check(name: &'static str, file: &[u8], hash: Option<&String>) -> Result<(), Error> {
    match hash == Some(&Manifest::hash(file)) {
        true => Ok(()),
        false => Err(Error::damaged(name, "its hash is not the one in the manifest")),
    }
}

/// A file's weights, if they are the ones that the manifest describes.
pub(crate) fn weights(
    name: &'static str,
    file: Cow<[u8]>,
    hash: Option<&String>,
    shape: &Shape,
) -> Result<Weights, Error> {
    check(name, &file, hash)?;
    shape.check()?;
    let weights = Weights::from_bytes(file).map_err(|e| Error::damaged(name, e))?;
    match shape.misfit(&weights, false) {
        Some(weight) => Err(Error::damaged(name, format!("{weight} does not fit the manifest's shape"))),
        None => Ok(weights),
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
