//! A person's own post, and when they wrote it.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub text: String,
    pub time: Time,
}

pub fn is_link(word: &str) -> bool {
    word.starts_with("https://") || word.starts_with("http://")
}

/// Whether a text is somebody else's post, in the form in which X passes one on.
pub fn is_repost(text: &str) -> bool {
    text.starts_with("RT @")
}

/// When a post was written, no more exactly than its source says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Time {
    /// A known moment, carrying the offset of the person's zone at that moment.
    Instant(DateTime<FixedOffset>),
    /// What the person's clock showed. No zone ever shifts it.
    WallClock(NaiveDateTime),
    Date(NaiveDate),
    #[default]
    Unknown,
}

impl Time {
    /// What the person's clock showed, where the hour is real.
    pub fn clock(self) -> Option<NaiveDateTime> {
        match self {
            Self::Instant(instant) => Some(instant.naive_local()),
            Self::WallClock(clock) => Some(clock),
            Self::Date(_) | Self::Unknown => None,
        }
    }

    /// The day in the person's own calendar.
    pub fn date(self) -> Option<NaiveDate> {
        match self {
            Self::Date(date) => Some(date),
            _ => self.clock().map(|clock| clock.date()),
        }
    }
}
