//! What goes into an import and what comes out, for code that does not link the importers.
//!
//! Everything that a user reads is an enum, so that a page can translate it. `Display` is the English.

mod fault;
mod format;
mod options;
mod receipt;
mod timeline;

use chrono::{FixedOffset, NaiveDateTime};
pub use fault::{Failure, Fault, MAX_DEPTH, MAX_INFLATION, MAX_POSTS, MAX_RECORD_BYTES, MAX_TEXT_BYTES};
pub use format::Format;
pub use options::{Ask, Author, Column, DateOrder, Options, Question, Split};
pub use receipt::{Notice, Receipt, Skip};
use serde::{Deserialize, Serialize};
pub use timeline::{DateRange, Entry, Timeline, merged_by};

use crate::{Post, Time};

/// The result of importing some files. A file that fails, or raises a question, does not hold back the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub sources: Vec<Source>,
    pub questions: Vec<Ask>,
    pub failures: Vec<Failure>,
}

/// The person's posts from one platform's export, one chat, one table or one paste.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub receipt: Receipt,
    pub posts: Vec<Post>,
    /// The indices, ascending, of posts that recorded the zone they were written in. They stay in it.
    pub own_zone: Vec<usize>,
}

/// How a piece of pasted text was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pasted {
    /// Has no posts while the author is in question, and no dates while their order is.
    pub source: Source,
    /// What was not taken for the person's words, in the order pasted.
    pub left_out: Vec<LeftOut>,
    pub question: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    pub text: String,
    pub why: Skip,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{0:?} is not an IANA time zone, such as Asia/Manila")]
pub struct UnknownZone(pub String);

impl Source {
    /// Moves every instant into the zone called `name`, whose offset at a UTC time is `offset_at`.
    pub fn set_zone(&mut self, name: &str, offset_at: impl Fn(NaiveDateTime) -> FixedOffset) {
        for (index, post) in self.posts.iter_mut().enumerate() {
            if let Time::Instant(instant) = &mut post.time
                && self.own_zone.binary_search(&index).is_err()
            {
                *instant = instant.with_timezone(&offset_at(instant.naive_utc()));
            }
        }
        let dates = || self.posts.iter().filter_map(|post| post.time.date());
        self.receipt.dates = dates().min().zip(dates().max());
        name.clone_into(&mut self.receipt.zone);
    }
}

/// A name from a file, without the control characters that a terminal would obey.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}
