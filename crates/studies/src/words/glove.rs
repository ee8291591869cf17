//! Word vectors in GloVe's text format: on each line a word, and then its numbers.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use tala_train::InFile;

use super::{Vectors, Vocabulary};
use crate::Result;

impl Vectors {
    /// Those of `vocabulary`'s words, with zeros for the ones that the file lacks.
    pub fn read(path: &Path, vocabulary: &Vocabulary) -> Result<Self> {
        // GloVe has "dont", and no "don't".
        let bare = vocabulary.ids.iter().filter(|(word, _)| word.contains('\''));
        let mut bare: Vec<_> = bare.map(|(word, &id)| (word.replace('\'', ""), id)).collect();
        bare.sort();
        let mut vectors = Self { width: 0, values: Vec::new() };
        for (number, line) in (1..).zip(BufReader::new(File::open(path).in_file(path)?).split(b'\n')) {
            let line = line.in_file(path)?;
            let line = String::from_utf8_lossy(&line);
            let mut fields = line.trim_start_matches('\u{feff}').split_ascii_whitespace();
            let Some(word) = fields.next() else { continue };
            let is_first = vectors.width == 0;
            if is_first {
                vectors.width = fields.clone().count();
                if vectors.width < 2 {
                    // word2vec's own text format starts with the number of words and their width.
                    if number == 1 && word.parse::<u64>().is_ok() {
                        vectors.width = 0;
                        continue;
                    }
                    return Err(not_a_vector(number)).in_file(path);
                }
                vectors.values = vec![0.0; vocabulary.counts.len() * vectors.width];
            }
            let spellings = bare[bare.partition_point(|(other, _)| **other < *word)..].iter();
            let spellings = spellings.take_while(|(other, _)| other == word).map(|(_, id)| *id);
            let unfilled = spellings.filter(|&id| vectors.of(id).iter().all(|&value| value == 0.0));
            let ids: Vec<_> = vocabulary.ids.get(word).copied().into_iter().chain(unfilled).collect();
            // A few of the largest file's words have spaces in them.
            if !is_first && (ids.is_empty() || fields.clone().count() > vectors.width) {
                continue;
            }
            let values: Option<Vec<f32>> = fields.map(|v| v.parse().ok().filter(|v: &f32| v.is_finite())).collect();
            let values = values.filter(|values| values.len() == vectors.width);
            let values = values.ok_or_else(|| not_a_vector(number)).in_file(path)?;
            for id in ids {
                vectors.values[id as usize * vectors.width..][..vectors.width].copy_from_slice(&values);
            }
        }
        match vectors.values.iter().any(|&value| value != 0.0) {
            true => Ok(vectors),
            false => Err("it has a vector for none of the posts' words").in_file(path),
        }
    }
}

fn not_a_vector(line: usize) -> String {
    format!("line {line} is not a word and its vector, as in the unzipped glove.6B.100d.txt")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::tokens;

    #[test]
    fn words_get_their_own_vectors_and_a_bad_line_is_named() {
        let (file, words) = (tempfile::NamedTempFile::new().unwrap(), tokens("Rain, don't snow"));
        let vocabulary = Vocabulary::new([&words[..]].into_iter(), 1);
        let read = |text: &str| {
            std::fs::write(&file, text).unwrap();
            let vectors = Vectors::read(file.path(), &vocabulary).map_err(|error| error.to_string())?;
            Ok::<_, String>(vocabulary.ids(&words).iter().flat_map(|&id| vectors.of(id).to_vec()).collect::<Vec<_>>())
        };
        let expected = [1.0, 2.0, 0.0, 0.0, 3.0, -4.0, 0.0, 0.0];
        assert_eq!(read("sun 9 9\nrain 1 2\ndont 3 -4\n").unwrap(), expected);
        assert_eq!(read("\u{feff}3 2\r\nrain 1 2 \r\nrain drop 7 7\r\n\r\ndont 3 -4").unwrap(), expected);
        assert!(read("sun 9 9\nrain 1\n").unwrap_err().contains("line 2"));
        assert!(read("sun 9 9\n").unwrap_err().contains("none of the posts' words"));
    }
}
