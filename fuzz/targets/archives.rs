//! Zips, tars and gzips, as bytes.
#![no_main]

use tala_fuzz::{common::*, options, seed};
use zip::CompressionMethod::{Deflated, Stored};

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let packings =
        |files| [zip(&files, Deflated), zip(&files, Stored), tar(&files), gzip(&tar(&files)), gzip(&files[0].1)];
    fixture_names().into_iter().map(|name| fixture(&name)).flat_map(packings).chain([fixture("workbook").remove(0).1])
}

libfuzzer_sys::fuzz_target!(init: seed("archives", seeds()), |input: &[u8]| {
    let (options, body) = options(input);
    assert_answered(&file("export", body), &options);
});
