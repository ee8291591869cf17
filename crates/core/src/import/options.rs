//! What the user can tell an import, and what an import can ask the user.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names in the lists match in any letter case. Each source uses the names that it holds, so one set of options
/// serves several files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The person's IANA zone, such as `Asia/Manila`.
    pub zone: String,
    /// The person's names in files that have several authors.
    pub authors: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub text_columns: Vec<String>,
    pub time_columns: Vec<String>,
    /// Columns that only look like the text, the time or the author.
    pub ignored_columns: Vec<String>,
    pub private_messages: bool,
    /// The IANA zone in which Meta's HTML prints its times. Without it, only their dates are used.
    pub html_zone: Option<String>,
    pub split: Split,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            zone: "UTC".to_owned(),
            authors: Vec::new(),
            date_order: None,
            text_columns: Vec::new(),
            time_columns: Vec::new(),
            ignored_columns: Vec::new(),
            private_messages: false,
            html_zone: None,
            split: Split::Auto,
        }
    }
}

/// How to read a date such as 03/05/24.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// How plain text is parted into posts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// As a copied page or chat if it is one, else at blank lines if there are any, else by line.
    #[default]
    Auto,
    Lines,
    BlankLines,
    Whole,
}

/// A question, and the file that raises it. Answer it in [`Options`] and import again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    pub file: String,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Answered by [`Options::authors`]. Whoever wrote most comes first.
    Author { authors: Vec<Author> },
    /// Answered by [`Options::text_columns`].
    TextColumn { columns: Vec<Column> },
    /// Answered by [`Options::time_columns`], or by [`Options::ignored_columns`] if none of them is the time.
    TimeColumn { columns: Vec<Column> },
    /// Answered by [`Options::date_order`].
    DateOrder { line: u64, example: String, choices: Vec<DateOrder> },
    /// The export holds private messages and no posts. Answered by [`Options::private_messages`].
    PrivateMessages,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    pub posts: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// The start of its first value.
    pub example: String,
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Author { authors } => write!(f, "which author is the person? {}", listed(authors)),
            Self::TextColumn { columns } => write!(f, "which column holds the text? {}", listed(columns)),
            Self::TimeColumn { columns } => write!(f, "which column, if any, holds the time? {}", listed(columns)),
            Self::DateOrder { line, example, choices } => {
                write!(f, "the date {example:?} on line {line} is ambiguous. Which order is it in? {}", listed(choices))
            }
            Self::PrivateMessages => f.write_str("this export holds only private messages. Should they be read?"),
        }
    }
}

impl fmt::Display for Author {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\" ({})", super::printable(&self.name), self.posts)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\" (such as {:?})", super::printable(&self.name), self.example)
    }
}

impl fmt::Display for DateOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::DayFirst => "day first",
            Self::MonthFirst => "month first",
            Self::YearFirst => "year first",
        })
    }
}

/// The first few items, and how many more there are.
pub(super) fn listed(items: &[impl fmt::Display]) -> String {
    const SHOWN: usize = 12;
    let shown = items.iter().take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}
