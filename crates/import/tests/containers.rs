//! Archives and folders, and files that are broken or past a limit.

mod common;

use std::cell::Cell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;

use common::*;
use tala_core::import::{Fault, Format, MAX_RECORD_BYTES, MAX_TEXT_BYTES, Notice, Timeline};
use tala_import::Input;
use zip::CompressionMethod::{Deflated, Stored};

fn posts(files: &Files) -> Vec<String> {
    let options = tala_core::import::Options {
        authors: vec!["Ana".into(), "Ana Demo".into(), "ana_demo".into()],
        date_order: Some(tala_core::import::DateOrder::DayFirst),
        ..manila()
    };
    let outcome = import(files, &options);
    assert!(!outcome.sources.is_empty() && outcome.failures.is_empty() && outcome.questions.is_empty(), "{outcome:#?}");
    shown(Timeline::merge(&outcome.sources).posts(&outcome.sources))
}

#[test]
fn every_packing_gives_the_same_posts() {
    for name in fixture_names() {
        let mut files = fixture(&name);
        let expected = posts(&files);
        if let [(path, bytes)] = &files[..] {
            assert_eq!(posts(&file(path.rsplit('/').next().unwrap(), bytes.clone())), expected, "{name}, loose");
            assert_eq!(posts(&file("renamed", bytes.clone())), expected, "{name}, renamed");
            assert_eq!(posts(&file("renamed.gz", gzip(bytes))), expected, "{name}, gzipped");
        }
        files.extend([file("__MACOSX/._posts.json", [0, 5, 22, 7]), file("media/a.jpg", [0xff; 700])].concat());
        for packed in [zip(&files, Deflated), tar(&files), gzip(&tar(&files))] {
            assert_eq!(posts(&file("download", packed)), expected, "{name}");
        }
    }
}

#[test]
fn an_export_can_come_in_parts() {
    let mut files = fixture("facebook");
    let expected = posts(&files);
    let parts = [files.split_off(2), files, file("posts/media/a.jpg", [0xff; 9])];
    let zips = parts.iter().enumerate().map(|(number, part)| (format!("part{number}.zip"), zip(part, Deflated)));
    assert_eq!(posts(&zips.collect()), expected);
}

