//! The ways in which people and programs write a day and a time of day.

use std::sync::LazyLock;

use chrono::{FixedOffset, NaiveTime, Weekday};
use regex_lite::{Captures, Regex};
use tala_core::import::DateOrder;

use super::{Day, Stamp, date};

const WEEKDAY: &str = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|martes|miy|huw|biy|sab|lin)[a-z]*\.?,?~+)?";

pub fn leading(text: &str) -> Option<(Stamp, &str)> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:t|,?~*(?:(?:at|nang|@|-|·)~+)?)"));
    static SPAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d\d?:\d\d(?:~?[ap]m)?)~?-\d\d:\d\d"));
    if let Some((clock, rest)) = leading_clock(text)
        && let Some((day, rest)) = leading_day(rest.trim_start_matches([',', ' ', '·']))
    {
        return Some((Stamp { day, ..clock }, rest));
    }
    let (day, rest) = leading_day(text)?;
    let after_joint = &rest[JOINT.find(rest).map_or(0, |joint| joint.end())..];
    let is_iso = rest.starts_with('T');
    let (clock, rest) = leading_clock(after_joint).map_or((Stamp::default(), rest), |(clock, after)| {
        // 10:00-11:00 is an hour of the day, and no offset from UTC.
        match clock.offset.filter(|_| !is_iso).and_then(|_| SPAN.captures(after_joint)) {
            Some(span) => (Stamp { offset: None, ..clock }, &after_joint[span[1].len()..]),
            None => (clock, after),
        }
    });
    Some((Stamp { day, ..clock }, rest))
}

/// A pattern that ignores case, and in which `~` is any of the spaces that phones put in times.
pub fn pattern(source: &str) -> Regex {
    let source = format!("(?i){}", source.replace('~', r"[ \x{a0}\x{202f}\x{2009}]"));
    Regex::new(&source).expect("patterns are constants, and the tests use each")
}

fn digits(found: &Captures, group: usize) -> Option<u16> {
    found.get(group)?.as_str().parse().ok()
}

/// A month's number, from its English or Filipino name or the start of it.
fn month(name: &str) -> Option<u16> {
    const NAMES: &str = "january february march april may june july august september october november december \
        enero pebrero marso abril mayo hunyo hulyo agosto setyembre oktubre nobyembre disyembre";
    let name = name.to_ascii_lowercase();
    NAMES.split(' ').position(|full| name.len() >= 3 && full.starts_with(&name)).map(|index| index as u16 % 12 + 1)
}

fn leading_day(text: &str) -> Option<(Day, &str)> {
    static DAY: LazyLock<Regex> = LazyLock::new(|| {
        let forms = concat!(
            r"(\d{1,4})(?:[/年-]|\.~?)(\d{1,2})(?:[/月-]|\.~?)(\d{1,4})(?:日|\.~)?",
            r"|([a-z]{3,9})\.?(?:~+|-)(\d{1,2})(?:st|nd|rd|th)?(?:,~*|~+|-)(\d{4})",
            r"|(\d{1,2})(?:st|nd|rd|th|\.)?(?:~+|[/-])(?:of~)?([a-z]{3,9})(?:\.?,?(?:~+|[/-])(\d{4})|[/-](\d\d))",
        );
        pattern(&format!("^{WEEKDAY}(?:{forms})"))
    });
    let found = DAY.captures(text)?;
    let rest = &text[found[0].len()..];
    let number = |group| digits(&found, group);
    let day = if let Some(first) = found.get(1) {
        let day = Day::Numbers([number(1)?, number(2)?, number(3)?]);
        // A year has two digits or four, so that 1.2.3 is not a date.
        match (first.len(), found[3].len()) {
            (4, 1 | 2) => Day::Known(day.date(DateOrder::YearFirst)?),
            (1 | 2, 2 | 4) => day.date(DateOrder::DayFirst).or(day.date(DateOrder::MonthFirst)).map(|_| day)?,
            _ => return None,
        }
    } else if let Some(name) = found.get(4) {
        Day::Known(date(number(6)?, month(name.as_str())?, number(5)?)?)
    } else {
        Day::Known(date(number(9).or(number(10))?, month(&found[8])?, number(7)?)?)
    };
    let runs_on =
        rest.starts_with(|next: char| next.is_ascii_digit()) && found[0].ends_with(|last: char| last.is_ascii_digit());
    (!runs_on).then_some((day, rest))
}

