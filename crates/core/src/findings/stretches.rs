//! Stretches in which a topic was clearly above the person's own usual rate.

use std::ops::Range;

use chrono::{Datelike, NaiveDate};
use serde::Serialize;

use super::{
    Count, Day, NotEnough, Sample, Share, Tally, Topic,
    order::descending,
    permutation,
    scan::{self, RISES, Scan},
};

const NEED: Count = Count { posts: 30, days: 20 };
/// A stretch must leave this many days to show what is usual.
const MIN_USUAL_DAYS: u32 = 10;
/// Windows examined for one topic, strongest first.
const MAX_WINDOWS: usize = 8;
/// Times that a window's edges are fitted again to the rates inside and outside it.
const REFITS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stretch {
    pub topic: Topic,
    /// The first and the last day both have a flagged post. They are estimates of when things changed.
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub during: Share,
    /// All the days outside this topic's stretches.
    pub usual: Share,
}

/// By first day, then by topic.
pub(super) fn find(active: &[Day]) -> Result<Vec<Stretch>, NotEnough> {
    let whole = Tally::of(active);
    whole.counted.require(NEED, Sample::DatedPosts)?;

    let mut scan = Scan::new(active);
    let thresholds = permutation::thresholds(&whole, active.len(), |order| scan.statistic(order));
    let true_order = Vec::from_iter(0..active.len() as u32);

    let mut stretches = Vec::new();
    for topic in Topic::all() {
        let mut search = Search { active, topic, examined: vec![false; active.len()], kept: Vec::new() };
        for _ in 0..MAX_WINDOWS {
            // A further stretch must pass the same threshold without the help of those already found.
            let passes = scan.statistic(&true_order)[topic] > thresholds[topic];
            let Some(window) = passes.then(|| search.strongest()).flatten() else { break };
            scan.exclude(topic, window.clone());
            search.examine(window);
        }
        stretches.extend(search.stretches());
    }
    Ok(descending(&stretches, |stretch| -stretch.first.num_days_from_ce()))
}

pub(super) fn main(all: &[Stretch]) -> Vec<Stretch> {
    let covers_most = |group: &Stretch, any: &Stretch| {
        let shared = group.last.min(any.last) - group.first.max(any.first);
        group.topic != Topic::Any && 2 * shared.num_days() >= (any.last - any.first).num_days()
    };
    let mut main = all.to_vec();
    main.retain(|one| one.topic != Topic::Any || !all.iter().any(|other| covers_most(other, one)));
    descending(&main, |stretch| stretch.last.num_days_from_ce())
}

/// The search for one topic's stretches. Windows are ranges of `active`.
struct Search<'a> {
    active: &'a [Day],
    topic: Topic,
    examined: Vec<bool>,
    kept: Vec<Range<usize>>,
}

impl Search<'_> {
    fn strongest(&self) -> Option<Range<usize>> {
        let usual = scan::odds(self.outside(0..0), self.topic);
        let by_rise = RISES.iter().filter_map(|(factor, _)| self.likeliest(usual, factor * usual));
        let (_, mut window) = by_rise.max_by(|a, b| a.0.total_cmp(&b.0))?;
        for _ in 0..REFITS {
            let usual = scan::odds(self.outside(window.clone()), self.topic);
            let raised = scan::odds(&self.active[window.clone()], self.topic);
            match self.likeliest(usual, raised) {
                Some((_, refitted)) if raised > usual => window = refitted,
                _ => break,
            }
        }
        Some(window)
    }

    /// The window of unexamined days with the highest log likelihood ratio, by Kadane's algorithm.
    fn likeliest(&self, usual: f64, raised: f64) -> Option<(f64, Range<usize>)> {
        let (mut best, mut best_sum) = (None, 0.0);
        let (mut start, mut sum) = (0, 0.0);
        for (day, log_ratio) in scan::log_ratios(self.active, self.topic, usual, raised).enumerate() {
            if sum <= 0.0 || !scan::are_joined(&self.active[day - 1], &self.active[day]) {
                (start, sum) = (day, 0.0);
            }
            sum = if self.examined[day] { 0.0 } else { sum + log_ratio };
            if sum > best_sum {
                (best, best_sum) = (Some(start..day + 1), sum);
            }
        }
        best.map(|window| (best_sum, window))
    }

    fn examine(&mut self, window: Range<usize>) {
        self.examined[window.clone()].fill(true);
        let usual = Tally::of(self.outside(window.clone())).share(self.topic);
        if usual.counted.days >= MIN_USUAL_DAYS && self.share(&window).is_clearly_above(usual) {
            self.kept.push(window);
        }
    }

    fn stretches(&self) -> impl Iterator<Item = Stretch> {
        let usual = Tally::of(self.outside(0..0)).share(self.topic);
        self.kept.iter().map(move |window| Stretch {
            topic: self.topic,
            first: self.active[window.start].date,
            last: self.active[window.end - 1].date,
            during: self.share(window),
            usual,
        })
    }

    fn share(&self, window: &Range<usize>) -> Share {
        Tally::of(&self.active[window.clone()]).share(self.topic)
    }

    /// The days in neither this window nor a stretch already kept.
    fn outside(&self, window: Range<usize>) -> impl Iterator<Item = &Day> {
        let is_outside = move |day: &usize| !window.contains(day) && !self.kept.iter().any(|kept| kept.contains(day));
        (0..self.active.len()).filter(is_outside).map(|day| &self.active[day])
    }
}
