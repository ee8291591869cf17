//! The operators in stock burn. This form trains, runs on any device, and is the reference for the tuned ones.

use std::{collections::BTreeMap, sync::Arc};

use burn::{
    Tensor,
    tensor::{Device, Int, TensorData, activation, module},
};

use super::{Activation, Operators, pair};
use crate::{Batch, Weights, names};

pub type Tensors = BTreeMap<String, Tensor<2>>;

#[derive(Clone)]
pub struct Plain {
    pub device: Device,
    /// Training swaps in a faster GELU.
    pub gelu: fn(Tensor<2>) -> Tensor<2>,
    /// And a faster [`Plain::product`] in the encoder's layers.
    pub product: fn(Tensor<2>, Tensor<2>) -> Tensor<2>,
    /// What training does to a result before its residual is added.
    pub dropout: Arc<dyn Fn(Tensor<2>) -> Tensor<2> + Send + Sync>,
}

impl Plain {
    pub fn new(device: Device) -> Self {
        Self { device, gelu: activation::gelu, product: Self::product, dropout: Arc::new(|x| x) }
    }

    /// `[rows, inputs]` and `[outputs, inputs]` to `[rows, outputs]`.
    pub fn product(x: Tensor<2>, weight: Tensor<2>) -> Tensor<2> {
        x.matmul(weight.transpose())
    }

    fn indices(&self, indices: impl Iterator<Item = usize>) -> Tensor<1, Int> {
        let indices: Vec<i32> = indices.map(|index| index as i32).collect();
        let count = indices.len();
        Tensor::from_data(TensorData::new(indices, [count]), &self.device)
    }
}

pub struct Layout {
    tokens: Tensor<1, Int>,
    positions: Tensor<1, Int>,
    /// `[passages, longest]`
    size: [usize; 2],
    /// None when all passages have one length, as in most training batches.
    padding: Option<Padding>,
}

struct Padding {
    /// For each padded place, the token that fills it.
    pad: Tensor<1, Int>,
    /// For each token, its padded place.
    unpad: Tensor<1, Int>,
    /// `[passages, longest]`: 1 for a token and 0 for padding.
    present: Tensor<2>,
}

impl Layout {
    /// `[tokens, values]` to `[passages, longest, values]`.
    fn pad(&self, x: Tensor<2>) -> Tensor<3> {
        let values = x.dims()[1];
        let x = match &self.padding {
            Some(padding) => x.select(0, padding.pad.clone()),
            None => x,
        };
        x.reshape([self.size[0], self.size[1], values])
    }
}

impl Operators for Plain {
    type Weights = Tensors;
    type Embedding = (Tensor<2>, Tensor<2>);
    type Linear = (Tensor<2>, Tensor<2>);
    type Norm = (Tensor<2>, Tensor<2>, f32);
    type Head = Self::Linear;
    type Layout = Layout;

    const BATCH_TOKENS: usize = 2048;
    const NEEDS_QUANTIZED: bool = false;

    fn prepare(&self, weights: Weights) -> Tensors {
        let tensor = |(name, matrix): (String, crate::Matrix)| {
            let data = TensorData::new(matrix.floats().into_owned(), [matrix.rows, matrix.columns]);
            (name, Tensor::from_data(data, &self.device))
        };
        weights.0.into_iter().map(tensor).collect()
    }

    fn load_embedding(&self, weights: &Tensors) -> Self::Embedding {
        (weights[names::TOKENS].clone(), weights[names::POSITIONS].clone())
    }

    fn load_linear(&self, weights: &Tensors, name: &str) -> Self::Linear {
        let (weight, bias) = pair(|name| &weights[name], name, "weight");
        (weight.clone(), bias.clone())
    }

    fn load_norm(&self, weights: &Tensors, name: &str, epsilon: f32) -> Self::Norm {
        let (gain, bias) = pair(|name| &weights[name], name, "gain");
        (gain.clone(), bias.clone(), epsilon)
    }

    fn load_head(&self, weights: &Tensors) -> Self::Head {
        self.load_linear(weights, names::HEAD)
    }

    fn lay_out(&self, batch: &Batch) -> Layout {
        let longest = batch.lengths().max().unwrap_or(0);
        let size = [batch.lengths().len(), longest];
        let padding = batch.lengths().any(|length| length != longest).then(|| {
            let spans = batch.offsets().iter().map(|&start| start as usize).zip(batch.lengths());
            let pad = spans.flat_map(|(start, length)| (0..longest).map(move |at| start + at.min(length - 1)));
            let unpad = batch.lengths().enumerate().flat_map(|(row, length)| row * longest..row * longest + length);
            let present = batch.lengths().flat_map(|length| (0..longest).map(move |at| f32::from(at < length)));
            Padding {
                pad: self.indices(pad),
                unpad: self.indices(unpad),
                present: Tensor::from_data(TensorData::new(present.collect(), size), &self.device),
            }
        });
        let tokens = self.indices(batch.tokens().iter().map(|&token| token as usize));
        Layout { tokens, positions: self.indices(batch.positions()), size, padding }
    }

    fn embed(&self, layout: &Layout, (tokens, positions): &Self::Embedding, norm: &Self::Norm) -> Tensor<2> {
        let tokens = tokens.clone().select(0, layout.tokens.clone());
        self.add_and_norm(tokens, positions.clone().select(0, layout.positions.clone()), norm)
    }

    fn linear(&self, x: Tensor<2>, (weight, bias): &Self::Linear, activation: Activation) -> Tensor<2> {
        let y = (self.product)(x, weight.clone()) + bias.clone();
        match activation {
            Activation::None => y,
            Activation::Gelu => (self.gelu)(y),
        }
    }

    fn add_and_norm(&self, x: Tensor<2>, residual: Tensor<2>, (gain, bias, epsilon): &Self::Norm) -> Tensor<2> {
        let (gain, bias) = (gain.clone().squeeze_dim(0), bias.clone().squeeze_dim(0));
        module::layer_norm((self.dropout)(x) + residual, gain, Some(bias), f64::from(*epsilon))
    }

    fn attend(&self, qkv: Tensor<2>, layout: &Layout, heads: usize) -> Tensor<2> {
        let [passages, longest] = layout.size;
        let width = qkv.dims()[1] / 3;
        let size = width / heads;
        let qkv = layout.pad(qkv).reshape([passages, longest, 3 * heads, size]).swap_dims(1, 2);
        let [queries, keys, values] = [0, 1, 2].map(|part| qkv.clone().narrow(1, part * heads, heads));
        let mut scores = queries.matmul(keys.transpose()) / (size as f32).sqrt();
        if let Some(padding) = &layout.padding {
            scores = scores + ((padding.present.clone() - 1.0) * 1e9).reshape([passages, 1, 1, longest]);
        }
        let mixed = activation::softmax(scores, 3).matmul(values).swap_dims(1, 2).reshape([passages * longest, width]);
        match &layout.padding {
            Some(padding) => mixed.select(0, padding.unpad.clone()),
            None => mixed,
        }
    }

    fn pool(&self, x: Tensor<2>, layout: &Layout) -> Tensor<2> {
        let present = match &layout.padding {
            Some(padding) => padding.present.clone(),
            None => Tensor::ones(layout.size, &self.device),
        };
        let shares = present.clone() / present.sum_dim(1);
        shares.unsqueeze_dim::<3>(1).matmul(layout.pad(x)).squeeze_dim(1)
    }

    fn project(&self, x: Tensor<2>, (weight, bias): &Self::Head) -> Tensor<2> {
        Self::product(x, weight.clone()) + bias.clone()
    }
}
