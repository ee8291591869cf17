//! What the studies' readers share: a file's rows, columns that go by several names, and times.

use std::{fs::File, path::Path};

use chrono::FixedOffset;
use tala_core::{Time, import::DateOrder};
use tala_import::{
    Stamp, possible_orders,
    table::{self, Row},
};
use tala_train::InFile;

use crate::Result;

pub const TIME: [&str; 6] = ["time", "created_at", "post_created", "updated_time", "timestamp", "date"];
pub const AUTHOR: [&str; 4] = ["author", "person", "user_id", "user"];

pub fn rows(path: &Path, required: &[&str]) -> Result<Vec<Row>> {
    let rows = table::read(&path.to_string_lossy(), File::open(path).in_file(path)?, required)?;
    if rows.is_empty() { Err("it has no rows").in_file(path) } else { Ok(rows) }
}

/// The first of those cells that is filled.
pub fn first_of(row: &Row, columns: &[&str]) -> Option<String> {
    columns.iter().map(|column| row.text(column).trim().to_owned()).find(|cell| !cell.is_empty())
}

/// Names the line that a failure is about.
pub fn at_line<T>(result: std::result::Result<T, String>, row: &Row, path: &Path) -> Result<T> {
    result.map_err(|cause| format!("line {}: {cause}", row.line)).in_file(path)
}

/// Reads one file's times, in any form that the importers do.
pub struct Times(DateOrder);

impl Times {
    pub fn new(cells: impl Iterator<Item = impl AsRef<str>>, path: &Path) -> Result<Self> {
        let days: Vec<_> = cells.filter_map(|cell| Stamp::parse(cell.as_ref())).map(|stamp| stamp.day).collect();
        match possible_orders(&days, false)[..] {
            [order] => Ok(Self(order)),
            _ => Err("its dates could have the day or the month first; write them as YYYY-MM-DD").in_file(path),
        }
    }

    /// `zone` is the person's own, where it is known.
    pub fn read(&self, text: &str, zone: Option<FixedOffset>) -> std::result::Result<Time, String> {
        if text.is_empty() {
            return Ok(Time::Unknown);
        }
        let stamp = Stamp::parse(text).ok_or_else(|| format!("{text:.40?} is not a date or a time"))?;
        Ok(match (stamp.time(self.0), zone) {
            (Time::Instant(instant), Some(zone)) => Time::Instant(instant.with_timezone(&zone)),
            (time, _) => time,
        })
    }
}
