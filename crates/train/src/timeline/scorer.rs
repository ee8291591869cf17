//! Fits the projection: a post scorer pretrained on the people's labels, and the inputs that go beside it.

use burn::Tensor;
use tala_model::{
    Matrix, Scores,
    timeline::{COMPONENTS, Entry, POST_INPUTS, Projection, shrunken_total},
};

use super::cases::Case;
use crate::quantize;
use crate::{
    folds::Folds,
    logistic::Logistic,
    tensors::{floats, tensor},
};

/// What the symptom scores together weigh against the embedding, in variance.
const SYMPTOM_SHARE: f32 = 0.04;
/// Whitening leaves alone the directions whose variance is below this share of the mean.
const NOISE_FLOOR: f32 = 0.1;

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

        let (centre, people) = means(cases, features);

        // One direction, symptom or not, holds most of an embedding's variance, and would drown out the rest.
        let identity = |size: usize| Tensor::<2>::eye(size, &posts.device());
        let embedding = whitening(posts.clone().narrow(1, 0, width)).matmul(identity(features).narrow(0, 0, width));
        let symptoms = identity(features).narrow(0, width, Scores::COUNT);
        let spread = |rows: &Tensor<2>| people.clone().matmul(rows.clone().transpose()).square().mean_dim(0) + 1e-9;
        let embedding = embedding.clone() / spread(&embedding).sum_dim(1).sqrt();
        let scales = (spread(&symptoms) * Scores::COUNT as f32 / SYMPTOM_SHARE).sqrt().transpose();
        let basis = Tensor::cat(vec![embedding.clone(), symptoms.clone() / scales], 0);
        let people = people.matmul(basis.clone().transpose());

        let labels: Vec<_> = cases.iter().map(|case| case.label()).collect();
        let logistic = Logistic::fit(people.clone(), &labels, folds);
        let leading = components(people.narrow(1, 0, width), COMPONENTS, seed);
        let others = Tensor::cat(vec![leading.matmul(embedding), symptoms], 0);
        let others = others.clone() / (posts.matmul(others.transpose()).var(0) + 1e-9).sqrt().transpose();

        let projection = |weights: &Vec<f32>| {
            let weight = Tensor::cat(vec![tensor(weights.clone(), 1).matmul(basis.clone()), others.clone()], 0);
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

/// The centre of the features, and each person's weighted, shrunken mean about it. Those means average to zero.
fn means(cases: &[&Case], features: usize) -> (Tensor<2>, Tensor<2>) {
    let each = |of: &dyn Fn(&[Entry]) -> Vec<f32>| tensor(cases.iter().flat_map(|c| of(&c.timeline.0)), cases.len());
    let sum = |entries: &[Entry], at: usize| entries.iter().map(|entry| entry.weight() * entry.features[at]).sum();
    let totals = each(&|entries| vec![shrunken_total(entries.iter().map(Entry::weight))]);
    let shares = each(&|entries| vec![entries.iter().map(Entry::weight).sum()]) / totals.clone();
    let means = each(&|entries| (0..features).map(|at| sum(entries, at)).collect()) / totals;
    let centre = means.clone().sum_dim(0) / shares.clone().sum_dim(0);
    (centre.clone(), means - shares * centre)
}

/// A multiple of the inverse square root of the rows' covariance, by Newton-Schulz iteration.
fn whitening(rows: Tensor<2>) -> Tensor<2> {
    let [_, width] = rows.dims();
    let identity = Tensor::<2>::eye(width, &rows.device());
    let rows = rows.clone() - rows.mean_dim(0);
    let trace = rows.clone().square().sum().into_scalar::<f32>().max(f32::EPSILON);
    let mut root = rows.clone().transpose().matmul(rows) / trace + identity.clone() * (NOISE_FLOOR / width as f32);
    let mut inverse = identity.clone();
    // The smallest eigenvalue grows 2.25 times a step until it nears 1.
    for _ in 0..16 {
        let step = (identity.clone() * 3.0 - inverse.clone().matmul(root.clone())) / 2.0;
        (root, inverse) = (root.matmul(step.clone()), step.matmul(inverse));
    }
    inverse
}

/// The leading principal directions of centred rows, `[count, columns]`, by power iteration.
pub fn components(mut rows: Tensor<2>, count: usize, seed: u64) -> Tensor<2> {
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
    Tensor::cat((0..count).map(component).collect(), 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whitening_evens_out_a_direction_that_dominates() {
        let mut rng = fastrand::Rng::with_seed(1);
        let row = |_| {
            let shared = 3.0 * rng.f32();
            [(); 4].map(|()| shared + rng.f32())
        };
        let rows = tensor((0..2000).flat_map(row), 2000);
        let ratio = |rows: Tensor<2>| {
            let along = |direction: [f32; 4]| floats(rows.clone().matmul(tensor(direction, 4)).var(0))[0];
            along([1.0; 4]) / along([1.0, -1.0, 1.0, -1.0])
        };
        assert!(ratio(rows.clone()) > 30.0);
        // The noise floor here is about the weak directions' own variance.
        assert!((ratio(rows.clone().matmul(whitening(rows))) - 1.95).abs() < 0.2);
    }
}
