//! Finds the header of a grid, which may lie under a title or be missing.

use std::cmp::Reverse;
use std::sync::Arc;

use serde_json::Value;

use super::{Row, UNNAMED, same_name};
use crate::stamp::Stamp;

/// How many rows are searched.
pub const SEARCHED: usize = 40;

/// Cells further right are ignored: one stray cell would cost every row its width.
pub const MOST_COLUMNS: usize = 1000;

pub struct Header {
    columns: Arc<[String]>,
    /// How many rows come before the first row of data.
    pub skip: usize,
    /// Greater for a likelier way of reading the file: the expected names found, then the rows of the usual width.
    pub fit: (usize, usize),
}

impl Header {
    pub fn find(rows: &[Vec<String>], expected: &[&str]) -> Self {
        let widths: Vec<_> = rows.iter().map(|row| width(row)).collect();
        let count = |width| widths.iter().filter(|&&other| other == width).count();
        let usual = widths.iter().copied().filter(|&width| width > 0).max_by_key(|&width| (count(width), width));
        let usual = usual.unwrap_or(0);
        let known = |row: &[String]| expected.iter().filter(|name| has_name(row, name)).count();

        // One name alone may be a title, or a very short post.
        let mut full = (0..rows.len()).filter(|&index| widths[index] >= usual);
        let first_full = full.next().unwrap_or(0);
        let are_dated = || full.clone().next().is_some() && full.clone().all(|index| has_date(&rows[index]));
        let named = (0..rows.len()).filter(|&index| match known(&rows[index]) {
            0 => false,
            _ if has_date(&rows[index]) => false,
            1 => {
                let is_title = widths[index] == 1 && usual > 1 && (index > 0 || are_dated());
                let is_data = index > first_full && rows[index].iter().any(|cell| is_value(cell));
                !is_title && !is_data
            }
            _ => true,
        });
        let best = named.max_by_key(|&index| {
            let row = &rows[index];
            (known(row), !row.iter().any(|cell| is_value(cell)), widths[index] >= usual, Reverse(index))
        });
        // A lone line with no known name, and with a space after each comma, is somebody's words.
        let is_words =
            |row: &[String]| rows.len() - count(0) == 1 && row.iter().skip(1).all(|cell| cell.starts_with(' '));
        let may_be_names = |row: &&Vec<String>| !is_words(row) && !row.iter().any(|cell| is_value(cell));
        let unnamed = || rows.get(first_full).filter(may_be_names).map(|_| first_full);
        let (names, skip) = match best.or_else(unnamed) {
            Some(index) => (rows[index].clone(), index + 1),
            None => {
                // Only where rows are dated can a title be told from a short row.
                let first = rows.iter().position(|row| width(row) > 1 && has_date(row)).map(|at| at.min(first_full));
                let skip = first.or(widths.iter().position(|&width| width > 0)).unwrap_or(0);
                (vec![String::new(); typed_width(&rows[skip..], usual)], skip)
            }
        };
        let fit = (known(&names), if usual > 1 { count(usual) } else { 0 });
        let name = |(index, name): (usize, &String)| match name.trim() {
            "" => format!("{UNNAMED}{}", index + 1),
            name => name.to_owned(),
        };
        Self { columns: names.iter().take(MOST_COLUMNS).enumerate().map(name).collect(), skip, fit }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether they have the same columns, or the same two or more of the `expected` ones.
    pub fn is_like(&self, other: &Self, expected: &[&str]) -> bool {
        let agree = |name: &&str| has_name(&self.columns, name) == has_name(&other.columns, name);
        let all_same = self.width() == other.width() && self.columns.iter().all(|name| has_name(&other.columns, name));
        all_same || (self.fit.0 > 1 && expected.iter().all(agree))
    }

    /// `None` for a row of nothing but separators.
    pub fn row(&self, line: u64, mut cells: Vec<String>) -> Option<Row> {
        cells.truncate(MOST_COLUMNS);
        let filled = width(&cells);
        if filled == 0 && (self.width() > 1 || cells.len() != 1) {
            return None;
        }
        cells.truncate(filled.max(self.width()));
        Some(Row { line, columns: self.columns.clone(), cells: cells.into_iter().map(Value::String).collect() })
    }
}

fn width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

/// With no header to go by, text typed without quotation marks shows by running on into cells that start with a space.
fn typed_width(rows: &[Vec<String>], usual: usize) -> usize {
    let is_spaced = |column| rows.iter().filter_map(|row| row.get(column)).all(|cell: &String| cell.starts_with(' '));
    let some_lack = |column| rows.iter().any(|row| row.len() == column) || (column == 1 && rows.len() == 1);
    let first = if rows.iter().any(|row| has_date(row)) { 2 } else { 1 };
    let runs_on = |&column: &usize| is_spaced(column) && (some_lack(column) || (column > 1 && !is_spaced(column - 1)));
    (first..usual).find(runs_on).unwrap_or(usual)
}

fn has_name(row: &[String], name: &str) -> bool {
    row.iter().any(|cell| same_name(cell, name))
}

fn has_date(row: &[String]) -> bool {
    row.iter().any(|cell| cell.parse::<f64>().is_err() && Stamp::parse(cell).is_some())
}

/// Whether a cell is a number, a date or a sentence, as no column's name is.
fn is_value(cell: &str) -> bool {
    let cell = cell.trim();
    cell.starts_with(|first: char| first.is_ascii_digit()) || cell.split_whitespace().count() > 4
}
