//! Any table with a column of text.

mod columns;

use std::io::Read;

use tala_core::import::{Fault, Format, Notice, Question, Skip};
use tala_core::is_repost;

use self::columns::Columns;
use super::{Claim, Platform, rows};
use crate::collector::Collector;
use crate::probe::{self, Probe};
use crate::stamp::{Day, Stamp};
use crate::table::{self, Row};
use crate::{bytes, text};

/// How many rows are looked at to choose the columns.
const SAMPLE: usize = 200;

pub struct Spreadsheet;

impl Platform for Spreadsheet {
    fn format(&self) -> Format {
        Format::Table
    }

    fn stands_alone(&self) -> bool {
        true
    }

    fn is_fallback(&self) -> bool {
        true
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_named = matches!(probe::extension(&file.path), "csv" | "tsv" | "tab" | "jsonl" | "ndjson");
        let is_text = file.is_prose() && (is_named || file.is_json() || columns::has_header(file));
        (is_text || file.bytes.starts_with(bytes::ZIP)).then_some(Claim::Posts)
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        let mut table = Table::default();
        let read = rows(reader, &columns::expected(out.context.options), out, &mut |row, out| {
            table.waiting.push(row);
            if table.columns.is_some() || table.waiting.len() == SAMPLE {
                table.flush(out);
            }
            Some(())
        });
        if !table.waiting.is_empty() {
            table.flush(out);
        }
        match table.columns {
            Some(Ok(Columns { text, time, .. })) => out.notices.push(Notice::Columns { text, time }),
            Some(Err(Question::TextColumn { columns })) if columns.is_empty() => return Err(Fault::Unknown),
            Some(Err(question)) => out.question = Some(question),
            None => {}
        }

        if Stamp::midnights_are_dates(out.drafts.iter().map(|draft| draft.stamp)) {
            let midnights = out.drafts.iter_mut().filter(|draft| draft.stamp.is_midnight());
            midnights.for_each(|draft| draft.stamp = draft.stamp.date_only());
        }
        read
    }
}

#[derive(Default)]
struct Table {
    waiting: Vec<Row>,
    columns: Option<Result<Columns, Question>>,
}

impl Table {
    fn flush(&mut self, out: &mut Collector) {
        let columns = self.columns.get_or_insert_with(|| Columns::choose(&self.waiting, out.context.options));
        for row in self.waiting.drain(..) {
            out.line = row.line;
            if let Ok(columns) = columns {
                post(&row, columns, out).unwrap_or_else(|| out.skip(Skip::BadRecord));
            }
        }
    }
}

fn post(row: &Row, columns: &Columns, out: &mut Collector) -> Option<()> {
    let cells: Vec<_> = columns.text.iter().filter_map(|name| row.get(name)).collect();
    if cells.is_empty() || cells.iter().any(|cell| cell.is_object() || cell.is_array()) {
        return None;
    }
    let cells: Vec<_> = cells.into_iter().map(table::as_text).collect();
    let mut words = text::join(cells.iter().map(|cell| &**cell));
    if columns.text.iter().all(|name| row.text(name) == **name)
        && columns.time.iter().any(|name| row.text(name) == **name)
    {
        // The header again, where two files were joined.
        out.skip(Skip::System);
        return Some(());
    }

    let times: Vec<_> = columns.time.iter().map(|name| row.text(name)).collect();
    let stamp = match &times[..] {
        [date, clock] => out.stamp_parts(date, clock),
        _ => out.stamp(&times.join(" ")),
    };
    let stamp = if columns.is_utc { stamp.assume_utc() } else { stamp };

    // Typed without quotation marks, text in the last column runs on into cells of its own.
    if !row.overflow().is_empty() {
        if row.columns().last() != columns.text.last() || stamp.day == Day::Unread {
            return None;
        }
        row.overflow().iter().for_each(|cell| words.extend([",", &*table::as_text(cell)]));
    }
    let author = columns.author(row).and_then(|name| out.author(name.trim()));
    if is_repost(&words) {
        out.skip(Skip::Repost);
    } else {
        out.keep_by(author, &words, stamp);
    }
    Some(())
}
