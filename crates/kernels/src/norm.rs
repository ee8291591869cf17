//! Layer normalization with its residual.

use crate::lanes::{LANES, each, lanes, lanes_mut, sum, vectorized};

pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    /// Replaces each row of `rows` with the normalized sum of itself and the same row of `residual`.
    pub fn add_and_apply(&self, rows: &mut [f32], residual: &[f32]) {
        let width = self.gain.len();
        vectorized!({
            for (row, residual) in rows.chunks_exact_mut(width).zip(residual.chunks_exact(width)) {
                let mut total = [0.0; LANES];
                for (x, residual) in lanes_mut(row).iter_mut().zip(lanes(residual)) {
                    *x = each(|i| x[i] + residual[i]);
                    total = each(|i| total[i] + x[i]);
                }
                let mean = sum(&total) / width as f32;
                let mut squares = [0.0; LANES];
                for x in lanes(row) {
                    squares = each(|i| squares[i] + (x[i] - mean) * (x[i] - mean));
                }
                let scale = (sum(&squares) / width as f32 + self.epsilon).sqrt().recip();
                for ((x, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                    *x = (*x - mean) * scale * gain + bias;
                }
            }
        })
    }
}