/// The month and the day, as in `March 5`, that `text` starts with, and what follows them.
pub fn leading_yearless(text: &str) -> Option<(u32, u32, &str)> {
    static DAY: LazyLock<Regex> = LazyLock::new(|| {
        let (month, day) = (r"([a-z]{3,9})\.?", r"(\d\d?)(?:st|nd|rd|th)?");
        pattern(&format!("^{WEEKDAY}(?:{month}~{day}|{day}~(?:of~)?{month})"))
    });
    let found = DAY.captures(text)?;
    let (month, day) = (month(found.get(1).or(found.get(4))?.as_str())?, digits(&found, 2).or(digits(&found, 3))?);
    Some((month.into(), day.into(), &text[found[0].len()..]))
}

/// The day of the week that `text` starts with, as a word of its own, and what follows it.
pub fn leading_weekday(text: &str) -> Option<(Weekday, &str)> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:(mon(?:day)?|lunes)|(tue(?:sday|s)?|martes)|(wed(?:nesday)?|miyerk[ou]les)|(thu(?:rsday|rs?)?|huwebes)",
            r"|(fri(?:day)?|biyernes)|(sat(?:urday)?|sabado)|(sun(?:day)?|linggo))",
        ))
    });
    let found = NAME.captures(text)?;
    let day = (0..7u8).find(|&day| found.get(usize::from(day) + 1).is_some())?;
    let rest = &text[found[0].len()..];
    Weekday::try_from(day).ok().filter(|_| !rest.starts_with(char::is_alphanumeric)).map(|day| (day, rest))
}

/// The time of day that `text` starts with, and what follows it.
pub fn leading_clock(text: &str) -> Option<(Stamp, &str)> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:(上午|凌晨|清晨|早上|午前|오전)|(下午|中午|傍晚|晚上|午後|오후))?~?",
            r"(\d{1,2})(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)?",
            r"(?:~?([ap])\.?~?m\b\.?|~ng~(umaga|madaling[ -]araw|tanghali|hapon|gabi)\b)?",
            r"(z\b|~?(?:utc|gmt)(?:[+-]\d\d?(?::?\d\d)?)?\b|~?[+-]\d\d:?\d\d\b|[+-]\d\d$)?",
        ))
    });
    let found = CLOCK.captures(text)?;
    let rest = &text[found[0].len()..];
    let hour = digits(&found, 3)?;
    let half = found.get(6).or(found.get(7)).map(|half| match &*half.as_str().to_ascii_lowercase() {
        "p" | "hapon" => true,
        // Noon starts at eleven, and night runs on past midnight.
        "tanghali" => hour != 11,
        "gabi" => (5..12).contains(&hour),
        _ => false,
    });
    let is_afternoon = half.or(found.get(1).map(|_| false)).or(found.get(2).map(|_| true));
    let hour = match (hour, is_afternoon) {
        (hour @ 0..=12, Some(is_afternoon)) => hour % 12 + 12 * u16::from(is_afternoon),
        (hour, _) => hour,
    };
    let minute = digits(&found, 4).or(half.map(|_| 0))?;
    let clock = NaiveTime::from_hms_opt(hour.into(), minute.into(), digits(&found, 5).unwrap_or(0).into())?;
    let offset = match found.get(8) {
        Some(offset) => Some(utc_offset(offset.as_str())?),
        None => None,
    };
    let runs_on = rest.starts_with(|next: char| next.is_ascii_digit());
    (!runs_on).then_some((Stamp { day: Day::Absent, clock: Some(clock), offset }, rest))
}

fn utc_offset(text: &str) -> Option<FixedOffset> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let number: i32 = digits.parse().unwrap_or(0);
    let minutes = if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 };
    FixedOffset::east_opt(60 * if text.contains('-') { -minutes } else { minutes })
}
