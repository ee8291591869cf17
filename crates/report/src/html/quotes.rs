//! The client's own words, as the report prints them.

use std::cmp::Reverse;

use tala_core::{
    Group, Symptom, Time,
    findings::{SymptomTotal, day_of},
    review::{Quotes, ReviewedPost},
};
use unicode_segmentation::UnicodeSegmentation;

use super::{
    Case,
    words::{clipped, one_line},
};

const PER_GROUP: usize = 3;
/// The lines that the first page has for quotes: without and with the box that brings help forward.
const LINES: [usize; 2] = [10, 6];
/// Characters to a line of a quote. The style sheet clips what is wider than usual.
const LINE: usize = 85;
/// Characters of a quote after the first page.
const LONGEST: usize = 600;

pub struct QuoteList {
    pub title: String,
    pub note: String,
    pub quotes: Vec<Quote>,
}

pub struct Quote {
    pub date: String,
    pub label: String,
    pub confirmed: bool,
    pub one_line: bool,
    /// Runs of text, and whether each drove the flag.
    pub runs: Vec<(String, bool)>,
}

/// Every group gets one before any gets a second.
pub fn first_page(case: Case) -> Option<QuoteList> {
    let Case { review, findings, examples, options, words, .. } = case;
    let mut groups = Group::ALL;
    groups.sort_by_key(|&group| Reverse(findings.totals.tally.flagged[group].posts));
    let mut taken = Vec::new();
    let by_group = groups.map(|group| {
        let mut totals = Vec::from_iter(findings.totals.symptoms.iter().filter(|total| total.symptom.group() == group));
        totals.sort_by_key(|total| Reverse(total.count.posts));
        let of = |total: &SymptomTotal| examples.iter().copied().filter(|one| one.0 == total.symptom).collect();
        let mut chosen = Vec::new();
        for (symptom, index) in in_turn(totals.into_iter().map(of).collect()) {
            if !chosen.iter().any(|&(_, other)| other == index) {
                chosen.push((symptom, index));
            }
        }
        // Words that another group quotes come again only if this one has no others.
        let quote = |&(symptom, index): &(Symptom, usize)| passages(&review.posts[index], symptom);
        if chosen.iter().any(|one| !taken.contains(&quote(one))) {
            chosen.retain(|one| !taken.contains(&quote(one)));
        }
        chosen.sort_by_key(|&(symptom, index)| !review.posts[index].confirmed.contains(symptom));
        chosen.truncate(PER_GROUP);
        taken.extend(chosen.iter().map(quote));
        chosen
    });
    let firsts = by_group.iter().filter(|chosen| !chosen.is_empty()).count();
    let mut spare = LINES[usize::from(review.brings_help_forward())] - firsts;
    let mut fitted = Vec::new();
    for (rank, (symptom, index)) in in_turn(by_group.into()).into_iter().enumerate() {
        let lines = if passages(&review.posts[index], symptom).chars().count() > LINE { 2 } else { 1 };
        let further = lines - usize::from(rank < firsts);
        if further <= spare {
            spare -= further;
            fitted.push((symptom, index, lines * LINE));
        } else if rank < firsts {
            fitted.push((symptom, index, LINE));
        }
    }
    fitted.sort_by_key(|(symptom, ..)| symptom.group());
    match options.quotes {
        Quotes::None => Some(QuoteList {
            title: words.text("quotes.title"),
            note: words.text("quotes.left_out"),
            quotes: Vec::new(),
        }),
        _ => list(case, fitted.into_iter()),
    }
}

pub fn by_symptom(case: Case) -> Option<QuoteList> {
    list(case, case.examples.iter().map(|&(symptom, index)| (symptom, index, LONGEST)))
}

