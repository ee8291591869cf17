//! Self-attention within each passage of a packed batch.

use std::f32::consts::LOG2_E;

use crate::{
    lanes::{LANES, Lanes, each, highest, lanes, lanes_mut, max, sum, vectorized},
    math::exp2,
};

/// `qkv` is `[tokens, 3 × width]`, and passage `p` holds tokens `offsets[p]..offsets[p + 1]`. Returns `[tokens, width]`.
pub fn attend(qkv: &[f32], offsets: &[u32], width: usize, heads: usize) -> Vec<f32> {
    let mut output = vec![0.0; qkv.len() / 3];
    let mut head = Head { width, size: width / heads, keys: Vec::new(), weights: Default::default() };
    vectorized!({
        for bounds in offsets.windows(2) {
            let (start, end) = (bounds[0] as usize * width, bounds[1] as usize * width);
            for first_column in (0..width).step_by(head.size) {
                head.run(&qkv[3 * start..3 * end], first_column, &mut output[start..end]);
            }
        }
    });
    output
}

struct Head {
    width: usize,
    size: usize,
    /// `[blocks of keys, size]`, a key in each lane.
    keys: Vec<Lanes>,
    /// For two queries at a time, which halves the loads and hides the latency of the sums.
    weights: [Vec<Lanes>; 2],
}

impl Head {
    #[inline(always)]
    fn run(&mut self, qkv: &[f32], column: usize, output: &mut [f32]) {
        let (width, size) = (self.width, self.size);
        let length = output.len() / width;
        let blocks = length.div_ceil(LANES);
        let part = |token: usize, which: usize| &qkv[(3 * token + which) * width + column..][..size];

        let scale = LOG2_E / (size as f32).sqrt();
        self.keys.resize(blocks * size, [0.0; LANES]);
        for token in 0..length {
            for (keys, key) in self.keys[token / LANES * size..].iter_mut().zip(part(token, 1)) {
                keys[token % LANES] = *key;
            }
        }
        let [weights_a, weights_b] = &mut self.weights;
        weights_a.resize(blocks, [0.0; LANES]);
        weights_b.resize(blocks, [0.0; LANES]);

        for a in (0..length).step_by(2) {
            let b = (a + 1).min(length - 1);
            for (block, keys) in self.keys.chunks_exact(size).enumerate() {
                let queries = part(a, 0).iter().zip(part(b, 0));
                (weights_a[block], weights_b[block]) = two_sums(queries.zip(keys));
            }
            let (share_a, share_b) = (exponentiate(weights_a, length, scale), exponentiate(weights_b, length, scale));
            for offset in (column..column + size).step_by(LANES) {
                let weights = weights_a.as_flattened().iter().zip(weights_b.as_flattened());
                let values = qkv.chunks_exact(3 * width).map(|row| &lanes(&row[2 * width + offset..][..LANES])[0]);
                let (sum_a, sum_b) = two_sums(weights.zip(values));
                lanes_mut(&mut output[a * width + offset..][..LANES])[0] = each(|i| sum_a[i] * share_a);
                lanes_mut(&mut output[b * width + offset..][..LANES])[0] = each(|i| sum_b[i] * share_b);
            }
        }
    }
}

/// Two weighted sums of the same vectors.
#[inline(always)]
fn two_sums<'a>(terms: impl Iterator<Item = ((&'a f32, &'a f32), &'a Lanes)>) -> (Lanes, Lanes) {
    let (mut sum_a, mut sum_b) = ([0.0; LANES], [0.0; LANES]);
    for ((a, b), vector) in terms {
        sum_a = each(|i| sum_a[i] + a * vector[i]);
        sum_b = each(|i| sum_b[i] + b * vector[i]);
    }
    (sum_a, sum_b)
}

/// Softmax of the first `length` scores, less its division: returns what each weight is still to be multiplied by.
#[inline(always)]
fn exponentiate(scores: &mut [Lanes], length: usize, scale: f32) -> f32 {
    scores.as_flattened_mut()[length..].fill(-1e30);
    let mut peaks = [-1e30; LANES];
    for block in &*scores {
        peaks = each(|i| max(peaks[i], block[i]));
    }
    let peak = highest(&peaks);
    let mut total = [0.0; LANES];
    for block in scores {
        *block = each(|i| exp2((block[i] - peak) * scale));
        total = each(|i| total[i] + block[i]);
    }
    sum(&total).recip()
}
