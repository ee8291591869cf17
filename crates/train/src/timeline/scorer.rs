//! Fits the projection: a post scorer pretrained on the people's labels, and the inputs that go beside it.

use burn::Tensor;
use tala_model::{
    Matrix, Scores,
    timeline::{COMPONENTS, POST_INPUTS, Projection, shrunken_count},
};

use super::{
    cases::Case,
    folds::Folds,
    logistic::{Logistic, floats, tensor},
};
use crate::quantize;

/// What the symptom scores together weigh against the embedding, in variance.
const SYMPTOM_SHARE: f32 = 1.0;

pub struct Scorer {
    pub prior: f32,
    pub projection: Projection,
    /// For each fold, a projection whose post scorer has not seen it.
    pub without_fold: Vec<Projection>,
}

impl Scorer {
    pub fn fit(cases: &[&Case], folds: &Folds, seed: u64) -> Self {
        let entries = || cases.iter().flat_map(|case| &case.timeline.0);
        let posts = tensor(entries().flat_map(|entry| entry.features.iter().copied()), entries().count());
        let [_, features] = posts.dims();
        let width = features - Scores::COUNT;

        let sums = cases.iter().flat_map(|case| {
            let entries = &case.timeline.0;
            (0..features).map(move |at| entries.iter().map(|entry| entry.features[at]).sum::<f32>())
        });
        let sums = tensor(sums, cases.len());
        let counts = tensor(cases.iter().map(|case| case.timeline.0.len() as f32), cases.len());
        let shrunken = tensor(cases.iter().map(|case| shrunken_count(case.timeline.0.len())), cases.len());
        // The centre that makes the shrunken means average to zero.
        let centre = (sums.clone() / shrunken.clone()).sum_dim(0) / (counts.clone() / shrunken.clone()).sum_dim(0);
        let people = (sums - counts * centre.clone()) / shrunken;

        let variances = floats(people.clone().square().mean_dim(0));
        let scale = |at: usize| match at < width {
            true => (width as f32 * variances[at] + 1e-9).sqrt().recip(),
            false => (Scores::COUNT as f32 / SYMPTOM_SHARE * variances[at] + 1e-9).sqrt().recip(),
        };
        let scales = tensor((0..features).map(scale), 1);
        let labels: Vec<_> = cases.iter().map(|case| case.label()).collect();
        let logistic = Logistic::fit(people.clone() * scales.clone(), &labels, folds);

        let embedding = tensor((0..features).map(|at| f32::from(at < width)), 1);
        let symptoms = (0..Scores::COUNT).flat_map(|score| (0..features).map(move |at| f32::from(at == width + score)));
        let others = Tensor::cat(vec![components(people * embedding, seed), tensor(symptoms, Scores::COUNT)], 0);
        let others = others.clone() / (posts.matmul(others.transpose()).var(0) + 1e-9).sqrt().transpose();

        let projection = |weights: &Vec<f32>| {
            let weight = Tensor::cat(vec![tensor(weights.clone(), 1) * scales.clone(), others.clone()], 0);
            let weight = quantize::int8(&Matrix::float(features, floats(weight)));
            let bias = -centre.clone().matmul(tensor(weight.floats().to_vec(), POST_INPUTS).transpose());
            Projection { weight, bias: Matrix::float(POST_INPUTS, floats(bias)) }
        };
        Self {
            prior: logistic.prior,
            projection: projection(&logistic.weights),
            without_fold: logistic.without_fold.iter().map(projection).collect(),
        }
    }
}

/// The leading principal directions of centred rows, `[COMPONENTS, columns]`, by power iteration.
fn components(mut rows: Tensor<2>, seed: u64) -> Tensor<2> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let component = |_| {
        let mut direction = tensor((0..rows.dims()[1]).map(|_| rng.f32() - 0.5), 1);
        for _ in 0..50 {
            direction = direction.matmul(rows.clone().transpose()).matmul(rows.clone());
            direction = direction.clone() / (direction.square().sum_dim(1) + 1e-30).sqrt();
        }
        rows = rows.clone() - rows.clone().matmul(direction.clone().transpose()) * direction.clone();
        direction
    };
    Tensor::cat((0..COMPONENTS).map(component).collect(), 0)
}
