//! When in the day and the week a person posts. It is description only: night work and travel explain much.

use std::ops::Range;

use chrono::{Datelike, Timelike};
use serde::Serialize;

use super::{Count, NotEnough, Sample, calendar::Filed};

const NEED: Count = Count { posts: 30, days: 7 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PartOfDay {
    Night,
    Morning,
    Afternoon,
    Evening,
}

impl PartOfDay {
    pub const ALL: [Self; 4] = [Self::Night, Self::Morning, Self::Afternoon, Self::Evening];

    /// Six hours each, from midnight.
    pub fn hours(self) -> Range<usize> {
        let start = self as usize * 6;
        start..start + 6
    }
}

/// Counted posts, and those among them with any symptom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Slot {
    pub posts: u32,
    pub flagged: u32,
}

impl Slot {
    fn sum(slots: &[Self]) -> Self {
        Self { posts: slots.iter().map(|slot| slot.posts).sum(), flagged: slots.iter().map(|slot| slot.flagged).sum() }
    }
}

/// From the counted posts that have a real hour, by the person's own clock.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rhythm {
    pub total: Slot,
    pub hours: [Slot; 24],
    /// In the order of [`PartOfDay::ALL`].
    pub parts: [Slot; 4],
    /// Monday first.
    pub weekdays: [Slot; 7],
    /// The share of posts from midnight until 6, from 0 to 1.
    pub night_share: f64,
}

impl Rhythm {
    pub(super) fn new(posts: &[Filed]) -> Result<Self, NotEnough> {
        let (mut hours, mut weekdays) = ([Slot::default(); 24], [Slot::default(); 7]);
        let (mut have, mut previous) = (Count::default(), None);
        for &(date, post) in posts.iter().filter(|(date, post)| date.is_some() && post.is_counted()) {
            let Some(clock) = post.time.clock() else { continue };
            let flagged = u32::from(post.is_flagged());
            let weekday = clock.weekday().num_days_from_monday();
            for slot in [&mut hours[clock.hour() as usize], &mut weekdays[weekday as usize]] {
                slot.posts += 1;
                slot.flagged += flagged;
            }
            have.posts += 1;
            have.days += u32::from(date != previous);
            previous = date;
        }
        have.require(NEED, Sample::PostsWithAnHour)?;

        let parts = PartOfDay::ALL.map(|part| Slot::sum(&hours[part.hours()]));
        let night_share = f64::from(parts[PartOfDay::Night as usize].posts) / f64::from(have.posts);
        Ok(Self { total: Slot::sum(&hours), hours, parts, weekdays, night_share })
    }
}
