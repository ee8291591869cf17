// The input of norm.wgsl within a layer: a result plus its residual.

@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage> residual: array<f32>;
@group(0) @binding(2) var<storage> gain_and_bias: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;
@group(0) @binding(4) var<uniform> rows: u32;

fn input(row: u32, column: u32) -> f32 {
    return x[row * WIDTH + column] + residual[row * WIDTH + column];
}
