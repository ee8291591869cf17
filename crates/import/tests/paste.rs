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
fn a_diary_is_not_a_chat_for_one_colon_or_one_word() {
    let one_entry = "2024-03-05 02:15 - I cannot sleep: work";
    assert_eq!(posts(one_entry, Split::Auto), ["2024-03-05 02:15|I cannot sleep: work"]);
    let two_entries = "2024-03-05 02:15 - Mood: low\n2024-03-06 better";
    assert_eq!(posts(two_entries, Split::Auto), ["2024-03-05 02:15|Mood: low", "2024-03-06|better"]);
    assert_eq!(posts("2024-03-05 02:15 - end-to-end tests", Split::Auto), ["2024-03-05 02:15|end-to-end tests"]);
}

#[test]
fn a_diary_that_quotes_a_post_is_not_a_page() {
    let diary = "2024-03-05 tired\n\n2024-03-06 I saw this\nBen\n@ben_demo\n·\n3h\nhello";
    assert_eq!(posts(diary, Split::Auto)[0], "2024-03-05|tired");
}

#[test]
fn a_day_with_no_year_ends_the_day_above() {
    let diary = "March 5, 2024\ntired\n\nThursday, March 7\nbetter\n\nand hungry\n\n8 Marso - ayos";
    let source = paste(diary, &manila()).source;
    let expected = ["2024-03-05|tired", "|Thursday, March 7\nbetter", "|and hungry", "|8 Marso - ayos"];
    assert_eq!(shown(&source.posts), expected);
    assert_eq!(source.receipt.notices, [Notice::TimesNotRead { count: 3, example: "Thursday, March 7".into() }]);
    let sentences = "2024-03-05\nmay 2 exam bukas\nmay 2-3 oras pa";
    assert_eq!(posts(sentences, Split::Auto), ["2024-03-05|may 2 exam bukas", "2024-03-05|may 2-3 oras pa"]);
}

#[test]
fn a_weekday_by_itself_ends_the_day_above_unless_it_names_it() {
    let diary = "March 5, 2024\nTuesday\ntired\n\nSunday was worse\n\n**Huwebes:**\nayos\n\nand hungry";
    let expected = ["2024-03-05|Tuesday\ntired", "2024-03-05|Sunday was worse", "|**Huwebes:**\nayos", "|and hungry"];
    assert_eq!(posts(diary, Split::Auto), expected);
    assert!(paste("tired\nFriday\nbetter", &manila()).source.receipt.notices.is_empty());
}

#[test]
fn no_heading_leaves_its_posts_on_the_day_above() {
    let date = |heading| {
        let posts = posts(&format!("March 5, 2024\ntired\n\n{heading}\n\nbetter"), Split::Auto);
        posts.last().unwrap().strip_suffix("|better").unwrap().to_owned()
    };
    for heading in ["March 7, 2024 (Thursday)", "March 7, 2024 - Thursday", "2024-03-07 Huwebes", "March 7, 2024."] {
        assert_eq!(date(heading), "2024-03-07", "{heading}");
    }
    for heading in ["Thurs.", "Thursday: late", "Thursday, 9pm", "March 7 (Thursday)", "March 7, 9pm"] {
        assert_eq!(date(heading), "", "{heading}");
    }
    for line in ["Tuesday", "Thursday, we leave", "sat down", "sunny"] {
        assert_eq!(date(line), "2024-03-05", "{line}");
    }
}

#[test]
fn dates_as_people_type_them() {
    for (typed, read) in [
        ("Date: March 5, 2024\ntired", "2024-03-05|tired"),
        ("**Petsa:** 2024-03-05\npagod", "2024-03-05|pagod"),
        ("March\u{a0}5,\u{a0}2024\u{a0}-\u{a0}so\u{a0}tired", "2024-03-05|so tired"),
        ("Marso 5, 2024 9:15 ng gabi - pagod", "2024-03-05 21:15|pagod"),
        ("2024-03-05 10:00-11:00 therapy", "2024-03-05 10:00|11:00 therapy"),
    ] {
        assert_eq!(posts(typed, Split::Auto), [read]);
    }
}

#[test]
fn a_diary_may_open_with_a_bracket() {
    for first in ["[ ] eat something", "[[Ben]] came by"] {
        assert_eq!(shown(&source(&file("a.md", first), &manila()).posts), [format!("|{first}")]);
    }
}

#[test]
fn messages_copied_on_android_are_a_chat_with_no_year() {
    let source = paste("[3/5, 2:15\u{202f}AM] Ana: gising pa\n[05/03, 02:16] Ben: tulog na", &by("Ana")).source;
    assert_eq!(shown(&source.posts), ["|gising pa"]);
    assert!(matches!(source.receipt.notices[..], [Notice::TimesNotRead { count: 1, .. }]));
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
    let recent = "Ana\nYesterday at 9:15 PM\n·\nhm\nLike\nAna\n4 March at 02:15\n·\nawake\nLike";
    assert_eq!(posts(recent, Split::Auto), ["2024-03-09 21:15|hm", "2024-03-04 02:15|awake"]);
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
