//! Finds the header of a grid, which may lie under a title or be missing.

use std::cmp::Reverse;
use std::sync::Arc;

use serde_json::Value;

use super::{Row, UNNAMED, same_name};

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
        let known =
            |row: &[String]| expected.iter().filter(|name| row.iter().any(|cell| same_name(cell, name))).count();

        // One name alone may be a title, or a very short post.
        let mut full = (0..rows.len()).filter(|&index| widths[index] >= usual);
        let first_full = full.next().unwrap_or(0);
        let named = (0..rows.len()).filter(|&index| match known(&rows[index]) {
            0 => false,
            1 => {
                let is_title = widths[index] == 1 && usual > 1 && index > 0;
                let is_data = index > first_full && rows[index].iter().any(|cell| is_value(cell));
                !is_title && !is_data
            }
            _ => true,
        });
        let best = named.max_by_key(|&index| {
            let row = &rows[index];
            (known(row), !row.iter().any(|cell| is_value(cell)), widths[index] >= usual, Reverse(index))
        });
        let unnamed = || rows.get(first_full).filter(|row| !row.iter().any(|cell| is_value(cell))).map(|_| first_full);
        let (names, skip) = match best.or_else(unnamed) {
            Some(index) => (rows[index].clone(), index + 1),
            None => (vec![String::new(); usual], first_full),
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

    pub fn same_columns(&self, other: &Self) -> bool {
        self.columns == other.columns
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

/// Whether a cell is a number, a date or a sentence, as no column's name is.
fn is_value(cell: &str) -> bool {
    let cell = cell.trim();
    cell.starts_with(|first: char| first.is_ascii_digit()) || cell.split_whitespace().count() > 4
}
