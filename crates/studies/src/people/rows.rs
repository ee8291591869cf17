//! People from a table: one a row with their `posts`, or a row for each post.

use std::{collections::HashSet, path::Path};

use tala_core::questionnaire::CesD;
use tala_import::table::Row;
use tala_train::{
    InFile,
    metrics::by_group,
    table::{self, AUTHOR, at_line, first_of, flag, identity},
    timeline::people::{Person, Written},
    times::{self, Times},
};

use super::Record;
use crate::Result;

const TEXT: [&str; 3] = ["text", "post_text", "message"];
const TOTAL: [&str; 3] = ["cesd", "cesd_total", "cesd_score"];

/// A row, with whose it is and the posts in it.
type Entry<'a> = (String, &'a Row, Vec<Written>);

pub fn read(path: &Path) -> Result<Vec<Record>> {
    let rows = table::rows(path, &[])?;
    let entries = rows.iter().map(|row| at_line(entry(row), row, path).map(|(name, posts)| (name, row, posts)));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    // Were each post taken for a person, every author would be in both training and test.
    let is_by_id = |row: &Row| !is_nested(row) && AUTHOR.iter().all(|column| row.get(column).is_none());
    let names: HashSet<_> = entries.iter().map(|(name, ..)| name).collect();
    if rows.len() > 1 && 10 * names.len() > 9 * rows.len() && rows.iter().all(is_by_id) {
        return Err("`id` hardly ever repeats, so it is the post's; name the column of people `author`").in_file(path);
    }
    let times = entries.iter().flat_map(|(_, _, posts)| posts).map(Written::time);
    let times = Times::new(times.chain(rows.iter().filter_map(|row| first_of(row, &["anchor"]))), path)?;
    let people = by_group(entries.into_iter().map(|entry| (entry.0.clone(), entry)));
    people.into_iter().map(|entries| record(entries, &times, path)).collect()
}

fn is_nested(row: &Row) -> bool {
    row.get("posts").is_some_and(|posts| posts.is_array())
}

/// Whose row it is, and its posts.
fn entry(row: &Row) -> std::result::Result<(String, Vec<Written>), String> {
    // Beside an author's column, `id` is the post's.
    let column = AUTHOR.into_iter().chain(["id"]).find(|column| row.get(column).is_some());
    let column = column.ok_or("there is no `id`, `author` or `user_id` column to say whose posts these are")?;
    let name = identity(row, &[column]).ok_or_else(|| format!("`{column}` is empty"))?;
    if name.contains("E+") && row.number(column).is_some() {
        return Err(format!("`{column}` is {name}, which a spreadsheet has rounded; save the column as text"));
    }
    if is_nested(row) {
        return Ok((name, Written::of(row)?));
    }
    if TEXT.iter().all(|column| row.get(column).is_none()) {
        return Err("there is no `text` column, and no list of `posts`".into());
    }
    let (mentions_condition, repost) = (flag(row, "mentions_condition")?, flag(row, "repost")?);
    let time = Some(times::cell(row).into());
    Ok((name, vec![Written { text: first_of(row, &TEXT), time, mentions_condition, repost }]))
}

fn record(entries: Vec<Entry>, times: &Times, path: &Path) -> Result<Record> {
    let (name, rows) = (entries[0].0.clone(), Vec::from_iter(entries.iter().map(|entry| entry.1)));
    let zone = |row| at_line(table::zone(row), row, path);
    // Rows may differ in this, as summer time comes and goes.
    let usual_zone = rows.iter().find_map(|row| zone(row).transpose()).transpose()?;
    let mut person = Person {
        group: agreed(&rows, "group", path, |row| Ok(identity(row, &["group"])))?.unwrap_or(name),
        label: agreed(&rows, "label", path, |row| flag(row, "label"))?,
        ..Person::default()
    };
    for (_, row, posts) in entries {
        at_line(person.add(posts, times, zone(row)?.or(usual_zone)), row, path)?;
    }
    let anchor = |row: &Row| first_of(row, &["anchor"]).map(|anchor| times.read(&anchor, usual_zone)).transpose();
    let anchor = agreed(&rows, "anchor", path, anchor)?.unwrap_or_default();
    Ok(Record { person, anchor, total: agreed(&rows, "cesd", path, total)? })
}

fn total(row: &Row) -> std::result::Result<Option<f64>, String> {
    let read = |column| row.number(column).filter(|total| (0.0..=CesD::MAX.into()).contains(total));
    let column = TOTAL.into_iter().find(|column| first_of(row, &[column]).is_some());
    column.map(|column| read(column).ok_or("`cesd` is not a total from 0 to 60".into())).transpose()
}

/// What is true of the person may be in each of their rows or in one alone.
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_keeps_its_own_clock_and_one_without_takes_the_persons() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let rows = ["-300", "-240", "NA"].map(|offset| format!("ana,rain,2016-03-13T12:00:00Z,{offset},NA\n"));
        std::fs::write(&file, "id,text,time,utc_offset_minutes,anchor\n".to_owned() + &rows.concat()).unwrap();
        let records = super::read(file.path()).unwrap();
        let clocks = records[0].person.posts.iter().map(|post| post.time.clock().unwrap().time().to_string());
        assert_eq!(Vec::from_iter(clocks), ["07:00:00", "08:00:00", "07:00:00"]);
        assert_eq!(records[0].anchor, tala_core::Time::Unknown);
    }

    #[test]
    fn a_person_is_never_a_post_or_a_rounded_number() {
        let people = |text: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text).unwrap();
            super::read(file.path()).map(|records| records.len()).map_err(|error| error.to_string())
        };
        assert_eq!(people("id,author_id,text\n1,7,rain\n2,7.0,sun\n"), Ok(1));
        assert!(people("id,who,text\n1,ana,rain\n2,ana,sun\n").unwrap_err().contains("hardly ever repeats"));
        assert!(people("author,text\n7.12345E+17,rain\n").unwrap_err().contains("rounded"));
    }
}
