//! A topic's share of each week's posts, as the paths of a small bar chart.

use std::fmt::Write;

use askama::Template;
use chrono::{Datelike, NaiveDate};
use tala_core::findings::{Findings, Topic, Week, week_of};

use super::Words;

/// A week with fewer posts is drawn pale, and sets the scale only where most weeks are such: one post of one is 100%.
const FIRM_POSTS: u32 = 5;
/// Fewer weeks would draw as slabs.
const LEAST_WEEKS: i64 = 13;
/// The bars stand on this line of the picture, which is 24 high.
const FLOOR: f64 = 22.0;
const TALLEST: f64 = 19.0;

/// The weeks that a set of charts shows. They share one scale, so that a rare topic looks rare.
pub struct Axis<'a> {
    findings: &'a Findings,
    weeks: &'a [Week],
    /// The Monday of the last week.
    end: NaiveDate,
    width: i64,
    /// The share that the tallest bar stands for.
    top: f64,
}

/// One unit across is a week.
#[derive(Template)]
#[template(path = "chart.svg", escape = "html")]
pub struct Trend {
    label: String,
    width: i64,
    /// Under the weeks that have posts, so that a gap differs from a zero.
    floor: String,
    firm: String,
    pale: String,
    /// Over the weeks of a stretch.
    raised: String,
    /// Where years begin.
    years: String,
}

impl<'a> Axis<'a> {
    /// At most `most` weeks, ending with the newest that has a counted post.
    pub fn new(findings: &'a Findings, most: i64) -> Option<Self> {
        let end = findings.weeks.last()?.monday;
        let age = |week: &Week| (end - week.monday).num_weeks();
        let weeks = &findings.weeks[findings.weeks.partition_point(|week| age(week) >= most)..];
        let is_firm = |week: &&Week| week.tally.counted.posts >= FIRM_POSTS;
        let is_sparse = 2 * weeks.iter().filter(is_firm).count() < weeks.len();
        let scaled = weeks.iter().filter(|week| is_sparse || is_firm(week));
        let highest = scaled.filter_map(|week| week.tally.share(Topic::Any).rate()).reduce(f64::max).unwrap_or(1.0);
        let width = (age(&findings.weeks[0]) + 1).clamp(LEAST_WEEKS, most);
        Some(Self { findings, weeks, end, width, top: (highest * 10.0).ceil().max(1.0) / 10.0 })
    }

    pub fn shows_all(&self) -> bool {
        self.weeks.len() == self.findings.weeks.len()
    }

    /// The months at the two ends.
    pub fn ends(&self, words: Words) -> [String; 2] {
        let start = self.end - chrono::TimeDelta::weeks(self.width - 1);
        let end = self.findings.days.iter().rfind(|day| day.counted > 0).map_or(self.end, |day| day.date);
        [start, end].map(|date| format!("{} {}", words.short_month(date), date.year()))
    }

    pub fn legend(&self, words: Words) -> String {
        words.fill("trend.legend", &[("top", &words.percent(self.top)), ("firm", &FIRM_POSTS)])
    }

    pub fn trend(&self, topic: Topic, words: Words) -> Trend {
        let [mut floor, mut firm, mut pale, mut raised, mut years] = [const { String::new() }; 5];
        let mut flagged_weeks = 0;
        for week in self.weeks {
            let x = self.place(week.monday) as f64;
            rectangle(&mut floor, x, FLOOR, 1.0, 1.0);
            let share = week.tally.share(topic);
            if let Some(rate) = share.rate().filter(|&rate| rate > 0.0) {
                let height = (TALLEST * rate / self.top).clamp(1.0, TALLEST);
                let bars = if share.counted.posts >= FIRM_POSTS { &mut firm } else { &mut pale };
                rectangle(bars, x + 0.1, FLOOR - height, 0.8, height);
                flagged_weeks += 1;
            }
        }
        for stretch in self.findings.stretches.found().into_iter().flatten().filter(|stretch| stretch.topic == topic) {
            let (left, right) = (self.place(stretch.first).max(0), self.place(stretch.last) + 1);
            if left < right {
                rectangle(&mut raised, left as f64, 0.0, (right - left) as f64, 1.5);
            }
        }
        let new_years = (0..).map_while(|back| NaiveDate::from_yo_opt(self.end.year() - back, 1));
        for x in new_years.map(|day| self.place(day)).take_while(|&x| x > 0) {
            let _ = write!(years, "M{x} 0v24");
        }
        let label = words.plural(
            "trend.label",
            self.weeks.len() as u32,
            &[("topic", &words.topic(topic)), ("flagged", &words.count(flagged_weeks))],
        );
        Trend { label, width: self.width, floor, firm, pale, raised, years }
    }

    fn place(&self, date: NaiveDate) -> i64 {
        self.width - 1 - (self.end - week_of(date)).num_weeks()
    }
}

fn rectangle(path: &mut String, x: f64, y: f64, width: f64, height: f64) {
    let _ = write!(path, "M{x:.1} {y:.1}h{width}v{height:.1}h-{width}z");
}
