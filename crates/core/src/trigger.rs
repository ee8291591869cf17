//! The words that drove a flag, found by leaving out one at a time.

use serde::{Deserialize, Serialize};

use crate::{Classification, Group, Symptom, Unread};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trigger {
    pub symptom: Symptom,
    pub words: Vec<String>,
}

impl Trigger {
    const MOST_WORDS: usize = 4;
    /// In log odds. A word must matter this much, and at least half as much as the word that matters most.
    const LEAST_DROP: f32 = 0.3;

    /// The texts to classify: the passage without each of its words in turn, and last the whole of it.
    pub fn trials(passage: &str) -> Vec<String> {
        let words = Vec::from_iter(passage.split_whitespace());
        let without = |index| [&words[..index], words.get(index + 1..).unwrap_or_default()].concat().join(" ");
        (0..=words.len()).map(without).collect()
    }

    /// For each word of the passage, whether it drove the group's score, from the `results` of [`Self::trials`].
    pub fn drivers(results: &[Classification], group: Group) -> Vec<bool> {
        // Scores crowd together near 1, where log odds still tell them apart.
        let log_odds = |result: &Classification| {
            let wordless = (result.reason == Some(Unread::NoWords)).then_some(0.0);
            let score = result.groups.map(|scores| scores[group]).or(wordless)?.clamp(1e-4, 1.0 - 1e-4);
            Some((score / (1.0 - score)).ln())
        };
        let Some((whole, trials)) = results.split_last() else { return Vec::new() };
        let drop = |trial| log_odds(whole).zip(log_odds(trial)).map_or(0.0, |(whole, without)| whole - without);
        let drops = Vec::from_iter(trials.iter().map(drop));
        let least = drops.iter().fold(Self::LEAST_DROP, |least, drop| least.max(drop / 2.0));
        let above = |drop: f32| drops.iter().filter(|&&other| other > drop).count();
        drops.iter().map(|&drop| drop >= least && above(drop) < Self::MOST_WORDS).collect()
    }

    pub fn new(symptom: Symptom, passage: &str, results: &[Classification]) -> Self {
        let words = passage.split_whitespace().zip(Self::drivers(results, symptom.group()));
        Self { symptom, words: words.filter(|&(_, drove)| drove).map(|(word, _)| word.to_owned()).collect() }
    }
}
