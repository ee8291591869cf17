//! IANA time zones.

use std::str::FromStr;

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::{TZ_VARIANTS, Tz};
use tala_core::import::{Source, UnknownZone};

/// Parsed from its name, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone(Tz);

impl FromStr for Zone {
    type Err = UnknownZone;

    fn from_str(name: &str) -> Result<Self, UnknownZone> {
        let zone = TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(name.trim()));
        zone.map(Self).ok_or_else(|| UnknownZone(name.to_owned()))
    }
}

impl Zone {
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Moves a source into this zone, without reading its files again.
    pub fn apply(self, source: &mut Source) {
        source.set_zone(self.name(), |utc| self.offset_at(utc));
    }

    /// The moment at which this zone's clocks showed `clock`: the first if they showed it twice, and by the offset
    /// before the change if they skipped it. The hour is never altered.
    pub fn moment(self, clock: NaiveDateTime) -> Option<DateTime<FixedOffset>> {
        let offset = match self.0.offset_from_local_datetime(&clock).earliest() {
            Some(offset) => offset.fix(),
            None => self.offset_at(clock.checked_sub_signed(TimeDelta::days(1))?),
        };
        clock.and_local_timezone(offset).single()
    }

    /// What this zone's clocks show at a UTC time.
    pub fn local(self, utc: NaiveDateTime) -> DateTime<FixedOffset> {
        self.offset_at(utc).from_utc_datetime(&utc)
    }

    fn offset_at(self, utc: NaiveDateTime) -> FixedOffset {
        self.0.offset_from_utc_datetime(&utc).fix()
    }
}
