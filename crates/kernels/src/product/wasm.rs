//! Wasm SIMD. rten-gemm's wasm kernel uses neither of the two dot-product instructions.
#![allow(unsafe_code, reason = "a bounds check in the innermost loop costs more than its arithmetic")]

use std::arch::wasm32::*;

#[cfg(feature = "relaxed-simd")]
pub(crate) type Level = u8;
#[cfg(not(feature = "relaxed-simd"))]
pub(crate) type Level = i16;

/// Inputs that one lane multiplies and adds in one instruction.
const DEPTH: usize = 4 / size_of::<Level>();
/// A tile of sums stays in registers, of which x86 leaves a browser about fourteen.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;

/// For each column of a tile, `DEPTH` weights.
type Step = [[i8; DEPTH]; TILE_COLUMNS];

pub(crate) struct Product {
    /// `[outputs / TILE_COLUMNS, inputs / DEPTH]`
    steps: Vec<Step>,
    inputs: usize,
}

impl Product {
    pub(crate) fn new(weights: &[i8], inputs: usize) -> Self {
        let mut steps = Vec::with_capacity(weights.len() / size_of::<Step>());
        for panel in weights.chunks_exact(TILE_COLUMNS * inputs) {
            let (panel, per_column) = (panel.as_chunks::<DEPTH>().0, inputs / DEPTH);
            steps.extend((0..per_column).map(|step| std::array::from_fn(|column| panel[column * per_column + step])));
        }
        Self { steps, inputs }
    }

    pub(crate) fn multiply(&self, levels: &[Level], sums: &mut [i32]) {
        let rows = levels.len() / self.inputs;
        let outputs = sums.len() / rows;
        let row = |index: usize| &levels[index * self.inputs..][..self.inputs];
        for (column, panel) in (0..).step_by(TILE_COLUMNS).zip(self.steps.chunks_exact(self.inputs / DEPTH)) {
            for first in (0..rows).step_by(TILE_ROWS) {
                // A short last tile repeats its last row.
                let indices: [usize; TILE_ROWS] = std::array::from_fn(|offset| (first + offset).min(rows - 1));
                for (index, tile_row) in indices.into_iter().zip(tile(panel, indices.map(row))) {
                    sums[index * outputs + column..][..TILE_COLUMNS].copy_from_slice(bytemuck::cast_slice(&tile_row));
                }
            }
        }
    }
}

#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
fn tile(panel: &[Step], rows: [&[Level]; TILE_ROWS]) -> [[v128; 2]; TILE_ROWS] {
    assert!(rows.iter().all(|row| row.len() == panel.len() * DEPTH));
    let mut sums = [[i32x4_splat(0); 2]; TILE_ROWS];
    for (index, step) in panel.iter().enumerate() {
        let weights = load(step);
        for (sums, row) in sums.iter_mut().zip(rows) {
            // SAFETY: the assertion above puts `DEPTH` levels, four bytes, at each index. Wasm loads need no alignment.
            let levels = unsafe { v128_load32_splat(row.as_ptr().add(index * DEPTH).cast()) };
            for (sum, weights) in sums.iter_mut().zip(weights) {
                #[cfg(feature = "relaxed-simd")]
                let next = i32x4_relaxed_dot_i8x16_i7x16_add(weights, levels, *sum);
                #[cfg(not(feature = "relaxed-simd"))]
                let next = i32x4_add(i32x4_dot_i16x8(weights, levels), *sum);
                *sum = next;
            }
        }
    }
    sums
}

#[cfg(feature = "relaxed-simd")]
#[inline(always)]
fn load(step: &Step) -> [v128; 2] {
    bytemuck::cast(*step)
}

#[cfg(not(feature = "relaxed-simd"))]
#[inline(always)]
fn load(step: &Step) -> [v128; 2] {
    // SAFETY: each half of a step is the eight bytes that the load reads.
    [&step[..4], &step[4..]].map(|half| unsafe { i16x8_load_extend_i8x8(half.as_ptr().cast()) })
}
