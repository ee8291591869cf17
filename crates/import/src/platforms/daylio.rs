//! Daylio's CSV. Moods and activities are chosen from a list, so only the notes are read.

use std::io::Read;

use tala_core::import::{Fault, Format};

use super::{Claim, Platform, rows};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::{html, table, text};

const COLUMNS: [&str; 4] = ["full_date", "time", "mood", "note"];

pub struct Daylio;

impl Platform for Daylio {
    fn format(&self) -> Format {
        Format::Daylio
    }

    fn stands_alone(&self) -> bool {
        true
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        (file.has_columns(&COLUMNS) || is_backup(file)).then_some(Claim::Posts)
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if is_backup(file) {
            return Err(Fault::WrongForm(Format::Daylio));
        }
        rows(reader, &COLUMNS, out, &mut |row, out| {
            // The note is the last column, so whatever overflows is more of it.
            let cells = [row.text("note_title"), row.text("note")].into_iter();
            let parts: Vec<_> = cells.chain(row.overflow().iter().map(table::as_text)).map(|it| words(&it)).collect();
            let stamp = out.stamp_parts(&row.text("full_date"), &row.text("time"));
            out.keep(&text::join(parts.iter().map(String::as_str)), stamp);
            Some(())
        })
    }
}

fn is_backup(file: &Probe) -> bool {
    file.name().ends_with(".daylio")
}

/// Old notes are plain text, in which `<` is only a sign.
fn words(note: &str) -> String {
    let escaped = note.replace("</3", "&lt;/3");
    let is_html = escaped.contains("</") || ["<br", "&amp;", "&nbsp;", "&lt;"].iter().any(|sign| note.contains(sign));
    if is_html { html::to_text(&escaped) } else { note.to_owned() }
}
