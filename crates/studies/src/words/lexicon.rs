//! Word categories, from a LIWC dictionary or an open lexicon.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::Path,
};

use tala_core::import::{Failure, Fault};
use tala_import::{
    decode,
    table::{self, Row},
};
use tala_train::InFile;

use super::tokens;
use crate::Result;

/// In letters.
const LONGEST_STEM: usize = 30;

#[derive(Debug, Default)]
pub struct Lexicon {
    pub categories: Vec<String>,
    /// A stem has its `*`.
    words: HashMap<String, BTreeSet<usize>>,
    /// Entries of several words, which are not counted.
    pub phrases: usize,
}

impl Lexicon {
    /// A few model-written categories in English and Filipino.
    pub fn built_in() -> Self {
        Self::parse(include_bytes!("categories.csv")).expect("the built-in lexicon is valid")
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&fs::read(path).in_file(path)?).in_file(path)
    }

    fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let (mut lexicon, text) = (Self::default(), decode(bytes.into()));
        if text.trim_start().starts_with('%') {
            lexicon.add_dictionary(&text)?;
        } else if !lexicon.add_table(bytes)? {
            lexicon.add_lists(&text);
        }
        // Lists take any other table's header for a category.
        let is_table =
            lexicon.categories.first().is_some_and(|first| ["word", "term"].contains(&&*first.to_lowercase()));
        if lexicon.words.is_empty() || is_table {
            return Err("it is no LIWC dictionary, no table of `word` and `category`, and no list of categories".into());
        }
        Ok(lexicon)
    }

    /// False if it is no table with a column of words.
    fn add_table(&mut self, bytes: &[u8]) -> std::result::Result<bool, String> {
        let layouts: [&[&str]; 4] = [&["DicTerm"], &["word", "category"], &["word", "sentiment"], &["word", "emotion"]];
        for columns in layouts {
            match table::for_each("", bytes, columns, |row| self.add_row(&row, columns)) {
                Ok(()) => return Ok(true),
                Err(Failure { fault, .. }) if !self.words.is_empty() || matches!(fault, Fault::ExtraCells { .. }) => {
                    return Err(fault.to_string());
                }
                Err(_) => {}
            }
        }
        Ok(false)
    }

    /// `columns` are those of the word and its category. With no such column, each category has its own, for an X.
    fn add_row(&mut self, row: &Row, columns: &[&str]) {
        let word = row.text(columns[0]);
        match columns.get(1) {
            Some(_) if ["association", "value", "flag"].iter().any(|column| row.number(column) == Some(0.0)) => {}
            Some(category) => self.add(&word, row.text(category).trim()),
            None => {
                let is_marked =
                    |column: &&String| *column != columns[0] && row.text(column).trim().eq_ignore_ascii_case("x");
                row.columns().iter().filter(is_marked).for_each(|category| self.add(&word, category));
            }
        }
    }

    /// On each line a category and its words, or a word, a category and whether it belongs there.
    fn add_lists(&mut self, text: &str) {
        for line in text.lines() {
            match line.split(['\t', ',']).map(str::trim).collect::<Vec<_>>()[..] {
                [word, category, "1"] => self.add(word, category),
                [_, _, "0"] | [] => {}
                [category, ref words @ ..] => words.iter().for_each(|word| self.add(word, category)),
            }
        }
    }

    /// Numbered categories between two lines of `%`, and then words with their numbers.
    fn add_dictionary(&mut self, text: &str) -> std::result::Result<(), String> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).skip(1);
        let mut names = HashMap::new();
        for (number, line) in lines.by_ref().take_while(|(_, line)| *line != "%") {
            let (id, name) = line.split_once(char::is_whitespace).unwrap_or_default();
            let id: u32 = id.parse().map_err(|_| format!("line {number} is not a category's number and name"))?;
            names.insert(id, name.trim());
        }
        for (number, line) in lines {
            let (word, ids) = line.split_once('\t').or(line.split_once(' ')).unwrap_or_default();
            // What is not a number is a rule about the next word, in LIWC2007.
            for id in ids.split_whitespace().filter_map(|id| id.parse().ok()) {
                self.add(word, names.get(&id).ok_or_else(|| format!("line {number}: there is no category {id}"))?);
            }
        }
        Ok(())
    }

    fn add(&mut self, entry: &str, category: &str) {
        let entry = entry.trim();
        let (word, star) = entry.strip_suffix('*').map_or((entry, ""), |stem| (stem, "*"));
        match &tokens(&word.replace('_', " "))[..] {
            [] => {}
            [word] => {
                let known = self.categories.iter().position(|known| known == category);
                let at = known.unwrap_or(self.categories.len());
                self.categories.extend(known.is_none().then(|| category.to_owned()));
                self.words.entry(format!("{word}{star}")).or_default().insert(at);
            }
            _ => self.phrases += 1,
        }
    }

    /// How many of `tokens` are in each category. A word counts by its own entry, or else by its longest stem's.
    pub fn count<'a>(&self, tokens: impl IntoIterator<Item = &'a String>) -> Vec<f32> {
        let mut counts = vec![0.0; self.categories.len()];
        for token in tokens {
            let ends = token.char_indices().map(|(at, letter)| at + letter.len_utf8()).take(LONGEST_STEM);
            let stem = || ends.filter_map(|end| self.words.get(&format!("{}*", &token[..end]))).last();
            self.words.get(token).or_else(stem).into_iter().flatten().for_each(|&at| counts[at] += 1.0);
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_the_same_counts() {
        let formats = [
            "%\r\n1\tself\r\n\t30\tweather\r\n%\r\nI'm\t1\r\nrain*\t30\r\nrainbow\t1\r\nkind of\t1\r\nlike\t(02 9)1/30\r\n",
            "Word;Category\nI'm;self\nrain*;weather\nrainbow;self\n",
            "word,emotion,association\nI'm,self,1\nI'm,weather,0\nrain*,weather,1\nrainbow,self,1\n",
            "DicTerm,self,weather\nI'm,X,\nrain*,,X\nrainbow,X,\n",
            "self\ti'm\trainbow\tkind_of\nweather\train*\n",
            "i'm\tself\t1\ni'm\tweather\t0\nrain*\tweather\t1\nrainbow\tself\t1\n",
        ];
        for text in formats {
            let lexicon = Lexicon::parse(text.as_bytes()).unwrap();
            assert_eq!(lexicon.categories, ["self", "weather"]);
            assert_eq!(lexicon.count(&tokens("I’m like RAINING rain, rain on a rainbow train")), [2.0, 3.0], "{text}");
        }
        assert_eq!(Lexicon::parse(b"%\n1 self\n%\nme 2\n").unwrap_err(), "line 4: there is no category 2");
        assert!(Lexicon::parse(b"word,category\nme,self\nrain,weather,sad\n").unwrap_err().contains("line 3"));
        assert!(Lexicon::parse(b"word,kind\nme,self\n").is_err());
        assert!(Lexicon::parse(b"one\ntwo\n").is_err());
    }
}
