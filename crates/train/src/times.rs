//! The times in a researcher's table.

use std::path::Path;

use chrono::FixedOffset;
use tala_core::{Time, import::DateOrder};
use tala_import::{Stamp, possible_orders, table::Row};

use crate::{Error, error::InFile, table::first_of};

const COLUMNS: [&str; 6] = ["time", "created_at", "post_created", "updated_time", "timestamp", "date"];

/// A row's time as it is written, or nothing. A time of day alone is joined to the row's `date`.
pub fn cell(row: &Row) -> String {
    let time = first_of(row, &COLUMNS).unwrap_or_default();
    match first_of(row, &["date"]) {
        Some(date) if Stamp::parse_clock(&time).is_some() => format!("{date} {time}"),
        _ => time,
    }
}

/// Reads one file's times, in any form that the importers do.
pub struct Times {
    order: DateOrder,
    midnights_are_dates: bool,
}

impl Times {
    pub fn new(cells: impl Iterator<Item = impl AsRef<str>>, path: &Path) -> Result<Self, Error> {
        let stamps: Vec<_> = cells.filter_map(|cell| Stamp::parse(cell.as_ref())).collect();
        match possible_orders(&Vec::from_iter(stamps.iter().map(|stamp| stamp.day)), false)[..] {
            [order] => Ok(Self { order, midnights_are_dates: Stamp::midnights_are_dates(stamps.iter().copied()) }),
            _ => Err("its dates could have the day or the month first; write them as YYYY-MM-DD").in_file(path),
        }
    }

    /// `zone` is the person's own, where it is known.
    pub fn read(&self, text: &str, zone: Option<FixedOffset>) -> Result<Time, String> {
        if text.trim().is_empty() {
            return Ok(Time::Unknown);
        }
        let stamp = Stamp::parse(text).ok_or_else(|| format!("{text:.40?} is not a date or a time"))?;
        let stamp = if self.midnights_are_dates && stamp.is_midnight() { stamp.date_only() } else { stamp };
        Ok(match (stamp.time(self.order), zone) {
            (Time::Instant(instant), Some(zone)) => Time::Instant(instant.with_timezone(&zone)),
            (time, _) => time,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_and_a_time_of_day_may_have_a_column_each() {
        let text = "date,time\n13/03/2016,2:10 PM\n01/04/2016,\n";
        let rows = tala_import::table::read("", text.as_bytes(), &["time"]).unwrap();
        let times = Times::new(rows.iter().map(cell), "".as_ref()).unwrap();
        let read: Vec<_> = rows.iter().map(|row| times.read(&cell(row), None).unwrap()).collect();
        let (clock, date) = ("2016-03-13T14:10:00".parse().unwrap(), "2016-04-01".parse().unwrap());
        assert_eq!(read, [Time::WallClock(clock), Time::Date(date)]);
    }

    #[test]
    fn many_midnights_are_dates_and_one_is_a_time() {
        let cells = ["2016-03-13 14:10:00", "2016-03-14 00:00:00", "2016-03-15 00:00:00"];
        let read = |cells: &[&str]| Times::new(cells.iter(), "".as_ref()).unwrap().read(cells[1], None).unwrap();
        assert_eq!(read(&cells), Time::Date("2016-03-14".parse().unwrap()));
        assert!(read(&cells[..2]).clock().is_some());
    }
}
