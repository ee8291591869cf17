// A small linear layer in floats, one thread for each row and output.

@group(0) @binding(0) var<storage> x: array<f32>;
// [OUTPUTS, WIDTH], and then the bias.
@group(0) @binding(1) var<storage> weights: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;
@group(0) @binding(3) var<uniform> rows: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= rows {
        return;
    }
    var total = weights[OUTPUTS * WIDTH + id.y];
    for (var column = 0u; column < WIDTH; column++) {
        total += x[id.x * WIDTH + column] * weights[id.y * WIDTH + column];
    }
    output[id.x * OUTPUTS + id.y] = total;
}
