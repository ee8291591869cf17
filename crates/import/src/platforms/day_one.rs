//! Day One journals.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format};

use super::{Claim, Platform, objects, optional, utc};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::{Zone, text};

pub struct DayOne;

impl Platform for DayOne {
    fn format(&self) -> Format {
        Format::DayOne
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_empty = file.has("/metadata/version") && file.has("/entries") && !file.has("/entries/*");
        (is_empty || file.has_any(&["/entries/*/creationDate", "/entries/*/richText"])).then_some(Claim::Posts)
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        objects(reader, &["/entries/*"], out, entry)
    }
}

fn entry(entry: &Value, out: &mut Collector) -> Option<()> {
    let is_picture = |inside: &str| inside.contains("](dayone-moment:").then_some("");
    let text = text::unescape_markdown(&text::replace_spans(optional(&entry["text"])?, "![", ")", is_picture));
    let own_zone = entry["timeZone"].as_str().and_then(|name| name.parse::<Zone>().ok());
    let written = utc(&entry["creationDate"], out);
    let local = written.instant().map(|instant| own_zone.unwrap_or(out.context.zone).local(instant.naive_utc()));
    let stamp = local.map_or(written, Stamp::from);
    // An all-day entry is stamped at its own midnight.
    let stamp = if entry["isAllDay"] == true { stamp.date_only() } else { stamp };
    out.keep(&text, stamp).own_zone = own_zone.is_some();
    Some(())
}
