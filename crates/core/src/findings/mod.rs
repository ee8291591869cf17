//! What a person's scored posts say over time, as plain data. `docs/findings.md` explains each finding.
//!
//! Build an [`Observation`] for each post, apply the user's [`Corrections`], and call [`Findings::new`] again whenever
//! they change. The result depends on nothing else: not on the order of the posts, the clock or the platform.

mod calendar;
mod comparison;
mod observation;
mod order;
mod permutation;
mod rhythm;
mod scan;
mod stretches;
mod tally;
mod topic;
mod totals;

pub use calendar::{Day, Week, day_of, week_of};
use chrono::NaiveDate;
pub use comparison::{Change, Comparison, RECENT_DAYS, Recent};
pub use observation::{Corrections, Observation, Reading, SymptomSet};
pub use rhythm::{PartOfDay, Rhythm, Slot};
use serde::Serialize;
pub use stretches::Stretch;
pub use tally::{Count, Finding, MIN_FLAGGED_DAYS, NotEnough, Sample, Share, Tally};
pub use topic::{ByTopic, Topic};
pub use totals::{Coverage, Mention, Recurrence, SymptomTotal, Totals};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    pub today: NaiveDate,
    pub coverage: Coverage,
    pub totals: Totals,
    /// Newest first, and the undated last. Any at all brings help forward, however few the posts.
    pub mentions: Vec<Mention>,
    /// The days with a post, oldest first.
    pub days: Vec<Day>,
    /// The weeks with a counted post, oldest first.
    pub weeks: Vec<Week>,
    pub recent: Finding<Recent>,
    /// An empty list means that no change was found, not that there was none.
    pub stretches: Finding<Vec<Stretch>>,
    pub rhythm: Finding<Rhythm>,
}

impl Findings {
    /// `today` is the date in the person's own zone.
    pub fn new(observations: &[Observation], today: NaiveDate) -> Self {
        let counts = Self::without_changes(observations, today);
        let active = with_counted_posts(&counts.days);
        let recent = Recent::new(&active, counts.coverage.last, today).into();
        Self { recent, stretches: stretches::find(&active).into(), ..counts }
    }

    /// With `recent` and `stretches` as for no posts. Looking for a change takes most of the time, and means something
    /// only in all of a person's posts.
    pub fn without_changes(observations: &[Observation], today: NaiveDate) -> Self {
        let mut posts: Vec<calendar::Filed> =
            observations.iter().map(|post| (day_of(post.time, today), post)).collect();
        // The undated come first, and each day's posts lie together.
        posts.sort_unstable_by_key(|&(date, post)| (date, post.index));
        let days: Vec<Day> =
            posts.chunk_by(|a, b| a.0 == b.0).filter_map(|posts| Some(Day::new(posts[0].0?, posts))).collect();
        Self {
            today,
            totals: Totals::new(&posts, &days),
            mentions: posts.iter().rev().filter_map(Mention::of).collect(),
            weeks: calendar::weeks(&with_counted_posts(&days)),
            recent: Recent::new(&[], None, today).into(),
            stretches: stretches::find(&[]).into(),
            rhythm: Rhythm::new(&posts).into(),
            coverage: Coverage::new(&posts, &days),
            days,
        }
    }

    /// The stretches that a summary names, newest first. One of any symptom is left out where a group's covers most of it.
    pub fn main_stretches(&self) -> Vec<Stretch> {
        stretches::main(self.stretches.found().map_or(&[], Vec::as_slice))
    }

    /// All the days before `date`, against that day and all after it.
    pub fn before_and_after(&self, date: NaiveDate) -> Comparison {
        Comparison::new(&with_counted_posts(&self.days), date)
    }
}

fn with_counted_posts(days: &[Day]) -> Vec<Day> {
    days.iter().copied().filter(|day| day.counted > 0).collect()
}
