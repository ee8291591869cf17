//! A file's rows, and the kinds of cell that several readers share.

use std::{borrow::Cow, collections::HashMap, fs::File, io, path::Path};

use chrono::FixedOffset;
use serde_json::Value;
use tala_import::table::{self, Row};

use crate::{Error, error::InFile};

pub const AUTHOR: [&str; 7] = ["author", "person", "user_id", "user", "author_id", "username", "screen_name"];
const STANDARD_INPUT: &str = "-";

/// For messages.
pub(crate) fn name(path: &Path) -> Cow<'_, str> {
    if path == STANDARD_INPUT { "standard input".into() } else { path.to_string_lossy() }
}

pub fn for_each(path: &Path, required: &[&str], each: impl FnMut(Row)) -> Result<(), Error> {
    Ok(match path == STANDARD_INPUT {
        true => table::for_each(&name(path), io::stdin(), required, each),
        false => table::for_each(&name(path), File::open(path).in_file(path)?, required, each),
    }?)
}

/// At least one.
pub fn rows(path: &Path, required: &[&str]) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for_each(path, required, |row| rows.push(row))?;
    if rows.is_empty() { Err("it has no rows").in_file(path) } else { Ok(rows) }
}

/// The rows that have a `text`, which a spreadsheet's row of totals has not. At least one.
pub fn texts(path: &Path, also_required: &[&str]) -> Result<Vec<Row>, Error> {
    let mut rows = rows(path, &[&["text"], also_required].concat())?;
    rows.retain(|row| !row.text("text").trim().is_empty());
    if rows.is_empty() { Err("its `text` column is empty").in_file(path) } else { Ok(rows) }
}

/// The first of those cells that is filled. R writes `NA` for one that is not.
pub fn first_of(row: &Row, columns: &[&str]) -> Option<String> {
    columns.iter().map(|column| row.text(column).trim().to_owned()).find(|cell| !cell.is_empty() && cell != "NA")
}

/// Who or what the first of those cells that is filled names, spelled the same in each of their rows.
pub fn identity(row: &Row, columns: &[&str]) -> Option<String> {
    let named = |column: &&str| match row.get(column)? {
        // A tweet's `user` also holds counts, which change.
        Value::Object(user) => {
            let name = ["id", "screen_name", "username", "name"].iter().find_map(|&key| user.get(key))?;
            Some(table::as_text(name).into_owned())
        }
        _ => first_of(row, &[column]),
    };
    let name = columns.iter().find_map(named)?;
    // pandas writes 3.0 for 3 in a column that has a gap.
    let whole = name.strip_suffix(".0").filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()));
    Some(whole.unwrap_or(&name).to_owned())
}

/// Each author's group, from the first of their rows that gives one.
pub struct Groups(HashMap<String, String>);

impl Groups {
    pub fn new<'a>(rows: impl DoubleEndedIterator<Item = &'a Row>) -> Self {
        Self(rows.rev().filter_map(|row| identity(row, &AUTHOR).zip(identity(row, &["group"]))).collect())
    }

    /// What must not be split between training and measuring: the row's group, its author's, or else the author.
    pub fn of(&self, row: &Row) -> Option<String> {
        identity(row, &["group"]).or_else(|| self.of_author(row)).or_else(|| identity(row, &AUTHOR))
    }

    pub fn of_author(&self, row: &Row) -> Option<String> {
        self.0.get(&identity(row, &AUTHOR)?).cloned()
    }
}

/// Names the line that a failure is about.
pub fn at_line<T>(result: Result<T, String>, row: &Row, path: &Path) -> Result<T, Error> {
    result.map_err(|cause| format!("line {}: {cause}", row.line)).in_file(path)
}

/// A cell that says yes, no or nothing.
pub fn flag(row: &Row, column: &str) -> Result<Option<bool>, String> {
    let read = |cell: String| match (&*cell.to_lowercase(), row.number(column)) {
        ("true", _) | (_, Some(1.0)) => Ok(true),
        ("false", _) | (_, Some(0.0)) => Ok(false),
        _ => Err(format!("`{column}` is not 0, 1 or null")),
    };
    first_of(row, &[column]).map(read).transpose()
}

/// The person's own clock, where the row gives it.
pub fn zone(row: &Row) -> Result<Option<FixedOffset>, String> {
    const COLUMN: &str = "utc_offset_minutes";
    let zone = || row.number(COLUMN).and_then(|minutes| FixedOffset::east_opt((minutes * 60.0) as i32));
    let refusal = || format!("`{COLUMN}` is not a number of minutes, such as 480");
    first_of(row, &[COLUMN]).map(|_| zone().ok_or_else(refusal)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_read_as_r_and_spreadsheets_write_them() {
        let text = "label;group;User ID\n1,00;a;x\nFALSE;NA;y\nNA;;NA\n";
        let rows = table::read("", text.as_bytes(), &["label"]).unwrap();
        let groups = Groups::new(rows.iter());
        let read: Vec<_> = rows.iter().map(|row| (flag(row, "label").unwrap(), groups.of(row))).collect();
        assert_eq!(read, [(Some(true), Some("a".into())), (Some(false), Some("y".into())), (None, None)]);
    }

    #[test]
    fn an_author_is_the_same_however_a_row_spells_them() {
        let rows = [r#"{"user": {"id": 3, "statuses_count": 9}}"#, r#"{"author_id": 3.0}"#, r#"{"username": "3"}"#];
        let rows = table::read("", rows.join("\n").as_bytes(), &[]).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| identity(row, &AUTHOR).unwrap())), ["3"; 3]);
    }
}
