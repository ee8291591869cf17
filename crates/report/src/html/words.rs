//! The report's strings in one language, and the phrases that several sections share.

use std::ops::Deref;

use chrono::{Datelike, NaiveDate};
use tala_core::findings::{Count, NotEnough, Sample, Share, Topic};
use tala_locale::{Arguments, Catalog, Language};

static TEXT: Catalog = Catalog::new(
    include_str!("../../../../www/locales/en/report.txt"),
    include_str!("../../../../www/locales/fil/report.txt"),
);

#[derive(Clone, Copy)]
pub struct Words(pub Language);

impl Deref for Words {
    type Target = Language;

    fn deref(&self) -> &Language {
        &self.0
    }
}

impl Words {
    pub fn text(self, key: &str) -> String {
        TEXT.text(self.0, key).to_owned()
    }

    pub fn fill(self, key: &str, arguments: Arguments) -> String {
        TEXT.format(self.0, key, arguments)
    }

    pub fn plural(self, key: &str, n: u32, arguments: Arguments) -> String {
        TEXT.plural(self.0, key, n as usize, arguments)
    }

    /// The phrase for `n`, unless there are none.
    pub fn if_any(self, key: &str, n: u32) -> Option<String> {
        (n > 0).then(|| self.plural(key, n, &[]))
    }

    pub fn count(self, n: u32) -> String {
        self.number(n as usize)
    }

    /// "March 2024"
    pub fn month_of_year(self, date: NaiveDate) -> String {
        format!("{} {}", self.month(date), date.year())
    }

    pub fn span(self, first: NaiveDate, last: NaiveDate) -> String {
        match first == last {
            true => self.date(first),
            false => self.fill("say.span", &[("first", &self.date(first)), ("last", &self.date(last))]),
        }
    }

    /// "12 posts on 5 days", or "12 posts" where they have no days.
    pub fn posts(self, count: Count) -> String {
        let posts = self.plural("say.posts", count.posts, &[]);
        self.if_any("say.on_days", count.days).map_or(posts.clone(), |days| format!("{posts} {days}"))
    }

    /// "12 of 70 posts"
    pub fn of(self, share: Share) -> String {
        match share.counted.posts {
            0 => self.text("say.no_posts"),
            counted => self.plural("say.of", counted, &[("flagged", &self.count(share.flagged.posts))]),
        }
    }

    /// "12 of 70 posts (17%)", with no percentage of only a few posts.
    pub fn share(self, share: Share) -> String {
        match share.firm_rate() {
            Some(rate) => format!("{} ({})", self.of(share), self.percent(rate)),
            None => self.of(share),
        }
    }

    /// Within a sentence. The names have commas of their own.
    pub fn topics(self, topics: &[Topic]) -> String {
        Vec::from_iter(topics.iter().map(|&topic| self.topic(topic).to_lowercase())).join("; ")
    }

    /// `about` says what cannot be said.
    pub fn not_enough(self, about: &str, NotEnough { of, have, need }: NotEnough) -> String {
        let key = match of {
            Sample::Posts => "few.posts",
            Sample::DatedPosts => "few.dated",
            Sample::PostsWithAnHour => "few.hour",
            Sample::PostsBefore => "few.before",
            Sample::PostsAfter => "few.after",
        };
        let have = Count { days: if need.days == 0 { 0 } else { have.days }, ..have };
        format!("{}: {}", self.text(about), self.fill(key, &[("have", &self.posts(have)), ("need", &self.posts(need))]))
    }
}

/// A user's text on one line, with nothing that reorders or controls the text around it.
pub fn one_line(text: &str) -> String {
    let is_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || is_direction(c));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// [`one_line`], in at most `most` characters and an ellipsis.
pub fn clipped(text: &str, most: usize) -> String {
    let line = one_line(text);
    line.char_indices().nth(most).map_or(line.clone(), |(end, _)| format!("{}…", line[..end].trim_end()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_languages_have_every_string_and_no_other() {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
        assert_eq!(super::TEXT.problems(source.as_ref()).unwrap(), [""; 0]);
    }
}
