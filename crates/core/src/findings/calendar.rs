//! Posts by day and by week. Only days and weeks with posts are held, so silence costs nothing.

use chrono::{Datelike, Days, NaiveDate};
use serde::Serialize;

use super::{ByTopic, Observation, Tally};
use crate::Time;

/// Earlier dates are the placeholders of spreadsheets and databases.
const EARLIEST_YEAR: i32 = 1900;

/// The day that findings file a post under. A date before 1900 or after tomorrow is a mistake, and gives none.
/// Tomorrow is allowed because the post's zone may be ahead of the reader's.
pub fn day_of(time: Time, today: NaiveDate) -> Option<NaiveDate> {
    time.date().filter(|&date| date.year() >= EARLIEST_YEAR && (date <= today || date.pred_opt() == Some(today)))
}

/// The Monday that starts a date's week.
pub fn week_of(date: NaiveDate) -> NaiveDate {
    days_before(date, date.weekday().num_days_from_monday())
}

pub(super) fn days_before(date: NaiveDate, days: u32) -> NaiveDate {
    date.checked_sub_days(Days::new(days.into())).unwrap_or(NaiveDate::MIN)
}

/// An observation with the day it is filed under.
pub(super) type Filed<'a> = (Option<NaiveDate>, &'a Observation);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Day {
    pub date: NaiveDate,
    /// Zero where every post of the day was left out: nothing is known of such a day.
    pub counted: u32,
    /// Unsure, or not read.
    pub left_out: u32,
    pub flagged: ByTopic<u32>,
    /// The model's score, over the posts that it read.
    pub mean_score: Option<f32>,
}

impl Day {
    pub(super) fn new(date: NaiveDate, posts: &[Filed]) -> Self {
        let counted = posts.iter().filter(|(_, post)| post.is_counted()).count() as u32;
        let scores = posts.iter().filter_map(|(_, post)| post.score);
        let (scored, sum) = scores.fold((0, 0.0), |(scored, sum), score| (scored + 1, sum + f64::from(score)));
        Self {
            date,
            counted,
            left_out: posts.len() as u32 - counted,
            flagged: flags_by_topic(posts),
            mean_score: (scored > 0).then(|| (sum / f64::from(scored)) as f32),
        }
    }
}

pub(super) fn flags_by_topic(posts: &[Filed]) -> ByTopic<u32> {
    let mut flagged = ByTopic::default();
    for (_, post) in posts.iter().filter(|(_, post)| post.is_flagged()) {
        flagged += &ByTopic::from_fn(|topic| u32::from(post.counts_for(topic)));
    }
    flagged
}

/// A week with at least one counted post.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Week {
    pub monday: NaiveDate,
    /// Weeks without a counted post since the previous entry. A chart breaks its line here.
    pub gap_before: u32,
    pub tally: Tally,
}

pub(super) fn weeks(active: &[Day]) -> Vec<Week> {
    let mut weeks: Vec<Week> = Vec::new();
    for days in active.chunk_by(|a, b| week_of(a.date) == week_of(b.date)) {
        let monday = week_of(days[0].date);
        let gap_before = weeks.last().map_or(0, |last| (monday - last.monday).num_weeks() as u32 - 1);
        weeks.push(Week { monday, gap_before, tally: Tally::of(days) });
    }
    weeks
}
