//! One period against the time before it: the last 14 days, or a date that the user picks.

use chrono::NaiveDate;
use serde::Serialize;

use super::{ByTopic, Count, Day, Finding, NotEnough, Sample, Tally, Topic, calendar::days_before, permutation};

pub const RECENT_DAYS: u32 = 14;
const NEED_BEFORE: Count = Count { posts: 20, days: 10 };
const NEED_AFTER: Count = Count { posts: 10, days: 5 };

/// The later period against the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Higher,
    Lower,
    /// No clear difference was found, which is not to say that there was none.
    Unclear,
}

/// The counts are always there, even where they are too few to compare.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The first day of `after`.
    pub split: NaiveDate,
    pub before: Tally,
    pub after: Tally,
    pub changes: Finding<ByTopic<Change>>,
}

impl Comparison {
    pub(super) fn new(active: &[Day], split: NaiveDate) -> Self {
        let (earlier, later) = active.split_at(active.partition_point(|day| day.date < split));
        let (before, after) = (Tally::of(earlier), Tally::of(later));
        Self { split, before, after, changes: changes(earlier, later, &before, &after).into() }
    }

    /// The groups that changed in this way or, if none did, any symptom where that did.
    pub fn changed(&self, way: Change) -> Vec<Topic> {
        let changes = self.changes.found().into_iter().flat_map(ByTopic::iter);
        Topic::most_specific(changes.filter(|&(_, &change)| change == way).map(|(topic, _)| topic).collect())
    }

    fn of_days_ending(active: &[Day], end: NaiveDate) -> Self {
        Self::new(active, days_before(end, RECENT_DAYS - 1))
    }
}

fn changes(earlier: &[Day], later: &[Day], before: &Tally, after: &Tally) -> Result<ByTopic<Change>, NotEnough> {
    after.counted.require(NEED_AFTER, Sample::PostsAfter)?;
    before.counted.require(NEED_BEFORE, Sample::PostsBefore)?;

    // Either side gives the same statistic, and the shorter is quicker to draw.
    let (short, long) = if later.len() < earlier.len() { (later, earlier) } else { (earlier, later) };
    let days: Vec<&Day> = short.iter().chain(long).collect();
    let whole = Tally::of(days.iter().copied());
    let total = f64::from(whole.counted.posts);
    // How far a side's flags are from its fair share, in proportion to their standard deviation.
    let distance = |side: &[u32]| {
        let (mut posts, mut flagged) = (0, ByTopic::<u32>::default());
        for day in side.iter().map(|&index| days[index as usize]) {
            posts += day.counted;
            flagged += &day.flagged;
        }
        let part = f64::from(posts) / total;
        ByTopic::from_fn(|topic| {
            let excess = f64::from(flagged[topic]) - part * f64::from(whole.flagged[topic].posts);
            (excess.abs() / (part * (1.0 - part)).sqrt()) as f32
        })
    };
    let thresholds = permutation::thresholds(&whole, short.len(), distance);
    let observed = distance(&Vec::from_iter(0..short.len() as u32));

    Ok(ByTopic::from_fn(|topic| {
        let (before, after) = (before.share(topic), after.share(topic));
        match observed[topic] > thresholds[topic] {
            true if after.is_clearly_above(before) => Change::Higher,
            true if before.is_clearly_above(after) => Change::Lower,
            _ => Change::Unclear,
        }
    }))
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recent {
    /// The day of the newest post, counted or not.
    pub newest: NaiveDate,
    /// Days from `newest` to today.
    pub age_days: u32,
    /// The 14 days that end today, against everything earlier.
    pub last_days: Comparison,
    /// Where those hold too little, as in an old export: the 14 days that end with the newest counted post, if they
    /// can be compared. This says nothing about now.
    pub last_active_days: Option<Comparison>,
}

impl Recent {
    pub(super) fn new(active: &[Day], newest: Option<NaiveDate>, today: NaiveDate) -> Result<Self, NotEnough> {
        let none = NotEnough { of: Sample::DatedPosts, have: Count::default(), need: Count { posts: 1, days: 1 } };
        let newest = newest.ok_or(none)?;
        let last_days = Comparison::of_days_ending(active, today.max(newest));
        let last_active_days = active
            .last()
            .filter(|_| last_days.changes.found().is_none())
            .map(|day| Comparison::of_days_ending(active, day.date))
            .filter(|comparison| comparison.changes.found().is_some());
        Ok(Self { newest, age_days: (today - newest).num_days().max(0) as u32, last_days, last_active_days })
    }
}
