//! Logistic regression whose L2 penalty is chosen by cross-validation.
//!
//! It is solved in the dual, because there are fewer people than features, and for every penalty and fold at once.

use burn::{Tensor, tensor::activation};

use crate::{
    folds::Folds,
    tensors::{floats, losses, tensor},
};

/// On the mean loss, for rows whose mean squared length is 1.
const PENALTIES: [f32; 8] = [0.2, 0.08, 0.03, 0.012, 0.005, 0.002, 0.0008, 0.0003];
/// Nesterov's method gains a digit every 30 steps or so at the smallest penalty.
const STEPS: usize = 200;

#[derive(Clone, Debug)]
pub struct Logistic {
    /// The logit of the share of positives, which is what the mean row gets.
    pub prior: f32,
    pub mean: Vec<f32>,
    pub weights: Vec<f32>,
    /// The weights that each fold was left out of.
    pub without_fold: Vec<Vec<f32>>,
}

impl Logistic {
    /// `x` is `[people, features]`.
    pub fn fit(x: Tensor<2>, labels: &[bool], folds: &Folds) -> Self {
        let people = labels.len();
        let positives = labels.iter().filter(|&&label| label).count() as f32;
        let prior = (positives / (people as f32 - positives)).ln();
        let y = tensor(labels.iter().map(|&label| f32::from(label)), people);
        let mean = x.clone().mean_dim(0);
        let x = x - mean.clone();
        let spread = (x.clone().square().sum().into_scalar::<f32>() / people as f32).max(f32::EPSILON);
        let kernel = x.clone().matmul(x.clone().transpose()) / spread;

        // A column for each penalty and each fold left out. The last of a penalty's columns leaves nobody out.
        let each = folds.count + 1;
        let columns = || (0..PENALTIES.len() * each).map(|column| (PENALTIES[column / each], column % each));
        let held_out = folds.of.iter().flat_map(|&own| columns().map(move |(_, fold)| f32::from(fold == own)));
        let held_out = tensor(held_out, people);
        let shares = -held_out.clone() + 1.0;
        let shares = shares.clone() / shares.sum_dim(0);
        // The loss bends by at most a quarter of a row's squared length, and a fold's rows may be longer than the mean.
        let curvature = |penalty: f32| 0.35 + penalty;
        let row = |of: &dyn Fn(f32) -> f32| tensor(columns().map(|(penalty, _)| of(penalty)), 1);
        let (penalty, rate) = (row(&|penalty| penalty), row(&|penalty| curvature(penalty).recip()));
        let momentum = row(&|penalty| 1.0 - 2.0 / ((curvature(penalty) / penalty).sqrt() + 1.0));

        let [mut dual, mut ahead] = [(); 2].map(|()| held_out.zeros_like());
        for _ in 0..STEPS {
            let errors = activation::sigmoid(kernel.clone().matmul(ahead.clone()) + prior) - y.clone();
            let next = ahead.clone() - (errors * shares.clone() + ahead * penalty.clone()) * rate.clone();
            ahead = next.clone() + (next.clone() - dual) * momentum.clone();
            dual = next;
        }

        let held_out_losses = (losses(kernel.matmul(dual.clone()) + prior, y) * held_out).sum_dim(0);
        let by_penalty = floats(held_out_losses.reshape([PENALTIES.len(), each]).sum_dim(1));
        let best = (0..PENALTIES.len()).min_by(|&a, &b| by_penalty[a].total_cmp(&by_penalty[b])).unwrap_or(0);
        let weights = dual.narrow(1, best * each, each).transpose().matmul(x) / spread;
        let mut without_fold: Vec<_> = weights.iter_dim(0).map(floats).collect();
        Self { prior, mean: floats(mean), weights: without_fold.pop().expect("the last column"), without_fold }
    }

    pub fn logit(&self, row: &[f32]) -> f32 {
        let terms = row.iter().zip(&self.mean).zip(&self.weights).map(|((x, mean), weight)| (x - mean) * weight);
        self.prior + terms.sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(chance: impl Fn(f32) -> f32) -> Logistic {
        let mut rng = fastrand::Rng::with_seed(1);
        let rows: Vec<[f32; 2]> = (0..600).map(|_| [4.0 * rng.f32() - 2.0, 4.0 * rng.f32() - 2.0]).collect();
        let labels: Vec<_> = rows.iter().map(|row| rng.f32() < chance(row[0])).collect();
        let folds = Folds { count: 4, of: (0..600).map(|at| at % 4).collect() };
        Logistic::fit(tensor(rows.into_flattened(), 600), &labels, &folds)
    }

    #[test]
    fn it_finds_the_weights_that_made_the_labels() {
        let fitted = fit(|x| tala_model::sigmoid(1.5 * x));
        for weights in fitted.without_fold.iter().chain([&fitted.weights]) {
            assert!((weights[0] - 1.5).abs() < 0.3 && weights[1].abs() < 0.2, "{weights:?}");
        }
    }

    #[test]
    fn noise_gets_weights_near_zero() {
        assert!(fit(|_| 0.3).weights.iter().all(|weight| weight.abs() < 0.1));
    }
}
