//! Fits the n-gram model: logistic regression on TF-IDF features, against the network's own targets.

use tala_model::{Matrix, Ngrams, sigmoid, text::normalize};

use crate::{lessons::Lesson, quantize};

const EPOCHS: usize = 5;
const RATE: f32 = 0.5;
/// The L2 penalty, against the summed loss.
const PENALTY: f32 = 0.25;
/// About the mean inverse document frequency, so that the features keep their length.
const TYPICAL_RARITY: f32 = 6.0;

pub fn fit(lessons: &[Lesson], seed: u64) -> Ngrams {
    let mut rows: Vec<_> =
        lessons.iter().map(|lesson| (Ngrams::features(&normalize(lesson.text)), lesson.target)).collect();
    let mut counts = vec![0.0f32; Ngrams::BUCKETS];
    rows.iter().flat_map(|(features, _)| features).for_each(|&(bucket, _)| counts[bucket as usize] += 1.0);
    let rarity = |count: &f32| (((1.0 + rows.len() as f32) / (1.0 + count)).ln().max(0.0) + 1.0) / TYPICAL_RARITY;
    let rarities: Vec<f32> = counts.iter().map(rarity).collect();

    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut all, mut biases) = (Vec::new(), [0.0; Ngrams::OUTPUTS.len()]);
    for (output, bias) in Ngrams::OUTPUTS.into_iter().zip(&mut biases) {
        // AdaGrad: each weight, and the sum of its squared gradients.
        let (mut weights, mut offset) = (vec![(0.0f32, 0.01f32); Ngrams::BUCKETS], (0.0, 0.01));
        for epoch in 0..EPOCHS {
            let step = |(weight, squares): &mut (f32, f32), gradient: f32| {
                *squares += gradient * gradient;
                *weight -= RATE * (1.0 - epoch as f32 / EPOCHS as f32) * gradient / squares.sqrt();
            };
            rng.shuffle(&mut rows);
            for (features, target) in &rows {
                let features =
                    features.iter().map(|&(bucket, value)| (bucket as usize, value * rarities[bucket as usize]));
                let logit = offset.0 + features.clone().map(|(bucket, value)| weights[bucket].0 * value).sum::<f32>();
                let error = sigmoid(logit) - target.0[output];
                step(&mut offset, error);
                for (bucket, value) in features {
                    // A weight pays its penalty in equal parts, each time that it is used.
                    let gradient = error * value + PENALTY * weights[bucket].0 / counts[bucket];
                    step(&mut weights[bucket], gradient);
                }
            }
        }
        all.extend(weights.iter().zip(&rarities).map(|((weight, _), rarity)| weight * rarity));
        *bias = offset.0;
    }
    Ngrams { weight: quantize::int8(&Matrix::float(Ngrams::BUCKETS, all)), bias: biases }
}
