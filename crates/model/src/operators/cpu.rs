//! The operators on burn's CPU back end, through the int8 kernels of `tala-kernels`.

use std::sync::Arc;

use burn::{
    Tensor,
    backend::{Flex, flex::FlexTensor},
    tensor::TensorData,
};
use tala_kernels::{Linear, Norm};

use super::{Activation, Operators, pair};
use crate::{Batch, Matrix, Values, Weights, names};

#[derive(Clone, Copy)]
pub struct Cpu;

/// The token table is used as it is stored, so the network shares it and makes no copy.
pub struct Stored {
    tokens: Arc<Matrix>,
    rest: Weights,
}

/// Every tensor here is one that these operators made, so it is a whole, contiguous buffer.
fn buffer(x: Tensor<2>) -> FlexTensor {
    x.try_into_primitive::<Flex>().expect("a tensor on the CPU")
}

fn tensor(values: Vec<f32>, rows: usize) -> Tensor<2> {
    let size = [rows, values.len() / rows];
    Tensor::from_primitive::<Flex>(FlexTensor::from_data(TensorData::new(values, size)))
}

fn gather(table: &Matrix, rows: impl Iterator<Item = usize>, count: usize) -> Tensor<2> {
    let mut values = Vec::with_capacity(count * table.columns);
    rows.for_each(|row| table.push_row(row, &mut values));
    tensor(values, count)
}

impl Operators for Cpu {
    type Weights = Stored;
    type Embedding = (Arc<Matrix>, Matrix);
    type Linear = Linear;
    type Norm = Norm;
    type Head = (Vec<f32>, Vec<f32>);
    type Layout = Batch;

    /// Few enough for the activations to stay in a core's own cache.
    const BATCH_TOKENS: usize = 192;

    fn prepare(&self, mut weights: Weights) -> Stored {
        let tokens = weights.0.remove(names::TOKENS).expect("the weights fit their shape");
        Stored { tokens: tokens.into(), rest: weights }
    }

    fn load_embedding(&self, weights: &Stored) -> Self::Embedding {
        (weights.tokens.clone(), weights.rest[names::POSITIONS].clone())
    }

    fn load_linear(&self, weights: &Stored, name: &str) -> Linear {
        let (weight, bias) = pair(|name| &weights.rest[name], name, "weight");
        let Values::Int8 { levels, scales } = &weight.values else { panic!("{name} is not quantized") };
        Linear::new(levels, scales.clone(), bias.floats().into_owned())
    }

    fn load_norm(&self, weights: &Stored, name: &str, epsilon: f32) -> Norm {
        let (gain, bias) = pair(|name| &weights.rest[name], name, "gain");
        Norm { gain: gain.floats().into_owned(), bias: bias.floats().into_owned(), epsilon }
    }

    fn load_head(&self, weights: &Stored) -> Self::Head {
        let (weight, bias) = pair(|name| &weights.rest[name], names::HEAD, "weight");
        (weight.floats().into_owned(), bias.floats().into_owned())
    }

    fn lay_out(&self, batch: &Batch) -> Batch {
        batch.clone()
    }

    fn embed(&self, batch: &Batch, (tokens, positions): &Self::Embedding, norm: &Norm) -> Tensor<2> {
        let count = batch.tokens().len();
        let tokens = gather(tokens, batch.tokens().iter().map(|&token| token as usize), count);
        self.add_and_norm(tokens, gather(positions, batch.positions(), count), norm)
    }

    fn linear(&self, x: Tensor<2>, linear: &Linear, activation: Activation) -> Tensor<2> {
        let [rows, _] = x.dims();
        tensor(linear.apply(buffer(x).storage(), activation), rows)
    }

    fn add_and_norm(&self, x: Tensor<2>, residual: Tensor<2>, norm: &Norm) -> Tensor<2> {
        let mut x = buffer(x);
        norm.add_and_apply(x.storage_mut(), buffer(residual).storage());
        Tensor::from_primitive::<Flex>(x)
    }

    fn attend(&self, qkv: Tensor<2>, batch: &Batch, heads: usize) -> Tensor<2> {
        let [rows, columns] = qkv.dims();
        tensor(tala_kernels::attend(buffer(qkv).storage(), batch.offsets(), columns / 3, heads), rows)
    }

    fn pool(&self, x: Tensor<2>, batch: &Batch) -> Tensor<2> {
        let [_, width] = x.dims();
        let x = buffer(x);
        let mut rows = x.storage::<f32>().chunks_exact(width);
        let mut means = vec![0.0; batch.lengths().len() * width];
        for (mean, length) in means.chunks_exact_mut(width).zip(batch.lengths()) {
            let share = (length as f32).recip();
            for row in rows.by_ref().take(length) {
                mean.iter_mut().zip(row).for_each(|(mean, value)| *mean += value * share);
            }
        }
        tensor(means, batch.lengths().len())
    }

    fn project(&self, x: Tensor<2>, (weight, bias): &Self::Head) -> Tensor<2> {
        let [rows, width] = x.dims();
        let x = buffer(x);
        let outputs = x.storage().chunks_exact(width).flat_map(|row| {
            weight.chunks_exact(width).zip(bias).map(|(weights, bias)| tala_kernels::dot(row, weights) + bias)
        });
        tensor(outputs.collect(), rows)
    }
}
