//! The epochs, batches and early stopping that all the studies' networks train by.

pub mod convolution;

use burn::{
    Tensor,
    optim::AdamWConfig,
    tensor::{Device, TensorData, activation},
};
use fastrand::Rng;
use tala_model::{
    Matrix, Weights,
    operators::Tensors,
    timeline::{Array, layers::Layer},
};
use tala_train::{
    learner::{Learner, Training},
    tensors::floats,
};

use crate::{Error, Result};

/// This many batches' items are sorted by length together, so that little of a batch is padding.
const POOL: usize = 16;

/// A network, with the items that it can be asked about.
pub trait Classifier {
    /// The weights that learn.
    fn start(&self, rng: &mut Rng) -> Weights;
    /// `[items, classes]`
    fn logits(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> Tensor<2>;
    /// Items of about one length are batched together.
    fn length(&self, _item: usize) -> usize {
        0
    }
    /// Told of each batch learned from.
    fn on_batch(&self, _items: usize) {}
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: usize,
    /// It stops after this many epochs without a lower validation loss.
    pub patience: usize,
    pub batch: usize,
    pub rate: f32,
    pub l2: f32,
    /// Whether a class counts `items / (classes × its items)` times.
    pub class_weights: bool,
}

/// The network after the epoch with the lowest validation loss.
pub struct Fitted {
    /// Untracked, on the device with autodiff.
    pub weights: Tensors,
    pub loss: f32,
    pub epoch: usize,
    batch: usize,
}

impl Schedule {
    /// `classes` has each item's class.
    pub fn fit(
        &self,
        network: &dyn Classifier,
        classes: &[usize],
        [train, validation]: [&[usize]; 2],
        seed: u64,
    ) -> Result<Fitted> {
        let mut rng = Rng::with_seed(seed);
        let mut learner = Learner::new(network.start(&mut rng));
        learner.l2 = self.l2;
        let weights = self.weights(classes, train);
        let total_loss = |logits: Tensor<2>, items: &[usize]| {
            let size = logits.dims();
            let mut targets = vec![0.0; size[0] * size[1]];
            for (row, &item) in items.iter().enumerate() {
                targets[row * size[1] + classes[item]] = -weights[classes[item]];
            }
            (activation::log_softmax(logits, 1) * Tensor::from_data(TensorData::new(targets, size), &device())).sum()
        };
        let adam = |_: &str| AdamWConfig::new().with_weight_decay(0.0).with_epsilon(1e-7);

        let (mut best, mut order, mut steps) = (None::<Fitted>, train.to_vec(), 0);
        for epoch in 1..=self.epochs {
            rng.shuffle(&mut order);
            order.chunks_mut(POOL * self.batch).for_each(|pool| pool.sort_by_key(|&item| network.length(item)));
            let mut batches: Vec<_> = order.chunks(self.batch).collect();
            rng.shuffle(&mut batches);
            for batch in batches {
                let mut dropout = Dropout(Some(rng.fork()));
                learner.step(self.rate.into(), adam, |tracked| {
                    total_loss(network.logits(tracked, batch, &mut dropout), batch) / self.batch as f32
                });
                network.on_batch(batch.len());
                steps += 1;
            }

            let weights = learner.weights.iter().map(|(name, t)| (name.clone(), Tensor::from_inner(t.clone())));
            let mut now = Fitted { weights: weights.collect(), loss: 0.0, epoch, batch: self.batch };
            let losses = now.batches(network, validation).map(|(at, logits)| {
                total_loss(logits, &Vec::from_iter(at.iter().map(|&at| validation[at]))).into_scalar::<f32>()
            });
            now.loss = losses.sum::<f32>() / validation.len() as f32;
            if !now.loss.is_finite() {
                return Err(Error::Diverged(steps));
            }
            match &best {
                Some(best) if best.loss <= now.loss && epoch - best.epoch >= self.patience => break,
                Some(best) if best.loss <= now.loss => {}
                _ => best = Some(now),
            }
        }
        Ok(best.expect("there is at least one epoch"))
    }

    fn weights(&self, classes: &[usize], train: &[usize]) -> Vec<f32> {
        let mut counts = vec![0.0f32; classes.iter().max().map_or(0, |last| last + 1)];
        train.iter().for_each(|&item| counts[classes[item]] += 1.0);
        let even = train.len() as f32 / counts.len() as f32;
        counts.iter().map(|count| if self.class_weights { even / count.max(1.0) } else { 1.0 }).collect()
    }
}

impl Fitted {
    /// The places in `items` of each batch, and its logits.
    fn batches(&self, network: &dyn Classifier, items: &[usize]) -> impl Iterator<Item = (Vec<usize>, Tensor<2>)> {
        let mut order = Vec::from_iter(0..items.len());
        order.sort_by_key(|&at| network.length(items[at]));
        let batches: Vec<_> = order.chunks(self.batch).map(<[_]>::to_vec).collect();
        batches.into_iter().map(move |places| {
            let batch: Vec<_> = places.iter().map(|&at| items[at]).collect();
            (places, network.logits(&self.weights, &batch, &mut Dropout::default()))
        })
    }

