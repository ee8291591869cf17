//! Adam over named weights: the step that every small network trains by.

use std::collections::BTreeMap;

use burn::{
    Tensor,
    backend::{Autodiff, Flex},
    optim::{AdamWConfig, AdamWState, Optimizer},
    tensor::Device,
};
use tala_model::{
    Weights,
    operators::{Operators, Plain, Tensors},
    timeline::{Array, Parameters},
};

pub type Training = Autodiff<Flex>;

pub struct Learner {
    pub weights: Tensors,
    /// This much of each weight is added to its gradient, as plain Adam does it.
    pub l2: f32,
    moments: BTreeMap<String, AdamWState<2>>,
}

impl Learner {
    pub fn new(start: Weights) -> Self {
        Self { weights: Plain::new(Device::flex()).prepare(start), l2: 0.0, moments: BTreeMap::new() }
    }

    /// One update. `rule` gives the optimizer's settings for a weight of that name.
    pub fn step(&mut self, rate: f64, rule: impl Fn(&str) -> AdamWConfig, loss: impl FnOnce(&Tensors) -> Tensor<1>) {
        let track = |(name, tensor)| (name, Tensor::from_inner(tensor).require_grad());
        let tracked: Tensors = self.weights.clone().into_iter().map(track).collect();
        let mut gradients = loss(&tracked).backward();
        for (name, tensor) in tracked {
            let Some(gradient) = tensor.grad_remove(&mut gradients) else { continue };
            let weight = tensor.inner();
            let gradient = if self.l2 > 0.0 { gradient + weight.clone() * self.l2 } else { gradient };
            let (weight, state) = rule(&name).build().step(rate, weight, gradient, self.moments.remove(&name));
            self.moments.extend(state.map(|state| (name.clone(), state)));
            self.weights.insert(name, weight);
        }
    }
}

/// Of a tensor on the device with autodiff.
pub fn array(tensor: Tensor<2>) -> Array<Training> {
    Array(tensor.try_into_primitive::<Training>().expect("a tensor with autodiff"))
}

pub fn parameters(tracked: &Tensors) -> Parameters<Training> {
    Parameters(tracked.iter().map(|(name, tensor)| (name.clone(), array(tensor.clone()))).collect())
}
