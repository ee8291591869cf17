//! Pasted text: plain, a diary, a chat, or a copied page.
#![no_main]

use tala_fuzz::{common::*, options, seed};

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    all_files().into_iter().filter(|(path, _)| path.ends_with(".txt")).map(|(_, bytes)| bytes)
}

libfuzzer_sys::fuzz_target!(init: seed("paste", seeds()), |input: &[u8]| {
    let (options, body) = options(input);
    let source = tala_import::paste(&String::from_utf8_lossy(body), &options, now()).unwrap().source;
    assert_eq!(source.receipt.kept, source.posts.len());
});
