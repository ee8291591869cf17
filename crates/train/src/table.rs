//! A file's rows, and the kinds of cell that several readers share.

use std::{fs::File, path::Path};

use chrono::FixedOffset;
use tala_import::table::{self, Row};

use crate::{Error, error::InFile};

pub fn rows(path: &Path, required: &[&str]) -> Result<Vec<Row>, Error> {
    let rows = table::read(&path.to_string_lossy(), File::open(path).in_file(path)?, required)?;
    if rows.is_empty() { Err("it has no rows").in_file(path) } else { Ok(rows) }
}

/// The first of those cells that is filled.
pub fn first_of(row: &Row, columns: &[&str]) -> Option<String> {
    columns.iter().map(|column| row.text(column).trim().to_owned()).find(|cell| !cell.is_empty())
}

/// Names the line that a failure is about.
pub fn at_line<T>(result: Result<T, String>, row: &Row, path: &Path) -> Result<T, Error> {
    result.map_err(|cause| format!("line {}: {cause}", row.line)).in_file(path)
}

/// A cell that says yes, no or nothing.
pub fn flag(row: &Row, column: &str) -> Result<Option<bool>, String> {
    match row.text(column).trim().to_lowercase().as_str() {
        "" => Ok(None),
        "1" | "1.0" | "true" => Ok(Some(true)),
        "0" | "0.0" | "false" => Ok(Some(false)),
        _ => Err(format!("`{column}` is not 0, 1 or null")),
    }
}

/// The person's own clock, where the row gives it.
pub fn zone(row: &Row) -> Result<Option<FixedOffset>, String> {
    const COLUMN: &str = "utc_offset_minutes";
    let zone = || row.number(COLUMN).and_then(|minutes| FixedOffset::east_opt((minutes * 60.0) as i32));
    let refusal = || format!("`{COLUMN}` is not a number of minutes, such as 480");
    first_of(row, &[COLUMN]).map(|_| zone().ok_or_else(refusal)).transpose()
}
