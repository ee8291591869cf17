//! Rows with named columns, from CSV, TSV, xlsx, JSON or JSON Lines, gzipped or not. The content decides which.
//!
//! ```
//! let rows = tala_import::table::read("posts.csv", "ID;Text\n7;so tired\n8;\n".as_bytes(), &["text"])?;
//! assert_eq!((rows[0].line, &*rows[0].text("text")), (2, "so tired"));
//! assert_eq!((rows[1].number("id"), &*rows[1].text("text")), (Some(8.0), ""));
//! # Ok::<(), tala_core::import::Failure>(())
//! ```

mod delimited;
mod header;
mod objects;
mod workbook;

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use serde_json::Value;
use tala_core::import::{Failure, Fault};

use crate::bytes::{self, Allowance};
use crate::unread::Unread;

/// A column with no name is called this, and its number.
pub(crate) const UNNAMED: &str = "column ";

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Where the row starts, from 1. In a workbook, its row number.
    pub line: u64,
    columns: Arc<[String]>,
    /// Fewer than the columns if the row stops early, and more if it overflows.
    cells: Vec<Value>,
}

impl Row {
    /// The names of the columns, as the file spells them.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// A cell, or `None` if there is no such column. Names match whatever their case, spaces and punctuation. Only
    /// JSON has cells that are not strings.
    pub fn get(&self, column: &str) -> Option<&Value> {
        let exact = self.columns.iter().position(|name| name == column);
        let index = exact.or_else(|| self.columns.iter().position(|name| same_name(name, column)))?;
        Some(self.cells.get(index).unwrap_or(&Value::Null))
    }

    /// A cell as text. It is empty if the cell is null or there is no such column.
    pub fn text(&self, column: &str) -> Cow<'_, str> {
        self.get(column).map(as_text).unwrap_or_default()
    }

    /// A cell as a finite number, with a decimal point or comma. `1,234` could be either of two, and is `None`.
    pub fn number(&self, column: &str) -> Option<f64> {
        let text = self.text(column);
        let may_be_thousands = text.trim().split_once(',').is_some_and(|(whole, rest)| {
            let whole = whole.trim_start_matches(['+', '-']);
            rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
        });
        text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite() && !may_be_thousands)
    }

    /// A cell as a list: a JSON array, or text such as `sleep; fatigue`, `sleep|fatigue` or `['sleep', 'fatigue']`.
    pub fn list(&self, column: &str) -> Vec<String> {
        if let Some(Value::Array(items)) = self.get(column) {
            return items.iter().map(|item| as_text(item).into_owned()).collect();
        }
        let text = self.text(column);
        let items = text.split([',', ';', '|']).map(|item| item.trim().trim_matches(['[', ']', '"', '\'', ' ']));
        items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    /// The cells past the last column.
    pub(crate) fn overflow(&self) -> &[Value] {
        self.cells.get(self.columns.len()..).unwrap_or_default()
    }
}

/// Every row, in order. See [`for_each`].
pub fn read(name: &str, reader: impl Read, required: &[&str]) -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for_each(name, reader, required, |row| rows.push(row))?;
    Ok(rows)
}

/// Gives `each` every row in order, those with empty cells too. Only blank lines, and rows of nothing but separators,
/// are not rows. A malformed row, or one without a `required` column, is a failure that names its line.
///
/// The `required` names also tell the header from a title above it. `name` is for messages.
pub fn for_each(
    name: &str,
    mut reader: impl Read,
    required: &[&str],
    mut each: impl FnMut(Row),
) -> Result<(), Failure> {
    let mut check = |row: Result<Row, Fault>| {
        let row = row?;
        if let Some(column) = required.iter().find(|column| row.get(column).is_none()) {
            return Err(Fault::MissingColumn { line: row.line, column: (*column).to_owned() });
        }
        if !row.overflow().is_empty() {
            return Err(Fault::ExtraCells { line: row.line });
        }
        each(row);
        Ok(())
    };
    let allowance = Allowance::default();
    let mut read = || {
        let head = bytes::head(&mut reader)?;
        let whole = head.chain(&mut reader);
        let bytes = match head.starts_with(bytes::GZIP) {
            true => bytes::read_all(&mut allowance.meter(bytes::gunzip(whole))),
            false => bytes::read_all(&mut allowance.meter(whole)),
        };
        rows(bytes?, required, &allowance, &mut check)
    };
    read().map(drop).map_err(|fault| fault.of(name))
}

/// Receives a row, or the fault of one that is malformed. Its own error stops the reading.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Result<Row, Fault>) -> Result<(), Fault>;

/// `expected` holds names that the header is likely to have, the text's first. Gives the sheets or lists passed over.
pub(crate) fn rows(bytes: Vec<u8>, expected: &[&str], allowance: &Allowance, sink: Sink) -> Result<Unread, Fault> {
    if bytes.starts_with(bytes::ZIP) {
        return workbook::rows(&bytes, expected, allowance, sink);
    }
    if bytes.starts_with(bytes::COMPOUND_FILE) {
        return Err(Fault::OldOrLockedOffice);
    }
    let text = bytes::decode(bytes);
    if is_json(&text) {
        objects::rows(&text, expected, sink)
    } else {
        delimited::rows(&text, expected, sink).map(|()| Unread::default())
    }
}

/// Looks past the first bracket, because a chat or a diary can open with `[3/5/24]`, `[ ] eat` or `[[a link]]`.
pub(crate) fn is_json(text: &str) -> bool {
    let text = after_comments(text).trim_start();
    let text = text.strip_prefix("```").map_or(text, |fenced| fenced.trim_start_matches(char::is_alphabetic));
    let mut marks = text.chars().filter(|mark| !mark.is_whitespace());
    matches!(
        std::array::from_fn(|_| marks.next().unwrap_or('`')),
        ['{', '"' | '}', _] | ['[', '{' | '"', _] | ['[', '[', '[' | '{' | '"'] | ['[', ']', '`']
    )
}

/// What follows any lines of comment at the top.
fn after_comments(text: &str) -> &str {
    let comments = text.split_inclusive('\n').take_while(|line| line.starts_with('#') || line.starts_with("//"));
    &text[comments.map(str::len).sum()..]
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// A JSON value as a cell's text. Null is empty.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}
