//! Bluesky's `repo.car`: a header and then blocks, each a length, an id and a CBOR value.

use std::io::{BufRead, BufReader, Read};

use ciborium::Value;
use tala_core::import::{Fault, Format, MAX_RECORD_BYTES, Skip};

use super::{Claim, Platform};
use crate::bytes;
use crate::collector::Collector;
use crate::probe::Probe;

const ID_BYTES: usize = 36;

pub struct Bluesky;

impl Platform for Bluesky {
    fn format(&self) -> Format {
        Format::Bluesky
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        // After the header's length: a map of two entries, and its first key.
        let header = file.bytes.get(1..)?;
        (header.starts_with(b"\xa2\x65roots") || header.starts_with(b"\xa2\x67version")).then_some(Claim::Posts)
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        let mut reader = BufReader::new(reader);
        block(&mut reader)?;
        let mut number = 0;
        while !reader.fill_buf()?.is_empty() {
            number += 1;
            out.at_line(number)?;
            record(&block(&mut reader)?, out).unwrap_or_else(|| out.skip(Skip::BadRecord));
        }
        Ok(())
    }
}

fn block(reader: &mut impl Read) -> Result<Vec<u8>, Fault> {
    let mut length = 0;
    // Seven bits a byte, lowest first. Four bytes hold more than the largest record.
    for shift in [0, 7, 14, 21] {
        let mut byte = [0];
        reader.read_exact(&mut byte)?;
        length |= usize::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 && (1..=MAX_RECORD_BYTES).contains(&length) {
            let block = bytes::read_all(&mut reader.take(length as u64))?;
            return if block.len() == length { Ok(block) } else { Err(Fault::Truncated) };
        } else if byte[0] < 0x80 {
            break;
        }
    }
    Err(Fault::Damaged)
}

fn record(block: &[u8], out: &mut Collector) -> Option<()> {
    let value: Value = ciborium::from_reader(block.get(ID_BYTES..)?).ok()?;
    let entries = value.as_map()?;
    let text =
        |key| entries.iter().find(|(name, _)| name.as_text() == Some(key)).and_then(|(_, value)| value.as_text());
    match text("$type") {
        Some("app.bsky.feed.post") => {
            let stamp = out.stamp(text("createdAt").unwrap_or_default()).assume_utc();
            out.keep(text("text")?, stamp);
        }
        Some("app.bsky.feed.repost") => out.skip(Skip::Repost),
        _ => {}
    }
    Some(())
}
