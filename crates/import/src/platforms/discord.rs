//! Discord's package, which holds only the messages that the person sent.

use std::io::Read;

use tala_core::import::{Fault, Format};

use super::{Claim, Platform, objects, optional, rows, utc};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::text;

const COLUMNS: [&str; 4] = ["ID", "Timestamp", "Contents", "Attachments"];

pub struct Discord;

impl Platform for Discord {
    fn format(&self) -> Format {
        Format::Discord
    }

    fn marks(&self, path: &str) -> bool {
        ["/channel.json", "/account/user.json", "/servers/index.json"].iter().any(|end| path.ends_with(end))
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_json = ["/*/ID", "/*/Timestamp", "/*/Contents"].iter().all(|key| file.has(key));
        (is_json || file.has_columns(&COLUMNS)).then_some(Claim::Posts)
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if file.is_json() {
            return objects(reader, &["/*"], out, |message, out| {
                let stamp = utc(&message["Timestamp"], out);
                out.keep(&clean(optional(&message["Contents"])?), stamp);
                Some(())
            });
        }
        rows(reader, &COLUMNS, out, &mut |row, out| {
            let stamp = out.stamp(&row.text("Timestamp")).assume_utc();
            row.overflow().is_empty().then(|| _ = out.keep(&clean(&row.text("Contents")), stamp))
        })
    }
}

/// Without code blocks, quoted lines, and the tokens for people, channels and custom emoji.
fn clean(message: &str) -> String {
    let pieces: Vec<_> = message.split("```").collect();
    let is_prose = |index: usize| index.is_multiple_of(2) || index + 1 == pieces.len();
    let prose: String =
        pieces.iter().enumerate().filter(|(index, _)| is_prose(*index)).map(|(_, piece)| *piece).collect();
    let own = prose.lines().take_while(|line| !line.starts_with(">>> ")).filter(|line| !line.starts_with("> "));
    text::replace_spans(&own.collect::<Vec<_>>().join("\n"), "<", ">", |token| {
        let is_marked = ["@", "#", ":", "a:"].iter().any(|mark| token.starts_with(mark));
        (is_marked && token.ends_with(|last: char| last.is_ascii_digit()) && !token.contains(' ')).then_some("")
    })
}
