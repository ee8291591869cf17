//! One module a platform, behind one trait.

mod bluesky;
mod day_one;
mod daylio;
mod discord;
mod facebook;
mod instagram;
mod mastodon;
mod messenger;
mod meta;
mod reddit;
mod spreadsheet;
mod telegram;
mod text_file;
mod tiktok;
pub mod whatsapp;
mod x;

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};

use crate::bytes;
use crate::collector::Collector;
use crate::json::{self, Record, Step};
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::table::{self, Row};

/// What a file is to the platform that knows it.
pub enum Claim {
    Posts,
    /// Private messages in an archive of posts, which are read only on request.
    Private,
    /// The platform's, with none of the person's words.
    Other,
}

pub trait Platform {
    fn format(&self) -> Format;

    fn claim(&self, file: &Probe) -> Option<Claim>;

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault>;

    /// Called after the last file.
    fn finish(&mut self, _out: &mut Collector) {}

    /// Whether a path, in lower case, shows by itself that its archive is this platform's.
    fn marks(&self, _path: &str) -> bool {
        false
    }

    /// Whether each file is a source of its own, with its own authors and order of dates.
    fn stands_alone(&self) -> bool {
        false
    }

    /// Whether it is tried only where no platform has a file. Inside an export, an unknown table or text is a search
    /// history, or somebody's attachment.
    fn is_fallback(&self) -> bool {
        false
    }
}

/// The first that claims a file has it.
pub fn all() -> Vec<Box<dyn Platform>> {
    vec![
        Box::new(x::X::default()),
        Box::new(telegram::Telegram),
        Box::new(messenger::Messenger),
        Box::new(instagram::Threads),
        Box::new(instagram::Instagram),
        Box::new(facebook::Facebook),
        Box::new(reddit::Reddit),
        Box::new(mastodon::Mastodon),
        Box::new(bluesky::Bluesky),
        Box::new(discord::Discord),
        Box::new(tiktok::TikTok),
        Box::new(day_one::DayOne),
        Box::new(daylio::Daylio),
        Box::new(whatsapp::WhatsApp),
        Box::new(spreadsheet::Spreadsheet),
        Box::new(text_file::TextFile),
    ]
}

/// Gives `each` the JSON objects at `paths`. One that does not parse, or for which `each` gives `None`, is a bad record.
fn objects(
    reader: &mut dyn Read,
    paths: &[&str],
    out: &mut Collector,
    mut each: impl FnMut(&Value, &mut Collector) -> Option<()>,
) -> Result<(), Fault> {
    let select = &mut |path: &str| json::towards(path, paths);
    records(reader, select, out, &mut |record, out| each(&record.value().filter(Value::is_object)?, out))
}

fn records(
    reader: &mut dyn Read,
    select: &mut dyn FnMut(&str) -> Step,
    out: &mut Collector,
    each: &mut dyn FnMut(&Record, &mut Collector) -> Option<()>,
) -> Result<(), Fault> {
    json::walk(&mut bytes::utf8(reader), select, &mut |record| {
        out.at_line(record.line)?;
        each(&record, out).unwrap_or_else(|| out.skip(Skip::BadRecord));
        Ok(())
    })
}

/// As [`objects`], for the rows of a table that has the `expected` columns.
fn rows(
    reader: &mut dyn Read,
    expected: &[&str],
    out: &mut Collector,
    each: &mut dyn FnMut(Row, &mut Collector) -> Option<()>,
) -> Result<(), Fault> {
    let unread = table::rows(bytes::read_all(reader)?, expected, &out.context.allowance, &mut |row| {
        out.at_line(match &row {
            Ok(row) => row.line,
            Err(Fault::BadJson { line } | Fault::NotAnObject { line } | Fault::OpenQuote { line }) => *line,
            Err(_) => 0,
        })?;
        row.ok().and_then(|row| each(row, out)).unwrap_or_else(|| out.skip(Skip::BadRecord));
        Ok(())
    })?;
    out.notices.extend(unread.notice());
    Ok(())
}

/// A field that may be absent. `None` if it is there and is not text.
fn optional(value: &Value) -> Option<&str> {
    if value.is_null() { Some("") } else { value.as_str() }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The first of `keys` that an object has a value for.
fn field<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().map(|&key| &object[key]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// A platform's time, which is UTC unless it says otherwise.
fn utc(value: &Value, out: &mut Collector) -> Stamp {
    out.stamp(&table::as_text(value)).assume_utc()
}
