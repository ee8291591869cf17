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
/// A strip's weights stay in the nearest cache while the rows pass by.
const STRIP_TILES: usize = 8;
const STRIP_COLUMNS: usize = STRIP_TILES * TILE_COLUMNS;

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
        let (inputs, outputs) = (self.inputs, self.steps.len() * size_of::<Step>() / self.inputs);
        for (strip, first_column) in self.steps.chunks(STRIP_TILES * inputs / DEPTH).zip((0..).step_by(STRIP_COLUMNS)) {
            for (levels, sums) in levels.chunks(TILE_ROWS * inputs).zip(sums.chunks_mut(TILE_ROWS * outputs)) {
                let sums = &mut sums[first_column..];
                match levels.len() / inputs {
                    TILE_ROWS => tiles::<TILE_ROWS>(strip, levels, sums, outputs),
                    rest => (0..rest).for_each(|row| {
                        tiles::<1>(strip, &levels[row * inputs..][..inputs], &mut sums[row * outputs..], outputs);
                    }),
                }
            }
        }
    }
}

/// `ROWS` rows by one strip of columns. The rows of `sums` lie `stride` apart.
#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
#[inline(never)]
fn tiles<const ROWS: usize>(strip: &[Step], levels: &[Level], sums: &mut [i32], stride: usize) {
    let inputs = levels.len() / ROWS;
    for (panel, column) in strip.chunks_exact(inputs / DEPTH).zip((0..).step_by(TILE_COLUMNS)) {
        let mut tile = [[i32x4_splat(0); 2]; ROWS];
        for (index, step) in panel.iter().enumerate() {
            let weights = load(step);
            for (row, sums) in tile.iter_mut().enumerate() {
                // SAFETY: `index * DEPTH + DEPTH <= inputs`, so these four bytes are in the row. No alignment is needed.
                let levels = unsafe { v128_load32_splat(levels.as_ptr().add(row * inputs + index * DEPTH).cast()) };
                for (sum, weights) in sums.iter_mut().zip(weights) {
                    #[cfg(feature = "relaxed-simd")]
                    let next = i32x4_relaxed_dot_i8x16_i7x16_add(weights, levels, *sum);
                    #[cfg(not(feature = "relaxed-simd"))]
                    let next = i32x4_add(i32x4_dot_i16x8(weights, levels), *sum);
                    *sum = next;
                }
            }
        }
        for (row, halves) in tile.into_iter().enumerate() {
            let target = sums[row * stride + column..][..TILE_COLUMNS].as_mut_ptr().cast::<v128>();
            // SAFETY: the slice above is two vectors long. No alignment is needed.
            unsafe {
                v128_store(target, halves[0]);
                v128_store(target.add(1), halves[1]);
            }
        }
    }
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
