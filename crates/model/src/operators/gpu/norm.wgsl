// Layer normalization of `input`, one workgroup for each row.

const THREADS = 32u;
const EACH = WIDTH / THREADS;

var<workgroup> partial: array<f32, 2 * THREADS>;

// Each of the two sums has a half of `partial` to itself, which saves a barrier.
fn mean(half: u32, thread: u32, value: f32) -> f32 {
    partial[half * THREADS + thread] = value;
    workgroupBarrier();
    var total = 0.0;
    for (var i = 0u; i < THREADS; i++) {
        total += partial[half * THREADS + i];
    }
    return total / WIDTH;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = min(group.x, rows - 1);
    var values: array<f32, EACH>;
    var total = 0.0;
    for (var i = 0u; i < EACH; i++) {
        values[i] = input(row, i * THREADS + thread);
        total += values[i];
    }
    let centre = mean(0, thread, total);
    var squares = 0.0;
    for (var i = 0u; i < EACH; i++) {
        values[i] -= centre;
        squares += values[i] * values[i];
    }
    let scale = inverseSqrt(mean(1, thread, squares) + EPSILON);
    for (var i = 0u; i < EACH; i++) {
        let column = i * THREADS + thread;
        output[row * WIDTH + column] = values[i] * scale * gain_and_bias[column] + gain_and_bias[WIDTH + column];
    }
}
