//! Between tensors and plain numbers, and the loss that every yes-or-no output trains on.

use burn::{
    Tensor,
    backend::flex::FlexTensor,
    tensor::{Device, TensorData, activation},
};
use tala_model::Matrix;

pub fn tensor(values: impl IntoIterator<Item = f32>, rows: usize) -> Tensor<2> {
    let values = Vec::from_iter(values);
    let size = [rows, values.len() / rows];
    Tensor::from_data(TensorData::new(values, size), &Device::flex())
}

pub fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().iter().collect()
}

/// The binary cross-entropy of each logit.
pub fn losses(logits: Tensor<2>, labels: Tensor<2>) -> Tensor<2> {
    (-labels + 1.0) * logits.clone() - activation::log_sigmoid(logits)
}

pub fn matrix(tensor: &Tensor<2>) -> Matrix {
    Matrix::float(tensor.dims()[1], floats(tensor.clone()))
}

/// The tensor as a buffer of exactly its values, in order.
pub(crate) fn whole(tensor: FlexTensor) -> FlexTensor {
    let tensor = if tensor.is_contiguous() { tensor } else { tensor.to_contiguous() };
    let exact = tensor.as_slice::<f32>().is_some_and(|values| values.len() == tensor.storage::<f32>().len());
    if exact { tensor } else { FlexTensor::from_data(tensor.into_data()) }
}
