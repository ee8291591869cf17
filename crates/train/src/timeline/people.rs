//! Many people's timelines, one person a line.

use std::{fs::File, io::Read, path::Path};

use chrono::{DateTime, FixedOffset};
use serde::Deserialize;
use serde_json::Value;
use tala_core::{Post, Time};
use tala_import::table::{self, Row};
use tala_model::timeline::{Excerpt, excerpts};

use crate::{
    Error,
    error::InFile,
    table::{at_line, flag, zone},
};

#[derive(Clone, Debug)]
pub struct Person {
    /// As the file has it, a string or a number.
    pub id: Value,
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

/// One of a person's `posts`.
#[derive(Deserialize)]
pub struct Written {
    pub text: Option<String>,
    pub time: Option<String>,
    pub mentions_condition: Option<bool>,
    pub repost: Option<bool>,
}

pub fn read_file(path: &Path) -> Result<Vec<Person>, Error> {
    read(path, File::open(path).in_file(path)?)
}

/// `name` is for messages.
pub fn read(name: &Path, input: impl Read) -> Result<Vec<Person>, Error> {
    let rows = table::read(&name.to_string_lossy(), input, &["id", "posts"])?;
    rows.iter().map(|row| at_line(person(row), row, name)).collect()
}

fn person(row: &Row) -> Result<Person, String> {
    with_posts(row, &row.text("id"), written(row)?, time)
}

/// The row's `posts`.
pub fn written(row: &Row) -> Result<Vec<Written>, String> {
    Vec::deserialize(row.get("posts").unwrap_or(&Value::Null)).map_err(|cause| format!("in `posts`, {cause}"))
}

/// The person whom `row` tells of. `time` reads a post's time, given the person's zone.
pub fn with_posts(
    row: &Row,
    name: &str,
    mut written: Vec<Written>,
    time: impl Fn(&str, Option<FixedOffset>) -> Result<Time, String>,
) -> Result<Person, String> {
    written.retain(|post| post.repost != Some(true));
    let zone = zone(row)?;
    let marked = (0..written.len()).filter(|&index| written[index].mentions_condition == Some(true)).collect();
    let post = |post: Written| {
        Ok(Post { text: post.text.unwrap_or_default(), time: time(post.time.unwrap_or_default().trim(), zone)? })
    };
    let group = row.text("group");
    Ok(Person {
        id: row.get("id").cloned().unwrap_or_default(),
        group: if group.is_empty() { name } else { &group }.to_owned(),
        label: flag(row, "label")?,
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
