//! Why a file could not be read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Format, Skip, receipt::tally};

/// The most posts that one import reads, counting every author's.
pub const MAX_POSTS: usize = 1_000_000;
/// The most text that one import reads, after inflating. Media does not count.
pub const MAX_TEXT_BYTES: u64 = 1 << 30;
/// The largest single record: one post with its metadata.
pub const MAX_RECORD_BYTES: usize = 16 << 20;
/// The deepest nesting of JSON or HTML.
pub const MAX_DEPTH: usize = 100;
/// How many times its packed size a large file may inflate to. Real text stays under 30.
pub const MAX_INFLATION: u64 = 500;

/// A fault, and the file that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct Failure {
    pub file: String,
    pub fault: Fault,
}

/// Lines count from 1. In a workbook they are row numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    #[error("the file is empty")]
    Empty,
    #[error("this is not an export, a table or text that Tala can read")]
    Unknown,
    #[error("the file is cut short; download or copy it again")]
    Truncated,
    #[error("the file is damaged; download or copy it again")]
    Damaged,
    #[error("the archive is encrypted; unpack it with its password, and bring the folder")]
    Encrypted,
    #[error("this is an old or password-protected Office file; save it as .xlsx or CSV, with no password")]
    OldOrLockedOffice,
    #[error("this kind of archive or compression cannot be read; unpack it, and bring the folder")]
    OtherArchive,
    #[error("this is an archive inside an archive; unpack the outer one first")]
    NestedArchive,
    /// The export was made in a form that cannot be read, and the platform offers one that can.
    #[error("this form of {} export cannot be read. {}", .0, .0.advice())]
    WrongForm(Format),
    #[error("no posts were found ({format}; skipped: {}). {}", tally(skipped), format.advice())]
    NoPosts { format: Format, skipped: BTreeMap<Skip, usize> },
    #[error("no posts were found here. If the export came in several parts, bring them all")]
    NothingInside,
    #[error("line {line} is not valid JSON")]
    BadJson { line: u64 },
    #[error("line {line} is not a JSON object")]
    NotAnObject { line: u64 },
    #[error("line {line} opens a quotation mark and does not close it")]
    OpenQuote { line: u64 },
    #[error("line {line} has more cells than the header; put text that holds the separator in quotation marks")]
    ExtraCells { line: u64 },
    #[error("line {line} has no \"{column}\" column")]
    MissingColumn { line: u64, column: String },
    #[error("there are more than {MAX_POSTS} posts; export a shorter range of dates")]
    TooManyPosts,
    #[error("there is more than 1 GiB of text; export a shorter range of dates")]
    TooMuchText,
    #[error("a single record is larger than 16 MiB")]
    RecordTooLarge,
    #[error("the data is nested more than {MAX_DEPTH} levels deep, which no real export is")]
    TooDeep,
    #[error("the file inflates to more than {MAX_INFLATION} times its size, which no real export does")]
    TooCompressed,
    /// Holds the system's own words.
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
}

impl Fault {
    pub fn of(self, file: impl Into<String>) -> Failure {
        Failure { file: file.into(), fault: self }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind;
        match error.downcast::<Self>() {
            Ok(fault) => fault,
            Err(error) => match error.kind() {
                ErrorKind::UnexpectedEof => Self::Truncated,
                ErrorKind::InvalidData | ErrorKind::InvalidInput => Self::Damaged,
                _ => Self::Unreadable(error.to_string()),
            },
        }
    }
}
