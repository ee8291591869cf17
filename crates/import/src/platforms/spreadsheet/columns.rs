//! Which columns hold the text, the time and the author.

use std::borrow::Cow;

use serde_json::Value;
use tala_core::import::{Column, Options, Question};

use crate::platforms::field;
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::table::{self, Row, UNNAMED, same_name};
use crate::text;

/// Names that leave no doubt, then names that are taken if only one column has one.
const PLAINLY_TEXT: [&str; 3] = ["text", "full_text", "teksto"];
const TEXT: [&str; 18] = [
    "post", "posts", "tweet", "tweets", "content", "contents", "message", "messages", "body", "selftext", "caption",
    "comment", "comments", "entry", "note", "notes", "journal", "mensahe",
];
const TIME: [&str; 12] = [
    "date",
    "time",
    "timestamp",
    "datetime",
    "created",
    "created_at",
    "posted",
    "published",
    "when",
    "day",
    "petsa",
    "oras",
];
const AUTHOR: [&str; 17] = [
    "author",
    "author_name",
    "author_id",
    "user",
    "username",
    "user_id",
    "screen_name",
    "handle",
    "sender",
    "sender_name",
    "from",
    "posted_by",
    "written_by",
    "speaker",
    "name",
    "may-akda",
    "pangalan",
];

pub struct Columns {
    pub text: Vec<String>,
    /// None, one, or a date and then a time of day.
    pub time: Vec<String>,
    pub is_utc: bool,
    author: Option<&'static str>,
}

/// The names that a header is likely to have, the text's first.
pub fn expected(options: &Options) -> Vec<&str> {
    let given = options.text_columns.iter().chain(&options.time_columns).map(String::as_str);
    given.chain(PLAINLY_TEXT).chain(TEXT).chain(TIME).chain(["author"]).collect()
}

/// Whether text with no telling file name starts like a table.
pub fn has_header(file: &Probe) -> bool {
    let has = |cells: &[&str], names: &[&str]| cells.iter().any(|cell| mentions(cell, names));
    file.top_lines().enumerate().any(|(index, cells)| {
        let has_text = has(&cells, &PLAINLY_TEXT) || has(&cells, &TEXT);
        let is_terse = cells.iter().all(|cell| cell.split_whitespace().count() < 4 && !cell.contains([':', '!']));
        let has_time =
            cells.iter().any(|cell| is_any(cell, &TIME) || is_any(cell, &["id", "created_utc", "posted_at"]));
        let is_plain = index == 0 && cells.iter().any(|cell| is_any(cell, &PLAINLY_TEXT));
        is_plain || (has_text && is_terse && cells.len() > 1 && has_time)
    })
}

fn is_any(name: &str, names: &[impl AsRef<str>]) -> bool {
    names.iter().any(|other| same_name(name, other.as_ref()))
}

fn mentions(name: &str, words: &[&str]) -> bool {
    is_any(name, words) || name.split(|it: char| !it.is_alphanumeric()).any(|word| is_any(word, words))
}

/// A column, and its first values that are not empty.
struct Sampled<'a> {
    name: &'a str,
    values: Vec<String>,
}

impl Sampled<'_> {
    fn mentions(&self, words: &[&str]) -> bool {
        mentions(self.name, words)
    }

    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.values.is_empty() && 2 * self.values.iter().filter(|value| test(value)).count() >= self.values.len()
    }

    fn is_numbers(&self) -> bool {
        self.mostly(|value| value.parse::<f64>().is_ok())
    }

    fn has_hours(&self) -> bool {
        self.mostly(|value| Stamp::parse(value).is_some_and(|stamp| stamp.clock.is_some() && !stamp.is_midnight()))
    }
}

type Test<'a> = &'a dyn Fn(&Sampled) -> bool;

/// Those that pass the first test that any passes.
fn first_found<'a>(columns: &[&'a Sampled<'a>], tests: &[Test]) -> Vec<&'a Sampled<'a>> {
    let passing = |test: &Test| columns.iter().copied().filter(|column| test(column)).collect::<Vec<_>>();
    tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

fn names(columns: &[&Sampled]) -> Vec<String> {
    columns.iter().map(|column| column.name.to_owned()).collect()
}

fn shown(columns: &[&Sampled]) -> Vec<Column> {
    let example = |column: &Sampled| column.values.first().map(|value| text::excerpt(value)).unwrap_or_default();
    columns.iter().map(|column| Column { name: column.name.to_owned(), example: example(column) }).collect()
}

impl Columns {
    pub fn choose(sample: &[Row], options: &Options) -> Result<Self, Question> {
        let sampled = sample_columns(sample, options);
        let all: Vec<_> = sampled.iter().collect();
        let text = text_columns(&all, options).ok_or_else(|| Question::TextColumn { columns: shown(&all) })?;
        let others: Vec<_> = all.into_iter().filter(|column| !text.iter().any(|name| name == column.name)).collect();
        let time =
            time_columns(&others, options).map_err(|unclear| Question::TimeColumn { columns: shown(&unclear) })?;
        let is_author = |name: &&&str| {
            let is_nested = |row: &Row| row.get(name).is_some_and(Value::is_object);
            others.iter().any(|it| same_name(it.name, name) && !it.values.is_empty())
                || (sample.iter().any(is_nested) && !is_any(name, &options.ignored_columns))
        };
        Ok(Self {
            text,
            is_utc: time.iter().any(|column| column.mentions(&["utc", "gmt"])),
            time: names(&time),
            author: AUTHOR.iter().find(is_author).copied(),
        })
    }

