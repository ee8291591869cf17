//! Fits the base model's vocabulary to the training text, and lists that text's common words.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use tala_model::{
    Matrix, names,
    text::{FILIPINO_MARK, SPECIAL_TOKENS, Tokenizer, normalize, words},
};

use crate::{Error, base::Encoder, data::Example};

/// A word gets a token of its own only if this many texts hold it, which also keeps rare names out.
const TEXTS_FOR_A_TOKEN: usize = 5;
const TEXTS_FOR_A_COMMON_WORD: usize = 4;
/// A word is Filipino when the texts marked so hold it this many times more often than the others do.
const FILIPINO_RATIO: usize = 30;

#[derive(Clone, Copy, Default)]
struct Texts {
    all: usize,
    filipino: usize,
}

impl Texts {
    fn add(&mut self, example: &Example) {
        self.all += 1;
        self.filipino += usize::from(["fil", "tl"].contains(&example.language.as_str()));
    }
}

/// How many texts hold each normalized word or emoji.
#[derive(Default)]
pub struct Counts {
    terms: BTreeMap<String, Texts>,
    total: Texts,
}

impl Counts {
    pub fn new(examples: &[Example]) -> Self {
        let mut counts = Self::default();
        for example in examples {
            let normal = normalize(&example.text);
            let terms: BTreeSet<_> = normal.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).collect();
            for term in terms.into_iter().filter(|term| !term.is_empty()) {
                counts.terms.entry(term.to_owned()).or_default().add(example);
            }
            counts.total.add(example);
        }
        counts
    }

    /// One a line, in alphabetical order.
    pub fn common_words(&self) -> String {
        let line = |(word, texts): (&String, &Texts)| {
            let (others, all_others) = (texts.all - texts.filipino, self.total.all - self.total.filipino);
            let filipino =
                texts.filipino > 0 && texts.filipino * all_others >= FILIPINO_RATIO * others * self.total.filipino;
            format!("{word}{}\n", if filipino { FILIPINO_MARK } else { "" })
        };
        let is_common =
            |(term, texts): &(&String, &Texts)| texts.all >= TEXTS_FOR_A_COMMON_WORD && words(term).eq([*term]);
        self.terms.iter().filter(is_common).map(line).collect()
    }
}

pub struct Wanted<'a> {
    pub counts: &'a Counts,
    /// Words with their English meanings.
    pub glosses: &'a BTreeMap<String, String>,
    /// The most frequent words and emoji to add, besides those with a gloss.
    pub added: usize,
    pub size: usize,
}

/// Gives a token of its own to each word with a gloss, started from its meaning, and to frequent words and emoji,
/// started from the mean of their old pieces. Then drops the least used pieces, since the token table is much of the
/// download.
pub fn adapt(encoder: &mut Encoder, &Wanted { counts, glosses, added, size }: &Wanted) -> Result<(), Error> {
    let tokenizer = Tokenizer::new(encoder.pieces.iter().map(String::as_str))?;
    let pieces_of = |text: &str| tokenizer.encode(text).map(|tokens| tokens[1..tokens.len() - 1].to_vec());
    let (mut terms, mut glossed) = (Vec::new(), Vec::new());
    for (term, texts) in counts.terms.iter().filter(|(term, _)| !glosses.contains_key(*term)) {
        terms.push((term, texts.all, pieces_of(term)?));
    }
    for (word, meaning) in glosses {
        glossed.push((word, pieces_of(meaning)?));
    }
    let is_unknown = |tokens: &[u32]| tokens.iter().any(|&token| encoder.pieces[token as usize] == SPECIAL_TOKENS[0]);
    let gain = |term: &str, count: usize, tokens: &[u32]| match count >= TEXTS_FOR_A_TOKEN {
        true if !term.contains(|c: char| c.is_ascii_digit()) => {
            count * usize::from(tokens.len() > 1 || is_unknown(tokens))
        }
        _ => 0,
    };
    terms.sort_by_key(|(term, count, tokens)| Reverse(gain(term, *count, tokens)));
    let worthy = terms.iter().take(added).take_while(|(term, count, tokens)| gain(term, *count, tokens) > 0).count();
    let (frequent, old) = terms.split_at(worthy);
    let frequent = frequent.iter().map(|(term, _, tokens)| (*term, &tokens[..]));
    let new: Vec<_> = glossed.iter().map(|(word, tokens)| (*word, &tokens[..])).chain(frequent).collect();

    let mut uses: HashMap<u32, usize> = HashMap::new();
    for (_, count, tokens) in old {
        tokens.iter().for_each(|&token| *uses.entry(token).or_default() += count);
    }
    let rank = |&token: &u32| {
        let piece = encoder.pieces[token as usize].as_str();
        // With every ASCII character on hand, no word in Latin letters is ever unknown.
        let needed =
            SPECIAL_TOKENS.contains(&piece) || piece.strip_prefix("##").unwrap_or(piece).len() == 1 || piece == "http";
        (!needed, Reverse(uses.get(&token).copied().unwrap_or(0)), piece.starts_with('[') || !piece.is_ascii())
    };
    let mut kept: Vec<u32> = (0..encoder.pieces.len() as u32).collect();
    kept.retain(|&token| !glosses.contains_key(&encoder.pieces[token as usize]));
    kept.sort_by_key(rank);
    let needed = kept.partition_point(|token| !rank(token).0);
    kept.truncate(size.saturating_sub(new.len()).max(needed));
    kept.sort_unstable();

    let (table, width) = (encoder.weights[names::TOKENS].floats(), encoder.shape.width);
    let (mut pieces, mut values) = (Vec::new(), Vec::new());
    let old_pieces = kept.iter().map(|token| (&encoder.pieces[*token as usize], std::slice::from_ref(token)));
    for (piece, tokens) in old_pieces.chain(new) {
        pieces.push(piece.clone());
        let sum = |column| tokens.iter().map(|&token| table[token as usize * width + column]).sum::<f32>();
        values.extend((0..width).map(|column| sum(column) / tokens.len() as f32));
    }
    encoder.shape.vocabulary = pieces.len();
    encoder.pieces = pieces;
    encoder.weights.0.insert(names::TOKENS.into(), Matrix::float(width, values));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glossed_word_starts_as_its_meaning() {
        let cache = tempfile::tempdir().unwrap();
        let mut encoder = Encoder::load("tests/fixtures/tiny-bert", cache.path()).unwrap();
        let vector = |encoder: &Encoder, piece: &str| {
            let mut row = Vec::new();
            let token = encoder.pieces.iter().position(|other| other == piece).unwrap();
            encoder.weights[names::TOKENS].push_row(token, &mut row);
            row
        };
        let meaning = vector(&encoder, "a");
        // The base model has a token for the second word already.
        let glosses = ["isa", "b"].map(|word| (word.to_owned(), "a".to_owned())).into();
        adapt(&mut encoder, &Wanted { counts: &Counts::default(), glosses: &glosses, added: 0, size: 1000 }).unwrap();
        assert_eq!([vector(&encoder, "isa"), vector(&encoder, "b")], [meaning.clone(), meaning]);
    }
}
