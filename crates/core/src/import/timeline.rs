//! Several sources as one timeline.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::{Post, Time, is_link};

/// Where a post is: `sources[source].posts[index]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub source: usize,
    pub index: usize,
}

impl Entry {
    pub fn post(self, sources: &[Source]) -> &Post {
        &sources[self.source].posts[self.index]
    }
}

/// Days in the person's calendar, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DateRange {
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
}

impl DateRange {
    /// An undated post cannot be shown to be inside a range, so only the open range holds it.
    pub fn contains(self, time: Time) -> bool {
        match time.date() {
            Some(date) => self.from.is_none_or(|from| from <= date) && self.to.is_none_or(|to| date <= to),
            None => self == Self::default(),
        }
    }
}

/// Points into the sources that it was merged from, and copies no text. To remove a source, or after changing the
/// zone, merge again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// Oldest first, then the undated in their own order.
    pub entries: Vec<Entry>,
    /// How many posts were left out because another source has them.
    pub duplicates: usize,
}

impl Timeline {
    /// Two posts are one if different sources have the same words at the same time, as far as each knows the time;
    /// the more exact copy stays. Words that one source has twice were written twice.
    pub fn merge(sources: &[Source]) -> Self {
        let all = sources.iter().enumerate().flat_map(|(source, Source { posts, .. })| {
            posts.iter().enumerate().map(move |(index, post)| Sighting::new(Entry { source, index }, post.time))
        });
        let mut sightings: Vec<_> = all.collect();
        let total = sightings.len();
        sightings.sort_by_key(|sighting| (sighting.start.is_none(), sighting.start));
        if sources.len() > 1 {
            let mut by_words: HashMap<String, Vec<&mut Sighting>> = HashMap::new();
            for sighting in &mut sightings {
                by_words.entry(merged_by(&sighting.entry.post(sources).text)).or_default().push(sighting);
            }
            by_words.values_mut().filter(|same| same.len() > 1).for_each(|same| drop_copies(same));
        }
        let entries: Vec<_> =
            sightings.iter().filter(|sighting| sighting.kept).map(|sighting| sighting.entry).collect();
        Self { duplicates: total - entries.len(), entries }
    }

    pub fn narrowed(&self, sources: &[Source], range: DateRange) -> Self {
        let entries = self.entries.iter().copied().filter(|entry| range.contains(entry.post(sources).time)).collect();
        Self { entries, duplicates: self.duplicates }
    }

    pub fn posts<'a>(&'a self, sources: &'a [Source]) -> impl ExactSizeIterator<Item = &'a Post> {
        self.entries.iter().map(|entry| entry.post(sources))
    }
}

struct Sighting {
    entry: Entry,
    time: Time,
    /// The clock time, or the start of the day.
    start: Option<NaiveDateTime>,
    kept: bool,
}

impl Sighting {
    fn new(entry: Entry, time: Time) -> Self {
        let start = time.clock().or(time.date().map(|date| date.and_time(NaiveTime::MIN)));
        Self { entry, time, start, kept: true }
    }
}

/// What copies of one post share. Platforms differ in the spacing and the links that they keep.
pub fn merged_by(text: &str) -> String {
    text.split_whitespace().filter(|word| !is_link(word)).collect()
}

/// `same` holds the sightings of the same words, in order of time.
fn drop_copies(same: &mut [&mut Sighting]) {
    // Some sources drop the seconds, and a cross-post takes a few.
    const CLOSE: TimeDelta = TimeDelta::seconds(60);
    same.iter_mut().for_each(|sighting| sighting.kept = false);

    let mut timed: Vec<_> =
        same.iter_mut().filter_map(|sighting| sighting.time.clock().map(|_| &mut **sighting)).collect();
    let mut rest = &mut timed[..];
    while let Some(first) = rest.first().and_then(|sighting| sighting.start) {
        let length = rest.partition_point(|sighting| sighting.start.is_some_and(|start| start - first < CLOSE));
        let (close, later) = rest.split_at_mut(length);
        keep_enough(close, |_| true);
        rest = later;
    }
    for day in same.chunk_by_mut(|a, b| a.time.date() == b.time.date()) {
        keep_enough(day, |time| matches!(time, Time::Date(_)));
    }
    keep_enough(same, |time| time == Time::Unknown);
}

/// The source that has the most of `span` says how many posts it really holds. Keeps that many, making up the number
/// from that source's `eligible` ones.
fn keep_enough(span: &mut [&mut Sighting], eligible: impl Fn(Time) -> bool) {
    let mut sources: Vec<_> = span.iter().map(|sighting| sighting.entry.source).collect();
    sources.sort_unstable();
    let Some(fullest) = sources.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len()) else { return };
    let missing = fullest.len().saturating_sub(span.iter().filter(|sighting| sighting.kept).count());
    let candidates = span.iter_mut().filter(|sighting| sighting.entry.source == fullest[0] && eligible(sighting.time));
    candidates.take(missing).for_each(|sighting| sighting.kept = true);
}
