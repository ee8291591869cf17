//! Whether a file puts the day, the month or the year first.

use chrono::NaiveDate;
use tala_core::import::DateOrder;

use super::Day;

/// The orders in which a file's dates could be meant. With `in_sequence`, the file is known to run forward in time.
pub fn possible_orders(days: &[Day], in_sequence: bool) -> Vec<DateOrder> {
    use DateOrder::{DayFirst, MonthFirst, YearFirst};
    let read = |order| days.iter().map(|day| day.date(order)).collect::<Option<Vec<_>>>();
    let mut readings: Vec<_> =
        [DayFirst, MonthFirst].into_iter().filter_map(|order| Some((order, read(order)?))).collect();
    let is_in_order = |dates: &[NaiveDate]| !in_sequence || dates.is_sorted();
    if readings.iter().any(|(_, dates)| is_in_order(dates)) {
        readings.retain(|(_, dates)| is_in_order(dates));
    }
    // Read with its year last, a run of days such as 24/03/15, 24/03/16 is a run of years, or out of order.
    if let Some(dates) = read(YearFirst).filter(|dates| is_in_order(dates))
        && readings.iter().all(|(_, other)| !is_in_order(other) || span(other) > 10 * span(&dates))
    {
        readings.push((YearFirst, dates));
    }
    readings.dedup_by(|(_, a), (_, b)| a == b);
    if readings.is_empty() {
        vec![DayFirst, MonthFirst]
    } else {
        readings.into_iter().map(|(order, _)| order).collect()
    }
}

fn span(dates: &[NaiveDate]) -> i64 {
    dates.iter().max().zip(dates.iter().min()).map_or(0, |(last, first)| (*last - *first).num_days())
}
