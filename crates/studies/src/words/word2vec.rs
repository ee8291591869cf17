//! Skip-gram with negative sampling (Mikolov and others, 2013), with the usual settings of its original program.

use fastrand::Rng;
use tala_model::{Matrix, Weights, sigmoid};
use tala_train::progress::Progress;

use super::{Vectors, Vocabulary};
use crate::{
    Result,
    cache::{Cache, key},
    measure::standardize,
};

const WIDTH: usize = 100;
const WINDOW: usize = 5;
const NEGATIVES: usize = 5;
/// Three times the usual, as a study's corpus is small.
const EPOCHS: usize = 15;
const RATE: f32 = 0.025;
/// Words that are commoner than this are often passed over.
const COMMON: f32 = 1e-3;
const NAME: &str = "word2vec";

type Vector = [f32; WIDTH];

impl Vectors {
    /// `texts` are ids of `vocabulary`.
    pub fn train(texts: &[Vec<u32>], vocabulary: &Vocabulary, seed: u64, cache: &Cache) -> Result<Self> {
        let make = || Ok(Weights([(NAME.into(), Matrix::float(WIDTH, train(texts, &vocabulary.counts, seed)))].into()));
        Ok(Self::from(&cache.weights(NAME, key((texts, &vocabulary.counts, seed)), make)?[NAME]))
    }
}

fn train(texts: &[Vec<u32>], counts: &[usize], seed: u64) -> Vec<f32> {
    let mut rng = Rng::with_seed(seed);
    let mut words: Vec<Vector> =
        counts.iter().map(|_| [(); WIDTH].map(|()| (rng.f32() - 0.5) / WIDTH as f32)).collect();
    let mut contexts = vec![[0.0; WIDTH]; counts.len()];
    let common = COMMON * counts.iter().sum::<usize>() as f32;
    let kept: Vec<_> = counts.iter().map(|&count| common / count as f32).map(|ratio| ratio.sqrt() + ratio).collect();
    let lots = |(id, &count): (usize, &usize)| std::iter::repeat_n(id, (count as f32).powf(0.75).round() as usize);
    let noise: Vec<_> = counts.iter().enumerate().flat_map(lots).collect();

    let (progress, mut order) = (Progress::new(NAME, EPOCHS), Vec::from_iter(texts));
    for epoch in 0..EPOCHS {
        rng.shuffle(&mut order);
        for (done, text) in order.iter().enumerate() {
            let rate = RATE * (1.0 - (epoch * texts.len() + done) as f32 / (EPOCHS * texts.len()) as f32);
            let text: Vec<_> =
                text.iter().map(|&id| id as usize).filter(|&id| id > 0 && rng.f32() < kept[id]).collect();
            for (at, &centre) in text.iter().enumerate() {
                let reach = rng.usize(1..=WINDOW);
                for near in (at.saturating_sub(reach)..text.len().min(at + reach + 1)).filter(|&near| near != at) {
                    let others = [(); NEGATIVES].map(|()| noise[rng.usize(..noise.len())]);
                    let others = others.into_iter().filter(|&other| other != centre).map(|other| (other, 0.0));
                    learn(&mut words[text[near]], &mut contexts, [(centre, 1.0)].into_iter().chain(others), rate);
                }
            }
        }
        progress.advance(1, "epochs");
    }
    // All the vectors lean one way, which slows the networks that read them.
    let mut words: Vec<_> = words.into_iter().map(Vec::from).collect();
    standardize(&mut words, &noise);
    words[0].fill(0.0);
    words.concat()
}

/// One step of logistic regression on whether each context goes with `word`.
fn learn(word: &mut Vector, contexts: &mut [Vector], targets: impl Iterator<Item = (usize, f32)>, rate: f32) {
    let before = *word;
    for (id, truth) in targets {
        let context = &mut contexts[id];
        // Four sums at once, so that the compiler may use SIMD.
        let mut sums = [0.0; 4];
        for (a, b) in before.as_chunks::<4>().0.iter().zip(context.as_chunks::<4>().0) {
            sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += a * b);
        }
        let step = rate * (truth - sigmoid(sums.iter().sum()));
        for ((word, context), before) in word.iter_mut().zip(context).zip(before) {
            *word += step * *context;
            *context += step * before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_in_the_same_company_get_the_nearest_vectors() {
        let mut rng = Rng::with_seed(1);
        let texts: Vec<Vec<u32>> =
            (0..1000).map(|n| (0..12).map(|_| 1 + n % 4 * 50 + rng.u32(..50)).collect()).collect();
        let counts: Vec<_> = (0..=200).map(|id| texts.iter().flatten().filter(|&&word| word == id).count()).collect();
        let vectors = Vectors { width: WIDTH, values: train(&texts, &counts, 1) };
        let distance = |a, b| vectors.of(a).iter().zip(vectors.of(b)).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        for word in 1..=200 {
            let others = (1..=200).filter(|&other| other != word);
            let nearest = others.min_by(|&a, &b| distance(word, a).total_cmp(&distance(word, b))).unwrap();
            assert_eq!((word - 1) / 50, (nearest - 1) / 50);
        }
    }
}
