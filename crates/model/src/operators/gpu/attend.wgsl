// Attention with an online softmax, one thread for each token and head.
// Neighbouring threads are tokens of one passage, so they read the same keys and values.

struct Token { id: u32, start: u32, end: u32 }

@group(0) @binding(0) var<storage> qkv: array<vec4f>;
@group(0) @binding(1) var<storage> tokens: array<Token>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(3) var<uniform> rows: u32;

// In vectors of four.
const ROW = u32(WIDTH / 4);
const HEAD = ROW / HEADS;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = id.x;
    if row >= rows {
        return;
    }
    let column = id.y * HEAD;
    var query: array<vec4f, HEAD>;
    for (var i = 0u; i < HEAD; i++) {
        query[i] = qkv[3 * ROW * row + column + i] * inverseSqrt(f32(4 * HEAD));
    }
    var mixed: array<vec4f, HEAD>;
    var peak = -1e30;
    var total = 0.0;
    let token = tokens[row];
    for (var other = token.start; other < token.end; other++) {
        let key = (3 * other + 1) * ROW + column;
        var score = 0.0;
        for (var i = 0u; i < HEAD; i++) {
            score += dot(query[i], qkv[key + i]);
        }
        let next_peak = max(peak, score);
        let fade = exp(max(peak - next_peak, -80));
        let weight = exp(max(score - next_peak, -80));
        peak = next_peak;
        total = total * fade + weight;
        for (var i = 0u; i < HEAD; i++) {
            mixed[i] = mixed[i] * fade + weight * qkv[key + ROW + i];
        }
    }
    for (var i = 0u; i < HEAD; i++) {
        output[ROW * row + column + i] = mixed[i] / total;
    }
}
