//! CSV and its kin, with any of the usual separators.

use std::io::{Cursor, SeekFrom};

use tala_core::import::{Fault, MAX_RECORD_BYTES};

use super::Sink;
use super::header::{Header, SEARCHED};

const BREAKS: [char; 2] = ['\r', '\n'];

pub fn rows(text: &str, expected: &[&str], sink: Sink) -> Result<(), Fault> {
    let start = &text[..text.floor_char_boundary(256 << 10)];
    let mut separators = vec![b'|', b';', b'\t', b','];
    // Those that do not occur all read alike, and an export may have thousands of tables.
    let absent = separators.iter().copied().rfind(|separator| !start.as_bytes().contains(separator));
    separators.retain(|&separator| Some(separator) == absent || start.as_bytes().contains(&separator));
    let readings = separators.into_iter().map(|separator| {
        let top = Records::new(start, separator).take(SEARCHED);
        let top: Vec<_> = top.map(|record| if is_fence(record.raw) { Vec::new() } else { record.cells }).collect();
        (separator, Header::find(&top, expected))
    });
    // A lone named column stays whole, however many commas its text has.
    let lone = |header: &Header| header.fit.0 > 0 && header.width() == 1;
    let best = readings
        .max_by_key(|(_, header)| (header.fit.0, header.width() > 1, if lone(header) { 0 } else { header.fit.1 }));
    let Some((separator, header)) = best else { return Ok(()) };

    let mut records = Records::new(text, separator);
    // A fence that is open above the header makes this Markdown, in which only what is fenced is rows.
    let is_markdown = records.by_ref().take(header.skip).filter(|record| is_fence(record.raw)).count() % 2 == 1;
    let mut is_outside = false;
    for Record { line, mut cells, raw, open_quote } in records {
        let is_edge = is_markdown && is_fence(raw);
        is_outside ^= is_edge;
        if is_edge || is_outside || is_rule(raw) {
            continue;
        }
        if raw.len() > MAX_RECORD_BYTES {
            return Err(Fault::RecordTooLarge);
        }
        if header.width() == 1 && cells.len() > 1 {
            cells = vec![raw.to_owned()];
        }
        if open_quote {
            sink(Err(Fault::OpenQuote { line }))?;
        } else if let Some(row) = header.row(line, cells) {
            sink(Ok(row))?;
        }
    }
    Ok(())
}

/// Whether a line opens or closes a block of code in Markdown.
fn is_fence(line: &str) -> bool {
    line.trim().strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic))
}

/// Whether it is the line under a Markdown table's header.
fn is_rule(line: &str) -> bool {
    line.trim().bytes().all(|byte| b"|-: ".contains(&byte)) && line.contains("--") && line.contains('|')
}

struct Record<'a> {
    line: u64,
    cells: Vec<String>,
    raw: &'a str,
    open_quote: bool,
}

/// A quotation mark that is never closed would swallow the rows under it, so reading starts again on the next line.
struct Records<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<Cursor<&'a str>>,
    /// For single lines. It is kept because making a reader costs as much as fifty rows.
    spare: Option<csv::Reader<Cursor<String>>>,
    /// Where the last record ended, and the line there.
    at: usize,
    line: u64,
    /// How many bytes may still be read twice, which keeps the time linear.
    rereads: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        Self { text, separator, reader: reader(text, separator), spare: None, at: 0, line: 1, rereads: 4 * text.len() }
    }

    fn advance(&mut self, to: usize) {
        let bytes = self.text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        self.line += (self.at..to).filter(ends_line).count() as u64;
        self.at = to;
    }

    /// The cells of a line typed as `a, "b, c"`, where the spaces hide the quotation marks from a strict reader.
    fn respaced(&mut self, raw: &str) -> Option<Vec<String>> {
        let separator = char::from(self.separator);
        let tight = raw.replace(&format!("{separator} \""), &format!("{separator}\""));
        let spare = self.spare.get_or_insert_with(|| reader(String::new(), self.separator));
        *spare.get_mut() = Cursor::new(tight);
        restart(spare, 0)?;
        let record = spare.records().next()?.ok()?;
        Some(record.iter().map(str::to_owned).collect())
    }
}

fn reader<T: AsRef<[u8]>>(text: T, separator: u8) -> csv::Reader<Cursor<T>> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(Cursor::new(text))
}

fn restart(reader: &mut csv::Reader<Cursor<impl AsRef<[u8]>>>, at: usize) -> Option<()> {
    reader.seek_raw(SeekFrom::Start(at as u64), csv::Position::new().set_byte(at as u64).clone()).ok()
}

/// Whether each cell of several lines stands in `raw` as a writer of CSV would have put it.
fn is_well_quoted(record: &csv::StringRecord, raw: &str) -> bool {
    let mut quoted =
        record.iter().filter(|cell| cell.contains(BREAKS)).map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")));
    quoted.try_fold(raw, |rest, cell| Some(rest.split_once(&cell)?.1)).is_some()
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut record = csv::StringRecord::new();
        // Flexible records from valid UTF-8 in memory cannot fail.
        self.reader.read_record(&mut record).ok().filter(|&found| found)?;
        let mut end = self.reader.position().byte() as usize;
        let raw = self.text.get(self.at..end)?.trim_start_matches(BREAKS);
        self.advance(end - raw.len());
        let line = self.line;

        let open_quote = !is_well_quoted(&record, raw);
        if open_quote && let Some(rereads) = self.rereads.checked_sub(raw.len()) {
            end = self.at + raw.find(BREAKS).unwrap_or(raw.len());
            self.rereads = rereads;
            restart(&mut self.reader, end)?;
        }
        self.advance(end);
        let raw = raw.trim_end_matches(BREAKS);
        let spaced = record.iter().skip(1).any(|cell| cell.starts_with(" \""));
        let cells = spaced.then(|| self.respaced(raw)).flatten();
        Some(Record {
            line,
            cells: cells.unwrap_or_else(|| record.iter().map(str::to_owned).collect()),
            raw,
            open_quote,
        })
    }
}
