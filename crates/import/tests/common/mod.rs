//! Invented exports, and ways to pack and read them.
#![allow(dead_code, reason = "each test file uses a part")]

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use tala_core::import::{Fault, Options, Outcome, Question, Source, Timeline};
use tala_core::{Post, Time};
use tala_import::Input;

pub type Files = Vec<(String, Vec<u8>)>;

/// Looked for upwards, because the fuzzers use this file too.
fn fixtures() -> PathBuf {
    let above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    above.map(|folder| folder.join("crates/import/tests/fixtures")).find(|folder| folder.exists()).unwrap()
}

pub fn fixture_names() -> Vec<String> {
    let mut names: Vec<_> =
        all_files().into_iter().filter_map(|(path, _)| Some(path.split_once('/')?.0.to_owned())).collect();
    names.dedup();
    names
}

pub fn all_files() -> Files {
    fixture("")
}

/// The files of one fixture, with paths that start with its name.
pub fn fixture(name: &str) -> Files {
    let entries = walkdir::WalkDir::new(fixtures().join(name)).sort_by_file_name().into_iter().map(Result::unwrap);
    let path = |path: &Path| path.strip_prefix(fixtures()).unwrap().to_string_lossy().replace('\\', "/");
    entries
        .filter(|it| it.file_type().is_file())
        .map(|it| (path(it.path()), std::fs::read(it.path()).unwrap()))
        .collect()
}

pub fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Files {
    vec![(name.to_owned(), bytes.into())]
}

/// A Zip64 archive, as X makes them.
pub fn zip(files: &Files, method: zip::CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default().large_file(true).compression_method(method))
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: Vec<u8>) -> Files {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entries = (0..zip.len()).map(|index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().to_owned(), bytes)
    });
    entries.collect()
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, path, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// 01:00 on 10 March 2024 in Manila.
pub fn now() -> DateTime<Utc> {
    "2024-03-09T17:00:00Z".parse().unwrap()
}

pub fn manila() -> Options {
    Options { zone: "Asia/Manila".into(), ..Options::default() }
}

pub fn by(author: &str) -> Options {
    Options { authors: vec![author.into()], ..manila() }
}

pub fn import(files: &Files, options: &Options) -> Outcome {
    let inputs: Vec<_> = files.iter().map(|(name, bytes)| Input::bytes(name, bytes.clone())).collect();
    tala_import::import(&inputs, options, now()).unwrap()
}

/// What holds for any files at all: the import says something, and its receipts add up.
pub fn assert_answered(files: &Files, options: &Options) {
    let outcome = import(files, options);
    assert!(outcome.sources.len() + outcome.questions.len() + outcome.failures.len() > 0, "no word on the files");
    assert!(outcome.sources.iter().all(|source| source.receipt.kept == source.posts.len()));
    Timeline::merge(&outcome.sources);
}

#[track_caller]
pub fn source(files: &Files, options: &Options) -> Source {
    let mut outcome = import(files, options);
    assert!(outcome.sources.len() == 1 && outcome.questions.is_empty() && outcome.failures.is_empty(), "{outcome:#?}");
    outcome.sources.remove(0)
}

#[track_caller]
pub fn question(files: &Files, options: &Options) -> Question {
    let mut outcome = import(files, options);
    assert!(outcome.sources.is_empty() && outcome.questions.len() == 1, "{outcome:#?}");
    outcome.questions.remove(0).question
}

#[track_caller]
pub fn fault(files: &Files) -> Fault {
    let mut outcome = import(files, &manila());
    assert!(outcome.sources.is_empty() && outcome.failures.len() == 1, "{outcome:#?}");
    outcome.failures.remove(0).fault
}

/// Each post as `time|text`. Only an instant has an offset.
pub fn shown<'a>(posts: impl IntoIterator<Item = &'a Post>) -> Vec<String> {
    let time = |time| match time {
        Time::Instant(instant) => instant.format("%F %R%:::z").to_string(),
        Time::WallClock(clock) => clock.format("%F %R").to_string(),
        Time::Date(date) => date.to_string(),
        Time::Unknown => String::new(),
    };
    posts.into_iter().map(|post| format!("{}|{}", time(post.time), post.text)).collect()
}
