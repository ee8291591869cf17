//! What the pages of X and Facebook have in common.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta};
use regex_lite::Regex;
use tala_core::import::Notice;

use crate::collector::Collector;
use crate::stamp::{self, Stamp, pattern};

/// A line that is only a time as a page shows it. An age such as `3h` gives a date and no hour, and one in weeks or
/// years gives neither.
pub fn time(line: &str, now: NaiveDateTime) -> Option<Stamp> {
    static AGE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(\d{1,3})~?(s|m|h|d|w|y|secs?|mins?|hrs?|minutes?|hours?|days?|weeks?|years?|oras|araw)(?: ago)?$")
    });
    let line = line.trim().trim_end_matches(['·', ' ', '\u{a0}']);
    if line.len() > 60 || line.parse::<f64>().is_ok() {
        return None;
    }
    if matches!(line, "Just now" | "Now" | "now") {
        return Some(now.date().into());
    }
    if let Some(age) = AGE.captures(line) {
        let seconds = match age[2].as_bytes()[0] {
            b's' => 1,
            b'm' => 60,
            b'h' | b'o' => 3600,
            b'd' | b'a' => 86_400,
            b'w' | b'y' => return Some(Stamp::default()),
            // `5M` is a count.
            _ => return None,
        };
        return Some(now.checked_sub_signed(TimeDelta::seconds(seconds * age[1].parse::<i64>().ok()?))?.date().into());
    }
    Stamp::leading(line)
        .filter(|(_, rest)| rest.is_empty())
        .map(|(stamp, _)| stamp)
        .or_else(|| recent(line, now.date()))
}

/// A page leaves the year out of recent dates.
fn recent(line: &str, today: NaiveDate) -> Option<Stamp> {
    let (date, rest) = match ["Yesterday", "Kahapon"].iter().find_map(|word| line.strip_prefix(word)) {
        Some(rest) => (today.pred_opt()?, rest),
        None => {
            let (month, day, rest) = stamp::leading_yearless(line)?;
            let mut dates = (0..=4).filter_map(|back| NaiveDate::from_ymd_opt(today.year() - back, month, day));
            (dates.find(|&date| date <= today)?, rest)
        }
    };
    let clock = match rest {
        "" => None,
        _ => Stamp::parse_clock(rest.strip_prefix(" at ").or(rest.strip_prefix(" nang "))?)?.clock,
    };
    Some(Stamp { clock, ..date.into() })
}

/// A bare count, such as `12` or `1.2K`.
pub fn is_count(line: &str) -> bool {
    let digits = line.trim().trim_end_matches(['K', 'M']);
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.chars().all(|it| it.is_ascii_digit() || it == '.' || it == ',')
}

pub fn note_cut_short(count: usize, out: &mut Collector) {
    out.notices.extend((count > 0).then_some(Notice::CutShort { count }));
}
