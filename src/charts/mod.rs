//! The four charts. Each says what to draw and what can be selected, and [`frame`] does the rest.

mod calendar;
mod frame;
mod hours;
mod scores;
mod shapes;
mod weeks;

use chrono::{Days, NaiveDate};
pub use hours::rhythm;
use leptos::prelude::*;
use tala_core::findings::{Day, Findings, Topic};

use crate::{
    parts::phrases,
    state::STATE,
    text::{language, t},
    ui::*,
};

/// A chart shows at most a year, so that its marks stay large enough to see and few enough to draw.
const MOST_DAYS: u64 = 365;

/// Both ends are included.
#[derive(Clone, Copy, Default, PartialEq)]
struct Period {
    first: NaiveDate,
    last: NaiveDate,
}

impl Period {
    /// The years that have posts, newest first.
    fn all(days: &[Day]) -> Vec<Self> {
        let mut periods: Vec<Self> = Vec::new();
        for day in days.iter().rev() {
            match periods.last_mut() {
                Some(period) if period.last < day.date + Days::new(MOST_DAYS) => period.first = day.date,
                _ => periods.push(Self { first: day.date, last: day.date }),
            }
        }
        periods
    }

    fn contains(self, date: NaiveDate) -> bool {
        self.first <= date && date <= self.last
    }

    fn days(self, findings: &Findings) -> impl Iterator<Item = &Day> {
        findings.days.iter().filter(move |day| self.contains(day.date))
    }

    /// The percent of the width that one day takes.
    fn day_width(self) -> f64 {
        100.0 / ((self.last - self.first).num_days() + 1) as f64
    }

    /// Where a day starts, in percent of the width.
    fn x(self, date: NaiveDate) -> f64 {
        (date - self.first).num_days() as f64 * self.day_width()
    }
}

pub fn over_time() -> AnyView {
    let findings = STATE.reading.findings;
    keyed(
        move || Period::all(&findings.read().days),
        move |periods| {
            let (topic, period) = (RwSignal::new(0), RwSignal::new(0));
            let choose = |label, names: Vec<String>, chosen: RwSignal<usize>| {
                let options = names.into_iter().enumerate().map(|(index, name)| (index.to_string(), name)).collect();
                select(
                    t(label),
                    options,
                    move || chosen.get().to_string(),
                    move |index| chosen.set(index.parse().unwrap_or(0)),
                )
            };
            let spans = periods.iter().map(|one| phrases::dates(one.first, one.last));
            let controls = vec![
                choose("chart.topic", Topic::all().map(|topic| language().topic(topic).into()).into(), topic),
                when(periods.len() > 1, || choose("chart.period", spans.collect(), period)),
            ];
            let charts = move |(topic, period): (Topic, Period)| {
                all([
                    frame::chart(t("chart.weeks"), move || weeks::plot(&findings.read(), period, topic)),
                    frame::chart(t("chart.calendar"), move || calendar::plot(&findings.read(), period, topic)),
                    frame::chart(t("chart.scores"), move || scores::plot(&findings.read(), period)),
                ])
            };
            let chosen = move || (Topic::all()[topic.get()], periods.get(period.get()).copied().unwrap_or_default());
            all([block("fields", controls), keyed(chosen, charts)])
        },
    )
}
