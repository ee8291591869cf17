//! The handful of operators that the network is written on, in a plain form and in tuned ones.

pub mod check;
mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;
mod plain;

use burn::Tensor;
pub use cpu::Cpu;
#[cfg(feature = "webgpu")]
pub use gpu::Gpu;
pub use plain::{Plain, Tensors};
pub use tala_kernels::Activation;

use crate::{Batch, Weights};

/// Activations are burn tensors of `[tokens, values]`. Each form keeps its weights however suits it.
pub trait Operators {
    type Weights;
    type Embedding;
    type Linear;
    type Norm;
    type Head;
    /// A batch's tokens and bounds, on the device.
    type Layout;

    /// About how many tokens to run at once.
    const BATCH_TOKENS: usize;
    const NEEDS_QUANTIZED: bool = true;
    /// Whether the device can answer wrongly without an error, so that each batch must carry a known question.
    const NEEDS_PROBE: bool = false;

    /// Brings stored weights into the form that the `load_` methods take.
    fn prepare(&self, weights: Weights) -> Self::Weights;
    fn load_embedding(&self, weights: &Self::Weights) -> Self::Embedding;
    fn load_linear(&self, weights: &Self::Weights, name: &str) -> Self::Linear;
    fn load_norm(&self, weights: &Self::Weights, name: &str, epsilon: f32) -> Self::Norm;
    fn load_head(&self, weights: &Self::Weights) -> Self::Head;
    fn lay_out(&self, batch: &Batch) -> Self::Layout;

    /// The normalized sum of each token's and each position's vector.
    fn embed(&self, layout: &Self::Layout, embedding: &Self::Embedding, norm: &Self::Norm) -> Tensor<2>;
    fn linear(&self, x: Tensor<2>, linear: &Self::Linear, activation: Activation) -> Tensor<2>;
    fn add_and_norm(&self, x: Tensor<2>, residual: Tensor<2>, norm: &Self::Norm) -> Tensor<2>;
    /// `[tokens, 3 × width]` to `[tokens, width]`. A token attends to its own passage only.
    fn attend(&self, qkv: Tensor<2>, layout: &Self::Layout, heads: usize) -> Tensor<2>;
    /// The mean of each passage's tokens: `[passages, width]`.
    fn pool(&self, x: Tensor<2>, layout: &Self::Layout) -> Tensor<2>;
    /// A linear layer too small to be worth quantizing.
    fn project(&self, x: Tensor<2>, head: &Self::Head) -> Tensor<2>;
}

/// The two weights of a norm or of a linear layer, whose first is called `first`.
fn pair<'a, T: 'a>(get: impl Fn(&str) -> &'a T, name: &str, first: &str) -> (&'a T, &'a T) {
    (get(&format!("{name}.{first}")), get(&format!("{name}.bias")))
}