/// Counts the calls to read, and their bytes.
struct Counted(Cursor<Vec<u8>>, Rc<Cell<(usize, usize)>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.update(|(calls, bytes)| (calls + 1, bytes + buffer.len()));
        self.0.read(buffer)
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn media_is_not_fetched() {
    let media = (0..200).map(|number| (format!("x/data/media/{number}.mp4"), vec![7; 100_000]));
    let archive = zip(&media.chain(fixture("x")).collect(), Stored);
    let count = Rc::new(Cell::new((0, 0)));
    let shared = count.clone();
    let input = Input::new("x.zip", move || Ok(Counted(Cursor::new(archive.clone()), shared.clone())));
    assert_eq!(tala_import::import(&[input], &manila(), now()).unwrap().sources[0].posts.len(), 5);
    let (calls, bytes) = count.get();
    assert!(calls < 20 && bytes < 1 << 20, "{calls} calls read {bytes} bytes");
}

#[test]
fn an_archive_with_no_posts_says_so() {
    let archive = |files: Files| file("a.zip", zip(&files, Deflated));
    let nothing = |format| Fault::NoPosts { format, skipped: [].into() };
    let only = |name: &str, part: &str| fixture(name).into_iter().filter(|(path, _)| path.contains(part)).collect();
    assert_eq!(fault(&archive(only("x", "like"))), nothing(Format::X));
    assert_eq!(fault(&archive(only("facebook", "search"))), nothing(Format::Facebook));
    assert_eq!(fault(&archive(only("instagram", "liked"))), nothing(Format::Instagram));
    assert_eq!(fault(&archive(only("tiktok_text", "Searches"))), nothing(Format::TikTok));
    assert_eq!(fault(&archive(file("a.jpg", [0xff]))), Fault::NothingInside);
    assert_eq!(fault(&archive(archive(fixture("x")))), Fault::NestedArchive);
}

#[test]
fn a_broken_file_names_its_cause() {
    let cut = |bytes: Vec<u8>| file("cut", &bytes[..bytes.len() / 2]);
    assert_eq!(fault(&cut(zip(&fixture("x"), Deflated))), Fault::Truncated);
    let media_first =
        tar(&[file("a.jpg", (0..=255).cycle().take(99_000).collect::<Vec<u8>>()), fixture("mastodon")].concat());
    assert_eq!(fault(&cut(media_first.clone())), Fault::Truncated);
    assert_eq!(fault(&cut(gzip(&media_first))), Fault::Truncated);

    let mut locked = zip(&fixture("mastodon"), Stored);
    let directory = locked.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    // The first flag of an entry says that it is encrypted.
    locked[directory + 8] |= 1;
    assert_eq!(fault(&file("a.zip", locked)), Fault::Encrypted);

    assert_eq!(fault(&file("a.txt", "")), Fault::Empty);
    assert_eq!(fault(&file("a.txt", *b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")), Fault::Unknown);
    assert_eq!(fault(&file("a.html", "<html><p>some page")), Fault::Unknown);
    assert_eq!(fault(&file("a.xlsx", *b"\xd0\xcf\x11\xe0\xa1\xb1")), Fault::OldOrLockedOffice);
    assert_eq!(fault(&file("messages.html", "<!DOCTYPE html><html>")), Fault::WrongForm(Format::Telegram));
}

#[test]
fn what_was_read_before_a_fault_stays() {
    let cut = r#"window.YTD.tweets.part0 = [{"tweet": {"full_text": "kept"}}, {"tweet": {"full_"#;
    let outcome = import(&[file("tweets.js", cut), fixture("bluesky")].concat(), &manila());
    assert_eq!(outcome.sources.iter().map(|source| source.posts.len()).collect::<Vec<_>>(), [1, 1]);
    assert_eq!(outcome.failures, [Fault::Truncated.of("tweets.js")]);
}

#[test]
fn absurd_files_are_refused() {
    let tweets = |rest: &str| file("tweets.js", format!("window.YTD.tweets.part0 = [{rest}"));
    assert_eq!(fault(&tweets(&"[".repeat(1000))), Fault::TooDeep);
    assert_eq!(fault(&file("a.json", "[".repeat(1000))), Fault::TooDeep);
    assert_eq!(fault(&file("your_posts_1.html", "<div>".repeat(1000))), Fault::TooDeep);
    assert_eq!(fault(&tweets(&format!("\"{}", "a".repeat(MAX_RECORD_BYTES)))), Fault::RecordTooLarge);

    let mut bomb = zip(&tweets(&" ".repeat(20_000)), Deflated);
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    // The size once inflated is the first number of the Zip64 field, after the entry and its name.
    let size = directory + 46 + "tweets.js".len() + 4;
    bomb[size..size + 8].copy_from_slice(&(500_u64 << 20).to_le_bytes());
    assert_eq!(fault(&file("a.zip", bomb)), Fault::TooCompressed);
}

#[test]
fn too_much_text_is_refused_before_it_is_read() {
    let mut sparse = tempfile::NamedTempFile::new().unwrap();
    io::Write::write_all(&mut sparse, b"window.YTD.tweets.part0 = [").unwrap();
    sparse.as_file().set_len(MAX_TEXT_BYTES + 1).unwrap();
    let outcome = tala_import::import(&[Input::new("tweets.js", move || sparse.reopen())], &manila(), now()).unwrap();
    assert_eq!(outcome.failures, [Fault::TooMuchText.of("tweets.js")]);
}

#[test]
fn one_bad_file_in_a_folder_costs_no_other() {
    let outcome = import(&[file("notes/a.txt", "tired"), file("notes/b.csv.gz", [0x1f, 0x8b, 8])].concat(), &manila());
    assert_eq!((outcome.sources.len(), outcome.failures), (1, vec![Fault::Truncated.of("notes/b.csv.gz")]));
}

#[test]
fn files_that_were_passed_over_are_named() {
    let notices = |files: &[Files]| source(&files.concat(), &by("Ana")).receipt.notices;
    let not_read = |count, example: &str| [Notice::NotRead { count, example: example.into() }];
    let (diary, picture) = (file("mastodon/Diary.txt", "tired"), file("mastodon/a.jpg", [0xff; 9]));
    let table = file("mastodon/posts.jsonl", r#"{"text": "tired"}"#);
    assert_eq!(notices(&[fixture("mastodon"), diary.clone(), table, picture]), not_read(2, "mastodon/Diary.txt"));
    assert_eq!(notices(&[diary.clone(), file("mastodon/more.docx", "PK")]), not_read(1, "mastodon/more.docx"));
    let nested = zip(&[diary, file("x.zip", zip(&fixture("x"), Stored))].concat(), Stored);
    assert_eq!(notices(&[file("all.zip", nested)]), not_read(1, "all.zip/x.zip"));
}

#[test]
fn a_list_of_names_is_not_taken_for_posts() {
    let friends = file("export/people.json", r#"{"people": [{"title": "Ben Demo is here", "timestamp": 1709576100}]}"#);
    assert!(import(&friends, &manila()).sources.is_empty());
}

#[test]
fn a_workbook_cannot_claim_more_strings_than_it_has_bytes() {
    let mut parts = unzip(fixture("workbook").remove(0).1);
    let (_, strings) = parts.iter_mut().find(|(name, _)| name.ends_with("sharedStrings.xml")).unwrap();
    strings.splice(4..4, *b" uniqueCount=\"999999999999999\"");
    assert_eq!(fault(&file("a.xlsx", zip(&parts, Stored))), Fault::Damaged);
}
