//! The training loop, and its checkpoints.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use burn::{
    Tensor,
    optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer},
    tensor::{Device, TensorData},
};
use tala_model::{
    Matrix, Network, Ngrams, Scores, Shape, Weights, names,
    operators::{Operators, Plain, Tensors},
};

use crate::{
    Error,
    error::InFile,
    files,
    gelu::gelu,
    lessons::Step,
    product::product,
    progress::Progress,
    quantize,
    tensors::{losses, matrix},
};

/// The loss of the outputs that decide a flag, stage 1 and `suicidal`, counts this many times each other symptom's.
const DECIDING_WEIGHT: f32 = 3.0;
/// In 256ths.
const DROPOUT: u8 = 32;
const WARM_UP: f64 = 0.04;
/// From this share of the run on, the token table is rounded to its 4 bits and held, so that the layers adapt to it.
const ROUND_TABLE_AT: f64 = 0.85;
/// A token's vector is moved only when a batch holds it, so it takes longer strides.
const TABLE_RATE: f64 = 1.5;
/// The head starts from nothing.
const HEAD_RATE: f64 = 5.0;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);
const STEP: &str = "step";

pub struct Run<'a> {
    pub name: &'a str,
    pub shape: &'a Shape,
    pub steps: &'a [Step],
    pub learning_rate: f64,
    pub device: &'a Device,
    /// Holds the run's latest checkpoint. Its name carries a hash of all that the run depends on.
    pub folder: &'a Path,
}

struct State {
    /// Steps done.
    step: usize,
    weights: Tensors,
    moments: BTreeMap<String, AdamWState<2>>,
}

impl Run<'_> {
    /// Trains from `start`, or from where the same run was stopped.
    pub fn fit(&self, start: Weights) -> Result<Weights, Error> {
        let path = self.checkpoint(&start);
        let saved = match path.exists() {
            true => Weights::from_bytes(&fs::read(&path).in_file(&path)?).in_file(&path)?,
            false => start,
        };
        let mut state = State::new(saved, self.device);
        let progress = Progress::resumed(self.name, state.step, self.steps.len());
        let (mut last_saved, mut recent_loss) = (Instant::now(), None);
        while state.step < self.steps.len() {
            let loss = self.step(&mut state)?;
            let loss = *recent_loss.insert(recent_loss.map_or(loss, |recent| 0.98 * recent + 0.02 * loss));
            progress.advance(1, format_args!("loss {loss:.3}"));
            if last_saved.elapsed() > CHECKPOINT_EVERY || state.step == self.steps.len() {
                state.save(&path)?;
                last_saved = Instant::now();
            }
        }
        Ok(state.weights.into_iter().map(|(name, tensor)| (name, matrix(&tensor))).collect())
    }

    /// The step's number seeds its dropout, so that a resumed run draws what an unbroken one would.
    fn operators(&self, step: usize) -> Plain {
        let rng = Mutex::new(fastrand::Rng::with_seed(step as u64));
        let dropout = move |x: Tensor<2>| {
            let mut draws = vec![0; x.shape().num_elements()];
            rng.lock().expect("one thread trains").fill(&mut draws);
            let kept = 256.0 / (256.0 - f32::from(DROPOUT));
            let mask = draws.into_iter().map(|draw| if draw < DROPOUT { 0.0 } else { kept }).collect();
            let mask = Tensor::from_data(TensorData::new::<f32, _>(mask, x.dims()), &x.device());
            x * mask
        };
        Plain { device: self.device.clone().autodiff(), gelu, product, dropout: Arc::new(dropout) }
    }

    fn checkpoint(&self, start: &Weights) -> PathBuf {
        let mut bytes = start.to_bytes();
        bytes.extend(self.learning_rate.to_le_bytes());
        for Step { batch, targets } in self.steps {
            bytes.extend(bytemuck::cast_slice(batch.tokens()));
            bytes.extend(targets.iter().flat_map(|target| target.0).flat_map(f32::to_le_bytes));
        }
        self.folder.join(format!("{}-{}.safetensors", self.name, tala_model::Manifest::hash(&bytes)))
    }

    fn step(&self, state: &mut State) -> Result<f32, Error> {
        let total = self.steps.len() as f64;
        let round_at = (ROUND_TABLE_AT * total) as usize;
        if state.step == round_at {
            let rounded = quantize::int4(&matrix(&state.weights[names::TOKENS]));
            state
                .weights
                .extend(Plain::new(self.device.clone()).prepare(Weights([(names::TOKENS.into(), rounded)].into())));
        }
        let track = |(name, tensor): (&String, &Tensor<2>)| {
            let learns = name != names::TOKENS || state.step < round_at;
            (name.clone(), Tensor::from_inner(tensor.clone()).set_require_grad(learns))
        };
        let tracked: Tensors = state.weights.iter().map(track).collect();
        let Step { batch, targets } = &self.steps[state.step];
        let loss = loss(Network::new(self.operators(state.step), self.shape, &tracked).forward(batch).logits, targets);
        let mut gradients = loss.backward();
        let loss: f32 = loss.into_scalar();
        if !loss.is_finite() {
            return Err(Error::Diverged(state.step));
        }

        let done = state.step as f64;
        let rate = self.learning_rate * ((done + 1.0) / (WARM_UP * total)).min(1.0) * (1.0 - done / total);
        let optimizer = AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-6).with_weight_decay(0.0).build();
        for (name, tensor) in tracked {
            let Some(gradient) = tensor.grad_remove(&mut gradients) else { continue };
            drop(tensor);
            let rate = match name.split('.').next() {
                Some(names::TOKENS) => TABLE_RATE * rate,
                Some(names::HEAD) => HEAD_RATE * rate,
                _ => rate,
            };
            let weight = state.weights.remove(&name).expect("tracked weights come from the state");
            let (weight, moments) = optimizer.step(rate, weight, gradient, state.moments.remove(&name));
            state.moments.extend(moments.map(|moments| (name.clone(), moments)));
            state.weights.insert(name, weight);
        }
        state.step += 1;
        Ok(loss)
    }
}

