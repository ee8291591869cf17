//! One permutation test of whole days for all topics at once (Westfall and Young's minimum p).
//!
//! Each topic is ranked against its own shuffles, so a topic that comes in bursts cannot drown out the others.

use super::{ByTopic, Tally, Topic, order::descending, tally::MIN_FLAGGED_DAYS};

/// The chance that a timeline whose days are in random order passes for any topic.
const ALPHA: f64 = 0.04;
/// Days visited in all, which bounds the time for long timelines.
const BUDGET: usize = 2_000_000;
/// With fewer, being first in one of seven topics would not be rare enough for `ALPHA`.
const MIN_ORDERS: usize = 250;
const MAX_ORDERS: usize = 2000;
/// The same posts always give the same findings.
const SEED: u64 = 0x7a1a;

/// For each topic, the value that `statistic` must exceed in the true order of the days of `tally`.
///
/// `statistic` gets the indices of the first `drawn` days of an order, and grows from zero with more of a change.
pub(super) fn thresholds(tally: &Tally, drawn: usize, statistic: impl Fn(&[u32]) -> ByTopic<f32>) -> ByTopic<f32> {
    let mut thresholds = ByTopic::from_fn(|_| f32::INFINITY);
    // A topic too rare ever to be reported takes no share of `ALPHA`.
    let mut topics = Topic::all().to_vec();
    topics.retain(|&topic| tally.flagged[topic].days >= MIN_FLAGGED_DAYS);
    if topics.is_empty() {
        return thresholds;
    }

    let days = tally.counted.days;
    let orders = (BUDGET / drawn.max(1)).clamp(MIN_ORDERS, MAX_ORDERS);
    let mut order: Vec<u32> = (0..days).collect();
    let mut rng = fastrand::Rng::with_seed(SEED);
    let mut values = vec![statistic(&order[..drawn])];
    while values.len() < orders {
        // `Rng::shuffle` draws `usize`s, which would give a browser and a 64-bit machine different findings.
        for place in 0..drawn {
            order.swap(place, rng.u32(place as u32..days) as usize);
        }
        values.push(statistic(&order[..drawn]));
    }

    // Floats that are not negative are in the order of their bits.
    let column = |topic| descending(&Vec::from_iter(values.iter().map(|value| value[topic])), |v| v.to_bits() as i32);
    let columns = Vec::from_iter(topics.iter().map(|&topic| (topic, column(topic))));
    // A rank is how many orders score as high or higher, so ties count against an order.
    let best_rank = |value: &ByTopic<f32>| {
        let ranks = columns.iter().map(|(topic, column)| column.partition_point(|&other| other >= value[*topic]));
        ranks.fold(orders, usize::min)
    };
    let best_ranks = descending(&Vec::from_iter(values.iter().map(best_rank)), |&rank| -(rank as i32));
    let first_failing_rank = best_ranks[(ALPHA * orders as f64) as usize];
    for (topic, column) in &columns {
        thresholds[*topic] = column[first_failing_rank - 1];
    }
    thresholds
}
