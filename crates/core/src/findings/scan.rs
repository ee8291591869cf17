//! The scan statistic: the likelihood ratio of "the rate was raised in this window", averaged over every window.
//!
//! Against a fixed rise a window's ratio is the product of its days' ratios. With a weight that falls geometrically
//! with the length, the sum over all starts and lengths takes one pass (the Shiryaev–Roberts recursion).

use super::{ByTopic, Day, Topic, tally::FALSE_FLAG_RATE};

/// The rises looked for, each as a factor on the odds of a flag and a mean length in active days.
pub(super) const RISES: [(f64, f32); 2] = [(2.8, 30.0), (1.5, 120.0)];
/// A busier day weighs as this many posts, since the posts of one day go together.
const DAY_POSTS: f64 = 10.0;
/// No one day is stronger evidence than this likelihood ratio.
const DAY_RATIO: f64 = 10.0;
/// A window never reaches across a longer silence, in days.
const LONGEST_SILENCE: i64 = 90;
/// Far above any shuffled order, and low enough that sums stay finite.
const CEILING: f32 = 1e30;

/// Topics are padded to eight lanes for each rise, so that the recursion compiles to vector instructions.
const STRIDE: usize = Topic::COUNT.next_power_of_two();
const LANES: usize = STRIDE * RISES.len();

/// A day's flagged and counted posts, after the limit on its weight.
fn weighted(day: &Day, topic: Topic) -> (f64, f64) {
    let weight = (DAY_POSTS / f64::from(day.counted)).min(1.0);
    (weight * f64::from(day.flagged[topic]), weight * f64::from(day.counted))
}

/// The odds of a flag over some days, never below those of a false flag.
pub(super) fn odds<'a>(days: impl IntoIterator<Item = &'a Day>, topic: Topic) -> f64 {
    let sums = days.into_iter().map(|day| weighted(day, topic));
    let (flagged, counted) = sums.fold((0.0, 0.0), |sum, day| (sum.0 + day.0, sum.1 + day.1));
    let rate = (flagged / counted.max(1.0)).clamp(FALSE_FLAG_RATE, 1.0 - FALSE_FLAG_RATE);
    rate / (1.0 - rate)
}

/// Each day's log likelihood ratio of the `raised` odds against the `usual` ones.
pub(super) fn log_ratios(days: &[Day], topic: Topic, usual: f64, raised: f64) -> impl Iterator<Item = f64> {
    let (per_flag, per_post, most) = ((raised / usual).ln(), raised.ln_1p() - usual.ln_1p(), DAY_RATIO.ln());
    days.iter().map(move |day| {
        let (flagged, counted) = weighted(day, topic);
        (flagged * per_flag - counted * per_post).min(most)
    })
}

pub(super) fn are_joined(earlier: &Day, later: &Day) -> bool {
    (later.date - earlier.date).num_days() <= LONGEST_SILENCE
}

pub(super) struct Scan {
    /// For each day, its likelihood ratio by rise and topic.
    ratios: Vec<[f32; LANES]>,
    /// The lengths of the runs of days between long silences.
    runs: Vec<usize>,
}

impl Scan {
    pub fn new(active: &[Day]) -> Self {
        let mut ratios = vec![[0.0; LANES]; active.len()];
        for topic in Topic::all() {
            // The odds over all days are the same in every order, which keeps the permutation test exact.
            let usual = odds(active, topic);
            for (rise, (factor, _)) in RISES.iter().enumerate() {
                for (day, log_ratio) in ratios.iter_mut().zip(log_ratios(active, topic, usual, factor * usual)) {
                    day[rise * STRIDE + topic.slot()] = log_ratio.exp() as f32;
                }
            }
        }
        Self { ratios, runs: active.chunk_by(are_joined).map(<[Day]>::len).collect() }
    }

    /// The statistic with the days' contents in the given order, and the calendar as it is.
    pub fn statistic(&self, mut order: &[u32]) -> ByTopic<f32> {
        let keep: [f32; LANES] = std::array::from_fn(|lane| 1.0 - 1.0 / RISES[lane / STRIDE].1);
        let mut sums = [0.0; LANES];
        for &length in &self.runs {
            let (run, rest) = order.split_at(length);
            order = rest;
            // The weighted ratios of all the windows that end on the current day.
            let mut ending = [0.0; LANES];
            for &day in run {
                let ratios = &self.ratios[day as usize];
                for lane in 0..LANES {
                    let next = (ending[lane] * keep[lane] + 1.0) * ratios[lane];
                    ending[lane] = if next < CEILING { next } else { CEILING };
                    sums[lane] += ending[lane];
                }
            }
        }
        // Dividing by the mean length twice gives each rise about the same weight: once to normalize the weights of
        // the lengths, and once because a timeline holds fewer long stretches than short ones.
        ByTopic::from_fn(|topic| {
            let rises = RISES.iter().enumerate();
            rises.map(|(rise, (_, length))| sums[rise * STRIDE + topic.slot()] / (length * length)).sum()
        })
    }

    /// Takes every window that touches these days out of a topic's statistic.
    pub fn exclude(&mut self, topic: Topic, days: std::ops::Range<usize>) {
        for ratios in &mut self.ratios[days] {
            ratios.iter_mut().skip(topic.slot()).step_by(STRIDE).for_each(|ratio| *ratio = 0.0);
        }
    }
}
