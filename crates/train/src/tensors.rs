//! Between tensors and plain numbers, and the loss that every yes-or-no output trains on.

use burn::{
    Tensor,
    tensor::{Device, TensorData, activation},
};
use tala_model::Matrix;

pub fn tensor(values: impl IntoIterator<Item = f32>, rows: usize) -> Tensor<2> {
    let values = Vec::from_iter(values);
    let size = [rows, values.len() / rows];
    Tensor::from_data(TensorData::new(values, size), &Device::flex())
}

pub fn floats(tensor: Tensor<2>) -> Vec<f32> {
    tensor.into_data().iter().collect()
}

/// The binary cross-entropy of each logit.
pub fn losses(logits: Tensor<2>, labels: Tensor<2>) -> Tensor<2> {
    (-labels + 1.0) * logits.clone() - activation::log_sigmoid(logits)
}

pub fn matrix(tensor: &Tensor<2>) -> Matrix {
    Matrix::float(tensor.dims()[1], floats(tensor.clone()))
}
