//! The table of topics: the last 14 days beside the time before, with weekly trends.

use std::cmp::Reverse;

use chrono::Days;
use tala_core::findings::{
    Change, Comparison, Finding, MIN_FLAGGED_DAYS, RECENT_DAYS, Recent, Recurrence, Share, Topic,
};

use super::{
    Case, Words,
    trend::{Axis, Trend},
};

/// The weeks on the first page.
pub const WEEKS: i64 = 52;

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
                let mut share = all.share(topic);
                // The days would be those of only some of the posts.
                if findings.coverage.undated > 0 {
                    share.flagged.days = 0;
                }
                cell(words, share, None)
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
        match comparison.map(|comparison| &comparison.changes) {
            Some(Finding::Found(_)) => legend.push(words.text("topics.change_key")),
            Some(Finding::NotEnough(few)) => lead.push(words.not_enough("few.compare", *few)),
            None => {}
        }
        Self {
            title: words.text("topics.title"),
            lead,
            topic_head: words.text("topics.topic"),
            heads,
            trend_head: axis.as_ref().map(|axis| (words.text("trend.title"), axis.ends(words))),
            rows: if counted { Topic::all().map(row).into() } else { Vec::new() },
            legend,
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
    let rate = share.firm_rate().filter(|&rate| rate > 0.0).map(|rate| words.percent(rate));
    let detail = Vec::from_iter(rate.into_iter().chain(words.if_any("say.on_days", share.flagged.days))).join(", ");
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
    match findings.totals.recurrence() {
        Recurrence::TooFewPosts(few) => words.not_enough("few.recur", few),
        Recurrence::NoFlags => words.text("topics.no_flags"),
        Recurrence::FewFlags => words.text("topics.few_flags"),
        Recurrence::FewWithMention => words.text("topics.none_recur"),
        Recurrence::FewDays => words.plural("topics.few_days", MIN_FLAGGED_DAYS, &[]),
        Recurrence::Scattered => words.text("topics.any_recur"),
        Recurrence::Groups(groups) => words.fill("topics.recur", &[("topics", &words.topics(&groups))]),
    }
}

fn newest(words: Words, recent: &Recent) -> String {
    let age = words.newest_post(recent.age_days);
    if recent.last_active_days.is_none() && recent.age_days < RECENT_DAYS {
        return age;
    }
    let posts = words.posts(recent.last_days.after.counted);
    format!("{age} {}", words.fill("topics.stale", &[("posts", &posts)]))
}
