//! The report: one HTML file with no script and no outside request, which prints on one page before its appendix.
//!
//! Each section turns findings into plain strings, and the templates escape them all. Whatever goes on the first page
//! has a limit to its length, so that no timeline can push it onto a second.

mod appendix;
mod examples;
mod forms;
mod help;
mod limits;
mod notes;
mod questions;
mod quotes;
mod record;
mod topics;
mod trend;
mod words;

use askama::Template;
pub use examples::quoted;
use tala_core::{
    Symptom,
    findings::Findings,
    review::{Quotes, ReportOptions, Review},
};
use tala_locale::Language;
use words::{Words, clipped};

use crate::visits::Visits;

/// The whole text of the report's one `<style>`. A page that frames the report must allow it in its own policy.
pub const STYLE: &str = include_str!("../../templates/report.css");
/// The most characters shown of a client code or a name.
const NAME_LENGTH: usize = 40;

/// `visits` is this review compared with an earlier one.
pub fn report(review: &Review, visits: Option<&Visits>, options: &ReportOptions) -> String {
    let words = Words(Language::from_tag(&options.language).unwrap_or_default());
    let findings = &review.findings();
    let examples = &if options.quotes == Quotes::None { Vec::new() } else { quoted(review, findings) };
    let case = Case { review, findings, examples, visits, options, words };
    let page = Page {
        language: words.code(),
        file_stem: review.file_stem(),
        title: words.text("head.title"),
        caution: words.text("head.caution"),
        client_label: words.text("head.client"),
        client: clipped(&review.client, NAME_LENGTH),
        date: words.date(review.date),
        consent: record::consent(case),
        coverage: record::coverage(case),
        help: help::Help::new(case),
        topics: topics::Topics::new(case),
        notes: notes::notes(case),
        quotes: quotes::first_page(case),
        forms: forms::scores(case),
        questions: questions::questions(case),
        limits: limits::limits(case),
        appendix: options.appendix.then(|| appendix::Appendix::new(case)),
        mentions: (options.quotes == Quotes::All).then(|| quotes::mentions(case)).filter(|all| !all.quotes.is_empty()),
    };
    page.to_string()
}

/// What every section is made from.
#[derive(Clone, Copy)]
struct Case<'a> {
    review: &'a Review,
    findings: &'a Findings,
    /// From [`quoted`]. Empty where quotes are left out.
    examples: &'a [(Symptom, usize)],
    visits: Option<&'a Visits>,
    options: &'a ReportOptions,
    words: Words,
}

/// A heading, and the sentences or the items under it.
struct Section {
    title: String,
    lines: Vec<String>,
}

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page {
    language: &'static str,
    /// Browsers name a PDF after the page's title.
    file_stem: String,
    title: String,
    caution: String,
    client_label: String,
    client: String,
    date: String,
    consent: Section,
    coverage: Section,
    help: help::Help,
    topics: topics::Topics,
    notes: Vec<String>,
    quotes: Option<quotes::QuoteList>,
    forms: Section,
    questions: Section,
    limits: Section,
    appendix: Option<appendix::Appendix>,
    mentions: Option<quotes::QuoteList>,
}
