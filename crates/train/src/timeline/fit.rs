//! Trains one network.

use burn::{Tensor, optim::AdamWConfig};
use fastrand::Rng;
use tala_model::{
    Matrix, Weights,
    operators::Tensors,
    timeline::{Course, Kind, Member, Steps},
};

use crate::quantize;
use crate::{
    learner::{Learner, Training, parameters},
    tensors::{losses, matrix, tensor},
};

const UPDATES: usize = 60;
/// The weights are tried on the held-out people this often, and the best are kept.
const CHECK_EVERY: usize = 15;
const BATCH: usize = 64;
/// An update sees a random few of each person's steps, so that no one's timeline can be learned by heart.
const STEPS_SEEN: usize = 24;
const LEARNING_RATE: f64 = 0.01;
const WEIGHT_DECAY: f32 = 0.5;

pub type Example<'a> = (&'a Course, bool);

/// The quantized network, and its logits for `held_out`. `prior` is the logit of the share of positives.
pub fn fit(kind: Kind, examples: &[Example], held_out: &[Example], prior: f32, seed: u64) -> (Member, Vec<f32>) {
    let mut rng = Rng::with_seed(seed);
    let mut learner = Learner::new(start(kind, prior, &mut rng));
    let (courses, held_out_labels): (Vec<_>, Vec<_>) = held_out.iter().copied().unzip();
    let rule = |name: &str| {
        let decays = name.ends_with(".weight") && !name.starts_with(Kind::SKIP);
        AdamWConfig::new().with_weight_decay(if decays { WEIGHT_DECAY } else { 0.0 })
    };
    let mut checked = Vec::new();
    for update in 1..=UPDATES {
        learner.step(LEARNING_RATE, rule, |tracked| loss(kind, tracked, examples, &mut rng));
        if update % CHECK_EVERY == 0 {
            let member = Member { kind, weights: learner.weights.iter().map(quantized).collect() };
            let logits = member.logits(&courses);
            let loss: f32 = losses(tensor(logits.clone(), logits.len()), column(&held_out_labels)).mean().into_scalar();
            checked.push((loss, member, logits));
        }
    }
    let (_, member, logits) = checked.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there were checks");
    (member, logits)
}

/// Random inside, but with a silent head, so that it starts as the post scorer alone.
fn start(kind: Kind, prior: f32, rng: &mut Rng) -> Weights {
    let layer = |(name, [outputs, inputs]): (&str, [usize; 2])| {
        let weight = |_| match name {
            Kind::HEAD => 0.0,
            Kind::SKIP => 1.0,
            _ => (2.0 * rng.f32() - 1.0) / (inputs as f32).sqrt(),
        };
        let weight = Matrix::float(inputs, (0..outputs * inputs).map(weight).collect());
        let bias = Matrix::float(outputs, vec![if name == Kind::SKIP { prior } else { 0.0 }; outputs]);
        [(format!("{name}.weight"), weight), (format!("{name}.bias"), bias)]
    };
    kind.layers().into_iter().flat_map(layer).collect()
}

fn loss(kind: Kind, tracked: &Tensors, examples: &[Example], rng: &mut Rng) -> Tensor<1> {
    let (courses, labels): (Vec<_>, Vec<_>) = rng.choose_multiple(examples.iter().copied(), BATCH).into_iter().unzip();
    let mut some = |steps: usize| {
        let mut seen = rng.choose_multiple(0..steps, STEPS_SEEN);
        seen.sort_unstable();
        seen
    };
    let steps = courses.iter().map(|course| kind.steps(course));
    let steps = Steps {
        pooled: courses.iter().map(|course| course.pooled).collect(),
        steps: steps.map(|steps| some(steps.len()).into_iter().map(|at| &steps[at]).collect()).collect(),
    };
    let logits = Tensor::from_primitive::<Training>(kind.forward(&parameters(tracked), &steps).0);
    losses(logits, Tensor::from_inner(column(&labels))).mean()
}

fn column(labels: &[bool]) -> Tensor<2> {
    tensor(labels.iter().map(|&label| f32::from(label)), labels.len())
}

/// A single row has too few values to be worth rounding.
fn quantized((name, tensor): (&String, &Tensor<2>)) -> (String, Matrix) {
    let matrix = matrix(tensor);
    (name.clone(), if matrix.rows > 1 { quantize::int8(&matrix) } else { matrix })
}

#[cfg(test)]
mod tests {
    use tala_model::timeline::{POST_INPUTS, Projected};

    use super::*;
    use crate::metrics::auc;

    /// Timelines of 5 to 20 days. A positive's second input is raised on some days, which the skip path cannot see.
    fn planted(people: usize, rng: &mut Rng) -> Vec<(Course, bool)> {
        let person = |person| {
            let (label, days) = (person % 2 == 0, rng.i64(5..20));
            let post = |day| {
                let mut inputs = [(); POST_INPUTS].map(|()| rng.f32() - 0.5);
                inputs[1] += if label && day % 3 == 0 { 3.0 } else { 0.0 };
                Projected { day, weight: 1.0, inputs }
            };
            (Course::new(&(0..days).map(post).collect::<Vec<_>>()), label)
        };
        (0..people).map(person).collect()
    }

    #[test]
    fn each_network_learns_a_planted_signal_and_ignores_padding() {
        let people = planted(160, &mut Rng::with_seed(1));
        let examples: Vec<Example> = people.iter().map(|(course, label)| (course, *label)).collect();
        let (courses, labels): (Vec<_>, Vec<_>) = examples[120..].iter().copied().unzip();
        for kind in Kind::ALL {
            let (member, _) = fit(kind, &examples[..90], &examples[90..120], 0.0, 1);
            let together = member.logits(&courses);
            let area = auc(labels.iter().copied().zip(together.iter().copied()));
            assert!(area > 0.95, "{kind:?}: {area}");
            for (course, padded) in courses.iter().zip(together) {
                let alone = member.logits(&[course])[0];
                assert!((alone - padded).abs() < 1e-4, "{kind:?}: {alone} alone and {padded} padded");
            }
        }
    }
}
