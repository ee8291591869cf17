//! The table of topics: the last 14 days beside the time before, with weekly trends, and what stands out in them.

use std::cmp::Reverse;

use chrono::Days;
use tala_core::findings::{Change, Comparison, Finding, RECENT_DAYS, Recent, Share, Stretch, Topic};

use super::{
    Case, Words,
    trend::{Axis, Trend},
};

/// The weeks on the first page.
pub const WEEKS: i64 = 52;
const MOST_STRETCHES: usize = 2;

pub struct Topics {
    pub title: String,
    pub lead: Vec<String>,
    pub topic_head: String,
    /// Each column's name, and its days.
    pub heads: Vec<(String, String)>,
    /// The column's name, and the months at its ends.
    pub trend_head: Option<(String, [String; 2])>,
    /// Empty where no post was counted.
    pub rows: Vec<Row>,
    pub legend: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Row {
    pub name: &'static str,
    /// The finer symptoms, over all posts.
    pub detail: String,
    pub cells: Vec<Cell>,
    pub trend: Option<Trend>,
}

pub struct Cell {
    pub posts: String,
    pub detail: String,
    pub change: Option<String>,
}

impl Topics {
    pub fn new(case: Case) -> Self {
        let Case { findings, words, .. } = case;
        let axis = Axis::new(findings, WEEKS);
        // With no post in either 14 days, a column for them would hold nothing, and the baseline would be everything.
        let recent = findings.recent.found().filter(|recent| axis.is_some() && !is_bare(recent));
        let comparison = recent.map(|recent| recent.last_active_days.as_ref().unwrap_or(&recent.last_days));
        let all = &findings.totals.tally;
        let mut heads = Vec::from_iter(recent.into_iter().flat_map(|recent| period_heads(words, recent)));
        // Undated posts are in neither period, so more than a few of them need a column that has them.
        let whole = comparison.is_none() || findings.coverage.undated > findings.coverage.posts / 20;
        heads.extend(whole.then(|| (words.text("topics.all"), String::new())));

        let row = |topic| {
            let periods = comparison.into_iter().flat_map(|Comparison { before, after, changes, .. }| {
                let change = changes.found().map(|changes| changes[topic]);
                [cell(words, after.share(topic), change), cell(words, before.share(topic), None)]
            });
            let total = whole.then(|| {
                let share = all.share(topic);
                if findings.coverage.undated == 0 {
                    return cell(words, share, None);
                }
                Cell {
                    detail: share.rate().filter(|&rate| rate > 0.0).map(|rate| words.percent(rate)).unwrap_or_default(),
                    ..cell(words, share, None)
                }
            });
            Row {
                name: words.topic(topic),
                detail: finer(case, topic),
                cells: periods.chain(total).collect(),
                trend: axis.as_ref().map(|axis| axis.trend(topic, words)),
            }
        };
        let counted = all.counted.posts > 0;
        let mut lead = vec![if counted { recurring(case) } else { words.text("topics.empty") }];
        lead.extend(findings.recent.found().map(|recent| newest(words, recent)));
        let mut legend = Vec::from_iter(axis.as_ref().map(|axis| axis.legend(words)));
        legend.extend(comparison.map(|comparison| match comparison.changes {
            Finding::Found(_) => words.text("topics.change_key"),
            Finding::NotEnough(few) => words.not_enough("few.compare", few),
        }));
        Self {
            title: words.text("topics.title"),
            lead,
            topic_head: words.text("topics.topic"),
            heads,
            trend_head: axis.as_ref().map(|axis| (words.text("trend.title"), axis.ends(words))),
            rows: if counted { Topic::all().map(row).into() } else { Vec::new() },
            legend,
            notes: notes(case, axis.is_some()),
        }
    }
}

fn is_bare(recent: &Recent) -> bool {
    recent.last_active_days.is_none() && recent.last_days.after.counted.posts == 0
}

fn period_heads(words: Words, recent: &Recent) -> [(String, String); 2] {
    let (key, split) = match &recent.last_active_days {
        Some(comparison) => ("topics.last_active", comparison.split),
        None => ("topics.last", recent.last_days.split),
    };
    let end = split + Days::new((RECENT_DAYS - 1).into());
    [
        (words.text(key), words.fill("topics.until", &[("date", &words.date(end))])),
        (words.text("topics.before"), words.text("topics.baseline")),
    ]
}

fn cell(words: Words, share: Share, change: Option<Change>) -> Cell {
    let change = match change {
        Some(Change::Higher) => Some(words.text("topics.higher")),
        Some(Change::Lower) => Some(words.text("topics.lower")),
        Some(Change::Unclear) | None => None,
    };
    let Some(rate) = share.rate() else {
        return Cell { posts: words.text("say.no_posts"), detail: String::new(), change };
    };
    let days = words.if_any("say.on_days", share.flagged.days);
    let detail = days.map(|days| format!("{}, {days}", words.percent(rate))).unwrap_or_default();
    Cell { posts: words.of(share), detail, change }
}

fn finer(Case { findings, words, .. }: Case, topic: Topic) -> String {
    let mut totals = Vec::from_iter(findings.totals.symptoms.iter().filter(|total| topic.covers(total.symptom)));
    if topic == Topic::Any || totals.len() == 1 {
        return String::new();
    }
    totals.retain(|total| total.count.posts > 0);
    totals.sort_by_key(|total| Reverse(total.count.posts));
    let items =
        totals.iter().map(|total| format!("{}\u{a0}{}", words.symptom(total.symptom), words.count(total.count.posts)));
    match Vec::from_iter(items).join(" · ") {
        none if none.is_empty() => none,
        items => words.fill("topics.finer", &[("items", &items)]),
    }
}

fn recurring(Case { findings, words, .. }: Case) -> String {
    let topics = match &findings.totals.recurring {
        Finding::Found(topics) => topics,
        Finding::NotEnough(few) => return words.not_enough("few.say", *few),
    };
    match topics[..] {
        [] => words.text("topics.none_recur"),
        [Topic::Any] => words.text("topics.any_recur"),
        _ => words.fill("topics.recur", &[("topics", &names(words, topics.iter().copied()))]),
    }
}

/// "Any symptom" is named only where no group is. The names have commas of their own.
fn names(words: Words, topics: impl Iterator<Item = Topic>) -> String {
    let mut topics = Vec::from_iter(topics);
    if topics.len() > 1 {
        topics.retain(|&topic| topic != Topic::Any);
    }
    Vec::from_iter(topics.into_iter().map(|topic| words.topic(topic).to_lowercase())).join("; ")
}

fn newest(words: Words, recent: &Recent) -> String {
    let age = words.newest_post(recent.age_days);
    if recent.last_active_days.is_none() && recent.age_days < RECENT_DAYS {
        return age;
    }
    let posts = words.posts(recent.last_days.after.counted);
    format!("{age} {}", words.fill("topics.stale", &[("posts", &posts)]))
}

/// Newest first. One of any symptom is left out where a group's covers the same days.
pub fn main_stretches(case: Case) -> Vec<Stretch> {
    let all = case.findings.stretches.found().map_or(&[][..], Vec::as_slice);
    let explained = |any: &Stretch| {
        all.iter().any(|other| other.topic != Topic::Any && other.first <= any.last && any.first <= other.last)
    };
    let mut main = Vec::from_iter(all.iter().copied().filter(|one| one.topic != Topic::Any || !explained(one)));
    main.sort_by_key(|stretch| Reverse(stretch.last));
    main
}

fn notes(case: Case, dated: bool) -> Vec<String> {
    let Case { review, findings, visits, words, .. } = case;
    let stretches = main_stretches(case);
    let mut notes = Vec::from_iter(stretches.iter().take(MOST_STRETCHES).map(|stretch| {
        words.fill(
            "stretch.found",
            &[
                ("topic", &words.topic(stretch.topic)),
                ("span", &words.span(stretch.first, stretch.last)),
                ("share", &words.share(stretch.during)),
                ("usual", &words.percent(stretch.usual.rate().unwrap_or(0.0))),
            ],
        )
    }));
    let mut rest = Vec::from_iter(match &findings.stretches {
        Finding::Found(found) if found.is_empty() => Some(words.text("stretch.none")),
        Finding::Found(_) => words.if_any("stretch.more", stretches.len().saturating_sub(MOST_STRETCHES) as u32),
        Finding::NotEnough(few) => dated.then(|| words.not_enough("few.changes", *few)),
    });
    rest.extend(words.if_any("topics.condition", findings.totals.condition.count.posts));
    let corrected = review.posts.iter().filter(|post| post.corrections != Default::default());
    rest.extend(words.if_any("topics.corrected", corrected.count() as u32));
    notes.extend((!rest.is_empty()).then(|| rest.join(" ")));

    notes.extend(visits.map(|visits| {
        let Comparison { before, after, changes, .. } = &visits.since;
        let [after, before] = [after, before].map(|tally| words.share(tally.share(Topic::Any)));
        let date = words.date(visits.earlier.date);
        let mut parts = vec![words.fill("visit.since", &[("date", &date), ("after", &after), ("before", &before)])];
        match changes.found() {
            None => parts.push(words.text("visit.too_few")),
            Some(changes) => {
                for (key, wanted) in [("visit.higher", Change::Higher), ("visit.lower", Change::Lower)] {
                    let topics = names(words, Topic::all().into_iter().filter(|&topic| changes[topic] == wanted));
                    parts.extend((!topics.is_empty()).then(|| words.fill(key, &[("topics", &topics)])));
                }
                parts.extend((parts.len() == 1).then(|| words.text("visit.unclear")));
            }
        }
        parts.extend((!visits.same_version).then(|| words.text("visit.version")));
        parts.join(" ")
    }));
    notes
}
