use tala_core::{
    Classification, Evidence,
    Symptom::*,
    Time, Unread,
    questionnaire::{Answer, CesD},
    review::{Review, SavedError, Trigger},
};
use tala_report::saved::{open, save};

use crate::invented::*;

const PASSPHRASE: &str = "piña under the mango tree";
/// [`in_fixture`], in format 1. It stands for the files that people have saved, so it is never written again.
const FIXTURE: &[u8] = include_bytes!("../fixtures/review-1.age");

fn in_fixture() -> Review {
    let mut posts = vec![
        post("Still awake.", Time::Instant("2026-06-01T02:15:00+08:00".parse().unwrap()), &[Sleep, Fatigue]),
        post("Kumain na ako.", Time::WallClock("2026-06-02T12:00:00".parse().unwrap()), &[]),
        post(SUICIDAL, days_ago(3), &[Suicidal]),
        post("…", Time::Unknown, &[]),
    ];
    posts[0].corrections.dismissed.insert(Fatigue);
    posts[0].confirmed.insert(Sleep);
    posts[0].triggers.push(Trigger { symptom: Sleep, words: vec!["awake".into()] });
    posts[1].corrections.added.insert(Appetite);
    posts[2].classification.unsure.push(Evidence { symptom: Sadness, passage: "Some days".into() });
    posts[3].classification = Classification::not_read(Unread::NoWords);
    let mut review = Review { version: "0.1.0".into(), phq9: phq9([0, 1, 2, 3, 9, 0, 1, 2, 1]), ..review(posts) };
    review.ces_d = Some(CesD { answers: [Some(Answer::ALL[0]); 20] });
    review.dates.from = days_ago(365).date();
    review.consent.as_mut().unwrap().guardian = Some("mother".into());
    review
}

fn without_names(mut review: Review) -> Review {
    for receipt in &mut review.receipts {
        (receipt.files, receipt.author, receipt.notices) = Default::default();
    }
    review
}

/// An age file that is quick to unlock.
fn sealed(content: &str) -> Vec<u8> {
    let mut recipient = age::scrypt::Recipient::new(PASSPHRASE.into());
    recipient.set_work_factor(10);
    age::encrypt(&recipient, content.as_bytes()).unwrap()
}

#[test]
fn opens_a_file_of_format_1_however_the_passphrase_was_typed() {
    assert_eq!(open(FIXTURE, "pin\u{303}a under the mango tree "), Ok(without_names(in_fixture())));
}

#[test]
fn a_review_comes_back_as_it_was_saved() {
    let review = heavy(1);
    let file = save(&review, PASSPHRASE).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains(&review.client));
    assert!(open(&file, PASSPHRASE) == Ok(without_names(review)));
}

#[test]
fn saving_needs_a_client_code_and_a_passphrase() {
    assert_eq!(save(&in_fixture(), "short     "), Err(SavedError::ShortPassphrase));
    assert_eq!(save(&Review::new(TODAY, "UTC"), PASSPHRASE), Err(SavedError::NoClientCode));
}

#[test]
fn each_fault_has_its_own_error() {
    assert_eq!(open(FIXTURE, "another passphrase"), Err(SavedError::WrongPassphrase));
    let costly = String::from_utf8_lossy(FIXTURE).replacen(" 17\n", " 30\n", 1);
    for (file, error) in [
        (b"client,date\r\n".to_vec(), SavedError::NotAReview),
        (sealed("a shopping list"), SavedError::NotAReview),
        (sealed(r#"{"tala_review": 2, "review": "in another shape"}"#), SavedError::Newer { format: 2 }),
        (sealed(r#"{"tala_review": 1, "review": {}}"#), SavedError::Damaged),
        (costly.into_bytes(), SavedError::TooCostly),
    ] {
        assert_eq!(open(&file, PASSPHRASE), Err(error));
    }
}

#[test]
fn a_file_that_is_cut_short_or_altered_is_damaged() {
    let file = sealed(r#"{"tala_review": 2}"#);
    for length in (0..file.len()).step_by(7) {
        assert_eq!(open(&file[..length], PASSPHRASE), Err(SavedError::Damaged), "{length}");
    }
    let mut altered = file.clone();
    altered[file.len() - 20] ^= 1;
    assert_eq!(open(&altered, PASSPHRASE), Err(SavedError::Damaged));
}
