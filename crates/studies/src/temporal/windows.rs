//! Sliding windows of hours or days. A step is the mean of its posts, and one without posts is masked.

use std::ops::Range;

use chrono::NaiveDateTime;
use serde::Serialize;

use super::Dated;
use crate::{
    measure::{mean, standardize},
    people::Subject,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// 24 hours
    Hourly,
    /// 7 days
    Daily,
}

impl Scale {
    pub fn name(self) -> &'static str {
        ["hourly", "daily"][self as usize]
    }

    /// The steps in a window. It slides by half of them.
    pub fn length(self) -> usize {
        [24, 7][self as usize]
    }

    fn slot(self, clock: NaiveDateTime) -> i64 {
        clock.and_utc().timestamp().div_euclid([3600, 86_400][self as usize])
    }
}

/// The steps that have posts, oldest first: each one's row among its person's steps, and its place in the window.
pub type Window = Vec<(usize, usize)>;

#[derive(Hash)]
pub struct Course {
    /// The person's rows of [`Windows::steps`].
    pub steps: Range<usize>,
    pub windows: Vec<Window>,
}

#[derive(Hash)]
pub struct Windows {
    /// Each step's posts, counted over everyone's.
    steps: Vec<Range<usize>>,
    pub people: Vec<Course>,
}

impl Windows {
    pub fn new(subjects: &[Subject<Dated>], scale: Scale) -> Self {
        let (mut steps, mut people, mut posts) = (Vec::new(), Vec::new(), 0);
        for subject in subjects {
            let (first, mut slots) = (steps.len(), Vec::new());
            for step in subject.posts.chunk_by(|a, b| scale.slot(a.clock) == scale.slot(b.clock)) {
                steps.push(posts..posts + step.len());
                slots.push(scale.slot(step[0].clock));
                posts += step.len();
            }
            people.push(Course { steps: first..steps.len(), windows: slide(&slots, scale.length()) });
        }
        Self { steps, people }
    }

    /// From a row for each post to one for each step, standardized on the steps of the people in `train`.
    pub fn rows(&self, posts: &[Vec<f32>], train: &[usize]) -> Vec<Vec<f32>> {
        let mut rows: Vec<_> =
            self.steps.iter().map(|step| mean(posts[step.clone()].iter().map(|row| &**row))).collect();
        standardize(&mut rows, &Vec::from_iter(train.iter().flat_map(|&at| self.people[at].steps.clone())));
        rows
    }
}

/// They are counted back from the newest step, so that a place tells nothing of the clock or the calendar. An empty
/// window, or one with the same steps as the last, is passed over.
fn slide(slots: &[i64], length: usize) -> Vec<Window> {
    let (stride, newest) = (length.div_ceil(2), slots[slots.len() - 1]);
    let mut windows = std::collections::BTreeMap::<usize, Window>::new();
    for (row, slot) in slots.iter().enumerate() {
        let age = (newest - slot) as usize;
        for window in (age + 1).saturating_sub(length).div_ceil(stride)..=age / stride {
            windows.entry(window).or_default().push((row, length - 1 - (age - window * stride)));
        }
    }
    let mut windows: Vec<_> = windows.into_values().collect();
    windows.dedup_by(|a, b| a.iter().map(|step| step.0).eq(b.iter().map(|step| step.0)));
    windows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_overlap_and_hold_only_steps_with_posts() {
        let expected = [vec![(2, 1), (3, 6)], vec![(1, 3), (2, 5)], vec![(0, 2)]];
        assert_eq!(slide(&[0, 93, 95, 100], 7), expected);
        assert_eq!(slide(&[-50, 43, 45, 50], 7), expected);
    }
}
