//! The dates that a chart shows, and where each lies across it.

use chrono::{Days, NaiveDate};
use tala_core::findings::{Day, Findings};

/// A chart shows at most a year, so that its marks stay large enough to see and few enough to draw.
const MOST_DAYS: u64 = 365;

/// Both ends are included.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Period {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Period {
    /// The years that have posts, newest first.
    pub fn all(days: &[Day]) -> Vec<Self> {
        let mut periods: Vec<Self> = Vec::new();
        for day in days.iter().rev() {
            match periods.last_mut() {
                Some(period) if period.last < day.date + Days::new(MOST_DAYS) => period.first = day.date,
                _ => periods.push(Self { first: day.date, last: day.date }),
            }
        }
        periods
    }

    pub fn contains(self, date: NaiveDate) -> bool {
        self.first <= date && date <= self.last
    }

    pub fn dates(self) -> impl Iterator<Item = NaiveDate> {
        self.first.iter_days().take_while(move |&date| date <= self.last)
    }

    /// Those with posts.
    pub fn days(self, findings: &Findings) -> impl Iterator<Item = &Day> {
        findings.days.iter().filter(move |day| self.contains(day.date))
    }

    /// The percent of the width that one day takes.
    pub fn day_width(self) -> f64 {
        100.0 / ((self.last - self.first).num_days() + 1) as f64
    }

    /// Where a day starts, in percent of the width.
    pub fn x(self, date: NaiveDate) -> f64 {
        (date - self.first).num_days() as f64 * self.day_width()
    }
}