    /// Who wrote a row, if the table says. In JSON that may be an object, with the name inside.
    pub fn author<'a>(&self, row: &'a Row) -> Option<Cow<'a, str>> {
        let cell = row.get(self.author?).unwrap_or(&Value::Null);
        Some(table::as_text(match cell {
            Value::Object(_) => field(cell, &["username", "screen_name", "handle", "name", "id"]),
            name => name,
        }))
    }
}

fn sample_columns<'a>(sample: &'a [Row], options: &Options) -> Vec<Sampled<'a>> {
    const MOST_COLUMNS: usize = 200;
    const MOST_VALUES: usize = 20;
    let mut columns: Vec<Sampled> = Vec::new();
    for row in sample {
        for name in row.columns().iter().take(MOST_COLUMNS).filter(|name| !is_any(name, &options.ignored_columns)) {
            if matches!(row.get(name), Some(Value::Array(_) | Value::Object(_))) {
                continue;
            }
            let index = columns.iter().position(|column| same_name(column.name, name)).unwrap_or(columns.len());
            if index == columns.len() && index < MOST_COLUMNS {
                columns.push(Sampled { name, values: Vec::new() });
            }
            if let Some(column) = columns.get_mut(index).filter(|column| column.values.len() < MOST_VALUES) {
                column.values.extend(Some(row.text(name).trim().to_owned()).filter(|value| !value.is_empty()));
            }
        }
    }
    columns
}

fn text_columns(columns: &[&Sampled], options: &Options) -> Option<Vec<String>> {
    if !options.text_columns.is_empty() {
        let given = first_found(columns, &[&|column| is_any(column.name, &options.text_columns)]);
        return (!given.is_empty()).then(|| names(&given));
    }
    let has_words = |column: &Sampled| {
        !column.is_numbers() && column.mostly(|value| text::has_words(value) && Stamp::parse(value).is_none())
    };
    let is_phrase = |value: &str| value.contains(' ') && Stamp::parse_clock(value).is_none();
    let is_about_text = |column: &Sampled| column.mentions(&["id", "url", "link", "type", "count", "title"]);
    let found = first_found(
        columns,
        &[
            &|column| is_any(column.name, &PLAINLY_TEXT),
            &|column| is_any(column.name, &TEXT) && has_words(column),
            &|column| {
                (column.mentions(&TEXT) || column.mentions(&PLAINLY_TEXT))
                    && has_words(column)
                    && !is_about_text(column)
            },
            &|column| is_any(column.name, &TEXT) && column.values.is_empty(),
            &|column| column.name.starts_with(UNNAMED) && has_words(column) && column.mostly(is_phrase),
        ],
    );
    (found.len() == 1).then(|| names(&found))
}

/// The error holds the columns that might be the time.
fn time_columns<'a>(
    columns: &[&'a Sampled<'a>],
    options: &Options,
) -> Result<Vec<&'a Sampled<'a>>, Vec<&'a Sampled<'a>>> {
    let is_clock =
        |column: &Sampled| !column.is_numbers() && column.mostly(|value| Stamp::parse_clock(value).is_some());
    if !options.time_columns.is_empty() {
        let mut given = first_found(columns, &[&|column| is_any(column.name, &options.time_columns)]);
        given.sort_by_key(|column| is_clock(column));
        return if given.is_empty() { Err(columns.to_vec()) } else { Ok(given) };
    }
    let is_named = |column: &Sampled| {
        let is_other =
            column.mentions(&["zone", "updated", "edited", "modified", "birth", "joined", "user", "account", "by"]);
        (column.mentions(&TIME) || same_name(column.name, "creation_date") || same_name(column.name, "posted_at"))
            && !is_other
    };
    let is_dates = |column: &Sampled| column.mostly(|value| Stamp::parse(value).is_some());
    let dates = first_found(
        columns,
        &[&|column| is_named(column) && is_dates(column), &|column| {
            is_dates(column) && !column.is_numbers() && !column.mentions(&["birth", "birthday", "joined"])
        }],
    );
    let clocks = first_found(columns, &[&|column| is_named(column) && is_clock(column), &is_clock]);
    match (&dates[..], &clocks[..]) {
        ([date], [clock]) if !date.has_hours() => Ok(vec![date, clock]),
        ([date], [_, _, ..]) if !date.has_hours() => Err([dates, clocks].concat()),
        ([_], _) => Ok(dates),
        ([], _) => {
            let named = first_found(
                columns,
                &[&|column| is_named(column) && !is_clock(column) && !same_name(column.name, "day")],
            );
            if named.iter().all(|column| column.values.is_empty()) {
                Ok(named.into_iter().take(1).collect())
            } else {
                Err(named)
            }
        }
        _ => Some(first_found(&dates, &[&|column| column.has_hours()])).filter(|timed| timed.len() == 1).ok_or(dates),
    }
}
