//! A tensor on one named burn back end.
//!
//! `burn::Tensor` picks its back end at run time, so each of its operators would link its WebGPU form into that worker.

use std::ops::{Add, Mul, Range, Sub};

use burn::{
    backend::{Backend, TensorMetadata},
    tensor::{Slice, TensorData},
};

#[derive(Clone, Debug)]
pub struct Array<B: Backend>(pub B::FloatTensorPrimitive);

impl<B: Backend> Array<B> {
    pub fn new<const D: usize>(values: Vec<f32>, size: [usize; D]) -> Self {
        Self(B::float_from_data(TensorData::new(values, size), &Default::default()))
    }

    /// Of a matrix.
    pub fn size(&self) -> [usize; 2] {
        self.0.shape().dims()
    }

    pub(super) fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(vec![0.0; rows * columns], [rows, columns])
    }

    pub fn cat(parts: Vec<Self>, dimension: usize) -> Self {
        Self(B::float_cat(parts.into_iter().map(|part| part.0).collect(), dimension))
    }

    pub fn reshape<const D: usize>(self, size: [usize; D]) -> Self {
        Self(B::float_reshape(self.0, size.into()))
    }

    pub fn swap(self, a: usize, b: usize) -> Self {
        Self(B::float_swap_dims(self.0, a, b))
    }

    /// Some rows (`dimension` 0) or columns (1) of a matrix.
    pub(super) fn narrow(self, dimension: usize, part: Range<usize>) -> Self {
        let mut ranges = self.size().map(|size| 0..size);
        ranges[dimension] = part;
        Self(B::float_slice(self.0, &ranges.map(Slice::from)))
    }

    /// The columns of a matrix, in `N` equal parts.
    pub(super) fn split<const N: usize>(self) -> [Self; N] {
        let [_, columns] = self.size();
        std::array::from_fn(|n| self.clone().narrow(1, n * columns / N..(n + 1) * columns / N))
    }

    /// The rows of a matrix, in equal parts. It halves again and again, because the gradient of a part is as large as
    /// what it was cut from.
    pub(super) fn unstack(self, parts: usize) -> Vec<Self> {
        if parts == 1 {
            return vec![self];
        }
        let ([rows, _], first) = (self.size(), parts / 2);
        let middle = rows / parts * first;
        let mut all = self.clone().narrow(0, 0..middle).unstack(first);
        all.extend(self.narrow(0, middle..rows).unstack(parts - first));
        all
    }

    /// Those rows of a matrix, which may repeat.
    pub fn select(self, rows: impl Iterator<Item = usize>) -> Self {
        let rows: Vec<_> = rows.map(|row| row as i32).collect();
        let size = [rows.len()];
        Self(B::float_select(self.0, 0, B::int_from_data(TensorData::new(rows, size), &Default::default())))
    }

    pub fn matmul(self, other: Self) -> Self {
        Self(B::float_matmul(self.0, other.0))
    }

    pub(super) fn tanh(self) -> Self {
        Self(B::float_tanh(self.0))
    }

    pub fn relu(self) -> Self {
        Self(B::relu(self.0))
    }

    pub(super) fn sigmoid(self) -> Self {
        Self(B::sigmoid(self.0))
    }

    /// Over the last dimension.
    pub fn softmax(self) -> Self {
        let last = self.0.shape().num_dims() - 1;
        Self(B::softmax(self.0, last))
    }

    /// Each row of a matrix to mean 0 and variance 1.
    pub(super) fn normalize(self) -> Self {
        let [_, columns] = self.0.shape().dims();
        Self(B::layer_norm(self.0, Self::new(vec![1.0; columns], [columns]).0, None, 1e-5))
    }
}

macro_rules! elementwise {
    ($($operator:ident $method:ident $function:ident),*) => {$(
        impl<B: Backend> $operator for Array<B> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(B::$function(self.0, other.0))
            }
        }
    )*};
}

elementwise!(Add add float_add, Sub sub float_sub, Mul mul float_mul);
