//! No cut or change to any fixture makes an import panic, hang, or end without a word.
//!
//! `TALA_MUTATIONS=2000` runs more rounds a file. Add `--release`: with overflow checks on, the workbook reader trips
//! over absurd cell addresses.

mod common;

use common::*;
use fastrand::Rng;
use tala_core::import::Options;
use zip::CompressionMethod::{Deflated, Stored};

fn rounds() -> u64 {
    std::env::var("TALA_MUTATIONS").map_or(40, |rounds| rounds.parse().unwrap())
}

fn mutate(bytes: &[u8], seed: u64) -> Vec<u8> {
    const PIECES: [&str; 16] = [
        "\"",
        "\\",
        "[",
        "}",
        "\n",
        "\n\n",
        "\r",
        ",",
        ": ",
        "<",
        "😔",
        "\u{200e}",
        "·",
        "null",
        "-1e999",
        "99999999999999999999",
    ];
    let mut rng = Rng::with_seed(seed);
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let span = start..bytes.len().min(start + rng.usize(1..30));
        match rng.u8(..6) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(start..start, bytes[span].to_vec())),
            3 => drop(bytes.splice(start..start, PIECES[rng.usize(..PIECES.len())].bytes())),
            4 => bytes[span]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .for_each(|digit| *digit = rng.u8(b'0'..=b'9')),
            _ => bytes[span].iter_mut().take(2).for_each(|byte| *byte = rng.u8(..)),
        }
    }
    bytes
}

fn survives(name: &str, bytes: Vec<u8>, seed: u64) {
    let read = || {
        let options = Options { private_messages: true, ..by("Ana") };
        _ = tala_import::table::read(name, &bytes[..], &["text"]);
        tala_import::paste(&String::from_utf8_lossy(&bytes), &options, now()).unwrap();
        assert_answered(&file(name, bytes.clone()), &options);
    };
    assert!(std::panic::catch_unwind(read).is_ok(), "{name}, seed {seed}");
}

#[test]
fn files() {
    for (path, bytes) in all_files() {
        let name = path.rsplit('/').next().unwrap();
        for seed in 0..rounds() {
            survives(name, mutate(&bytes, seed), seed);
            survives(name, bytes[..bytes.len() * seed as usize / rounds() as usize].to_vec(), seed);
        }
    }
}

#[test]
fn archives() {
    for name in fixture_names() {
        let files = fixture(&name);
        let packings = [zip(&files, Deflated), zip(&files, Stored), tar(&files), gzip(&tar(&files))];
        (0..rounds())
            .zip(packings.iter().cycle())
            .for_each(|(seed, packed)| survives(&name, mutate(packed, seed), seed));
    }
}

/// A change to the packed workbook is caught by a checksum, so this changes its parts and packs them again.
#[test]
fn the_parts_of_a_workbook() {
    let parts = unzip(fixture("workbook").remove(0).1);
    for seed in 0..rounds() * 6 {
        let mut parts = parts.clone();
        let (_, bytes) = &mut parts[seed as usize % 6];
        *bytes = mutate(bytes, seed);
        survives("posts.xlsx", zip(&parts, Stored), seed);
    }
}
