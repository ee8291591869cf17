//! Tells English and Filipino, however they are mixed or spelled, from other languages.
//!
//! Detectors guess wildly on short posts and take Cebuano for Tagalog. So words decide first, and the detector is
//! asked only about a passage whose words are mostly unknown.

use std::collections::HashMap;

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

    pub fn judge(&self, normal: &str) -> Language {
        let (mut english, mut filipino, mut foreign, mut unknown) = (0, 0, 0, 0);
        let (mut latin_letters, mut other_letters) = (0, 0);
        for word in words(normal) {
            let letters = word.chars().count();
            let latin = word.chars().filter(|&c| c < '\u{250}').count();
            latin_letters += latin;
            // One letter of another script is a face, as in ¯\_(ツ)_/¯.
            other_letters += if letters > 1 { letters - latin } else { 0 };
            match self.0.get(word) {
                _ if letters == 1 && word != "i" => {}
                Some(Word::English) => english += 1,
                Some(Word::Filipino) => filipino += 1,
                Some(Word::Foreign) => foreign += 1,
                None => unknown += 1,
            }
        }
        if latin_letters + other_letters == 0 {
            return Language::NoWords;
        }
        let covered = english + filipino;
        let all = covered + foreign + unknown;
        let is_foreign = other_letters > latin_letters
            || (foreign >= 2 && 3 * foreign + unknown >= covered)
            || (foreign == 1 && foreign + unknown >= covered)
            || (all >= 4 && unknown > covered && detected_as_foreign(normal, unknown >= 3 * covered));
        match is_foreign {
            false if 4 * filipino > english => Language::Covered(Written::Filipino),
            false => Language::Covered(Written::English),
            true if covered >= 3 => Language::Mixed,
            true => Language::Foreign,
        }
    }
}

fn detected_as_foreign(normal: &str, nearly_all_unknown: bool) -> bool {
    let needed = if nearly_all_unknown { 0.1 } else { 0.5 };
    // whatlang hears Javanese and Indonesian in Filipino textspeak.
    let near = [Lang::Eng, Lang::Tgl, Lang::Jav, Lang::Ind];
    whatlang::detect(normal).is_some_and(|guess| !near.contains(&guess.lang()) && guess.confidence() >= needed)
}