    /// For each item, the chance of each class.
    pub fn chances(&self, network: &dyn Classifier, items: &[usize]) -> Vec<Vec<f32>> {
        let mut all = vec![Vec::new(); items.len()];
        for (places, logits) in self.batches(network, items) {
            places.into_iter().zip(rows(activation::softmax(logits, 1))).for_each(|(at, row)| all[at] = row);
        }
        all
    }
}

/// Off by default, and on while it has a source of randomness.
#[derive(Default)]
pub struct Dropout(Option<Rng>);

impl Dropout {
    pub fn apply(&mut self, x: Array<Training>, share: f32) -> Array<Training> {
        let Some(rng) = self.0.as_mut().filter(|_| share > 0.0) else { return x };
        let (size, kept) = (x.size(), (1.0 - share).recip());
        x * Array::new((0..size[0] * size[1]).map(|_| f32::from(rng.f32() >= share) * kept).collect(), size)
    }

    pub fn fork(&mut self) -> Self {
        Self(self.0.as_mut().map(Rng::fork))
    }
}

/// Glorot's uniform weights, and biases of zero.
pub fn random(layers: impl IntoIterator<Item = Layer>, rng: &mut Rng) -> Weights {
    let layer = |(name, [outputs, inputs]): Layer| {
        let limit = (6.0 / (outputs + inputs) as f32).sqrt();
        let weight = Matrix::float(inputs, (0..outputs * inputs).map(|_| (2.0 * rng.f32() - 1.0) * limit).collect());
        [(format!("{name}.weight"), weight), (format!("{name}.bias"), Matrix::float(outputs, vec![0.0; outputs]))]
    };
    layers.into_iter().flat_map(layer).collect()
}

pub fn device() -> Device {
    Device::flex().autodiff()
}

pub fn tensor<const D: usize>(array: Array<Training>) -> Tensor<D> {
    Tensor::from_primitive::<Training>(array.0)
}

/// A matrix of rows of one length, of which there is at least one.
pub fn stack<'a>(rows: impl Iterator<Item = &'a Vec<f32>>) -> Array<Training> {
    let rows: Vec<&[f32]> = rows.map(Vec::as_slice).collect();
    Array::new(rows.concat(), [rows.len(), rows[0].len()])
}

pub fn rows(matrix: Tensor<2>) -> Vec<Vec<f32>> {
    let [_, columns] = matrix.dims();
    floats(matrix).chunks_exact(columns).map(<[_]>::to_vec).collect()
}

/// The place of the greatest value, and of equals the first.
pub fn top(values: &[f32]) -> usize {
    (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

#[cfg(test)]
pub fn assert_batches_change_nothing(network: &dyn Classifier, items: usize) {
    use tala_model::operators::{Operators, Plain};

    let weights = Plain::new(device()).prepare(network.start(&mut Rng::with_seed(1)));
    let logits = |items: &[usize]| network.logits(&weights, items, &mut Dropout::default());
    let alone = Tensor::cat((0..items).map(|item| logits(&[item])).collect(), 0);
    let together = logits(&Vec::from_iter(0..items));
    assert!(together.clone().var(0).sum().into_scalar::<f32>() > 1e-4);
    assert!((alone - together).abs().max().into_scalar::<f32>() < 1e-5);
}

#[cfg(test)]
mod tests {
    use tala_train::learner::parameters;

    use super::*;

    /// It knows nothing of an item, so it can only learn how common each class is.
    struct Blind;

    impl Classifier for Blind {
        fn start(&self, rng: &mut Rng) -> Weights {
            random([("head", [2, 1])], rng)
        }

        fn logits(&self, weights: &Tensors, items: &[usize], _: &mut Dropout) -> Tensor<2> {
            tensor(parameters(weights).linear("head", Array::new(vec![0.0; items.len()], [items.len(), 1])))
        }
    }

    fn fit(class_weights: bool, validation: &[usize]) -> (f32, usize) {
        let schedule = Schedule { epochs: 60, patience: 3, batch: 4, rate: 0.03, l2: 0.0, class_weights };
        let fitted = schedule.fit(&Blind, &[0, 0, 0, 1], [&[0, 1, 2, 3], validation], 1).unwrap();
        (fitted.chances(&Blind, &[0])[0][1], fitted.epoch)
    }

    #[test]
    fn class_weights_even_out_the_classes() {
        assert!((fit(false, &[0, 1, 2, 3]).0 - 0.25).abs() < 0.02);
        assert!((fit(true, &[0, 1, 2, 3]).0 - 0.5).abs() < 0.02);
    }

    #[test]
    fn the_epoch_with_the_lowest_validation_loss_is_kept() {
        let (chance, epoch) = fit(false, &[3]);
        assert!(epoch == 1 && chance > 0.48);
    }
}
