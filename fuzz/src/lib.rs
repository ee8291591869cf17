//! What the targets share. An input is one byte of [`options`], and then a body.

#[path = "../../crates/import/tests/common/mod.rs"]
pub mod common;

use std::{fs, path::Path};

use bstr::ByteSlice;
use common::Files;
use tala_core::import::{DateOrder, Options, Split};

/// Stands before each name in a body that holds several files.
const NEXT_FILE: &str = "\n==> ";

/// Starts the corpus of `target` with these bodies. The fuzzer reads it after this.
pub fn seed(target: &str, bodies: impl IntoIterator<Item = Vec<u8>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (index, body) in bodies.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), [&[0b11], &body[..]].concat()).unwrap();
    }
}

/// Parts an input into its options and its body.
pub fn options(input: &[u8]) -> (Options, &[u8]) {
    let (bits, body) = input.split_first().unwrap_or((&0, &[]));
    let (is_set, one_of_four) = (|bit: u8| bits >> bit & 1 == 1, |bit: u8| usize::from(bits >> bit & 3));
    let names = |bit, name: &str| Vec::from_iter(is_set(bit).then(|| name.to_owned()));
    let options = Options {
        private_messages: is_set(0),
        authors: names(1, "Ana"),
        text_columns: names(2, "column 1"),
        time_columns: names(2, "column 2"),
        // Its clocks have skipped an hour at midnight, and once a whole day.
        zone: if is_set(3) { "Pacific/Apia" } else { "Asia/Manila" }.into(),
        html_zone: is_set(3).then(|| "America/Sao_Paulo".into()),
        date_order: [None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst), Some(DateOrder::YearFirst)]
            [one_of_four(4)],
        split: [Split::Auto, Split::Lines, Split::BlankLines, Split::Whole][one_of_four(6)],
        ..Options::default()
    };
    (options, body)
}

/// One body with the names and contents of all the files, so that the fuzzer can change both.
pub fn join(files: &Files) -> Vec<u8> {
    let named = files.iter().map(|(name, bytes)| [name.as_bytes(), b"\n", bytes].concat());
    named.collect::<Vec<_>>().join(NEXT_FILE.as_bytes())
}

/// The reverse of [`join`].
pub fn split(body: &[u8]) -> Files {
    let files = body.split_str(NEXT_FILE).map(|file| file.split_once_str("\n").unwrap_or((b"posts", file)));
    files.map(|(name, bytes)| (String::from_utf8_lossy(name).into(), bytes.to_vec())).collect()
}
