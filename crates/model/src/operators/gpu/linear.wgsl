// x × int8 weights, with scale, bias and GELU in the same pass.
// A workgroup makes 128 rows by 64 columns, 16 inputs at a time. A thread makes 8 rows by 4 columns.

@group(0) @binding(0) var<storage> x: array<vec4f>;
// [INPUTS, OUTPUTS], four levels in each word.
@group(0) @binding(1) var<storage> levels: array<u32>;
@group(0) @binding(2) var<storage> scales_and_bias: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(4) var<uniform> rows: u32;

// [128 rows, 4 × 4 inputs] and [16 inputs, 16 × 4 columns]
var<workgroup> x_tile: array<vec4f, 512>;
var<workgroup> weight_tile: array<vec4f, 256>;

// Four of a thread's rows, which lie 16 apart, as the columns of a matrix.
fn four_rows(at: u32) -> mat4x4f {
    return mat4x4f(x_tile[at], x_tile[at + 64], x_tile[at + 128], x_tile[at + 192]);
}

// The polynomial of the CPU kernels.
fn gelu(y: vec4f) -> vec4f {
    let c = clamp(y, vec4f(-4), vec4f(4));
    let s = c * c;
    let tail = -8.121801e-4 + s * (4.7763196e-5 + s * (-1.5887955e-6 + s * 2.258764e-8));
    return y * (0.5 + c * (0.39787018 + s * (-6.455431e-2 + s * (8.763651e-3 + s * tail))));
}

fn store(row: u32, column: u32, sum: vec4f) {
    if row < rows {
        // unpack4x8snorm divided each level by 127.
        let y = sum * 127 * scales_and_bias[column] + scales_and_bias[OUTPUTS / 4 + column];
        output[row * (OUTPUTS / 4) + column] = select(y, gelu(y), GELU);
    }
}

fn store_four(row: u32, column: u32, sums: mat4x4f) {
    store(row, column, sums[0]);
    store(row + 16, column, sums[1]);
    store(row + 32, column, sums[2]);
    store(row + 48, column, sums[3]);
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let across = thread % 16;
    let down = thread / 16;
    let first_row = group.y * 128;
    let column = group.x * 16 + across;
    let upper_source = min(first_row + thread / 4, rows - 1) * (INPUTS / 4) + thread % 4;
    let lower_source = min(first_row + 64 + thread / 4, rows - 1) * (INPUTS / 4) + thread % 4;

    var upper = mat4x4f();
    var lower = mat4x4f();
    for (var step = 0u; step < INPUTS / 16; step++) {
        x_tile[thread] = x[upper_source + step * 4];
        x_tile[thread + 256] = x[lower_source + step * 4];
        weight_tile[thread] = unpack4x8snorm(levels[(step * 16 + down) * (OUTPUTS / 4) + column]);
        workgroupBarrier();
        for (var quad = 0u; quad < 4; quad++) {
            let at = quad * 64 + across;
            let weights = mat4x4f(weight_tile[at], weight_tile[at + 16], weight_tile[at + 32], weight_tile[at + 48]);
            upper += weights * four_rows(down * 4 + quad);
            lower += weights * four_rows(256 + down * 4 + quad);
        }
        workgroupBarrier();
    }
    store_four(first_row + down, column, upper);
    store_four(first_row + 64 + down, column, lower);
}
