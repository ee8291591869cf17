//! A linear layer with int8 weights, whose inputs are quantized token by token.

use crate::{
    lanes::{LANES, each, highest, lanes, lowest, max, min, vectorized},
    math::{ROUND, gelu},
    product::{Level, Product},
};

/// Rows done at a time, so that their levels and sums stay in cache.
const BLOCK_ROWS: usize = 48;
/// Seven bits: wasm's relaxed dot product is exact only up to here, and AVX2's cannot saturate.
const TOP_LEVEL: f32 = 127.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    None,
    Gelu,
}

pub struct Linear {
    product: Product,
    inputs: usize,
    scales: Vec<f32>,
    /// The sum of each output's weights, which carries a row's lowest value through the layer.
    totals: Vec<f32>,
    bias: Vec<f32>,
}

/// A row's values are `low + step × level`.
#[derive(Clone, Copy, Default)]
struct Range {
    low: f32,
    step: f32,
}

impl Linear {
    /// `weights` is `[outputs, inputs]`, with a scale and a bias for each output.
    pub fn new(weights: &[i8], scales: Vec<f32>, bias: Vec<f32>) -> Self {
        let inputs = weights.len() / scales.len();
        assert!(inputs.is_multiple_of(LANES) && scales.len().is_multiple_of(LANES) && bias.len() == scales.len());
        let total = |(row, scale): (&[i8], &f32)| row.iter().map(|&w| i32::from(w)).sum::<i32>() as f32 * scale;
        let totals = weights.chunks_exact(inputs).zip(&scales).map(total).collect();
        Self { product: Product::new(weights, inputs), inputs, scales, totals, bias }
    }

    /// `[rows, inputs]` to `[rows, outputs]`.
    pub fn apply(&self, rows: &[f32], activation: Activation) -> Vec<f32> {
        let (inputs, outputs) = (self.inputs, self.scales.len());
        let count = rows.len() / inputs;
        let mut result = vec![0.0; count * outputs];
        let mut levels: Vec<Level> = vec![0; BLOCK_ROWS.min(count) * inputs];
        let mut ranges = [Range::default(); BLOCK_ROWS];
        for (block, result) in rows.chunks(BLOCK_ROWS * inputs).zip(result.chunks_mut(BLOCK_ROWS * outputs)) {
            let (levels, sums) = (&mut levels[..block.len()], bytemuck::cast_slice_mut(result));
            vectorized!({
                let rows = block.chunks_exact(inputs).zip(levels.chunks_exact_mut(inputs));
                for ((row, levels), range) in rows.zip(&mut ranges) {
                    *range = quantize(row, levels);
                }
            });
            self.product.multiply(levels, sums);
            vectorized!({
                for (sums, range) in sums.chunks_exact_mut(outputs).zip(ranges) {
                    match activation {
                        Activation::None => self.restore(sums, range, |y| y),
                        Activation::Gelu => self.restore(sums, range, gelu),
                    }
                }
            });
        }
        result
    }

    /// Overwrites each integer sum with the bits of the layer's output.
    #[inline(always)]
    fn restore(&self, sums: &mut [i32], range: Range, activate: impl Fn(f32) -> f32) {
        for (((sum, scale), total), bias) in sums.iter_mut().zip(&self.scales).zip(&self.totals).zip(&self.bias) {
            *sum = activate(*sum as f32 * range.step * scale + range.low * total + bias).to_bits().cast_signed();
        }
    }
}

/// Weights as [`Linear::new`] takes them: each row as levels from −127 to 127, and its scale.
pub fn round_rows(weights: &[f32], columns: usize) -> (Vec<i8>, Vec<f32>) {
    let (mut levels, mut scales) = (vec![0; weights.len()], vec![0.0; weights.len() / columns]);
    vectorized!({
        let rows = weights.chunks_exact(columns).zip(levels.chunks_exact_mut(columns));
        for ((row, levels), scale) in rows.zip(&mut scales) {
            // Magnitudes order as their bits do, and the compiler vectorizes a maximum of integers.
            let peak = row.iter().fold(1e-20f32.to_bits(), |peak, weight| peak.max(weight.abs().to_bits()));
            *scale = f32::from_bits(peak) / TOP_LEVEL;
            let per_step = scale.recip();
            for (level, weight) in levels.iter_mut().zip(row) {
                *level = (weight * per_step + ROUND).to_bits() as i8;
            }
        }
    });
    (levels, scales)
}

#[inline(always)]
fn quantize(row: &[f32], levels: &mut [Level]) -> Range {
    let (mut lows, mut highs) = ([f32::MAX; LANES], [f32::MIN; LANES]);
    for x in lanes(row) {
        lows = each(|i| min(lows[i], x[i]));
        highs = each(|i| max(highs[i], x[i]));
    }
    let low = lowest(&lows);
    let step = max(highest(&highs) - low, 1e-20) / TOP_LEVEL;
    let per_step = step.recip();
    for (level, x) in levels.iter_mut().zip(row) {
        *level = ((x - low) * per_step + ROUND).to_bits() as Level;
    }
    Range { low, step }
}
