//! RoBERTa, which is the product's BERT network with another tokenizer and with positions that start later.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use burn::Tensor;
use fastrand::Rng;
use serde::Deserialize;
use tala_model::{
    Matrix, Network, Output, Shape, Weights, names,
    operators::{Operators, Plain, Tensors},
};
use tala_train::{InFile, base, gelu, learner::array, tensors::matrix};

use super::checkpoint::Checkpoint;
use crate::{
    Result,
    net::{Dropout, device, random, tensor},
};

const DROPOUT: f32 = 0.1;
const POSITIONS: &str = "embeddings.position_embeddings.weight";

#[derive(Deserialize)]
struct Config {
    #[serde(flatten)]
    bert: base::Config,
    vocab_size: usize,
    pad_token_id: usize,
}

pub struct Roberta {
    pub checkpoint: Checkpoint,
    pub shape: Shape,
    /// Untracked, on the device with autodiff.
    weights: Tensors,
}

impl Roberta {
    pub fn open(name: &str, work: &Path) -> Result<Self> {
        let (checkpoint, config): (_, Config) = Checkpoint::open(name, "roberta", work)?;
        let mut theirs = Weights::default();
        for name in checkpoint.names() {
            let short = name.strip_prefix("roberta.").unwrap_or(name);
            if (short.starts_with("embeddings.") || short.starts_with("encoder.")) && !short.ends_with("_ids") {
                theirs.0.insert(short.to_owned(), checkpoint.matrix(name)?);
            }
        }
        // Its positions are counted from just after the padding token's id.
        let mut positions = 0;
        if let Some(table) = theirs.0.get_mut(POSITIONS) {
            let values = table.floats().iter().skip((config.pad_token_id + 1) * table.columns).copied().collect();
            *table = Matrix::float(table.columns, values);
            positions = table.rows;
        }
        let shape = Shape { positions, ..config.bert.shape(config.vocab_size) };
        let weights = base::rename(&theirs, &shape).in_file(&checkpoint.folder)?;
        match shape.misfit(&weights, false) {
            Some(name) => Err(format!("{name} does not have the size that config.json gives")),
            None if config.bert.hidden_act != "gelu" || !shape.width.is_multiple_of(shape.heads) || positions < 3 => {
                Err("config.json is not that of a RoBERTa with gelu".into())
            }
            None => Ok(()),
        }
        .in_file(&checkpoint.folder)?;
        Ok(Self { checkpoint, shape, weights: Plain::new(device()).prepare(weights) })
    }

    /// At most `most_tokens` of the text, between the start and end tokens.
    pub fn tokens(&self, text: &str, most_tokens: usize) -> Result<Vec<u32>> {
        let mut tokens = self.checkpoint.tokens(text, true)?;
        let kept = 1 + most_tokens.min(self.shape.positions - 2);
        if tokens.len() > kept + 1 {
            tokens.drain(kept..tokens.len() - 1);
        }
        Ok(tokens)
    }

    /// The weights of the top `layers`, and a new head.
    pub(super) fn top(&self, layers: usize, classes: usize, rng: &mut Rng) -> Weights {
        let layers = self.shape.layers.saturating_sub(layers)..self.shape.layers;
        let is_top = |name: &str| layers.clone().any(|layer| name.starts_with(&names::in_layer(layer, "")));
        let top = self.weights.iter().filter(|(name, _)| is_top(name)).map(|(name, t)| (name.clone(), matrix(t)));
        top.chain(random([(names::HEAD, [classes, self.shape.width])], rng).0).collect()
    }

    /// With `changed` in place of its own weights of those names.
    pub(super) fn forward(&self, changed: &Tensors, texts: &[&[u32]], dropout: Dropout) -> Output {
        let dropout = Mutex::new(dropout);
        let drop = move |x: Tensor<2>| tensor(dropout.lock().expect("one thread trains").apply(array(x), DROPOUT));
        let mut operators = Plain::new(device());
        (operators.gelu, operators.dropout) = (gelu::gelu, Arc::new(drop));
        let weights = self.weights.clone().into_iter().chain(changed.clone()).collect();
        Network::new(operators, &self.shape, &weights).forward(&texts.iter().collect())
    }

    /// The mean of each text's last hidden states, before any fine-tuning.
    pub fn embed(&self, texts: &[&[u32]]) -> Vec<Vec<f32>> {
        crate::net::rows(self.forward(&Tensors::new(), texts, Dropout::default()).embeddings)
    }
}
