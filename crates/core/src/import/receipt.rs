//! What an import read and what it left out, so that the person can catch a silent loss.

use std::collections::BTreeMap;
use std::fmt;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Format, options::listed, printable};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub format: Format,
    /// The files that were read. One inside an archive is named `archive.zip/path/in/it`.
    pub files: Vec<String>,
    pub author: Option<String>,
    pub kept: usize,
    /// How many of the kept posts have a real hour.
    pub with_hour: usize,
    /// How many of the kept posts have no date.
    pub undated: usize,
    pub skipped: BTreeMap<Skip, usize>,
    /// The first day and the last.
    pub dates: Option<(NaiveDate, NaiveDate)>,
    pub zone: String,
    pub notices: Vec<Notice>,
}

/// Why a record is not among the posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    OtherAuthor,
    Repost,
    Quote,
    Forwarded,
    /// The platform's own sentence, or a page's buttons and counts.
    System,
    NoText,
    Deleted,
    EarlierVersion,
    Private,
    Duplicate,
    BadRecord,
}

/// Something that the user should know, and that does not stop the import.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// Files of private messages were not opened. [`super::Options::private_messages`] reads them.
    PrivateFiles { count: usize },
    /// Times were printed with no zone, so only their dates are used. [`super::Options::html_zone`] gives the zone.
    /// The person can check `printed` against the post that starts with `post`.
    HoursUncertain { printed: String, post: String },
    /// Posts that were kept with no date, because their time made no sense.
    TimesNotRead { count: usize, example: String },
    /// Posts that a page had cut short with "Show more".
    CutShort { count: usize },
    /// Files, sheets or lists beside those that were read, which may hold more posts or somebody else's words.
    NotRead { count: usize, example: String },
    /// The columns of a table that were read.
    Columns { text: Vec<String>, time: Vec<String> },
    /// Where the first of the [`Skip::BadRecord`]s is.
    FirstBadRecord { file: String, line: u64 },
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Format:  {}", self.format)?;
        writeln!(f, "Files:   {}", printable(&listed(&self.files)))?;
        if let Some(author) = &self.author {
            writeln!(f, "Author:  {}", printable(author))?;
        }
        writeln!(f, "Kept:    {} ({} with an hour, {} undated)", self.kept, self.with_hour, self.undated)?;
        write!(f, "Skipped: {}", tally(&self.skipped))?;
        if let Some((first, last)) = self.dates {
            write!(f, "\nDates:   {first} to {last}")?;
        }
        write!(f, "\nZone:    {}", self.zone)?;
        self.notices.iter().try_for_each(|notice| write!(f, "\nNote:    {notice}"))
    }
}

/// The number skipped, and then the number for each reason.
pub(super) fn tally(skipped: &BTreeMap<Skip, usize>) -> String {
    let total = skipped.values().sum::<usize>();
    let reasons: Vec<_> = skipped.iter().map(|(why, count)| format!("{why}: {count}")).collect();
    if total == 0 { total.to_string() } else { format!("{total} ({})", listed(&reasons)) }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::OtherAuthor => "by other people",
            Self::Repost => "reposts",
            Self::Quote => "quotations",
            Self::Forwarded => "forwarded",
            Self::System => "system lines",
            Self::NoText => "no text",
            Self::Deleted => "deleted",
            Self::EarlierVersion => "edited later",
            Self::Private => "private messages",
            Self::Duplicate => "duplicates",
            Self::BadRecord => "bad records",
        })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::PrivateFiles { count } => write!(f, "files of private messages were not opened: {count}"),
            Self::HoursUncertain { printed, post } => {
                write!(f, "times have no zone ({printed:?} on {post:?}), so only dates are used; JSON has exact hours")
            }
            Self::TimesNotRead { count, example } => {
                write!(f, "posts kept undated because their time, such as {example:?}, could not be read: {count}")
            }
            Self::CutShort { count } => write!(f, "posts that the page had cut short: {count}"),
            Self::NotRead { count, example } => {
                write!(f, "other files, sheets or lists, such as {example:?}, were not read: {count}. ")?;
                f.write_str("If one holds the person's posts, bring it as a text or a table by itself")
            }
            Self::Columns { text, time } => write!(f, "text is from the columns {text:?}, and time from {time:?}"),
            Self::FirstBadRecord { file, line } => {
                write!(f, "the first bad record is on line {line} of {}", printable(file))
            }
        }
    }
}
