//! What the networks have to beat: logistic regression on words, and on mean symptom scores.

use std::collections::BTreeMap;

use tala_model::{
    Scores,
    text::{normalize, words},
};

use super::cases::Case;
use crate::{
    folds::Folds,
    logistic::Logistic,
    tensors::{floats, tensor},
};

/// A word counts once this many people use it.
const FEWEST_USERS: usize = 3;

pub struct Baselines {
    /// Each word's column and inverse document frequency.
    vocabulary: BTreeMap<String, (usize, f32)>,
    tf_idf: Logistic,
    /// What standardizes each mean symptom score.
    scales: Vec<f32>,
    symptoms: Logistic,
}

impl Baselines {
    pub fn fit(cases: &[&Case], folds: &Folds) -> Self {
        let labels: Vec<_> = cases.iter().map(|case| case.label()).collect();
        let counts: Vec<_> = cases.iter().map(|case| word_counts(case)).collect();
        let mut users: BTreeMap<&String, usize> = BTreeMap::new();
        counts.iter().flat_map(BTreeMap::keys).for_each(|word| *users.entry(word).or_default() += 1);
        users.retain(|_, users| *users >= FEWEST_USERS);
        let rarity = |users: usize| 1.0 + ((1 + cases.len()) as f32 / (1 + users) as f32).ln();
        let vocabulary = users
            .into_iter()
            .enumerate()
            .map(|(column, (word, users))| (word.clone(), (column, rarity(users))))
            .collect();
        let rows = tensor(counts.iter().flat_map(|counts| tf_idf(&vocabulary, counts)), cases.len());

        let means = tensor(cases.iter().flat_map(|case| mean_scores(case)), cases.len());
        let scales = (means.clone().var(0) + 1e-9).sqrt().recip();
        Self {
            tf_idf: Logistic::fit(rows, &labels, folds),
            vocabulary,
            symptoms: Logistic::fit(means * scales.clone(), &labels, folds),
            scales: floats(scales),
        }
    }

    /// By TF-IDF, and by mean symptom scores.
    pub fn logits(&self, case: &Case) -> [f32; 2] {
        let scores: Vec<_> = mean_scores(case).iter().zip(&self.scales).map(|(mean, scale)| mean * scale).collect();
        [self.tf_idf.logit(&tf_idf(&self.vocabulary, &word_counts(case))), self.symptoms.logit(&scores)]
    }
}

fn word_counts(case: &Case) -> BTreeMap<String, f32> {
    let text = normalize(&case.excerpts.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" "));
    let mut counts: BTreeMap<&str, f32> = BTreeMap::new();
    words(&text).for_each(|word| *counts.entry(word).or_default() += 1.0);
    counts.into_iter().map(|(word, count)| (word.to_owned(), count)).collect()
}

/// With logarithmic counts, at length 1. A spare column keeps the row from being empty.
fn tf_idf(vocabulary: &BTreeMap<String, (usize, f32)>, counts: &BTreeMap<String, f32>) -> Vec<f32> {
    let mut row = vec![0.0; vocabulary.len() + 1];
    for (word, count) in counts {
        if let Some(&(column, rarity)) = vocabulary.get(word) {
            row[column] = (1.0 + count.ln()) * rarity;
        }
    }
    let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    row.into_iter().map(|value| value / length).collect()
}

fn mean_scores(case: &Case) -> [f32; Scores::COUNT] {
    let entries = &case.timeline.0;
    std::array::from_fn(|at| entries.iter().map(|entry| entry.roots()[at].powi(2)).sum::<f32>() / entries.len() as f32)
}
