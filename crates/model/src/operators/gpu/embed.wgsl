// The input of norm.wgsl for the first layer: a token's 4-bit vector plus its position's.

struct Token { id: u32, start: u32, end: u32 }

@group(0) @binding(0) var<storage> tokens: array<Token>;
@group(0) @binding(1) var<storage> levels: array<u32>;
@group(0) @binding(2) var<storage> scales: array<f32>;
@group(0) @binding(3) var<storage> positions: array<f32>;
@group(0) @binding(4) var<storage> gain_and_bias: array<f32>;
@group(0) @binding(5) var<storage, read_write> output: array<f32>;
@group(0) @binding(6) var<uniform> rows: u32;

fn input(row: u32, column: u32) -> f32 {
    let token = tokens[row];
    let level = (levels[(token.id * WIDTH + column) / 8] >> (4 * (column % 8))) & 15;
    return (f32(level) - 7.5) * scales[token.id] + positions[(row - token.start) * WIDTH + column];
}
