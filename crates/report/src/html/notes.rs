//! What stands under the table of topics: raised stretches, context, and the change since an earlier visit.

use tala_core::findings::{Change, Finding, Stretch, Topic};

use super::{Case, Words};
use crate::visits::Visits;

const MOST_STRETCHES: usize = 2;

pub fn notes(Case { review, findings, visits, words, .. }: Case) -> Vec<String> {
    let stretches = findings.main_stretches();
    let mut notes = Vec::from_iter(stretches.iter().take(MOST_STRETCHES).map(|one| stretch(words, one)));
    let mut rest = Vec::from_iter(match &findings.stretches {
        Finding::Found(found) if found.is_empty() => Some(words.text("stretch.none")),
        Finding::Found(_) => words.if_any("stretch.more", stretches.len().saturating_sub(MOST_STRETCHES) as u32),
        Finding::NotEnough(few) => (!findings.weeks.is_empty()).then(|| words.not_enough("few.changes", *few)),
    });
    rest.extend(words.if_any("topics.condition", findings.totals.condition.count.posts));
    let corrected = review.posts.iter().filter(|post| post.corrections != Default::default());
    rest.extend(words.if_any("topics.corrected", corrected.count() as u32));
    notes.extend((!rest.is_empty()).then(|| rest.join(" ")));
    notes.extend(visits.map(|visits| since_last_visit(words, visits)));
    notes
}

fn stretch(words: Words, stretch: &Stretch) -> String {
    words.fill(
        "stretch.found",
        &[
            ("topic", &words.topic(stretch.topic)),
            ("span", &words.span(stretch.first, stretch.last)),
            ("share", &words.share(stretch.during)),
            ("usual", &words.percent(stretch.usual.rate().unwrap_or(0.0))),
        ],
    )
}

fn since_last_visit(words: Words, Visits { date, since, same_version, .. }: &Visits) -> String {
    let [after, before] = [since.after, since.before].map(|tally| words.share(tally.share(Topic::Any)));
    let date = words.date(*date);
    let mut parts = vec![words.fill("visit.since", &[("date", &date), ("after", &after), ("before", &before)])];
    for (key, way) in [("visit.higher", Change::Higher), ("visit.lower", Change::Lower)] {
        let topics = since.changed(way);
        parts.extend((!topics.is_empty()).then(|| words.fill(key, &[("topics", &words.topics(&topics))])));
    }
    if parts.len() == 1 {
        parts.push(words.text(if since.changes.found().is_some() { "visit.unclear" } else { "visit.too_few" }));
    }
    parts.extend((!same_version).then(|| words.text("visit.version")));
    parts.join(" ")
}
