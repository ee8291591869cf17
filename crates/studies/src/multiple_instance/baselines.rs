//! Logistic regression on a row of numbers for each person.

use tala_model::sigmoid;
use tala_train::{folds::Folds, logistic::Logistic, tensors::tensor};

use super::Tokenized;
use crate::{
    measure::standardize,
    people::{self, Subject},
    words::Lexicon,
};

/// These choose the penalty.
const INNER_FOLDS: usize = 4;

/// Each category's share of a person's tokens, and how many tokens and how many a post they wrote.
pub fn categories(subjects: &[Subject<Tokenized>], lexicon: &Lexicon) -> Vec<Vec<f32>> {
    let row = |subject: &Subject<Tokenized>| {
        let tokens = || subject.posts.iter().flat_map(|post| &post.tokens);
        let total = tokens().count() as f32;
        let shares = lexicon.count(tokens()).into_iter().map(|count| count / total);
        shares.chain([total.ln(), total / subject.posts.len() as f32]).collect()
    };
    subjects.iter().map(row).collect()
}

/// Each person's chance of label 1, from the model that their fold was left out of.
pub fn chances(rows: &[Vec<f32>], subjects: &[Subject<Tokenized>], folds: &Folds, seed: u64) -> Vec<f32> {
    let fold = |fold| {
        let ((others, own), mut rows) = (folds.split(0..subjects.len(), fold), rows.to_vec());
        standardize(&mut rows, &others);
        let labels: Vec<_> = others.iter().map(|&at| subjects[at].label).collect();
        let x = tensor(others.iter().flat_map(|&at| rows[at].iter().copied()), others.len());
        let model = Logistic::fit(x, &labels, &people::folds(subjects, &others, INNER_FOLDS, seed));
        own.into_iter().map(|at| sigmoid(model.logit(&rows[at]))).collect()
    };
    folds.join((0..folds.count).map(fold))
}
