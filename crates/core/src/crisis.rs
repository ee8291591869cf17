//! Crisis lines by country. They were checked against web pages, and no number was dialled.

use std::str::FromStr;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// The day that this list was drawn up. Show it with the lines.
pub const AS_OF: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 2).unwrap();

/// In JSON, its ISO 3166 code in small letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Country {
    #[default]
    Ph,
    Us,
    Ca,
    Gb,
    Ie,
    Au,
    Nz,
    In,
    /// Anywhere else. It has no lines.
    Other,
}

/// A service that answers at any hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub name: &'static str,
    pub call: &'static [&'static str],
    pub text: Option<&'static str>,
}

impl Country {
    pub const ALL: [Self; 9] =
        [Self::Ph, Self::Us, Self::Ca, Self::Gb, Self::Ie, Self::Au, Self::Nz, Self::In, Self::Other];

    pub fn code(self) -> &'static str {
        ["ph", "us", "ca", "gb", "ie", "au", "nz", "in", "other"][self as usize]
    }

    pub fn lines(self) -> &'static [Line] {
        const SAMARITANS: Line = Line { name: "Samaritans", call: &["116 123"], text: None };
        match self {
            // 1553 is for landlines, so the mobile numbers always go with it.
            Self::Ph => {
                &[Line { name: "NCMH Crisis Hotline", call: &["1553", "0917-899-8727", "0919-057-1553"], text: None }]
            }
            Self::Us => &[Line { name: "Suicide & Crisis Lifeline", call: &["988"], text: Some("988") }],
            Self::Ca => &[Line { name: "Suicide Crisis Helpline", call: &["9-8-8"], text: Some("9-8-8") }],
            Self::Gb => &[SAMARITANS],
            Self::Ie => &[SAMARITANS, Line { name: "Pieta", call: &["1800 247 247"], text: None }],
            Self::Au => &[Line { name: "Lifeline", call: &["13 11 14"], text: Some("0477 13 11 14") }],
            Self::Nz => &[Line { name: "Need to talk?", call: &["1737"], text: Some("1737") }],
            Self::In => &[Line { name: "Tele-MANAS", call: &["14416", "1-800-891-4416"], text: None }],
            Self::Other => &[],
        }
    }

    pub fn emergency(self) -> &'static [&'static str] {
        match self {
            Self::Ph | Self::Us | Self::Ca => &["911"],
            Self::Gb => &["999"],
            Self::Ie => &["112", "999"],
            Self::Au => &["000"],
            Self::Nz => &["111"],
            Self::In => &["112"],
            Self::Other => &[],
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("there are no crisis lines for {0:?}; choose from {codes}", codes = Country::ALL.map(Country::code).join(", "))]
pub struct UnknownCountry(pub String);

impl FromStr for Country {
    type Err = UnknownCountry;

    fn from_str(code: &str) -> Result<Self, UnknownCountry> {
        let wanted = if code.eq_ignore_ascii_case("uk") { "gb" } else { code };
        let country = Self::ALL.into_iter().find(|country| country.code().eq_ignore_ascii_case(wanted));
        country.ok_or_else(|| UnknownCountry(code.to_owned()))
    }
}
