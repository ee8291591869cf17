//! "n of N posts, on d days", and when that is enough to say something.

use serde::Serialize;

use super::{ByTopic, Day, Observation, Topic};
use crate::Written;

/// The share of short, ordinary English posts that the model is assumed to flag by mistake, for each topic.
pub(super) const FALSE_FLAG_RATE: f64 = 0.01;
/// The same for Filipino posts: for any symptom, and for one group.
const FILIPINO_FALSE_FLAG_RATES: (f64, f64) = (0.04, 0.02);
/// About the length of a passage.
const PASSAGE_BYTES: usize = 160;
/// How many times the other rate a rate must be to count as clearly above it.
const CLEAR_RATIO: f64 = 1.5;
/// Fewer days than this are an event, however many posts they hold.
pub const MIN_FLAGGED_DAYS: u32 = 4;
/// A percentage of fewer posts misleads: one post of one is 100%.
const FIRM_POSTS: u32 = 10;

/// The chance of a false flag on a post. A long one is read in several passages, and any of them can mislead.
pub(super) fn false_flag_chance(topic: Topic, post: &Observation) -> f64 {
    let further = (post.length / PASSAGE_BYTES).saturating_sub(1);
    let (filipino, tries) = match topic {
        Topic::Any => (FILIPINO_FALSE_FLAG_RATES.0, 1 + further),
        // No one group takes much over a third of the mistakes.
        Topic::Group(_) => (FILIPINO_FALSE_FLAG_RATES.1, 1 + further / 3),
    };
    let rate = if post.language == Some(Written::Filipino) { filipino } else { FALSE_FLAG_RATE };
    1.0 - (1.0 - rate).powi(tries as i32)
}

/// Posts, and the distinct days they fall on. Undated posts add no day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    pub posts: u32,
    pub days: u32,
}

impl Count {
    pub(super) fn add_day(&mut self, posts: u32) {
        self.posts += posts;
        self.days += u32::from(posts > 0);
    }

    /// Passes if this count reaches `need` in both posts and days.
    pub(super) fn require(self, need: Self, of: Sample) -> Result<(), NotEnough> {
        if self.posts >= need.posts && self.days >= need.days {
            Ok(())
        } else {
            Err(NotEnough { of, have: self, need })
        }
    }
}

/// The counted posts of some period, and those among them that mention each topic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub counted: Count,
    pub flagged: ByTopic<Count>,
}

impl Tally {
    pub fn of<'a>(days: impl IntoIterator<Item = &'a Day>) -> Self {
        let mut tally = Self::default();
        for day in days {
            tally.counted.add_day(day.counted);
            for (topic, &posts) in day.flagged.iter() {
                tally.flagged[topic].add_day(posts);
            }
        }
        tally
    }

    pub fn share(&self, topic: Topic) -> Share {
        Share { flagged: self.flagged[topic], counted: self.counted }
    }
}

/// One topic's part of a [`Tally`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Share {
    pub flagged: Count,
    pub counted: Count,
}

impl Share {
    /// From 0 to 1. Without a counted post there is no rate, not a rate of zero.
    pub fn rate(self) -> Option<f64> {
        (self.counted.posts > 0).then(|| f64::from(self.flagged.posts) / f64::from(self.counted.posts))
    }

    /// The rate, where it rests on enough posts to be shown beside another.
    pub fn firm_rate(self) -> Option<f64> {
        self.rate().filter(|_| self.counted.posts >= FIRM_POSTS)
    }

    /// Whether the flags exceed the false ones expected at `rate` by three standard deviations.
    pub(super) fn exceeds_false_flags(self, rate: f64) -> bool {
        let expected = rate * f64::from(self.counted.posts);
        f64::from(self.flagged.posts) > expected + 3.0 * expected.sqrt()
    }

    /// Whether a difference is large enough to report. Whether it is chance is the permutation test's question.
    /// The person's own false flags are on both sides, so the lowest rate serves for every language.
    pub(super) fn is_clearly_above(self, other: Self) -> bool {
        self.flagged.days >= MIN_FLAGGED_DAYS
            && self.exceeds_false_flags(FALSE_FLAG_RATE)
            && self.rate().zip(other.rate()).is_some_and(|(rate, other)| rate >= CLEAR_RATIO * other)
    }
}

/// A result, or why there is not enough to say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding<T> {
    Found(T),
    NotEnough(NotEnough),
}

impl<T> Finding<T> {
    pub fn found(&self) -> Option<&T> {
        match self {
            Self::Found(found) => Some(found),
            Self::NotEnough(_) => None,
        }
    }
}

impl<T> From<Result<T, NotEnough>> for Finding<T> {
    fn from(result: Result<T, NotEnough>) -> Self {
        result.map_or_else(Self::NotEnough, Self::Found)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct NotEnough {
    pub of: Sample,
    pub have: Count,
    pub need: Count,
}

/// Which counted posts were too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sample {
    Posts,
    DatedPosts,
    PostsWithAnHour,
    /// The earlier side of a comparison.
    PostsBefore,
    /// The later side of a comparison.
    PostsAfter,
}
