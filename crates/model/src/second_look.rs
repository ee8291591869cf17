//! A larger network that rereads the few passages on which the small one is in doubt.

use std::{borrow::Cow, ops::Range};

use serde::{Deserialize, Serialize};
use tala_core::messages::SECOND_LOOK_FILE;

use crate::{Error, Ngrams, Probe, Shape, Weights, look::Logits, manifest};

/// The first look's logits that leave doubt, for each of the outputs that decide whether a passage is flagged.
const DOUBT: [Range<f32>; Ngrams::OUTPUTS.len()] = [-0.3..2.5, -3.2..2.5];
/// The second look's say grows over this much of a logit, so that two devices' rounding never makes a score jump.
const EDGE: f32 = 0.5;
/// Its share of a logit, at most. The two looks seldom err alike, so the first keeps a say.
const SHARE: f32 = 0.6;

/// Its entry in the manifest. It reads the first look's tokens.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SecondLook {
    pub shape: Shape,
    pub probe: Probe,
    /// Of [`SECOND_LOOK_FILE`].
    pub hash: String,
}

impl SecondLook {
    /// From the contents of [`SECOND_LOOK_FILE`].
    pub fn weights<'a>(&self, file: impl Into<Cow<'a, [u8]>>) -> Result<Weights, Error> {
        manifest::weights(SECOND_LOOK_FILE, file.into(), Some(&self.hash), &self.shape)
    }
}

/// From 0, where the first look is sure, to [`SHARE`].
fn say(first: &Logits) -> f32 {
    let depth = |(output, doubt): (usize, Range<f32>)| (first[output] - doubt.start).min(doubt.end - first[output]);
    SHARE * (Ngrams::OUTPUTS.into_iter().zip(DOUBT).map(depth).fold(0.0, f32::max) / EDGE).min(1.0)
}

pub(crate) fn is_needed(first: &Logits) -> bool {
    say(first) > 0.0
}

pub(crate) fn blend(first: &Logits, second: &Logits) -> Logits {
    let say = say(first);
    std::array::from_fn(|output| first[output] + say * (second[output] - first[output]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scores;

    fn logits([any, suicidal]: [f32; 2]) -> Logits {
        let mut logits = [-8.0; Scores::COUNT];
        [logits[Ngrams::OUTPUTS[0]], logits[Ngrams::OUTPUTS[1]]] = [any, suicidal];
        logits
    }

    #[test]
    fn doubt_on_either_deciding_output_asks_for_it() {
        let needed = [[-6.0, -8.0], [6.0, -8.0], [6.0, 6.0], [0.5, -8.0], [-6.0, -1.0], [6.0, -1.0]];
        assert_eq!(needed.map(|first| is_needed(&logits(first))), [false, false, false, true, true, true]);
    }

    #[test]
    fn a_small_change_in_the_first_look_is_a_small_change_in_the_blend() {
        let blended = |any: f32| blend(&logits([any, -8.0]), &logits([-5.0, -8.0]))[0];
        let all: Vec<_> = (-600..600).map(|hundredths| blended(hundredths as f32 / 100.0)).collect();
        assert!(all.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.15));
        assert!(blended(1.0) < -1.0 && blended(6.0) == 6.0);
    }
}
