//! The paper's two benchmarks. Each gives a class for every post of `test`.

use std::collections::{BTreeSet, HashMap};

use rafor::{prelude::*, rf};
use smartcore::{
    linalg::basic::matrix::DenseMatrix,
    naive_bayes::multinomial::{MultinomialNB, MultinomialNBParameters},
};
use tala_train::metrics::by_group;

use super::{Inputs, tasks::Task};
use crate::{measure::mean, net::top};

/// Multinomial, on word counts, with Laplace smoothing.
///
/// It depends only on each class's totals, so those are its rows: a row for each post would take gigabytes.
pub fn naive_bayes(task: &Task, inputs: &Inputs, test: &[usize]) -> Vec<usize> {
    let words: BTreeSet<_> = task.train.iter().flat_map(|&at| &inputs.texts[at]).chain([&0]).collect();
    let columns: HashMap<_, _> = words.into_iter().zip(0..).collect();
    let known = |at: usize| inputs.texts[at].iter().filter_map(|id| columns.get(id).copied());
    let classes = by_group(task.train.iter().map(|&at| (task.classes[at], at)));
    let totals = |posts: &Vec<usize>| {
        let mut totals = vec![0u32; columns.len()];
        posts.iter().flat_map(|&at| known(at)).for_each(|column: usize| totals[column] += 1);
        totals
    };
    let totals = DenseMatrix::from_2d_vec(&classes.iter().map(totals).collect()).expect("classes and words");
    let labels = Vec::from_iter(0..classes.len() as u32);
    let model = MultinomialNB::fit(&totals, &labels, MultinomialNBParameters::default()).expect("a label for each row");
    let classify = |&at: &usize| {
        let odds = classes.iter().zip(model.feature_log_prob()).map(|(posts, words)| {
            ((posts.len() as f64).ln() + known(at).map(|column| words[column]).sum::<f64>()) as f32
        });
        task.classes[classes[top(&odds.collect::<Vec<_>>())][0]]
    };
    test.iter().map(classify).collect()
}

/// A hundred full trees, on the mean of each post's word vectors.
pub fn forest(task: &Task, inputs: &Inputs, test: &[usize], seed: u64) -> Vec<usize> {
    let row = |&at: &usize| {
        let mut row = mean(inputs.texts[at].iter().map(|&id| inputs.vectors.of(id)));
        row.resize(inputs.vectors.width, 0.0);
        row
    };
    let rows = |posts: &[usize]| posts.iter().flat_map(row).collect::<Vec<_>>();
    let labels: Vec<_> = task.train.iter().map(|&at| task.classes[at] as i64).collect();
    let forest: rf::Classifier = rf::Classifier::trainer().with_seed(seed).train(&rows(&task.train), &labels);
    forest.predict_batch(&rows(test), 1).into_iter().map(|class| class as usize).collect()
}
