//! Tables in JSON: an object on each line, an array of objects, or such an array under a key.

use std::sync::Arc;

use serde_json::Value;
use tala_core::import::{Fault, MAX_RECORD_BYTES};

use super::{Row, Sink, same_name};
use crate::json::{self, Step};
use crate::unread::Unread;

pub fn rows(text: &str, expected: &[&str], sink: Sink) -> Result<Unread, Fault> {
    let mut columns: Arc<[String]> = Arc::new([]);
    let mut emit = |line, value: Option<Value>| {
        let cells = match value {
            Some(Value::Object(object)) => {
                if !object.keys().eq(columns.iter()) {
                    columns = object.keys().cloned().collect();
                }
                object.into_values().collect()
            }
            Some(_) => return sink(Err(Fault::NotAnObject { line })),
            None => return sink(Err(Fault::BadJson { line })),
        };
        sink(Ok(Row { line, columns: columns.clone(), cells }))
    };

    let is_content = |line: &str| !line.is_empty() && !["#", "//", "```"].iter().any(|mark| line.starts_with(mark));
    let lines = || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| is_content(line));
    let is_object = |(_, line): (u64, &str)| line.starts_with('{') && line.trim_end_matches(',').ends_with('}');
    let mut starts = lines().map(|(_, line)| line);
    let one_a_line = starts.next().is_some_and(|first| first.starts_with("{\"") || first.starts_with("{ \""))
        && starts.next().is_some()
        && 2 * lines().take(8).filter(|&line| is_object(line)).count() >= lines().take(8).count()
        && !text.trim_end().trim_end_matches('}').trim_end().ends_with("\n]");
    if one_a_line {
        lines().try_for_each(|(number, line)| match line.len() > MAX_RECORD_BYTES {
            true => Err(Fault::RecordTooLarge),
            false => emit(number, serde_json::from_str(line.trim_end_matches(',')).ok()),
        })?;
        return Ok(Unread::default());
    }
    let path = rows_path(text, expected);
    let (mut unread, mut last_list) = (Unread::default(), String::new());
    let mut select = |at: &str| match at.strip_suffix("/*") {
        _ if at == path => Step::Take,
        Some(list) if !path.starts_with(at) => {
            if last_list != list {
                list.clone_into(&mut last_list);
                unread.note(list.trim_start_matches('/'));
            }
            Step::Skip
        }
        _ => Step::Enter,
    };
    json::walk(&mut text.as_bytes(), &mut select, &mut |record| {
        let value = record.value().map(|value| match (value, expected.first()) {
            (Value::String(text), Some(&column)) => Value::from_iter([(column, text)]),
            (other, _) => other,
        });
        emit(record.line, value)
    })?;
    Ok(unread)
}

/// The path of the objects that have the most expected keys: the root, or an array's items near it.
fn rows_path(text: &str, expected: &[&str]) -> String {
    const MOST_SEEN: usize = 1000;
    let mut seen: Vec<String> = Vec::new();
    let mut note = |path: &str| {
        if seen.len() < MOST_SEEN && !seen.iter().any(|other| other == path) {
            seen.push(path.to_owned());
        }
        let in_row = path.rsplit('/').nth(1) == Some("*");
        if in_row || path.matches('/').count() > 3 { Step::Skip } else { Step::Enter }
    };
    // The sample ends in the middle of a value, and a real fault shows when the rows are read.
    _ = json::walk(&mut &text.as_bytes()[..text.len().min(1 << 20)], &mut note, &mut |_| Ok(()));

    let keys = |parent: &str| {
        let keys = seen.iter().filter_map(|path| path.rsplit_once('/').filter(|(above, _)| *above == parent));
        keys.map(|(_, key)| key).filter(|&key| key != "*").collect::<Vec<_>>()
    };
    if seen.get(1).is_some_and(|path| path == "/*") || text.trim_start().starts_with('[') {
        return "/*".to_owned();
    }
    // A lone post may have a list of other people's replies.
    let is_text = |key: &&str| expected.first().is_some_and(|name| same_name(key, name));
    if keys("").into_iter().find(is_text).is_some_and(|key| !seen.contains(&format!("/{key}/*"))) {
        return String::new();
    }
    let candidates = seen.iter().filter(|path| path.is_empty() || path.ends_with("/*"));
    let fit = |path: &&String| {
        let keys = keys(path);
        let known = keys.iter().filter(|key| expected.iter().any(|name| same_name(key, name))).count();
        (!keys.is_empty(), known > 0, !path.is_empty(), known, keys.len())
    };
    candidates.max_by_key(fit).cloned().unwrap_or_default()
}
