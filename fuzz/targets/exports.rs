//! Each platform's files, under their own names: alone, and as a folder.
#![no_main]

use tala_fuzz::{common::*, join, options, seed, split};

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let alone = all_files().into_iter().map(|(path, bytes)| file(path.rsplit('/').next().unwrap(), bytes));
    fixture_names().into_iter().map(|name| fixture(&name)).chain(alone).map(|files| join(&files))
}

libfuzzer_sys::fuzz_target!(init: seed("exports", seeds()), |input: &[u8]| {
    let (options, body) = options(input);
    assert_answered(&split(body), &options);
});
