//! A linear model over hashed character and word n-grams, whose logits are blended with the network's.
//!
//! It knows spellings and Filipino word forms that the encoder's pieces hide, and the two seldom err alike.

use tala_core::Symptom;

use crate::{Matrix, Scores, Weights};

const WEIGHT: &str = "ngrams.weight";
const BIAS: &str = "ngrams.bias";
/// The n-grams' share of a blended logit.
const SHARE: f32 = 0.35;

#[derive(Clone)]
pub struct Ngrams {
    /// `[OUTPUTS, BUCKETS]`
    pub weight: Matrix,
    pub bias: [f32; Self::OUTPUTS.len()],
}

impl Ngrams {
    pub const BUCKETS: usize = 1 << 17;
    /// Of [`Scores`]: the two that decide whether a passage is flagged. More would not be worth their download.
    pub const OUTPUTS: [usize; 2] = [0, 1 + Symptom::Suicidal as usize];

    /// Each n-gram's bucket and value. Characters and words each make a vector of length one.
    pub fn features(normal: &str) -> Vec<(u32, f32)> {
        // FNV-1a grows by one byte at a time, and is the same on every target.
        let extend = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(16_777_619);
        let bucket = |hash: u32| (hash.wrapping_mul(0x9e37_79b1) >> (32 - Self::BUCKETS.ilog2()), 0.0);
        let (mut features, mut padded) = (Vec::with_capacity(4 * normal.len()), Vec::new());
        for chunk in normal.split_ascii_whitespace() {
            padded.clear();
            padded.extend([b" ", chunk.as_bytes(), b" "].into_iter().flatten());
            for start in 0..padded.len() - 2 {
                let mut hash = padded[start..start + 2].iter().fold(1, extend);
                for byte in padded[start + 2..].iter().take(3) {
                    hash = extend(hash, byte);
                    features.push(bucket(hash));
                }
            }
        }
        let characters = features.len();
        let mut previous = 3;
        for word in normal
            .split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '@')
            .filter(|word| !word.is_empty())
        {
            let [alone, paired] = [2, extend(previous, &b' ')].map(|start| word.as_bytes().iter().fold(start, extend));
            features.extend([bucket(alone), bucket(paired)]);
            previous = alone;
        }
        let (characters, words) = features.split_at_mut(characters);
        for block in [characters, words] {
            let value = (block.len() as f32).sqrt().recip();
            block.iter_mut().for_each(|feature| feature.1 = value);
        }
        features
    }

    /// Removes them from `weights`. None if they are missing or do not fit.
    pub(crate) fn take(weights: &mut Weights) -> Option<Self> {
        let (weight, bias) = (weights.0.remove(WEIGHT)?, weights.0.remove(BIAS)?);
        let bias = bias.floats().as_ref().try_into().ok()?;
        ([weight.rows, weight.columns] == [Self::OUTPUTS.len(), Self::BUCKETS]).then_some(Self { weight, bias })
    }

    pub(crate) fn put(&self, weights: &mut Weights) {
        let bias = Matrix::float(self.bias.len(), self.bias.to_vec());
        weights.0.extend([(WEIGHT.to_owned(), self.weight.clone()), (BIAS.to_owned(), bias)]);
    }

    pub(crate) fn blend(&self, normal: &str, logits: &mut [f32; Scores::COUNT]) {
        let features = Self::features(normal);
        for (row, output) in Self::OUTPUTS.into_iter().enumerate() {
            let sum: f32 = features.iter().map(|&(bucket, value)| self.weight.at(row, bucket as usize) * value).sum();
            logits[output] += SHARE * (sum + self.bias[row] - logits[output]);
        }
    }
}
