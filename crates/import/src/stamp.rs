//! Times as files spell them.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, Utc};
use regex_lite::{Captures, Regex};
use tala_core::Time;
use tala_core::import::DateOrder;

/// A time whose day may still wait on the order of the file's dates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub day: Day,
    pub clock: Option<NaiveTime>,
    pub offset: Option<FixedOffset>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Day {
    #[default]
    Absent,
    /// Something was there, and it made no sense.
    Unread,
    Known(NaiveDate),
    /// Three numbers, as written.
    Numbers([u16; 3]),
}

impl Day {
    pub fn date(self, order: DateOrder) -> Option<NaiveDate> {
        match (self, order) {
            (Self::Absent | Self::Unread, _) => None,
            (Self::Known(date), _) => Some(date),
            (Self::Numbers([day, month, year]), DateOrder::DayFirst)
            | (Self::Numbers([month, day, year]), DateOrder::MonthFirst)
            | (Self::Numbers([year, month, day]), DateOrder::YearFirst) => date(year, month, day),
        }
    }
}

impl From<DateTime<FixedOffset>> for Stamp {
    fn from(instant: DateTime<FixedOffset>) -> Self {
        Self { offset: Some(*instant.offset()), ..instant.naive_local().into() }
    }
}

impl From<NaiveDateTime> for Stamp {
    fn from(clock: NaiveDateTime) -> Self {
        Self { clock: Some(clock.time()), ..clock.date().into() }
    }
}

impl From<NaiveDate> for Stamp {
    fn from(date: NaiveDate) -> Self {
        let day = if (1900..2200).contains(&date.year()) { Day::Known(date) } else { Day::Unread };
        Self { day, ..Self::default() }
    }
}

impl Stamp {
    /// All of `text`, as a date with perhaps a time, a Unix time or a spreadsheet's count of days.
    pub fn parse(text: &str) -> Option<Self> {
        const X_STYLE: &str = "%a %b %d %H:%M:%S %z %Y";
        let text = text.trim();
        let standard = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_str(text, X_STYLE));
        let spelled = || {
            let (stamp, rest) = Self::leading(text)?;
            // A zone's abbreviation says little (PST is both Pacific and Philippine), so the clock stands as it is.
            let rest = rest.trim();
            let names_zone = rest.starts_with(['(', '[']) || (rest.len() > 2 && !rest.contains(char::is_whitespace));
            (rest.is_empty() || (stamp.clock.is_some() && names_zone)).then_some(stamp)
        };
        let stamp = standard.ok().map(Self::from).or_else(|| Self::number(text)).or_else(spelled);
        stamp.filter(|stamp| stamp.day != Day::Unread)
    }

    /// All of `text`, as a time of day.
    pub fn parse_clock(text: &str) -> Option<Self> {
        leading_clock(text.trim()).filter(|(_, rest)| rest.is_empty()).map(|(stamp, _)| stamp)
    }

    /// The date, with perhaps a time, that `text` starts with, and what follows it.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        static JOINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:t|,?~*(?:(?:at|nang|@|-|·)~+)?)"));
        if let Some((clock, rest)) = leading_clock(text)
            && let Some((day, rest)) = leading_day(rest.trim_start_matches([',', ' ', '·']))
        {
            return Some((Self { day, ..clock }, rest));
        }
        let (day, rest) = leading_day(text)?;
        let after_joint = &rest[JOINT.find(rest).map_or(0, |joint| joint.end())..];
        let (clock, rest) = leading_clock(after_joint).unwrap_or((Self::default(), rest));
        Some((Self { day, ..clock }, rest))
    }

    fn number(text: &str) -> Option<Self> {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        let whole = number as i64;
        let utc = |instant: Option<DateTime<Utc>>| instant.map(|instant| instant.fixed_offset().into());
        match whole {
            20_000..80_000 => {
                let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
                let clock = epoch + TimeDelta::seconds((number * 86_400.0).round() as i64);
                Some(if number.fract() == 0.0 { clock.date().into() } else { clock.into() })
            }
            19_000_101..22_000_101 => NaiveDate::parse_from_str(text, "%Y%m%d").ok().map(Self::from),
            100_000_000..10_000_000_000 => utc(DateTime::from_timestamp(whole, 0)),
            100_000_000_000..10_000_000_000_000 => utc(DateTime::from_timestamp_millis(whole)),
            100_000_000_000_000..10_000_000_000_000_000 => utc(DateTime::from_timestamp_micros(whole)),
            _ => None,
        }
    }

    /// For formats whose times are UTC and do not say so.
    pub fn assume_utc(self) -> Self {
        Self { offset: self.offset.or(Some(Utc.fix())), ..self }
    }

    pub fn date_only(self) -> Self {
        Self { day: self.day, ..Self::default() }
    }

    pub fn is_midnight(self) -> bool {
        self.clock == Some(NaiveTime::MIN)
    }

    /// A date that cannot be read in `order` is read in the order that it can be.
    pub fn time(self, order: DateOrder) -> Time {
        let orders = [order, DateOrder::DayFirst, DateOrder::MonthFirst];
        match (orders.into_iter().find_map(|order| self.day.date(order)), self.clock, self.offset) {
            (None, ..) => Time::Unknown,
            (Some(date), None, _) => Time::Date(date),
            (Some(date), Some(clock), None) => Time::WallClock(date.and_time(clock)),
            (Some(date), Some(clock), Some(offset)) => {
                date.and_time(clock).and_local_timezone(offset).single().map_or(Time::Unknown, Time::Instant)
            }
        }
    }

    /// The moment, if the stamp fixes one.
    pub fn instant(self) -> Option<DateTime<FixedOffset>> {
        match (self.day, self.time(DateOrder::DayFirst)) {
            (Day::Known(_), Time::Instant(instant)) => Some(instant),
            _ => None,
        }
    }
}

