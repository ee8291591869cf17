//! Chooses a network's hidden size, dropout and learning rate by cross-validation on the training people.

use serde::{Deserialize, Serialize};
use tala_train::folds::Folds;

use super::networks::{HEADS, Network};
use crate::{
    Result,
    cache::{Cache, Key, key},
    measure::mean,
    net::Schedule,
    options::{ANY, count, rate, share},
};

#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct Grid {
    /// The hidden sizes to choose from
    #[arg(long, default_value = "64,128", value_delimiter = ',', value_name = "N,…", value_parser = hidden)]
    hidden: Vec<usize>,
    /// The dropout rates to choose from
    #[arg(long, default_value = "0.1,0.3", value_delimiter = ',', value_name = "RATE,…", value_parser = share)]
    dropout: Vec<f32>,
    /// The learning rates to choose from
    #[arg(long, default_value = "0.0001,0.001", value_delimiter = ',', value_name = "RATE,…", value_parser = rate)]
    learning_rate: Vec<f32>,
    /// At most
    #[arg(long, default_value_t = 50, value_name = "N", value_parser = count::<ANY>)]
    epochs: usize,
}

fn hidden(text: &str) -> std::result::Result<usize, String> {
    let size = count::<4096>(text)?;
    if size.is_multiple_of(HEADS) { Ok(size) } else { Err(format!("it must be a multiple of {HEADS}")) }
}

/// The people, split.
pub struct Design {
    pub classes: Vec<usize>,
    pub train: Vec<usize>,
    /// Of `train`.
    pub folds: Folds,
    pub test: Vec<usize>,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// Each test person's chance of label 1: the mean of the folds' networks.
    pub chances: Vec<f32>,
    /// The mean of the folds' validation losses.
    pub loss: f32,
    /// The hidden size, the dropout, the learning rate and the folds' best epochs, in words.
    pub chosen: String,
}

impl Grid {
    /// The choice with the lowest validation loss. `inputs` stands for what `network` reads.
    pub fn search(&self, network: Network, inputs: Key, design: &Design, cache: &Cache) -> Result<Outcome> {
        let Design { classes, train, folds, test, seed } = design;
        let mut outcomes = Vec::new();
        for (&hidden, &dropout) in self.hidden.iter().flat_map(|hidden| self.dropout.iter().map(move |d| (hidden, d))) {
            for &rate in &self.learning_rate {
                let schedule =
                    Schedule { epochs: self.epochs, patience: 3, batch: 32, rate, l2: 1e-5, class_weights: true };
                let choice = format!("{:?} {hidden} {dropout} {schedule:?}", network.architecture);
                let key = key((inputs, network.windows, choice, classes, train, &folds.of, test, seed));
                let network = Network { hidden, dropout, ..network };
                outcomes.push(cache.json("temporal", key, || cross_validate(network, schedule, design))?);
            }
        }
        Ok(outcomes.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss)).expect("each list has a value"))
    }
}

fn cross_validate(network: Network, schedule: Schedule, design: &Design) -> Result<Outcome> {
    let (mut chances, mut loss, mut epochs) = (Vec::<Vec<f32>>::new(), 0.0, Vec::new());
    for fold in 0..design.folds.count {
        let (train, validation) = design.folds.split(design.train.iter().copied(), fold);
        let fitted = schedule.fit(&network, &design.classes, [&train, &validation], design.seed + fold as u64)?;
        chances.push(fitted.chances(&network, &design.test).iter().map(|chances| chances[1]).collect());
        loss += fitted.loss / design.folds.count as f32;
        epochs.push(fitted.epoch.to_string());
    }
    let chosen = format!("{}, {}, {}; {}", network.hidden, network.dropout, schedule.rate, epochs.join(" "));
    Ok(Outcome { chances: mean(chances.iter().map(Vec::as_slice)), loss, chosen })
}
