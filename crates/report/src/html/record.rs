//! What was agreed to, and what was read.

use tala_core::{
    Unread, Written,
    findings::Count,
    import::{DateRange, Format},
    review::Consent,
};

use super::{Case, NAME_LENGTH, Section, Words, clipped};

const MOST_SOURCES: usize = 6;

pub fn consent(Case { review, words, .. }: Case) -> Section {
    let mut lines = Vec::new();
    match &review.consent {
        None => lines.push(words.text("consent.none")),
        Some(Consent { date, taken_by, guardian, removed }) => {
            let date = words.date(*date);
            lines.push(match guardian.as_deref().map(|guardian| clipped(guardian, NAME_LENGTH)) {
                None => words.fill("consent.client", &[("date", &date)]),
                Some(guardian) => {
                    let who = if guardian.is_empty() { guardian } else { format!(" ({guardian})") };
                    words.fill("consent.guardian", &[("date", &date), ("who", &who)])
                }
            });
            let name = clipped(taken_by, NAME_LENGTH);
            lines.extend((!name.is_empty()).then(|| words.fill("consent.taken_by", &[("name", &name)])));
            lines.push(words.if_any("consent.removed", *removed as u32).unwrap_or(words.text("consent.kept_all")));
        }
    }

    let mut sources = Vec::new();
    for name in review.receipts.iter().map(|receipt| source(words, receipt.format)) {
        if !sources.contains(&name) {
            sources.push(name);
        }
    }
    let more = sources.len().saturating_sub(MOST_SOURCES);
    sources.truncate(MOST_SOURCES);
    sources.extend(words.if_any("say.more", more as u32));
    let dates = match review.dates {
        DateRange { from: None, to: None } => words.text("consent.all_dates"),
        DateRange { from: Some(from), to: None } => words.fill("consent.from", &[("date", &words.date(from))]),
        DateRange { from: None, to: Some(to) } => words.fill("consent.until", &[("date", &words.date(to))]),
        DateRange { from: Some(from), to: Some(to) } => words.span(from, to),
    };
    if !sources.is_empty() {
        lines.push(words.fill("consent.scope", &[("sources", &words.list(&sources)), ("dates", &dates)]));
    }
    Section { title: words.text("consent.title"), lines }
}

pub fn source(words: Words, format: Format) -> String {
    match format {
        Format::Table => words.text("source.table"),
        Format::Text => words.text("source.text"),
        Format::XPage => Format::X.to_string(),
        Format::FacebookPage => Format::Facebook.to_string(),
        named => named.to_string(),
    }
}

pub fn coverage(Case { review, findings, words, .. }: Case) -> Section {
    let coverage = &findings.coverage;
    let posts = words.posts(Count { posts: coverage.posts, days: coverage.active_days });
    let mut lines = vec![match coverage.first.zip(coverage.last) {
        Some((first, last)) => format!("{posts}, {}.", words.span(first, last)),
        None if coverage.posts == 0 => words.text("coverage.empty"),
        None => words.fill("coverage.no_dates", &[("posts", &posts)]),
    }];
    lines.extend(coverage.first.and(words.if_any("coverage.undated", coverage.undated)));

    let unread = |reason| coverage.not_read.get(&reason).copied().unwrap_or(0);
    let left_out = [
        words.if_any("coverage.unsure", coverage.unsure),
        words.if_any("coverage.no_words", unread(Unread::NoWords)),
        words.if_any("coverage.foreign", unread(Unread::Language)),
    ];
    let left_out = Vec::from_iter(left_out.into_iter().flatten());
    if !left_out.is_empty() {
        lines.push(words.plural("coverage.counted", coverage.counted, &[("rest", &left_out.join(", "))]));
    }
    let skipped: usize = review.receipts.iter().flat_map(|receipt| receipt.skipped.values()).sum();
    lines.extend(words.if_any("coverage.skipped", skipped as u32));

    let written = |language| review.posts.iter().filter(|post| post.classification.language == Some(language)).count();
    let [english, filipino] = [Written::English, Written::Filipino].map(|language| written(language) as f64);
    if english + filipino > 0.0 {
        let [english, filipino] = [english, filipino].map(|posts| words.percent(posts / (english + filipino)));
        lines.push(words.fill("coverage.languages", &[("english", &english), ("filipino", &filipino)]));
    }
    lines.push(words.fill("coverage.zone", &[("zone", &clipped(&review.zone, NAME_LENGTH))]));
    Section { title: words.text("coverage.title"), lines }
}