/// The passages that mention death or self-harm, where they were asked for. No word in them is ever marked.
pub fn mentions(Case { review, findings, options, words, .. }: Case) -> QuoteList {
    let left_out = review.left_out(options.quotes);
    let allowed = findings.mentions.iter().filter(|mention| left_out[mention.index].is_none());
    let quotes = allowed.map(|mention| {
        let post = &review.posts[mention.index];
        Quote {
            date: words.time(mention.date.map_or(Time::Unknown, Time::Date)),
            label: if mention.unsure { words.text("quotes.unsure") } else { String::new() },
            confirmed: false,
            one_line: false,
            runs: vec![(clipped(&passages(post, Symptom::Suicidal), LONGEST), false)],
        }
    });
    QuoteList { title: words.text("quotes.mentions"), note: words.text("help.caution"), quotes: quotes.collect() }
}

/// The first of each list, then the second of each, and so on.
fn in_turn<T: Copy>(lists: Vec<Vec<T>>) -> Vec<T> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest).flat_map(|rank| lists.iter().filter_map(move |list| list.get(rank).copied())).collect()
}

/// Each is a symptom, a post's index and the most characters to show.
fn list(Case { review, words, .. }: Case, chosen: impl Iterator<Item = (Symptom, usize, usize)>) -> Option<QuoteList> {
    let quotes = Vec::from_iter(chosen.map(|(symptom, index, length)| {
        let post = &review.posts[index];
        let triggers = post.triggers.iter().filter(|trigger| trigger.symptom == symptom);
        let triggers = triggers.flat_map(|trigger| &trigger.words).flat_map(|words| words.unicode_words());
        let day = day_of(post.post.time, review.date);
        Quote {
            date: words.time(day.map_or(Time::Unknown, Time::Date)),
            label: words.symptom(symptom).to_owned(),
            confirmed: post.confirmed.contains(symptom) || post.corrections.added.contains(symptom),
            one_line: length == LINE,
            runs: runs(&passages(post, symptom), &Vec::from_iter(triggers.map(str::to_lowercase)), length),
        }
    }));
    let marked = quotes.iter().any(|quote| quote.runs.iter().any(|&(_, marked)| marked));
    let keys = [(marked, "quotes.marked"), (quotes.iter().any(|quote| quote.confirmed), "quotes.confirmed")];
    let note = Vec::from_iter(keys.into_iter().filter(|&(shown, _)| shown).map(|(_, key)| words.text(key))).join(" ");
    (!quotes.is_empty()).then(|| QuoteList { title: words.text("quotes.title"), note, quotes })
}

/// The whole post, where it was the user who added the flag.
fn passages(post: &ReviewedPost, symptom: Symptom) -> String {
    let all = post.classification.evidence.iter().chain(&post.classification.unsure);
    let found = Vec::from_iter(all.filter(|one| one.symptom == symptom).map(|one| one.passage.as_str()));
    one_line(&if found.is_empty() { post.post.text.clone() } else { found.join(" … ") })
}

/// About `length` characters of `passage`, starting late enough to show the first trigger.
fn runs(passage: &str, triggers: &[String], length: usize) -> Vec<(String, bool)> {
    let is_trigger = |word: &str| triggers.contains(&word.to_lowercase());
    let first = passage.split_word_bound_indices().find(|(_, word)| is_trigger(word)).map_or(0, |(at, _)| at);
    let before = passage[..first].chars().count();
    let spare = before.saturating_sub(length / 2).min(passage.chars().count().saturating_sub(length));
    let start = passage[..first].char_indices().skip(spare).find(|&(_, c)| c == ' ').filter(|_| spare > 0);
    let shown = clipped(&start.map_or(passage.to_owned(), |(at, _)| format!("…{}", &passage[at + 1..])), length);

    let mut runs: Vec<(String, bool)> = Vec::new();
    for word in shown.split_word_bounds() {
        match runs.last_mut() {
            Some((run, false)) if !is_trigger(word) => run.push_str(word),
            _ => runs.push((word.to_owned(), is_trigger(word))),
        }
    }
    runs
}
