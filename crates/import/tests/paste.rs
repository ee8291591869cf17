//! Pasted text, and the promise that no word of it is lost.

mod common;

use common::*;
use tala_core::import::{Format, Notice, Options, Pasted, Question, Split};

fn paste(text: &str, options: &Options) -> Pasted {
    tala_import::paste(text, options, now()).unwrap()
}

fn posts(text: &str, split: Split) -> Vec<String> {
    shown(&paste(text, &Options { split, ..manila() }).source.posts)
}

fn copied(name: &str) -> String {
    String::from_utf8(fixture(name).remove(0).1).unwrap()
}

#[test]
fn plain_text_splits_at_blank_lines_if_it_has_any() {
    assert_eq!(posts("\na\r\nb\n\n", Split::Auto), ["|a", "|b"]);
    let text = "a\nb\n \nc";
    assert_eq!(posts(text, Split::Auto), ["|a\nb", "|c"]);
    assert_eq!(posts(text, Split::Lines), ["|a", "|b", "|c"]);
    assert_eq!(posts(text, Split::Whole), ["|a\nb\n\nc"]);
    assert_eq!(posts("a\nb", Split::BlankLines), ["|a\nb"]);
    assert_eq!(posts(" \n", Split::Auto), [""; 0]);
}

#[test]
fn a_leading_date_is_a_label_and_a_sentence_about_one_is_not() {
    let diary = [
        "2024-03-05 02:15|gising pa\nat pagod",
        "2024-03-06|under a heading",
        "2024-03-06|March 5, 2024 was the worst day",
    ];
    assert_eq!(posts(&copied("diary"), Split::Auto), diary);
    let lines = "[2024-03-05] :( sad\n13/03/2024: 2 hours of sleep\n1.2.3 go\n2024-03-07";
    let expected = ["2024-03-05|:( sad", "2024-03-13|2 hours of sleep", "|1.2.3 go", "|2024-03-07"];
    assert_eq!(posts(lines, Split::Auto), expected);
}

#[test]
fn a_diary_with_colons_is_not_a_chat() {
    let diary = "2024-03-05 02:15 - note to self: sleep\n2024-03-06 03:00 - still awake";
    assert_eq!(posts(diary, Split::Auto), ["2024-03-05 02:15|note to self: sleep", "2024-03-06 03:00|still awake"]);
}

#[test]
fn ambiguous_dates_wait_for_an_answer() {
    let pasted = paste("3/5/2024 tired", &manila());
    assert!(matches!(pasted.question, Some(Question::DateOrder { line: 1, .. })));
    assert_eq!(shown(&pasted.source.posts), ["|tired"]);
}

#[test]
fn a_page_of_x() {
    let Pasted { source, question, .. } = paste(&copied("x_page"), &manila());
    assert_eq!(shown(&source.posts), ["2024-03-05|so tired, talked to @ben_demo and still can’t", "2024-03-09|same"]);
    assert_eq!((source.receipt.format, question), (Format::XPage, None));
    assert_eq!(source.receipt.notices, [Notice::CutShort { count: 1 }]);

    let single = "Post\nAna Demo\n@ana_demo\nwide awake\n2:15 AM · Mar 5, 2024\n·\n12\n Views";
    assert_eq!(posts(single, Split::Auto), ["2024-03-05 02:15|wide awake"]);
    assert_eq!(posts("Ana\n@ana\n·\nDec 30\nlast year", Split::Auto), ["2023-12-30|last year"]);
}

#[test]
fn a_page_of_facebook_without_friends_comments() {
    let Pasted { source, question, .. } = paste(&copied("facebook_page"), &manila());
    assert_eq!(shown(&source.posts), ["2024-03-05 02:15|pagod na ako\n\nsobra…", "2024-03-08|better today"]);
    assert_eq!((source.receipt.author.as_deref(), question), (Some("Ana Demo"), None));
}

#[test]
fn a_pasted_chat_asks_whose_words_to_read() {
    let pasted = paste(&copied("whatsapp_android"), &manila());
    assert!(pasted.source.posts.is_empty() && matches!(pasted.question, Some(Question::Author { .. })));
}

#[test]
fn a_line_put_anywhere_comes_back() {
    for name in ["diary", "x_page", "facebook_page", "whatsapp_android", "whatsapp_ios"] {
        let text = copied(name);
        let lines: Vec<_> = text.lines().collect();
        for (at, split) in
            (0..=lines.len()).flat_map(|at| [Split::Auto, Split::Lines, Split::Whole].map(|split| (at, split)))
        {
            let edited = [&lines[..at], &["my own words"], &lines[at..]].concat().join("\n");
            let Pasted { source, left_out, .. } = paste(&edited, &Options { split, ..manila() });
            let mut texts = source.posts.iter().map(|post| &post.text).chain(left_out.iter().map(|line| &line.text));
            assert!(texts.any(|text| text.contains("my own words")), "{name}, line {at}, {split:?}");
        }
    }
}
