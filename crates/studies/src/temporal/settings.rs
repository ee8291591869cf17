//! Settings A to D: what a network is told of each post's time.

use std::f32::consts::TAU;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use fastrand::Rng;
use tala_core::Time;

use super::Dated;
use crate::people::Subject;

/// Six hours each, from midnight.
pub const PARTS_OF_DAY: [&str; 4] = ["Night", "Morning", "Afternoon", "Evening"];

pub fn part_of_day(clock: NaiveDateTime) -> usize {
    clock.hour() as usize / 6
}

/// A date alone is its midnight.
fn clock(time: Time) -> Option<NaiveDateTime> {
    time.clock().or(time.date().map(|date| date.and_time(NaiveTime::MIN)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    A,
    B,
    C,
    /// As in the paper, only positives have an anchor.
    D,
    Matched,
}

impl Setting {
    pub const ALL: [Self; 5] = [Self::A, Self::B, Self::C, Self::D, Self::Matched];

    pub fn name(self) -> &'static str {
        ["A", "B", "C", "D", "D, matched"][self as usize]
    }

    /// A row for each post of each person.
    pub fn features(self, subjects: &[Subject<Dated>], anchors: &[Option<NaiveDateTime>]) -> Vec<Vec<f32>> {
        let row = |post: &Dated, anchor: Option<NaiveDateTime>| match self {
            // A layer needs an input.
            Self::A => vec![0.0],
            Self::B => (0..PARTS_OF_DAY.len()).map(|part| f32::from(part == part_of_day(post.clock))).collect(),
            Self::C => <[f32; 2]>::from((TAU * post.clock.hour() as f32 / 24.0).sin_cos()).into(),
            Self::D | Self::Matched => {
                let days = anchor.map_or(0.0, |anchor| (post.clock - anchor).num_minutes() as f32 / 1440.0);
                let distance = days.abs().ln_1p();
                vec![distance.copysign(days), distance]
            }
        };
        let of_person = |(subject, anchor): (&Subject<Dated>, &Option<_>)| -> Vec<_> {
            subject.posts.iter().map(|post| row(post, anchor.filter(|_| subject.label || self != Self::D))).collect()
        };
        subjects.iter().zip(anchors).flat_map(of_person).collect()
    }
}

/// Everyone's anchor, and how many of them were drawn. None if no training positive has one.
///
/// Someone without an anchor gets one as far from their newest post as a random training positive's is from theirs.
pub fn anchors(subjects: &[Subject<Dated>], train: &[usize], seed: u64) -> Option<(Vec<Option<NaiveDateTime>>, usize)> {
    let newest = |subject: &Subject<Dated>| subject.posts[subject.posts.len() - 1].clock;
    let positives = train.iter().map(|&at| &subjects[at]).filter(|subject| subject.label);
    let gaps: Vec<TimeDelta> = positives.filter_map(|subject| Some(clock(subject.anchor)? - newest(subject))).collect();
    let mut rng = Rng::with_seed(seed);
    let anchor =
        |subject: &Subject<Dated>| clock(subject.anchor).or_else(|| Some(newest(subject) + *rng.choice(&gaps)?));
    let drawn = subjects.iter().filter(|subject| subject.anchor == Time::Unknown).count();
    (!gaps.is_empty()).then(|| (subjects.iter().map(anchor).collect(), drawn))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_matched_setting_gives_a_control_an_anchor() {
        let subject = |label, anchor, clock: &str| {
            let posts = vec![Dated { text: String::new(), clock: clock.parse().unwrap() }];
            Subject { group: String::new(), label, anchor, posts }
        };
        let anchor = Time::WallClock("2016-03-04T23:30:00".parse().unwrap());
        let subjects =
            [subject(true, anchor, "2016-03-01T23:30:00"), subject(false, Time::Unknown, "2009-01-01T06:00:00")];
        let (anchors, drawn) = anchors(&subjects, &[0, 1], 1).unwrap();
        let before = vec![-(3f32.ln_1p()), 3f32.ln_1p()];
        assert_eq!(drawn, 1);
        assert_eq!(Setting::D.features(&subjects, &anchors), [before.clone(), vec![0.0; 2]]);
        assert_eq!(Setting::Matched.features(&subjects, &anchors), [before.clone(), before]);
        assert_eq!(Setting::B.features(&subjects, &anchors), [[0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]);
        assert!(super::anchors(&subjects, &[1], 1).is_none());
    }
}
