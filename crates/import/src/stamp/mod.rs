//! A time as far as a file gives it.

mod order;
mod spelling;

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, Utc};
use tala_core::Time;
use tala_core::import::DateOrder;

pub use self::order::possible_orders;
pub use self::spelling::{leading_clock, leading_weekday, leading_yearless, pattern};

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
        let instant = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_str(text, X_STYLE));
        // The patterns read this commonest form too, several times more slowly.
        let plain = || {
            let (clock, zone) = NaiveDateTime::parse_and_remainder(text, "%F %T").ok()?;
            let stamp = Self::from(Some(clock).filter(|clock| clock.year() >= 1900)?);
            match zone {
                "" => Some(stamp),
                " UTC" => Some(stamp.assume_utc()),
                _ => None,
            }
        };
        let spelled = || {
            let (stamp, rest) = Self::leading(text)?;
            // A zone's abbreviation says little (PST is both Pacific and Philippine), so the clock stands as it is.
            let rest = rest.trim();
            let names_zone = rest.starts_with(['(', '[']) || (rest.len() > 2 && !rest.contains(char::is_whitespace));
            (rest.is_empty() || (stamp.clock.is_some() && names_zone)).then_some(stamp)
        };
        let stamp = instant.ok().map(Self::from).or_else(plain).or_else(|| Self::number(text)).or_else(spelled);
        stamp.filter(|stamp| stamp.day != Day::Unread)
    }

    /// All of `text`, as a time of day.
    pub fn parse_clock(text: &str) -> Option<Self> {
        leading_clock(text.trim()).filter(|(_, rest)| rest.is_empty()).map(|(stamp, _)| stamp)
    }

    /// The date, with perhaps a time, that `text` starts with, and what follows it.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        spelling::leading(text)
    }

    fn number(text: &str) -> Option<Self> {
        // A spreadsheet saves a long number as 1.70958E+12, which is hours or weeks out.
        let number: f64 = text.replace(',', ".").parse().ok().filter(|_| !text.contains(['e', 'E']))?;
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

    /// A spreadsheet writes a bare date as its midnight. Far fewer than one real time in five is on it.
    pub fn midnights_are_dates(column: impl Iterator<Item = Self> + Clone) -> bool {
        let midnights = column.clone().filter(|stamp| stamp.is_midnight()).count();
        midnights > 1 && 5 * midnights > column.filter(|stamp| stamp.clock.is_some()).count()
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

fn date(year: u16, month: u16, day: u16) -> Option<NaiveDate> {
    let year = match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        1900..2200 => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
}