/// Binary cross-entropy, summed over the outputs and averaged over the passages.
fn loss(logits: Tensor<2>, targets: &[Scores]) -> Tensor<1> {
    let device = logits.device();
    let values: Vec<f32> = targets.iter().flat_map(|target| target.0).collect();
    let targets = Tensor::<2>::from_data(TensorData::new(values, logits.dims()), &device);
    let mut weights = [1.0; Scores::COUNT];
    Ngrams::OUTPUTS.into_iter().for_each(|output| weights[output] = DECIDING_WEIGHT);
    (losses(logits, targets) * Tensor::<2>::from_floats([weights], &device)).sum_dim(1).mean()
}

fn moment_names(name: &str) -> [String; 2] {
    [1, 2].map(|order| format!("{name}/moment_{order}"))
}

impl State {
    /// From a checkpoint, or from bare weights.
    fn new(mut saved: Weights, device: &Device) -> Self {
        let step = saved.0.remove(STEP).map_or(0, |step| step.floats()[0] as usize);
        let (moments, weights): (Tensors, Tensors) =
            Plain::new(device.clone()).prepare(saved).into_iter().partition(|(name, _)| name.contains('/'));
        let restore = |name: &String| {
            let [moment_1, moment_2] = moment_names(name).map(|name| moments.get(&name).cloned());
            let momentum =
                AdaptiveMomentumState { time: step, moment_1: moment_1?, moment_2: moment_2?, max_moment_2: None };
            Some((name.clone(), AdamWState { momentum }))
        };
        Self { step, moments: weights.keys().filter_map(restore).collect(), weights }
    }

    fn save(&self, path: &Path) -> Result<(), Error> {
        let moments = self.moments.iter().flat_map(|(name, AdamWState { momentum })| {
            moment_names(name).into_iter().zip([momentum.moment_1.clone(), momentum.moment_2.clone()])
        });
        let mut all: Weights =
            self.weights.clone().into_iter().chain(moments).map(|(name, t)| (name, matrix(&t))).collect();
        all.0.insert(STEP.into(), Matrix::float(1, vec![self.step as f32]));
        files::write_whole(path, &all.to_bytes()[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Encoder;

    #[test]
    fn a_resumed_run_ends_where_an_unbroken_one_does() {
        let [unbroken, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let Encoder { shape, weights, .. } = Encoder::load("tests/fixtures/tiny-bert", unbroken.path()).unwrap();
        let step = |token| Step {
            batch: [&[2, token, 3][..], &[2, 3]].into_iter().collect(),
            targets: vec![Scores([1.0; Scores::COUNT]), Scores::default()],
        };
        let (steps, device) = (Vec::from_iter((5..15).map(step)), Device::flex());
        let run =
            |folder| Run { name: "test", shape: &shape, steps: &steps, learning_rate: 0.01, device: &device, folder };
        let expected = run(unbroken.path()).fit(weights.clone()).unwrap();

        // Steps that are done are not read again, so the second half runs against a spoiled first half.
        let mut state = State::new(weights.clone(), &device);
        for _ in 0..5 {
            run(broken.path()).step(&mut state).unwrap();
        }
        let spoiled = Vec::from_iter((20..25).chain(10..15).map(step));
        let resumed = Run { steps: &spoiled, ..run(broken.path()) };
        state.save(&resumed.checkpoint(&weights)).unwrap();
        assert!(resumed.fit(weights.clone()).unwrap() == expected);
        assert!(expected != weights);
    }
}
