//! Texts as words, and words as numbers.

mod glove;
mod lexicon;
mod word2vec;

use std::collections::HashMap;

pub use lexicon::Lexicon;
use tala_model::{
    Matrix,
    text::normalize,
    timeline::{Array, layers::Sequences},
};
use tala_train::learner::Training;
use unicode_segmentation::UnicodeSegmentation;

/// What [`tokens`] makes of a link.
pub const LINK: &str = "http";

/// The words, marks and emoji of a text, folded as the product folds them.
pub fn tokens(text: &str) -> Vec<String> {
    normalize(text).split_word_bounds().filter(|token| !token.trim().is_empty()).map(str::to_owned).collect()
}

/// Words numbered from 1, the commonest first. 0 is any other word.
pub struct Vocabulary {
    ids: HashMap<String, u32>,
    /// By id.
    pub counts: Vec<usize>,
}

impl Vocabulary {
    pub fn new<'a>(texts: impl Iterator<Item = &'a [String]>, fewest_uses: usize) -> Self {
        let mut counts: HashMap<&String, usize> = HashMap::new();
        texts.flatten().for_each(|word| *counts.entry(word).or_default() += 1);
        let mut words: Vec<_> = counts.into_iter().filter(|(_, count)| *count >= fewest_uses).collect();
        words.sort_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
        Self {
            ids: words.iter().map(|(word, _)| (*word).clone()).zip(1..).collect(),
            counts: [0].into_iter().chain(words.iter().map(|(_, count)| *count)).collect(),
        }
    }

    pub fn ids(&self, text: &[String]) -> Vec<u32> {
        text.iter().map(|word| self.ids.get(word).copied().unwrap_or(0)).collect()
    }
}

/// A vector for each id of a vocabulary. That of 0 is all zeros.
pub struct Vectors {
    pub width: usize,
    pub values: Vec<f32>,
}

impl From<&Matrix> for Vectors {
    fn from(matrix: &Matrix) -> Self {
        Self { width: matrix.columns, values: matrix.floats().into_owned() }
    }
}

impl Vectors {
    pub fn of(&self, id: u32) -> &[f32] {
        &self.values[id as usize * self.width..][..self.width]
    }

    /// The vectors of a batch's words, each once and with zeros first, and each text as rows of them.
    pub fn gather<'a>(&self, texts: impl Iterator<Item = &'a [u32]>) -> (Array<Training>, Sequences) {
        let (mut rows, mut values) = (vec![usize::MAX; self.values.len() / self.width], self.of(0).to_vec());
        rows[0] = 0;
        let mut row = |&id: &u32| {
            if rows[id as usize] == usize::MAX {
                rows[id as usize] = values.len() / self.width;
                values.extend(self.of(id));
            }
            rows[id as usize]
        };
        let texts = texts.map(|text| if text.is_empty() { vec![0] } else { text.iter().map(&mut row).collect() });
        let texts = Sequences(texts.collect());
        let size = [values.len() / self.width, self.width];
        (Array::new(values, size), texts)
    }
}
