//! Findings in words.

use chrono::NaiveDate;
use tala_core::findings::{Change, Comparison, Count, Findings, NotEnough, Sample, Share, Stretch, Topic};

use crate::text::{language, t, tf, tn};

/// "3 of 40 posts, on 2 days"
pub fn share(Share { flagged, counted }: Share) -> String {
    on_days(of_posts(flagged.posts, counted.posts), flagged.days)
}

/// A share of all the posts. Its days would leave out the undated ones.
pub fn total(of_all: Share, findings: &Findings) -> String {
    if findings.coverage.undated == 0 { share(of_all) } else { of_posts(of_all.flagged.posts, of_all.counted.posts) }
}

/// "3 of 40 posts"
pub fn of_posts(some: u32, all: u32) -> String {
    tn("count.of_posts", all as usize, &[("some", &language().number(some as usize))])
}

fn count(Count { posts, days }: Count) -> String {
    on_days(tn("count.posts", posts as usize, &[]), days)
}

fn on_days(posts: String, days: u32) -> String {
    if days == 0 { posts } else { tn("count.on_days", days as usize, &[("posts", &posts)]) }
}

pub fn dates(first: NaiveDate, last: NaiveDate) -> String {
    let [from, to] = [first, last].map(|date| language().date(date));
    if first == last { from } else { format!("{from} – {to}") }
}

/// "8%", or a dash where there is no rate.
pub fn rate(rate: Option<f64>) -> String {
    rate.map_or("–".into(), |rate| language().percent(rate))
}

/// A topic within a sentence.
fn topic(topic: Topic) -> String {
    match topic {
        Topic::Any => t("count.symptoms").into(),
        Topic::Group(group) => format!("“{}”", language().group(group)),
    }
}

pub fn topics(topics: &[Topic]) -> String {
    language().list(&Vec::from_iter(topics.iter().copied().map(topic)))
}

pub fn not_enough(NotEnough { of, have, need }: NotEnough) -> String {
    let of = t(match of {
        Sample::Posts => "enough.posts",
        Sample::DatedPosts => "enough.dated",
        Sample::PostsWithAnHour => "enough.hour",
        Sample::PostsBefore => "enough.before",
        Sample::PostsAfter => "enough.after",
    });
    tf("enough.not", &[("of", &of), ("need", &count(need)), ("have", &count(have))])
}

pub fn stretch(stretch: &Stretch) -> String {
    let [first, last] = [stretch.first, stretch.last].map(|date| language().date(date));
    let [during, usual] = [stretch.during, stretch.usual].map(|share| rate(share.rate()));
    tf(
        "change.stretch",
        &[("topic", &topic(stretch.topic)), ("first", &first), ("last", &last), ("during", &during), ("usual", &usual)],
    )
}

/// What clearly differs in the later period, which `period` names, or that nothing does.
pub fn changes(comparison: &Comparison, period: &str) -> Option<String> {
    comparison.changes.found()?;
    let sentences = [(Change::Higher, "change.higher"), (Change::Lower, "change.lower")].map(|(direction, key)| {
        let changed = comparison.changed(direction);
        (!changed.is_empty()).then(|| tf(key, &[("period", &period), ("topics", &topics(&changed))]))
    });
    let sentences = Vec::from_iter(sentences.into_iter().flatten());
    Some(if sentences.is_empty() { tf("change.unclear", &[("period", &period)]) } else { sentences.join(" ") })
}
