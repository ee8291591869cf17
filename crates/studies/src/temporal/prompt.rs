//! Sentence embeddings by prompt (Jiang and others, 2023): the state from which a model would say a text in one word.

use std::path::Path;

use fastrand::Rng;
use tala_train::{table, tensors::tensor};

use super::llama::Llama;
use crate::{
    Result,
    cache::{Cache, key},
    net::rows,
};

const BEFORE: &str = "This sentence : \"";
const AFTER: &str = "\" means in one word:\"";
/// The paper brings both kinds of embedding to this size.
const MOST_VALUES: usize = 768;

/// Sentences with their words, shown before the text.
#[derive(Default)]
pub struct Examples(Vec<[String; 2]>);

impl Examples {
    /// The one that the method's authors give with their code.
    pub fn published() -> Self {
        Self(vec![["A jockey riding a horse.", "Equestrian"].map(String::from)])
    }

    pub fn read(path: &Path) -> Result<Self> {
        const COLUMNS: [&str; 2] = ["sentence", "word"];
        let rows = table::rows(path, &COLUMNS)?;
        Ok(Self(rows.iter().map(|row| COLUMNS.map(|column| row.text(column).trim().to_owned())).collect()))
    }

    /// The whole prompt, with about `most_tokens` of the text at most.
    pub fn prompt(&self, llama: &Llama, text: &str, most_tokens: usize) -> Result<Vec<u32>> {
        let shown = self.0.iter().map(|[sentence, word]| format!("{BEFORE}{sentence}{AFTER}{word}\"."));
        let start = shown.collect::<String>() + BEFORE;
        let model = &llama.checkpoint;
        let mut tokens = model.tokens(&format!("{start}{text}{AFTER}"), true)?;
        let (head, tail) = (model.tokens(&start, true)?.len() + most_tokens, model.tokens(AFTER, false)?.len());
        if tokens.len() > head + tail {
            tokens.drain(head..tokens.len() - tail);
        }
        Ok(tokens)
    }

    pub fn embed(&self, llama: &Llama, texts: &[&str], most_tokens: usize, cache: &Cache) -> Result<Vec<Vec<f32>>> {
        let prompts = texts.iter().map(|text| self.prompt(llama, text, most_tokens)).collect::<Result<Vec<_>>>()?;
        cache.embeddings("Llama", key(llama.checkpoint.key), &prompts, |prompts| llama.embed(prompts).map(narrowed))
    }
}

/// Longer rows go through a fixed random projection, which keeps their distances and learns nothing from the data.
fn narrowed(states: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let (count, width) = (states.len(), states[0].len());
    if width <= MOST_VALUES {
        return states;
    }
    let (mut rng, scale) = (Rng::with_seed(0), (MOST_VALUES as f32).sqrt().recip());
    let signs = tensor((0..width * MOST_VALUES).map(|_| if rng.bool() { scale } else { -scale }), width);
    rows(tensor(states.concat(), count).matmul(signs))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_state_keeps_its_length_in_768_values() {
        let state: Vec<_> = (0..4096).map(|at| (at as f32).sin()).collect();
        let [narrow] = &narrowed(vec![state.clone()])[..] else { panic!("one row") };
        let length = |row: &[f32]| row.iter().map(|value| value * value).sum::<f32>().sqrt();
        assert_eq!(narrow.len(), 768);
        assert!((length(narrow) / length(&state) - 1.0).abs() < 0.1);
    }
}
