//! A post encoder: filters over three, four and five words, each max-pooled over the post.
//!
//! A filter is a sum over its places, so each distinct word of a batch meets the weights once. Only the windows that
//! win the pooling enter the graph, as no other has a gradient.

use burn::{
    Tensor,
    tensor::{Int, TensorData},
};
use tala_model::timeline::{
    Array, Parameters,
    layers::{Layer, Sequences},
};
use tala_train::learner::{Training, array};

use super::tensor;

const FILTERS: usize = 100;
const WINDOWS: [(&str, usize); 3] = [("threes", 3), ("fours", 4), ("fives", 5)];
pub const OUTPUTS: usize = WINDOWS.len() * FILTERS;

/// A layer has the filters' weights for a window's first word, then those for its second, and so on.
pub fn layers(inputs: usize) -> [Layer; 3] {
    WINDOWS.map(|(name, words)| (name, [words * FILTERS, inputs]))
}

/// `[posts, OUTPUTS]`. The first row of `words` is zeros, and pads a post that is shorter than a window.
pub fn encode(parameters: &Parameters<Training>, words: &Array<Training>, posts: &Sequences) -> Array<Training> {
    let pooled = WINDOWS.map(|(name, window)| {
        let terms: Tensor<2> = tensor(parameters.linear(name, words.clone()));
        let data = terms.clone().into_data();
        let (values, _) = data.as_slice::<f32>().expect("the network is in f32").as_chunks();
        let mut winners = Vec::with_capacity(posts.0.len() * window * FILTERS);
        posts.0.iter().for_each(|post| push_winners(values, window, post, &mut winners));
        let winners = TensorData::new(winners, [posts.0.len(), window * FILTERS]);
        let winners = Tensor::<2, Int>::from_data(winners, &terms.device());
        array(terms.gather(0, winners).reshape([posts.0.len(), window, FILTERS]).sum_dim(1).squeeze_dim(1))
    });
    Array::cat(pooled.into(), 1).relu()
}

/// For each place and filter, the word at that place of the filter's highest window.
fn push_winners(terms: &[[f32; FILTERS]], window: usize, post: &[usize], winners: &mut Vec<i32>) {
    let word = |at: usize| post.get(at).copied().unwrap_or(0);
    let (mut highest, mut starts) = ([f32::MIN; FILTERS], [0u32; FILTERS]);
    for start in 0..=post.len().saturating_sub(window) {
        let mut sums = [0.0; FILTERS];
        for place in 0..window {
            sums.iter_mut().zip(&terms[word(start + place) * window + place]).for_each(|(sum, term)| *sum += term);
        }
        for ((highest, best), sum) in highest.iter_mut().zip(&mut starts).zip(sums) {
            (*highest, *best) = if sum > *highest { (sum, start as u32) } else { (*highest, *best) };
        }
    }
    (0..window).for_each(|place| winners.extend(starts.map(|start| word(start as usize + place) as i32)));
}

#[cfg(test)]
mod tests {
    use burn::tensor::{Tolerance, activation};
    use tala_model::operators::{Operators, Plain};
    use tala_train::learner::parameters;

    use super::*;
    use crate::net::{device, random};

    #[test]
    fn values_and_gradients_match_a_sliding_window() {
        let mut rng = fastrand::Rng::with_seed(1);
        let weights = Plain::new(device()).prepare(random(layers(6), &mut rng));
        let weights = weights.into_iter().map(|(name, tensor)| (name, tensor.require_grad())).collect();
        let words = Array::new((0..60).map(|at| if at < 6 { 0.0 } else { rng.f32() - 0.5 }).collect(), [10, 6]);
        let post = [1, 5, 2, 9, 7, 3, 8, 4];
        let fast = tensor::<2>(encode(&parameters(&weights), &words, &Sequences(vec![vec![4, 6], post.into()])));

        let filters = weights["fours.weight"].clone().reshape([4, FILTERS, 6]).swap_dims(1, 2).reshape([24, FILTERS]);
        let slide = |post: &[usize]| {
            let windows = tensor::<2>(words.clone().select(post.windows(4).flatten().copied()));
            activation::relu(windows.reshape([post.len() - 3, 24]).matmul(filters.clone())).max_dim(0)
        };
        let slow = Tensor::cat(vec![slide(&[4, 6, 0, 0]), slide(&post)], 0);

        let [fast, slow] = [fast.narrow(1, FILTERS, FILTERS), slow].map(|y| {
            let gradient = weights["fours.weight"].grad(&y.clone().square().sum().backward()).unwrap();
            [y.into_data(), gradient.into_data()]
        });
        fast.iter().zip(&slow).for_each(|(a, b)| a.assert_approx_eq::<f32>(b, Tolerance::absolute(1e-5)));
    }
}
