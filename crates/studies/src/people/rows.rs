//! People from a table: one a row with their `posts`, or a row for each post.

use std::{borrow::Cow, path::Path};

use tala_core::questionnaire::CesD;
use tala_import::table::Row;
use tala_train::{
    metrics::by_group,
    table::{self, at_line, first_of, flag},
    timeline::people::{self, Person, Written},
};

use super::Record;
use crate::{
    Result,
    table::{AUTHOR, TIME, Times},
};

const TEXT: [&str; 3] = ["text", "post_text", "message"];
const TOTAL: [&str; 3] = ["cesd", "cesd_total", "cesd_score"];

/// A row, with whose it is and the posts in it.
type Entry<'a> = (String, &'a Row, Vec<Written>);

pub fn read(path: &Path) -> Result<Vec<Record>> {
    let rows = table::rows(path, &[])?;
    let entries = rows.iter().map(|row| at_line(entry(row), row, path).map(|(name, posts)| (name, row, posts)));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let times = entries.iter().flat_map(|(_, _, posts)| posts).filter_map(|post| post.time.as_deref().map(Cow::from));
    let times = Times::new(times.chain(rows.iter().map(|row| row.text("anchor"))), path)?;
    let people = by_group(entries.into_iter().map(|entry| (entry.0.clone(), entry)));
    people.into_iter().map(|entries| record(entries, &times, path)).collect()
}

/// Whose row it is, and its posts.
fn entry(row: &Row) -> std::result::Result<(String, Vec<Written>), String> {
    let nested = row.get("posts").is_some_and(|posts| posts.is_array());
    // Beside an author's column, `id` is the post's.
    let column = AUTHOR.into_iter().chain(["id"]).find(|column| row.get(column).is_some());
    let column = column.ok_or("there is no `id`, `author` or `user_id` column to say whose posts these are")?;
    let name = first_of(row, &[column]).ok_or_else(|| format!("`{column}` is empty"))?;
    if nested {
        return Ok((name, people::written(row)?));
    }
    if TEXT.iter().all(|column| row.get(column).is_none()) {
        return Err("there is no `text` column, and no list of `posts`".into());
    }
    let (mentions_condition, repost) = (flag(row, "mentions_condition")?, flag(row, "repost")?);
    Ok((name, vec![Written { text: first_of(row, &TEXT), time: first_of(row, &TIME), mentions_condition, repost }]))
}

fn record(entries: Vec<Entry>, times: &Times, path: &Path) -> Result<Record> {
    let (name, rows) = (entries[0].0.clone(), Vec::from_iter(entries.iter().map(|entry| entry.1)));
    // What is true of the person may be in each of their rows or in one alone.
    let with = |column| *rows.iter().find(|row| first_of(row, &[column]).is_some()).unwrap_or(&rows[0]);
    let zone = with("utc_offset_minutes");
    let zone = at_line(table::zone(zone), zone, path)?;
    let read = |row, posts| people::with_posts(row, &name, posts, |text, _| times.read(text, zone));
    let mut person = at_line(read(with("group"), Vec::new()), with("group"), path)?;
    for (_, row, posts) in entries {
        let Person { posts, marked, .. } = at_line(read(row, posts), row, path)?;
        person.marked.extend(marked.iter().map(|at| person.posts.len() + at));
        person.posts.extend(posts);
    }
    person.label = agreed(&rows, "label", path, |row| flag(row, "label"))?;
    let anchor = with("anchor");
    Ok(Record {
        person,
        anchor: at_line(times.read(anchor.text("anchor").trim(), zone), anchor, path)?,
        total: agreed(&rows, "cesd", path, total)?,
    })
}

fn total(row: &Row) -> std::result::Result<Option<f64>, String> {
    let read = |column| row.number(column).filter(|total| (0.0..=CesD::MAX.into()).contains(total));
    let column = TOTAL.into_iter().find(|column| first_of(row, &[column]).is_some());
    column.map(|column| read(column).ok_or("`cesd` is not a total from 0 to 60".into())).transpose()
}

fn agreed<T: PartialEq>(
    rows: &[&Row],
    column: &str,
    path: &Path,
    read: impl Fn(&Row) -> std::result::Result<Option<T>, String>,
) -> Result<Option<T>> {
    let mut agreed = None;
    for row in rows {
        let value = at_line(read(row), row, path)?;
        if agreed.is_some() && value.is_some() && agreed != value {
            return at_line(Err(format!("`{column}` differs from that in the same person's earlier rows")), row, path);
        }
        agreed = agreed.or(value);
    }
    Ok(agreed)
}
