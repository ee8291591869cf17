//! Tells English and Filipino, however they are mixed or spelled, from other languages.
//!
//! Detectors guess wildly on short posts and take Cebuano for Tagalog. So words decide first, and the detector is
//! asked only about a passage whose words are mostly unknown.

use std::{collections::HashMap, ops::Add};

use tala_core::Written;
use whatlang::Lang;

use super::words;

/// Follows a Filipino word on its line of the word list.
pub const FILIPINO_MARK: &str = " fil";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    NoWords,
    Covered(Written),
    /// Foreign, with enough covered words in it that they may say something.
    Mixed,
    Foreign,
}

#[derive(Clone, Copy)]
enum Word {
    English,
    Filipino,
    Foreign,
}

pub struct Lexicon(HashMap<Box<str>, Word>);

impl Lexicon {
    pub fn new(covered: &str) -> Self {
        let foreign = include_str!("foreign_words.txt").lines().filter(|line| !line.starts_with('#'));
        let foreign = foreign.flat_map(str::split_whitespace).map(|word| (word.into(), Word::Foreign));
        let entry = |line: &str| match line.strip_suffix(FILIPINO_MARK) {
            Some(word) => (word.into(), Word::Filipino),
            None => (line.into(), Word::English),
        };
        Self(covered.lines().map(entry).chain(foreign).collect())
    }

    /// Normalizing leaves two of a stretched letter, so an unknown word is also tried with one.
    fn look_up(&self, word: &str) -> Option<Word> {
        self.0.get(word).copied().or_else(|| {
            let mut letters: Vec<char> = word.chars().collect();
            letters.dedup();
            self.0.get(String::from_iter(letters).as_str()).copied()
        })
    }

    pub fn judge(&self, normal: &str) -> Language {
        let (mut english, mut filipino, mut foreign, mut unknown) = Default::default();
        let mut other_script = 0;
        // A lone letter is as often a face, as in :D or ¯\_(ツ)_/¯.
        for word in words(normal).filter(|word| word.chars().nth(1).is_some()) {
            other_script += word.chars().filter(|&c| c >= '\u{250}').count();
            let tally: &mut Tally = match self.look_up(word) {
                Some(Word::English) => &mut english,
                Some(Word::Filipino) => &mut filipino,
                Some(Word::Foreign) => &mut foreign,
                None => &mut unknown,
            };
            *tally = *tally + Tally { words: 1, letters: word.chars().count() };
        }
        let covered = english + filipino;
        let all = covered + foreign + unknown;
        // Short words are shared by many languages, so shares are of letters.
        let covered_share = covered.letters as f32 / all.letters as f32;
        let is_foreign = match foreign.words {
            _ if all.words == 0 => return Language::NoWords,
            _ if 2 * other_script > all.letters => true,
            0 => unknown.words >= 3 && covered_share < 0.45 && detected_as_foreign(normal, covered_share),
            1 => covered_share < 0.5,
            _ => 3 * foreign.words + unknown.words >= covered.words,
        };
        match is_foreign {
            false if 4 * filipino.words > english.words => Language::Covered(Written::Filipino),
            false => Language::Covered(Written::English),
            true if covered.words >= 2 => Language::Mixed,
            true => Language::Foreign,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    words: usize,
    letters: usize,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { words: self.words + other.words, letters: self.letters + other.letters }
    }
}

fn detected_as_foreign(normal: &str, covered_share: f32) -> bool {
    // Hashtags are words run together, in any language.
    let prose = normal.split(' ').filter(|chunk| !chunk.starts_with('#')).collect::<Vec<_>>().join(" ");
    let sure_enough = |confidence| covered_share < 0.3 || confidence >= 0.3;
    words(&prose).nth(2).is_some()
        && whatlang::detect(&prose)
            .is_some_and(|guess| ![Lang::Eng, Lang::Tgl].contains(&guess.lang()) && sure_enough(guess.confidence()))
}
