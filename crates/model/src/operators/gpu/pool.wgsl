// The mean of a passage's tokens, one thread for each column and passage.

@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage> offsets: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;
@group(0) @binding(3) var<uniform> rows: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = min(id.y, rows - 1);
    let start = offsets[row];
    let end = offsets[row + 1];
    var total = 0.0;
    for (var token = start; token < end; token++) {
        total += x[token * WIDTH + id.x];
    }
    output[row * WIDTH + id.x] = total / f32(end - start);
}
