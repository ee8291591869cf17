//! Questions for the counselor to ask, chosen by what was found.

use tala_core::{
    Unread,
    findings::{Change, RECENT_DAYS},
};

use super::{Case, Section};

const MOST: usize = 4;
/// The share of posts between midnight and 6 from which it is worth a question.
const NIGHT_SHARE: f64 = 0.15;
/// The same, for posts in a language that was not read.
const FOREIGN_SHARE: f64 = 0.1;

pub fn questions(Case { findings, words, .. }: Case) -> Section {
    let mut lines = Vec::new();
    if let Some(recent) = findings.recent.found() {
        if !recent.last_days.changed(Change::Higher).is_empty() {
            lines.push(words.text("ask.recent"));
        }
        if recent.age_days >= RECENT_DAYS {
            lines.push(words.fill("ask.since", &[("month", &words.month_of_year(recent.newest))]));
        }
    }
    let mut months = Vec::from_iter(findings.main_stretches().iter().map(|stretch| words.month_of_year(stretch.first)));
    months.dedup();
    months.truncate(2);
    if !months.is_empty() {
        lines.push(words.fill("ask.month", &[("months", &words.list(&months))]));
    }
    if let Some(rhythm) = findings.rhythm.found().filter(|rhythm| rhythm.night_share >= NIGHT_SHARE) {
        lines.push(words.fill("ask.nights", &[("share", &words.percent(rhythm.night_share))]));
    }
    let foreign = findings.coverage.not_read.get(&Unread::Language).copied().unwrap_or(0);
    if f64::from(foreign) > FOREIGN_SHARE * f64::from(findings.coverage.posts) {
        lines.push(words.text("ask.language"));
    }
    if findings.totals.condition.count.posts > 0 {
        lines.push(words.text("ask.care"));
    }
    if findings.coverage.posts == 0 {
        lines.push(words.text("ask.now"));
    } else {
        lines.extend(findings.coverage.first.is_none().then(|| words.text("ask.when")));
        lines.push(words.text("ask.match"));
    }
    lines.push(words.text("ask.support"));
    lines.truncate(MOST);
    Section { title: words.text("ask.title"), lines }
}
