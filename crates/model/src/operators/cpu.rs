//! The operators on burn's CPU back end, through the int8 kernels of `tala-kernels`.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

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

/// A wasm heap never shrinks, so no large matrix is ever held twice: it leaves `rest` as it is packed.
pub struct Stored {
    tokens: Arc<Matrix>,
    rest: RefCell<Weights>,
    packed: RefCell<HashMap<String, Arc<Linear>>>,
}

impl Stored {
    fn floats(&self, name: &str, first: &str) -> (Vec<f32>, Vec<f32>) {
        let rest = self.rest.borrow();
        let (first, bias) = pair(|name| &rest[name], name, first);
        (first.floats().into_owned(), bias.floats().into_owned())
    }

    fn pack(&self, name: &str) -> Linear {
        let mut rest = self.rest.borrow_mut();
        let weight = rest.0.remove(&format!("{name}.weight")).map(|weight| weight.values);
        let Some(Values::Int8 { levels, scales }) = weight else { panic!("{name} is not quantized") };
        Linear::new(&levels, scales, rest[&format!("{name}.bias")].floats().into_owned())
    }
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
    type Linear = Arc<Linear>;
    type Norm = Norm;
    type Head = (Vec<f32>, Vec<f32>);
    type Layout = Batch;

    /// Few enough for the activations to stay in a core's own cache.
    const BATCH_TOKENS: usize = 192;

    fn prepare(&self, mut weights: Weights) -> Stored {
        let tokens = weights.0.remove(names::TOKENS).expect("the weights fit their shape");
        Stored { tokens: tokens.into(), rest: weights.into(), packed: RefCell::default() }
    }

    fn load_embedding(&self, weights: &Stored) -> Self::Embedding {
        (weights.tokens.clone(), weights.rest.borrow()[names::POSITIONS].clone())
    }

    fn load_linear(&self, weights: &Stored, name: &str) -> Self::Linear {
        weights.packed.borrow_mut().entry(name.into()).or_insert_with(|| weights.pack(name).into()).clone()
    }

    fn load_norm(&self, weights: &Stored, name: &str, epsilon: f32) -> Norm {
        let (gain, bias) = weights.floats(name, "gain");
        Norm { gain, bias, epsilon }
    }

    fn load_head(&self, weights: &Stored) -> Self::Head {
        weights.floats(names::HEAD, "weight")
    }

    fn lay_out(&self, batch: &Batch) -> Batch {
        batch.clone()
    }

    fn embed(&self, batch: &Batch, (tokens, positions): &Self::Embedding, norm: &Norm) -> Tensor<2> {
        let count = batch.tokens().len();
        let tokens = gather(tokens, batch.tokens().iter().map(|&token| token as usize), count);
        self.add_and_norm(tokens, gather(positions, batch.positions(), count), norm)
    }

    fn linear(&self, x: Tensor<2>, linear: &Self::Linear, activation: Activation) -> Tensor<2> {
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
