//! A SIMD GELU with its gradient. burn's own, on the CPU, costs as much as all the matrix products of a step.

use burn::{
    Tensor,
    backend::{
        Autodiff, Flex,
        autodiff::{
            checkpoint::{base::Checkpointer, strategy::NoCheckpointing},
            grads::Gradients,
            ops::{Backward, Ops, OpsKind, unary},
        },
        flex::FlexTensor,
    },
};

use crate::tensors::whole;

#[derive(Debug)]
struct Gelu;

impl Backward<Flex, 1> for Gelu {
    type State = FlexTensor;

    fn backward(self, ops: Ops<FlexTensor, 1>, grads: &mut Gradients, _: &mut Checkpointer) {
        unary::<Flex, _>(ops.parents, ops.node, grads, |gradient| {
            let mut gradient = whole(gradient);
            tala_kernels::gelu_backward(ops.state.storage(), gradient.storage_mut());
            gradient
        });
    }
}

/// Falls to burn's own on a device other than the CPU with autodiff.
pub fn gelu(x: Tensor<2>) -> Tensor<2> {
    let Ok(tracked) = x.clone().try_into_primitive::<Autodiff<Flex>>() else {
        return burn::tensor::activation::gelu(x);
    };
    let input = whole(tracked.primitive().clone());
    let mut output = input.clone();
    tala_kernels::gelu_in_place(output.storage_mut());
    Tensor::from_primitive::<Autodiff<Flex>>(
        match Gelu.prepare::<NoCheckpointing>([tracked.node()]).compute_bound().stateful() {
            OpsKind::Tracked(prepared) => prepared.finish(input, output),
            OpsKind::UnTracked(prepared) => prepared.finish(output),
        },
    )
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Device, Tolerance, activation};

    use super::*;

    #[test]
    fn values_and_gradients_match_burns() {
        let run = |gelu: fn(Tensor<2>) -> Tensor<2>| {
            let device = Device::flex().autodiff();
            let x = Tensor::<2>::from_floats([[-6.0, -1.0, -0.1], [0.0, 0.7, 9.0]], &device).require_grad();
            let y = gelu(x.clone().transpose()).transpose();
            let gradients = (y.clone() * x.clone().detach()).sum().backward();
            Tensor::cat(vec![y.inner(), x.grad(&gradients).unwrap()], 0).into_data()
        };
        run(gelu).assert_approx_eq::<f32>(&run(activation::gelu), Tolerance::absolute(1e-3));
    }
}
