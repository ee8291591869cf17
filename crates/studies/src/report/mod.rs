//! A study's tables and figures, as JSON and as one page that loads nothing.

mod chart;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use askama::Template;
pub use chart::{Chart, Marks, Series};
use serde::Serialize;
use serde_json::Value;
use tala_core::Time;
use tala_train::{InFile, metrics::Estimate};

use crate::Result;

#[derive(Serialize, Template)]
#[template(path = "study.html", whitespace = "minimize")]
pub struct Report {
    #[serde(skip)]
    folder: PathBuf,
    title: String,
    version: &'static str,
    settings: Value,
    /// What was read, what was left out, and what could not be run.
    notes: Vec<String>,
    tables: Vec<Table>,
    figures: Vec<Figure>,
}

#[derive(Serialize)]
pub struct Table {
    id: String,
    title: String,
    about: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    /// Whether its counts are shaded by their share of the row.
    #[serde(skip)]
    shaded: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Text(String),
    Count(usize),
    Number(f64),
    Estimate(Estimate),
}

/// Charts that belong side by side.
#[derive(Serialize)]
struct Figure {
    id: String,
    title: String,
    about: String,
    charts: Vec<Chart>,
}

impl Report {
    pub(crate) fn new(folder: PathBuf, title: &str, settings: Value) -> Self {
        let (title, version) = (title.to_owned(), env!("CARGO_PKG_VERSION"));
        Self { folder, title, version, settings, notes: Vec::new(), tables: Vec::new(), figures: Vec::new() }
    }

    /// It is also shown at once, while the run can still be stopped.
    pub(crate) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        eprintln!("{note}");
        self.notes.push(note);
    }

    pub(crate) fn note_utc(&mut self, times: impl Iterator<Item = Time>) {
        let is_utc = |time: &Time| matches!(time, Time::Instant(at) if at.offset().local_minus_utc() == 0);
        if let count @ 1.. = times.filter(is_utc).count() {
            self.note(format!("{count} times are in UTC, which may not be their author's clock."));
        }
    }

    pub(crate) fn table(&mut self, table: Table) {
        self.tables.push(table);
    }

    pub(crate) fn figure(&mut self, id: &str, title: &str, about: &str, charts: Vec<Chart>) {
        self.figures.push(Figure { id: id.into(), title: title.into(), about: about.into(), charts });
    }

    /// Writes `report.json` and `report.html`, and gives their folder.
    pub fn write(&self) -> Result<&Path> {
        let [json, html] = ["report.json", "report.html"].map(|name| self.folder.join(name));
        fs::write(&json, serde_json::to_string(self).in_file(&json)? + "\n").in_file(&json)?;
        fs::write(&html, self.render().in_file(&html)?).in_file(&html)?;
        Ok(&self.folder)
    }

    /// Each option that has a value, as the command line spells it.
    fn options(&self) -> Vec<(String, String)> {
        let given = self.settings.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let text = |value: &Value| match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        given.map(|(name, value)| (name.replace('_', "-"), text(value))).collect()
    }
}

impl Table {
    pub fn new<'a>(id: &str, title: &str, about: &str, columns: impl IntoIterator<Item = &'a str>) -> Self {
        let columns = columns.into_iter().map(String::from).collect();
        Self { id: id.into(), title: title.into(), about: about.into(), columns, rows: Vec::new(), shaded: false }
    }

    /// A square of counts, with `names` along both sides.
    pub fn matrix(id: &str, title: &str, about: &str, names: &[&str], counts: &[Vec<usize>]) -> Self {
        let mut table = Self { shaded: true, ..Self::new(id, title, about, [&[""], names].concat()) };
        names.iter().zip(counts).for_each(|(name, row)| table.row([name], row.iter().map(|&n| Cell::Count(n))));
        table
    }

    pub fn row(&mut self, names: impl IntoIterator<Item = impl ToString>, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(names.into_iter().map(|name| Cell::Text(name.to_string())).chain(cells).collect());
    }

    /// In percent.
    fn shade(&self, row: &[Cell], cell: &Cell) -> usize {
        let count = |cell: &Cell| if let Cell::Count(count) = cell { *count } else { 0 };
        usize::from(self.shaded) * 50 * count(cell) / row.iter().map(count).sum::<usize>().max(1)
    }
}

impl Cell {
    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }
}

impl From<Estimate> for Cell {
    fn from(estimate: Estimate) -> Self {
        Self::Estimate(estimate)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(number) => write!(f, "{number:.4}"),
            Self::Estimate(estimate) => estimate.fmt(f),
        }
    }
}
