//! Finds the records in a stream of JSON.
//!
//! This only tells where values start and end; `serde_json` parses each record by itself. So a file of any size takes
//! the memory of one record, and a record that does not parse costs no other.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, MAX_DEPTH, MAX_RECORD_BYTES};

/// What to do with the value at a path. The root's path is empty, a key adds `/key`, and an array's items add `/*`.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Go into an object or an array. Anything else is skipped.
    Enter,
    Take,
    Skip,
}

pub struct Record<'a> {
    pub path: &'a str,
    pub line: u64,
    pub bytes: &'a [u8],
}

impl Record<'_> {
    pub fn value(&self) -> Option<Value> {
        serde_json::from_slice(self.bytes).ok()
    }
}

/// Takes the values at `wanted` paths, and enters what leads to them.
pub fn towards(path: &str, wanted: &[&str]) -> Step {
    let leads_to = |wanted: &&str| wanted.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
    if wanted.contains(&path) {
        Step::Take
    } else if wanted.iter().any(leads_to) {
        Step::Enter
    } else {
        Step::Skip
    }
}

/// Walks every top-level value. What comes before the first bracket is passed over: X puts an assignment there.
pub fn walk(
    reader: &mut dyn Read,
    select: &mut dyn FnMut(&str) -> Step,
    take: &mut dyn FnMut(Record) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let buffer = vec![0; 64 << 10];
    let scanner = Scanner { reader, buffer, at: 0, end: 0, line: 1, held: Vec::new() };
    let mut walker = Walker { scanner, path: String::new(), select, take };
    walker.scanner.scan(false, |byte| !matches!(byte, b'[' | b'{'))?.ok_or(Fault::Truncated)?;
    loop {
        walker.value(0)?;
        match walker.scanner.scan(false, |byte| is_gap(byte) || matches!(byte, b';' | b'`'))? {
            Some(b'[' | b'{') => {}
            Some(_) => return Err(walker.scanner.fault()),
            None => return Ok(()),
        }
    }
}

/// Commas count as space, which forgives a trailing one.
fn is_gap(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b','
}

struct Walker<'a> {
    scanner: Scanner<'a>,
    path: String,
    select: &'a mut dyn FnMut(&str) -> Step,
    take: &'a mut dyn FnMut(Record) -> Result<(), Fault>,
}

impl Walker<'_> {
    fn value(&mut self, depth: usize) -> Result<(), Fault> {
        let first = self.scanner.token()?;
        let line = self.scanner.line;
        match ((self.select)(&self.path), first) {
            (Step::Enter, b'[' | b'{') if depth == MAX_DEPTH => Err(Fault::TooDeep),
            (Step::Enter, b'[') => self.members(b']', depth),
            (Step::Enter, b'{') => self.members(b'}', depth),
            (Step::Take, _) => {
                self.scanner.value(true)?;
                (self.take)(Record { path: &self.path, line, bytes: &self.scanner.held })
            }
            _ => self.scanner.value(false),
        }
    }

    fn members(&mut self, close: u8, depth: usize) -> Result<(), Fault> {
        self.scanner.at += 1;
        let parent = self.path.len();
        while self.scanner.token()? != close {
            self.path.push('/');
            if close == b']' {
                self.path.push('*');
            } else {
                self.scanner.value(true)?;
                let [b'"', key @ .., b'"'] = &self.scanner.held[..] else { return Err(self.scanner.fault()) };
                // No key that is looked for is long, and a long path would make every step under it slow.
                self.path.push_str(&String::from_utf8_lossy(&key[..key.len().min(80)]));
                if self.scanner.token()? != b':' {
                    return Err(self.scanner.fault());
                }
                self.scanner.at += 1;
            }
            self.value(depth + 1)?;
            self.path.truncate(parent);
        }
        self.scanner.at += 1;
        Ok(())
    }
}

struct Scanner<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    line: u64,
    /// The last value that was passed with `hold`.
    held: Vec<u8>,
}

impl Scanner<'_> {
    fn fault(&self) -> Fault {
        Fault::BadJson { line: self.line }
    }

    /// Passes bytes while `more` holds, and gives the next one, if there is one.
    fn scan(&mut self, hold: bool, mut more: impl FnMut(u8) -> bool) -> Result<Option<u8>, Fault> {
        loop {
            let ahead = &self.buffer[self.at..self.end];
            let (passed, rest) = ahead.split_at(ahead.iter().position(|&byte| !more(byte)).unwrap_or(ahead.len()));
            self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.at += passed.len();
            if hold {
                self.held.extend_from_slice(passed);
                if self.held.len() > MAX_RECORD_BYTES {
                    return Err(Fault::RecordTooLarge);
                }
            }
            if let Some(&next) = rest.first() {
                return Ok(Some(next));
            }
            (self.at, self.end) = (0, self.reader.read(&mut self.buffer)?);
            if self.end == 0 {
                return Ok(None);
            }
        }
    }

    /// The first byte of the next token, which is not passed.
    fn token(&mut self) -> Result<u8, Fault> {
        self.scan(false, is_gap)?.ok_or(Fault::Truncated)
    }

    fn value(&mut self, hold: bool) -> Result<(), Fault> {
        self.held.clear();
        match self.token()? {
            b']' | b'}' => Err(self.fault()),
            b'"' | b'[' | b'{' => self.enclosed(hold),
            _ => self.scan(hold, |byte| !is_gap(byte) && !matches!(byte, b']' | b'}')).map(drop),
        }
    }

    fn enclosed(&mut self, hold: bool) -> Result<(), Fault> {
        let (mut depth, mut in_string, mut escaped, mut closed) = (0, false, false, false);
        self.scan(hold, |byte| {
            if closed || depth > MAX_DEPTH {
                return false;
            }
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth -= 1,
                _ => {}
            }
            closed = depth == 0 && !in_string;
            true
        })?;
        match closed {
            true => Ok(()),
            false if depth > MAX_DEPTH => Err(Fault::TooDeep),
            false => Err(Fault::Truncated),
        }
    }
}
