//! A review as CSV and as JSON. Both follow [`Quotes`], and neither holds a name from the client's files.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io::{self, Write},
};

use chrono::{NaiveDate, Timelike};
use serde::Serialize;
use tala_core::{
    Evidence, Symptom, Unread, Written,
    findings::{Findings, Observation, Reading, SymptomSet, Topic},
    import::{DateRange, Format, Skip},
    questionnaire::{CesD, CesDScore, Phq9, Phq9Score},
    review::{Consent, LeftOut, Quotes, Review, ReviewedPost},
};

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest over the rows below.
const CELL_UNITS: usize = 32_000;
const COLUMNS: [&str; 13] = [
    "client",
    "date",
    "time",
    "status",
    "symptoms",
    "unsure",
    "dismissed",
    "added",
    "confirmed",
    "language",
    "passages",
    "text",
    "note",
];

/// One row for each post.
pub fn csv(review: &Review, quotes: Quotes, mut out: impl Write) -> io::Result<()> {
    // Without the byte order mark, Excel takes UTF-8 for a code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    table.write_record(COLUMNS).map_err(io_error)?;
    for (row, reviewed) in rows(review, quotes).zip(&review.posts) {
        let mut passages = Vec::from_iter(row.evidence.iter().map(|evidence| evidence.passage.as_str()));
        passages.dedup();
        let passages = passages.join("\n");
        let text = row.text.unwrap_or_default();
        let note = match row.left_out {
            Some(LeftOut::OnRequest) => "text left out",
            Some(LeftOut::Sensitive) => "text left out: may mention death or self-harm",
            Some(LeftOut::Unchecked) => "text left out: its language was not checked for death or self-harm",
            None if fitting(text).len() < text.len() => "text cut to fit a cell; the JSON export has all of it",
            None => "",
        };
        let clock = reviewed.post.time.clock().map(|clock| format!("{:02}:{:02}", clock.hour(), clock.minute()));
        let language = row.language.map(|language| if language == Written::English { "en" } else { "fil" });
        let record: [&str; COLUMNS.len()] = [
            &as_text(&review.client),
            &row.date.map(|date| date.to_string()).unwrap_or_default(),
            &clock.unwrap_or_default(),
            row.status,
            &names(row.symptoms),
            &names(row.unsure),
            &names(row.dismissed),
            &names(row.added),
            &names(row.confirmed),
            language.unwrap_or_default(),
            &as_text(&passages),
            &as_text(text),
            note,
        ];
        table.write_record(record).map_err(io_error)?;
    }
    table.flush()
}

/// The findings, and the posts that their indices point to, on one line.
pub fn json(review: &Review, quotes: Quotes, mut out: impl Write) -> io::Result<()> {
    let findings = review.findings();
    let sources = review.receipts.iter().map(|receipt| Source {
        format: receipt.format,
        kept: receipt.kept,
        skipped: &receipt.skipped,
    });
    let export = Export {
        format: 1,
        notice: "Counts of words in posts, made by a model that errs. This is not a diagnosis or a measure of risk.",
        version: &review.version,
        client: &review.client,
        zone: &review.zone,
        dates: review.dates,
        consent: review.consent.as_ref(),
        sources: sources.collect(),
        offer_help: review.brings_help_forward(),
        phq9: review.phq9.map(|form| Answered { form, score: form.score() }),
        ces_d: review.ces_d.map(|form| Answered { form, score: form.score() }),
        findings,
        quotes,
        posts: rows(review, quotes).collect(),
    };
    serde_json::to_writer(&mut out, &export)?;
    writeln!(out)?;
    out.flush()
}

#[derive(Serialize)]
struct Export<'a> {
    format: u32,
    notice: &'static str,
    version: &'a str,
    client: &'a str,
    zone: &'a str,
    dates: DateRange,
    consent: Option<&'a Consent>,
    sources: Vec<Source<'a>>,
    offer_help: bool,
    phq9: Option<Answered<Phq9, Phq9Score>>,
    ces_d: Option<Answered<CesD, CesDScore>>,
    findings: Findings,
    quotes: Quotes,
    posts: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    format: Format,
    kept: usize,
    skipped: &'a BTreeMap<Skip, usize>,
}

#[derive(Serialize)]
struct Answered<F, S> {
    #[serde(flatten)]
    form: F,
    score: S,
}

/// One post, after its corrections. It has no scores: one for `suicidal` would be read as a level of risk.
#[derive(Serialize)]
struct Row<'a> {
    date: Option<NaiveDate>,
    /// On the client's own clock.
    time: Option<chrono::NaiveTime>,
    status: &'static str,
    symptoms: SymptomSet,
    unsure: SymptomSet,
    dismissed: SymptomSet,
    added: SymptomSet,
    confirmed: SymptomSet,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Unread>,
    language: Option<Written>,
    evidence: Vec<&'a Evidence>,
    /// None where it is left out.
    text: Option<&'a str>,
    #[serde(skip)]
    left_out: Option<LeftOut>,
}

fn rows(review: &Review, quotes: Quotes) -> impl Iterator<Item = Row<'_>> {
    let posts = review.posts.iter().zip(review.observations()).zip(review.left_out(quotes));
    posts.map(|((post, observation), left_out)| Row::new(post, observation, left_out))
}

impl<'a> Row<'a> {
    fn new(reviewed: &'a ReviewedPost, observation: Observation, left_out: Option<LeftOut>) -> Self {
        let ReviewedPost { post, classification, corrections, confirmed, .. } = reviewed;
        let (status, reason) = match observation.reading {
            Reading::Counted if observation.counts_for(Topic::Any) => ("symptom", None),
            Reading::Counted => ("none", None),
            Reading::Unsure => ("unsure", None),
            Reading::NotRead(reason) => ("not_read", Some(reason)),
        };
        let shown = left_out.is_none();
        let stands = |evidence: &&Evidence| shown && observation.symptoms.contains(evidence.symptom);
        Self {
            date: post.time.date(),
            time: post.time.clock().map(|clock| clock.time()),
            status,
            symptoms: observation.symptoms,
            unsure: observation.unsure,
            dismissed: corrections.dismissed,
            added: corrections.added,
            confirmed: *confirmed,
            reason,
            language: classification.language,
            evidence: classification.evidence.iter().filter(stands).collect(),
            text: shown.then_some(&post.text),
            left_out,
        }
    }
}

fn names(symptoms: SymptomSet) -> String {
    Vec::from_iter(symptoms.iter().map(Symptom::name)).join(" ")
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, a number or a date.
fn as_text(text: &str) -> Cow<'_, str> {
    let text = fitting(text);
    let visible = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let formula = text.starts_with(['\t', '\r']) || visible.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let number = !text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit());
    if formula || number { format!("'{text}").into() } else { text.into() }
}

fn fitting(text: &str) -> &str {
    let mut units = 0;
    let past = |c: char| {
        units += c.len_utf16();
        units > CELL_UNITS
    };
    if text.len() <= CELL_UNITS { text } else { &text[..text.find(past).unwrap_or(text.len())] }
}

/// Keeps the kind, so that a caller can tell a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
