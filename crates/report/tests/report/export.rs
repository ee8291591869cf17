use serde_json::{Value, json};
use tala_core::{
    Classification,
    Symptom::*,
    Time, Unread,
    review::{Quotes, ReportOptions, Review},
};
use tala_report::{export, html};

use crate::invented::*;

fn csv_bytes(review: &Review, quotes: Quotes) -> Vec<u8> {
    let mut bytes = Vec::new();
    export::csv(review, quotes, &mut bytes).unwrap();
    bytes
}

fn column(review: &Review, name: &str) -> Vec<String> {
    let bytes = csv_bytes(review, Quotes::default());
    let mut table = csv::Reader::from_reader(&bytes[..]);
    let place = table.headers().unwrap().iter().position(|header| header == name).unwrap();
    table.records().map(|record| record.unwrap()[place].to_owned()).collect()
}

fn json_text(review: &Review, quotes: Quotes) -> String {
    let mut bytes = Vec::new();
    export::json(review, quotes, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn writes_a_table_that_excel_reads_as_utf_8() {
    let clock = Time::Instant("2026-06-01T02:15:00+08:00".parse().unwrap());
    let mut review = review(vec![post("Señora, \"pagod\"\nna ako", clock, &[Fatigue, Sleep])]);
    review.posts[0].corrections.dismissed.insert(Sleep);
    let text = "\"Señora, \"\"pagod\"\"\nna ako\"";
    let expected = format!(
        "\u{feff}client,date,time,status,symptoms,unsure,dismissed,added,confirmed,language,passages,text,note\r\n\
         C-1042,2026-06-01,02:15,symptom,fatigue,,sleep,,,en,{text},{text},\r\n"
    );
    assert_eq!(String::from_utf8(csv_bytes(&review, Quotes::default())).unwrap(), expected);
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let texts = ["=1+1", "+63 me", "-tired", "@ana hi", "\thi", "\rhi", "  =A1", "＝A1", "007", "12/3"];
    let mut review = review(texts.map(|text| post(text, Time::Unknown, &[Sleep])).into());
    review.client = "=B2".into();
    for name in ["text", "passages"] {
        assert_eq!(column(&review, name), texts.map(|text| format!("'{text}")));
    }
    assert_eq!(column(&review, "client")[0], "'=B2");
}

#[test]
fn a_post_too_long_for_a_cell_is_cut_and_says_so() {
    let text = "😀".repeat(20_000);
    let review = review(vec![post(&text, Time::Unknown, &[])]);
    assert_eq!(column(&review, "text")[0].encode_utf16().count(), 32_000);
    assert!(column(&review, "note")[0].contains("cut") && json_text(&review, Quotes::default()).contains(&text));
}

#[test]
fn both_leave_out_suicidal_text_unless_asked_and_never_hold_a_name() {
    let mut review =
        review(vec![post(SUICIDAL, days_ago(1), &[Sleep, Suicidal]), post("tired", days_ago(2), &[Sleep])]);
    for dismiss in [false, true] {
        review.posts[0].corrections.dismissed = dismiss.then_some(Suicidal).into_iter().collect();
        for (quotes, shown) in
            [(Quotes::None, [false, false]), (Quotes::default(), [false, true]), (Quotes::All, [true, true])]
        {
            for text in [json_text(&review, quotes), String::from_utf8(csv_bytes(&review, quotes)).unwrap()] {
                assert_eq!([text.contains(SUICIDAL), text.contains("tired")], shown, "{text}");
                assert!(text.contains("2026-06-14") && !text.contains(NAME));
            }
        }
    }
}

/// The CSV, the JSON and the report.
fn files(review: &Review, quotes: Quotes) -> [String; 3] {
    let report = html::report(review, None, &ReportOptions { appendix: true, quotes, ..ReportOptions::default() });
    [String::from_utf8(csv_bytes(review, quotes)).unwrap(), json_text(review, quotes), report]
}

#[test]
fn words_marked_suicidal_once_are_left_out_wherever_they_were_posted() {
    let mut review = review([1, 2].map(|ago| post("twin words", days_ago(ago), &[Sleep])).into());
    let has_words = |review: &Review| files(review, Quotes::default()).map(|file| file.contains("twin words"));
    assert_eq!(has_words(&review), [true; 3]);
    review.posts[1].corrections.added.insert(Suicidal);
    assert_eq!(has_words(&review), [false; 3]);

    review.posts.pop();
    review.posts[0].withheld = true;
    assert_eq!(has_words(&review), [false; 3]);
}

#[test]
fn text_in_a_language_that_was_not_read_is_left_out_unless_all_is_asked_for() {
    let mut review = review(["unread words", "partly read", "🙂"].map(|text| post(text, days_ago(1), &[Sleep])).into());
    review.posts[0].classification = Classification::not_read(Unread::Language);
    review.posts[0].corrections.added.insert(Sadness);
    review.posts[1].classification.reason = Some(Unread::Language);
    review.posts[2].classification = Classification::not_read(Unread::NoWords);
    for file in files(&review, Quotes::default()) {
        assert!(!file.contains("unread words") && !file.contains("partly read"), "{file}");
    }
    assert_eq!(column(&review, "text"), ["", "", "🙂"]);
    assert!(column(&review, "note")[0].contains("language was not checked"));
    assert!(files(&review, Quotes::All)[..2].iter().all(|file| file.contains("unread words")));
}

#[test]
fn dismissing_a_mention_takes_no_help_away() {
    let mut review = review(vec![post(SUICIDAL, days_ago(1), &[Suicidal])]);
    review.posts[0].corrections.dismissed.insert(Suicidal);
    let [_, json, report] = files(&review, Quotes::default());
    assert!(json.contains(r#""offer_help":true"#) && report.contains("Make a safety plan together"));
    assert!(report.contains("1 post was flagged for this, and dismissed") && !report.contains("nothing was found"));
}

#[test]
fn json_holds_the_findings_and_the_posts_they_point_to() {
    let mut review = review(vec![post("fine", days_ago(2), &[]), post(SUICIDAL, days_ago(1), &[Suicidal])]);
    review.phq9 = phq9([1; 9]);
    let export: Value = serde_json::from_str(&json_text(&review, Quotes::default())).unwrap();
    assert_eq!(export["findings"]["mentions"], json!([{"index": 1, "date": "2026-06-14", "unsure": false}]));
    assert_eq!((&export["posts"][1]["symptoms"], &export["posts"][1]["text"]), (&json!(["suicidal"]), &Value::Null));
    assert_eq!((&export["phq9"]["score"]["total"], &export["offer_help"]), (&json!({"exact": 9}), &json!(true)));
}
