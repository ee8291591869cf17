//! A linear layer's product for training on the CPU, with two of its three matrix products in 8 bits.
//!
//! The forward pass rounds as the shipped network does, so the weights learn to bear it. The weights' own gradient sums
//! over thousands of tokens, where rounding errors would add up, and stays in floats.

use burn::{
    Tensor,
    backend::{
        Autodiff, Flex,
        autodiff::{
            checkpoint::{base::Checkpointer, strategy::NoCheckpointing},
            grads::Gradients,
            ops::{Backward, Ops, OpsKind, binary},
        },
        flex::FlexTensor,
    },
    tensor::TensorData,
};
use rayon::prelude::*;
use tala_kernels::{Activation, Linear};
use tala_model::operators::Plain;

use crate::tensors::whole;

#[derive(Debug)]
struct Product;

impl Backward<Flex, 2> for Product {
    /// The inputs and the weights.
    type State = (FlexTensor, FlexTensor);

    fn backward(self, ops: Ops<Self::State, 2>, grads: &mut Gradients, _: &mut Checkpointer) {
        let (x, weight) = ops.state;
        let of_x = |gradient| rounded(gradient, weight.transpose(0, 1));
        let of_weight = |gradient| {
            let [gradient, x] = [gradient, x].map(Tensor::<2>::from_primitive::<Flex>);
            gradient.transpose().matmul(x).try_into_primitive::<Flex>().expect("a tensor on the CPU")
        };
        binary::<Flex, _, _>(ops.parents, ops.node, grads, of_x, of_weight);
    }
}

/// `[rows, inputs]` and `[outputs, inputs]` to `[rows, outputs]`.
fn rounded(x: FlexTensor, weight: FlexTensor) -> FlexTensor {
    let [outputs, inputs] = weight.layout().shape().dims();
    let (levels, scales) = tala_kernels::round_rows(whole(weight).storage(), inputs);
    let linear = Linear::new(&levels, scales, vec![0.0; outputs]);
    let x = whole(x);
    let x = x.storage::<f32>();
    let rows = x.len() / inputs;
    let parts = x.par_chunks(rows.div_ceil(rayon::current_num_threads()) * inputs);
    let values = parts.map(|part| linear.apply(part, Activation::None)).reduce_with(|mut all, part| {
        all.extend(part);
        all
    });
    FlexTensor::from_data(TensorData::new(values.unwrap_or_default(), [rows, outputs]))
}

/// Both sizes of `weight` are multiples of [`tala_kernels::LANES`]. Falls to burn's own on a device other than the CPU
/// with autodiff.
pub fn product(x: Tensor<2>, weight: Tensor<2>) -> Tensor<2> {
    let tracked = [&x, &weight].map(|tensor| tensor.clone().try_into_primitive::<Autodiff<Flex>>());
    let [Ok(x), Ok(weight)] = tracked else { return Plain::product(x, weight) };
    let state = (x.primitive().clone(), weight.primitive().clone());
    let output = rounded(state.0.clone(), state.1.clone());
    Tensor::from_primitive::<Autodiff<Flex>>(
        match Product.prepare::<NoCheckpointing>([x.node(), weight.node()]).compute_bound().stateful() {
            OpsKind::Tracked(prepared) => prepared.finish(state, output),
            OpsKind::UnTracked(prepared) => prepared.finish(output),
        },
    )
}

#[cfg(test)]
mod tests {
    use burn::tensor::Device;

    use super::*;

    #[test]
    fn values_and_gradients_are_near_burns() {
        let run = |product: fn(Tensor<2>, Tensor<2>) -> Tensor<2>| {
            let (device, mut rng) = (Device::flex().autodiff(), fastrand::Rng::with_seed(1));
            let [x, weight, slopes] = [[7, 64], [128, 64], [7, 128]].map(|size| {
                let values = (0..size[0] * size[1]).map(|_| rng.f32() - rng.f32()).collect();
                Tensor::<2>::from_data(TensorData::new::<f32, _>(values, size), &device).require_grad()
            });
            let y = product(x.clone(), weight.clone());
            let gradients = (y.clone() * slopes.detach()).sum().backward();
            [y.inner(), x.grad(&gradients).unwrap(), weight.grad(&gradients).unwrap()]
        };
        for (ours, burns) in run(product).into_iter().zip(run(Plain::product)) {
            let squares = |x: Tensor<2>| (x.clone() * x).sum().into_scalar::<f32>();
            assert!((squares(ours - burns.clone()) / squares(burns)).sqrt() < 0.02);
        }
    }
}
