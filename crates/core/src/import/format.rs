//! The formats that can be imported.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    X,
    Facebook,
    Messenger,
    Instagram,
    Threads,
    Reddit,
    Mastodon,
    Bluesky,
    WhatsApp,
    Telegram,
    Discord,
    TikTok,
    DayOne,
    Daylio,
    Table,
    Text,
    /// Text copied off a page of X.
    XPage,
    /// Text copied off a page of Facebook.
    FacebookPage,
}

impl Format {
    /// What to choose next time, when an export held nothing to read.
    pub fn advice(self) -> &'static str {
        match self {
            Self::X => "Bring the whole archive, or data/tweets.js from it.",
            Self::Facebook => "Next time choose JSON and All time, and tick Posts, and Comments and reactions.",
            Self::Messenger => "Next time choose JSON and tick Messages, or download them from secure storage.",
            Self::Instagram => "Next time choose JSON and All time, and tick Media (or Content) and Comments.",
            Self::Threads => "Next time choose JSON and All time, and tick Threads.",
            Self::Reddit => "Next time ask for all of your time at Reddit, and bring posts.csv and comments.csv.",
            Self::Mastodon => "Bring the whole archive, or outbox.json from it.",
            Self::Bluesky => "Export the repository of the account that made the posts.",
            Self::WhatsApp => "Export a chat in which the person wrote messages.",
            Self::Telegram => "Next time choose Machine-readable JSON in Telegram Desktop, and tick the chats.",
            Self::Discord => "Next time tick Messages.",
            Self::TikTok => "Next time choose JSON, and tick Comments and Posts.",
            Self::DayOne => "Export a journal that has written entries, as JSON.",
            Self::Daylio => "Export the entries as CSV. Only their notes are read.",
            Self::Table => "It needs a column of text, with a row for each post.",
            Self::Text | Self::XPage | Self::FacebookPage => "Copy the posts themselves.",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DayOne => f.write_str("Day One"),
            Self::Table => f.write_str("table"),
            Self::Text => f.write_str("plain text"),
            Self::XPage => f.write_str("X page"),
            Self::FacebookPage => f.write_str("Facebook page"),
            named => fmt::Debug::fmt(named, f),
        }
    }
}
