//! CSV, JSON and workbooks, as rows and as posts. A body of several files is zipped, which gets it past the checksums.
#![no_main]

use tala_fuzz::{common::*, join, options, seed, split};

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let is_table = |path: &str| [".csv", ".json", ".jsonl"].iter().any(|end| path.ends_with(end));
    let tables = all_files().into_iter().filter(move |(path, _)| is_table(path));
    let tables = tables.map(|(_, bytes)| file("posts.csv", bytes));
    tables.chain([unzip(fixture("workbook").remove(0).1)]).map(|files| join(&files))
}

libfuzzer_sys::fuzz_target!(init: seed("tables", seeds()), |input: &[u8]| {
    let (options, body) = options(input);
    let mut files = split(body);
    if files.len() > 1 {
        files.sort();
        files.dedup_by(|a, b| a.0 == b.0);
        files = file("posts.xlsx", zip(&files, zip::CompressionMethod::Stored));
    }
    _ = tala_import::table::read(&files[0].0, &files[0].1[..], &["text"]);
    assert_answered(&files, &options);
});
