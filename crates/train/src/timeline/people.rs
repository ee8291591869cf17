//! Many people's timelines, one person a line.

use std::path::Path;

use chrono::FixedOffset;
use serde::Deserialize;
use serde_json::Value;
use tala_core::Post;
use tala_import::table::{Row, as_text};
use tala_model::timeline::{Excerpt, excerpts};

use crate::{
    Error,
    table::{self, at_line, first_of, flag, zone},
    times::Times,
};

#[derive(Clone, Debug, Default)]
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
    /// How many were passed over.
    pub reposts: usize,
}

impl Person {
    pub fn excerpts(&self) -> Vec<Excerpt> {
        excerpts(&self.posts, &self.marked)
    }

    /// Adds their own among `written`.
    pub fn add(&mut self, written: Vec<Written>, times: &Times, zone: Option<FixedOffset>) -> Result<(), String> {
        self.reposts += written.iter().filter(|post| post.repost == Some(true)).count();
        for post in written.into_iter().filter(|post| post.repost != Some(true)) {
            self.marked.extend((post.mentions_condition == Some(true)).then_some(self.posts.len()));
            self.posts.push(Post { time: times.read(&post.time(), zone)?, text: post.text.unwrap_or_default() });
        }
        Ok(())
    }
}

/// One of a person's `posts`.
#[derive(Deserialize)]
#[serde(expecting = "a post with `text` and `time`")]
pub struct Written {
    pub text: Option<String>,
    /// Text, or a number such as a Unix time.
    pub time: Option<Value>,
    pub mentions_condition: Option<bool>,
    pub repost: Option<bool>,
}

impl Written {
    /// The row's `posts`.
    pub fn of(row: &Row) -> Result<Vec<Self>, String> {
        Vec::deserialize(row.get("posts").unwrap_or(&Value::Null)).map_err(|cause| format!("in `posts`, {cause}"))
    }

    pub fn time(&self) -> String {
        self.time.as_ref().map(as_text).unwrap_or_default().into_owned()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Read,
    Ignore,
}

pub fn read(path: &Path, labels: Labels) -> Result<Vec<Person>, Error> {
    let mut rows = Vec::new();
    table::for_each(path, &["id", "posts"], |row| rows.push(row))?;
    let posts = rows.iter().map(|row| at_line(Written::of(row), row, path)).collect::<Result<Vec<_>, _>>()?;
    let times = Times::new(posts.iter().flatten().map(Written::time), path)?;
    rows.iter().zip(posts).map(|(row, posts)| at_line(person(row, posts, &times, labels), row, path)).collect()
}

fn person(row: &Row, posts: Vec<Written>, times: &Times, labels: Labels) -> Result<Person, String> {
    let mut person = Person {
        id: row.get("id").cloned().unwrap_or_default(),
        group: first_of(row, &["group", "id"]).unwrap_or_default(),
        label: if labels == Labels::Read { flag(row, "label")? } else { None },
        tier: first_of(row, &["tier"]).unwrap_or_default(),
        ..Person::default()
    };
    person.add(posts, times, zone(row)?)?;
    Ok(person)
}
