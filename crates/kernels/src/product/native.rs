//! rten-gemm, which picks among VNNI, AVX2 and Arm's dot products at run time.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

pub(crate) type Level = u8;

pub(crate) struct Product {
    executor: GemmExecutor<u8, i8, i32>,
    weights: PackedBMatrix<i8>,
}

impl Product {
    pub(crate) fn new(weights: &[i8], inputs: usize) -> Self {
        let executor = GemmExecutor::new();
        let weights =
            executor.prepack_b(NdTensorView::from_data([weights.len() / inputs, inputs], weights).transposed());
        Self { executor, weights }
    }

    pub(crate) fn multiply(&self, levels: &[Level], sums: &mut [i32]) {
        let inputs = self.weights.rows();
        let levels = NdTensorView::from_data([levels.len() / inputs, inputs], levels);
        self.executor
            .gemm(sums, GemmInputA::Unpacked(levels), GemmInputB::Packed(&self.weights), GemmOptions::default())
            .expect("`Linear` sizes both buffers from the weights");
    }
}
