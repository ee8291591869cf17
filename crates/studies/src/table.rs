//! What the studies' readers share: columns that go by several names, and times.

use std::path::Path;

use chrono::FixedOffset;
use tala_core::{Time, import::DateOrder};
use tala_import::{Stamp, possible_orders};
use tala_train::InFile;

use crate::Result;

pub const TIME: [&str; 6] = ["time", "created_at", "post_created", "updated_time", "timestamp", "date"];
pub const AUTHOR: [&str; 4] = ["author", "person", "user_id", "user"];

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
