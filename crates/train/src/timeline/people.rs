//! Many people's timelines, one person a line.

use std::{fs::File, io::Read, path::Path};

use chrono::{DateTime, FixedOffset};
use serde::Deserialize;
use tala_core::{Post, Time};
use tala_import::table::{self, Row};
use tala_model::timeline::{Excerpt, excerpts};

use crate::{Error, error::InFile};

#[derive(Clone, Debug)]
pub struct Person {
    /// As the file has it, a string or a number.
    pub id: serde_json::Value,
    /// People who are never split between folds. Without one, the person alone.
    pub group: String,
    pub label: Option<bool>,
    /// A kind of positive that is also measured apart. It may be empty.
    pub tier: String,
    /// Their own posts.
    pub posts: Vec<Post>,
    /// Which of `posts` the file marks with `mentions_condition`.
    pub marked: Vec<usize>,
}

impl Person {
    pub fn excerpts(&self) -> Vec<Excerpt> {
        excerpts(&self.posts, &self.marked)
    }
}

#[derive(Deserialize)]
struct Written {
    text: Option<String>,
    time: Option<String>,
    mentions_condition: Option<bool>,
    repost: Option<bool>,
}

pub fn read_file(path: &Path) -> Result<Vec<Person>, Error> {
    read(path, File::open(path).in_file(path)?)
}

/// `name` is for messages.
pub fn read(name: &Path, input: impl Read) -> Result<Vec<Person>, Error> {
    let rows = table::read(&name.to_string_lossy(), input, &["id", "posts"])?;
    rows.iter().map(|row| person(row).map_err(|cause| format!("line {}: {cause}", row.line)).in_file(name)).collect()
}

fn person(row: &Row) -> Result<Person, String> {
    let cell = |column| row.get(column).unwrap_or(&serde_json::Value::Null);
    let mut written = Vec::<Written>::deserialize(cell("posts")).map_err(|cause| format!("in `posts`, {cause}"))?;
    written.retain(|post| post.repost != Some(true));
    let zone = row.number("utc_offset_minutes").and_then(|minutes| FixedOffset::east_opt((minutes * 60.0) as i32));
    let marked = (0..written.len()).filter(|&index| written[index].mentions_condition == Some(true)).collect();
    let post = |post: Written| {
        Ok(Post { text: post.text.unwrap_or_default(), time: time(post.time.unwrap_or_default().trim(), zone)? })
    };
    let label = match row.text("label").trim() {
        "" => None,
        "1" | "1.0" | "true" => Some(true),
        "0" | "0.0" | "false" => Some(false),
        _ => return Err("`label` is not 0, 1 or null".into()),
    };
    let group = row.text("group");
    Ok(Person {
        id: cell("id").clone(),
        group: if group.is_empty() { row.text("id") } else { group }.into_owned(),
        label,
        tier: row.text("tier").into_owned(),
        posts: written.into_iter().map(post).collect::<Result<_, String>>()?,
        marked,
    })
}

fn time(text: &str, zone: Option<FixedOffset>) -> Result<Time, String> {
    if text.is_empty() {
        return Ok(Time::Unknown);
    }
    let instant = |instant: DateTime<FixedOffset>| Time::Instant(zone.map_or(instant, |z| instant.with_timezone(&z)));
    DateTime::parse_from_rfc3339(text)
        .map(instant)
        .or_else(|_| text.replacen(' ', "T", 1).parse().map(Time::WallClock))
        .or_else(|_| text.parse().map(Time::Date))
        .map_err(|_| format!("the time {text:.40?} is neither RFC 3339 nor YYYY-MM-DD"))
}
