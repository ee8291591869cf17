//! The two languages, and the words that the page and the report share.

use chrono::{Datelike, NaiveDate, Timelike, Weekday};
use tala_core::{
    Group, Symptom, Time,
    findings::{PartOfDay, Topic},
    import::Skip,
};

use crate::Catalog;

static NAMES: Catalog =
    Catalog::new(include_str!("../../../www/locales/en/names.txt"), include_str!("../../../www/locales/fil/names.txt"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    En,
    Fil,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::En, Self::Fil];

    /// From a BCP 47 tag, such as `en-PH`, `fil` or `tl`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::En),
            "fil" | "tl" => Some(Self::Fil),
            _ => None,
        }
    }

    pub fn code(self) -> &'static str {
        ["en", "fil"][self as usize]
    }

    /// In the language itself.
    pub fn name(self) -> &'static str {
        ["English", "Filipino"][self as usize]
    }

    /// Names describe the words, never the person. They start with a capital.
    pub fn symptom(self, symptom: Symptom) -> &'static str {
        NAMES.text(self, &format!("symptom.{symptom}"))
    }

    pub fn group(self, group: Group) -> &'static str {
        NAMES.text(self, &format!("group.{group}"))
    }

    pub fn topic(self, topic: Topic) -> &'static str {
        match topic {
            Topic::Any => NAMES.text(self, "group.any"),
            Topic::Group(group) => self.group(group),
        }
    }

    pub fn skip(self, why: Skip) -> &'static str {
        let key = match why {
            Skip::OtherAuthor => "skip.other_author",
            Skip::Repost => "skip.repost",
            Skip::Quote => "skip.quote",
            Skip::Forwarded => "skip.forwarded",
            Skip::System => "skip.system",
            Skip::NoText => "skip.no_text",
            Skip::Deleted => "skip.deleted",
            Skip::EarlierVersion => "skip.earlier_version",
            Skip::Private => "skip.private",
            Skip::Duplicate => "skip.duplicate",
            Skip::BadRecord => "skip.bad_record",
        };
        NAMES.text(self, key)
    }

    /// A sentence on how old the newest post is, in a unit that a reader can picture.
    pub fn newest_post(self, days: u32) -> String {
        let (key, n) = match days {
            0 => ("newest.today", 0),
            1..120 => ("newest.days", days),
            120..730 => ("newest.months", days * 12 / 365),
            _ => ("newest.years", days / 365),
        };
        NAMES.plural(self, key, n as usize, &[])
    }

    pub fn part_of_day(self, part: PartOfDay) -> &'static str {
        self.nth("time.parts", part as u32)
    }

    pub fn weekday(self, weekday: Weekday) -> &'static str {
        self.nth("time.weekdays", weekday.num_days_from_monday())
    }

    /// "March"
    pub fn month(self, date: NaiveDate) -> &'static str {
        self.nth("time.months", date.month0())
    }

    /// "Mar"
    pub fn short_month(self, date: NaiveDate) -> &'static str {
        &self.month(date)[..3]
    }

    /// "Mar 5, 2024"
    pub fn date(self, date: NaiveDate) -> String {
        format!("{} {}, {}", self.short_month(date), date.day(), date.year())
    }

    /// "Mar 5, 2024, 2:15 AM", with no more than the time knows, or "No date".
    pub fn time(self, time: Time) -> String {
        let Some(date) = time.date().map(|date| self.date(date)) else {
            return NAMES.text(self, "time.unknown").into();
        };
        let Some(clock) = time.clock() else { return date };
        let (afternoon, hour) = clock.hour12();
        format!("{date}, {hour}:{:02} {}", clock.minute(), if afternoon { "PM" } else { "AM" })
    }

    /// "2 AM", from an hour of 0 to 24.
    pub fn hour(self, hour: usize) -> String {
        format!("{} {}", (hour + 11) % 12 + 1, if hour % 24 < 12 { "AM" } else { "PM" })
    }

    /// "12,345"
    pub fn number(self, n: usize) -> String {
        if n < 1000 { n.to_string() } else { format!("{},{:03}", self.number(n / 1000), n % 1000) }
    }

    /// A share from 0 to 1, in whole percents. Only none shows as 0%, and only all as 100%.
    pub fn percent(self, share: f64) -> String {
        match (share * 100.0).round() as u32 {
            0 if share > 0.0 => "<1%".into(),
            100 if share < 1.0 => ">99%".into(),
            percent => format!("{percent}%"),
        }
    }

    /// "a, b and c"
    pub fn list(self, items: &[impl AsRef<str>]) -> String {
        let items = Vec::from_iter(items.iter().map(AsRef::as_ref));
        match items.split_last() {
            Some((last, [_, ..])) => {
                NAMES.format(self, "list.and", &[("first", &items[..items.len() - 1].join(", ")), ("last", last)])
            }
            _ => items.concat(),
        }
    }

    fn nth(self, key: &str, index: u32) -> &'static str {
        NAMES.text(self, key).split(", ").nth(index as usize).unwrap_or("???")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_has_a_name_in_both_languages() {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
        assert_eq!(NAMES.problems(source.as_ref()).unwrap(), [""; 0]);
        for language in Language::ALL {
            let symptoms = Symptom::ALL.map(|symptom| language.symptom(symptom));
            assert!(!symptoms.contains(&"?") && !Topic::all().map(|topic| language.topic(topic)).contains(&"?"));
        }
    }

    #[test]
    fn formats_times_and_numbers() {
        let clock = "2024-12-05T00:05:00".parse().unwrap();
        assert_eq!(Language::En.time(Time::WallClock(clock)), "Dec 5, 2024, 12:05 AM");
        assert_eq!(Language::Fil.time(Time::Date(clock.date())), "Dis 5, 2024");
        assert_eq!([0, 12, 23, 24].map(|hour| Language::En.hour(hour)), ["12 AM", "12 PM", "11 PM", "12 AM"]);
        assert_eq!(Language::En.number(1_002_030), "1,002,030");
        assert_eq!([0.0, 0.001, 0.126].map(|share| Language::En.percent(share)), ["0%", "<1%", "13%"]);
        assert_eq!([0.999, 1.0].map(|share| Language::En.percent(share)), [">99%", "100%"]);
        for (days, end) in
            [(1, "yesterday."), (119, "119 days old."), (400, "13 months old."), (4_258, "11 years old.")]
        {
            assert!(Language::En.newest_post(days).ends_with(end), "{days}");
        }
        assert_eq!(Language::Fil.list(&["a", "b", "c"]), "a, b at c");
        assert_eq!(Language::from_tag("TL-ph"), Some(Language::Fil));
    }
}
