//! rten-gemm, which picks among VNNI, AVX2 and Arm's dot products at run time.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

pub(crate) type Level = u8;

thread_local! {
    /// It cannot move between threads, and making one asks the processor what it has, which is slow in a virtual machine.
    static EXECUTOR: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub(crate) struct Product {
    weights: PackedBMatrix<i8>,
}

impl Product {
    pub(crate) fn new(weights: &[i8], inputs: usize) -> Self {
        let weights = NdTensorView::from_data([weights.len() / inputs, inputs], weights);
        Self { weights: EXECUTOR.with(|executor| executor.prepack_b(weights.transposed())) }
    }

    pub(crate) fn multiply(&self, levels: &[Level], sums: &mut [i32]) {
        let inputs = self.weights.rows();
        let levels = NdTensorView::from_data([levels.len() / inputs, inputs], levels);
        let (levels, weights) = (GemmInputA::Unpacked(levels), GemmInputB::Packed(&self.weights));
        EXECUTOR
            .with(|executor| executor.gemm(sums, levels, weights, GemmOptions::default()))
            .expect("`Linear` sizes both buffers from the weights");
    }
}
