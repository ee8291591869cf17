//! Tables in an xlsx workbook.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use tala_core::import::Fault;

use super::Sink;
use super::header::{Header, MOST_COLUMNS, SEARCHED};
use crate::bytes::{self, Allowance};
use crate::unread::Unread;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads the sheet whose header fits best, and any other that is like it, as when each month has its own.
pub fn rows(bytes: &[u8], expected: &[&str], allowance: &Allowance, sink: Sink) -> Result<Unread, Fault> {
    check_size(bytes, allowance)?;
    let mut book: Book = Xlsx::new(Cursor::new(bytes)).map_err(|_| Fault::Damaged)?;
    let mut sheets = Vec::new();
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ == calamine::SheetType::WorkSheet && sheet.visible == calamine::SheetVisible::Visible {
            let mut top = Vec::new();
            sheet_rows(&mut book, &sheet.name, SEARCHED, allowance, &mut |_, cells| {
                top.push(cells);
                Ok(())
            })?;
            sheets.extend((!top.is_empty()).then(|| (sheet.name, Header::find(&top, expected))));
        }
    }
    let mut unread = Unread::default();
    let Some((_, best)) = sheets.iter().rev().max_by_key(|(_, header)| header.fit) else { return Ok(unread) };
    for (name, header) in &sheets {
        if !header.is_like(best, expected) {
            unread.note(name);
            continue;
        }
        let mut seen = 0;
        sheet_rows(&mut book, name, usize::MAX, allowance, &mut |line, cells| {
            seen += 1;
            header.row(line, cells).filter(|_| seen > header.skip).map_or(Ok(()), |row| sink(Ok(row)))
        })?;
    }
    Ok(unread)
}

/// The workbook reader has no limits of its own, so each part is measured first.
fn check_size(bytes: &[u8], allowance: &Allowance) -> Result<(), Fault> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(bytes::zip_fault)?;
    for index in 0..zip.len() {
        let part = zip.by_index(index).map_err(bytes::zip_fault)?;
        if !part.name().contains("/media/") {
            let size = part.size();
            bytes::check_inflation(part.compressed_size(), size)?;
            allowance.spend(size)?;
            let has_strings = part.name().to_ascii_lowercase().ends_with("sharedstrings.xml");
            let mut part = part.take(size + 1);
            if has_strings && stated_strings(&bytes::read_all(&mut part)?) > size {
                return Err(Fault::Damaged);
            }
            io::copy(&mut part, &mut io::sink())?;
            if part.limit() == 0 {
                return Err(Fault::Damaged);
            }
        }
    }
    Ok(())
}

/// The reader sets aside memory for as many strings as the file says it has.
fn stated_strings(xml: &[u8]) -> u64 {
    let count = |after: &str| after.split(['"', '\'']).nth(1)?.parse().ok();
    String::from_utf8_lossy(xml)
        .split('<')
        .filter_map(|tag| count(tag.split('>').next()?.split_once("uniqueCount")?.1))
        .max()
        .unwrap_or(0)
}

fn sheet_rows(
    book: &mut Book,
    sheet: &str,
    mut most: usize,
    allowance: &Allowance,
    each: &mut dyn FnMut(u64, Vec<String>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut cells = book.worksheet_cells_reader(sheet).map_err(|_| Fault::Damaged)?;
    let (mut line, mut row) = (0, Vec::new());
    while let Some(cell) = cells.next_cell().map_err(|_| Fault::Damaged)? {
        let (cell_line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if cell_line != line && !row.is_empty() {
            each(line, std::mem::take(&mut row))?;
            most -= 1;
            if most == 0 {
                return Ok(());
            }
        }
        line = cell_line;
        if column < MOST_COLUMNS && *cell.get_value() != DataRef::Empty {
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text(cell.get_value());
            // A shared string is stored once, however many cells show it.
            allowance.spend(row[column].len() as u64)?;
        }
    }
    if row.is_empty() { Ok(()) } else { each(line, row) }
}

fn text(cell: &DataRef) -> String {
    const DAYS_TO_9999: f64 = 2_958_465.0;
    match cell {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(days) if (0.0..DAYS_TO_9999).contains(&days.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = days.to_ymd_hms_milli();
            let (date, clock) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match days.as_f64() {
                ..1.0 => clock,
                whole if whole.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        DataRef::DateTime(_) | DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}