/// A pattern that ignores case, and in which `~` is any of the spaces that phones put in times.
pub fn pattern(source: &str) -> Regex {
    let source = format!("(?i){}", source.replace('~', r"[ \x{a0}\x{202f}\x{2009}]"));
    Regex::new(&source).expect("patterns are constants, and the tests use each")
}

fn digits(found: &Captures, group: usize) -> Option<u16> {
    found.get(group)?.as_str().parse().ok()
}

fn date(year: u16, month: u16, day: u16) -> Option<NaiveDate> {
    let year = match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        1900..2200 => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
}

/// A month's number, from its English or Filipino name or the start of it.
pub fn month(name: &str) -> Option<u16> {
    const NAMES: &str = "january february march april may june july august september october november december \
        enero pebrero marso abril mayo hunyo hulyo agosto setyembre oktubre nobyembre disyembre";
    let name = name.to_ascii_lowercase();
    NAMES.split(' ').position(|full| name.len() >= 3 && full.starts_with(&name)).map(|index| index as u16 % 12 + 1)
}

fn leading_day(text: &str) -> Option<(Day, &str)> {
    static DAY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|martes|miy|huw|biy|sab|lin)[a-z]*\.?,?~+)?(?:",
            r"(\d{1,4})(?:[/年-]|\.~?)(\d{1,2})(?:[/月-]|\.~?)(\d{1,4})(?:日|\.~)?",
            r"|([a-z]{3,9})\.?[ -](\d{1,2})(?:st|nd|rd|th)?(?:,~?|[ -])(\d{4})",
            r"|(\d{1,2})(?:st|nd|rd|th|\.)?[ /-](?:of )?([a-z]{3,9})(?:\.?,?[ /-](\d{4})|[/-](\d\d)))",
        ))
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

/// The time of day that `text` starts with, and what follows it.
fn leading_clock(text: &str) -> Option<(Stamp, &str)> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:(上午|凌晨|清晨|早上|午前|오전)|(下午|中午|傍晚|晚上|午後|오후))?~?",
            r"(\d{1,2})(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)?(?:~?([ap])\.?~?m\b\.?)?",
            r"(z\b|~?(?:utc|gmt)(?:[+-]\d\d?(?::?\d\d)?)?\b|~?[+-]\d\d:?\d\d\b|[+-]\d\d$)?",
        ))
    });
    let found = CLOCK.captures(text)?;
    let rest = &text[found[0].len()..];
    let half = found.get(6).map(|half| half.as_str().eq_ignore_ascii_case("p"));
    let is_afternoon = half.or(found.get(1).map(|_| false)).or(found.get(2).map(|_| true));
    let hour = match (digits(&found, 3)?, is_afternoon) {
        (hour @ 0..=12, Some(is_afternoon)) => hour % 12 + 12 * u16::from(is_afternoon),
        (hour, _) => hour,
    };
    let minute = digits(&found, 4).or(half.map(|_| 0))?;
    let clock = NaiveTime::from_hms_opt(hour.into(), minute.into(), digits(&found, 5).unwrap_or(0).into())?;
    let offset = match found.get(7) {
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

/// The orders in which a file's dates could be meant. With `in_sequence`, the file is known to run forward in time.
pub fn possible_orders(days: &[Day], in_sequence: bool) -> Vec<DateOrder> {
    use DateOrder::{DayFirst, MonthFirst, YearFirst};
    let read = |order| days.iter().map(|day| day.date(order)).collect::<Option<Vec<_>>>();
    let span =
        |dates: &[NaiveDate]| dates.last().zip(dates.first()).map_or(0, |(last, first)| (*last - *first).num_days());
    let mut readings: Vec<_> =
        [DayFirst, MonthFirst].into_iter().filter_map(|order| Some((order, read(order)?))).collect();
    if in_sequence {
        if readings.iter().any(|(_, dates)| dates.is_sorted()) {
            readings.retain(|(_, dates)| dates.is_sorted());
        }
        // Read with its year last, a run of days such as 24/03/15, 24/03/16 is a run of years, or out of order.
        if let Some(dates) = read(YearFirst).filter(|dates| dates.is_sorted())
            && readings.iter().all(|(_, other)| !other.is_sorted() || span(other) > 100 * span(&dates))
        {
            readings.push((YearFirst, dates));
        }
    }
    readings.dedup_by(|(_, a), (_, b)| a == b);
    if readings.is_empty() {
        vec![DayFirst, MonthFirst]
    } else {
        readings.into_iter().map(|(order, _)| order).collect()
    }
}
