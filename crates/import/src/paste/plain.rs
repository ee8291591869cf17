//! Plain text, in which a post may start with its date.

use chrono::Datelike;
use tala_core::import::{DateOrder, Fault, Split};

use crate::collector::Collector;
use crate::stamp::{self, Day, Stamp};
use crate::text;

/// What may stand before a heading.
const MARKS: [char; 8] = ['[', '(', '#', '*', '•', '-', ' ', '\u{feff}'];

pub fn read(text: &str, split: Split, out: &mut Collector) -> Result<(), Fault> {
    let has_blank_line = || text::lines(text.trim()).any(|line| line.trim().is_empty());
    let by_line = split == Split::Lines || (split == Split::Auto && !has_blank_line());
    let mut post = Unfinished::default();
    for (number, line) in (1..).zip(text::lines(text)) {
        out.at_line(number)?;
        let is_first = post.words.is_empty() && post.heading.is_empty();
        let may_be_dated = split == Split::Auto || is_first || (split != Split::Whole && post.words.is_empty());
        if may_be_dated && let Some((stamp, written, words)) = dated(line) {
            post.end_section(out);
            post.stamp = out.witness(stamp, written);
            post.words.push_str(words);
            if words.is_empty() {
                (post.heading, post.day) = (line, stamp.date_only());
            }
        } else if may_be_dated && let Some(written) = yearless(line).or_else(|| post.other_weekday(line)) {
            // What follows is not of the day above, and no date is made up for it.
            post.end_section(out);
            post.stamp = out.unread(written);
            post.day = post.stamp;
            post.words.push_str(line.trim_end());
        } else if !line.trim().is_empty() || !post.words.is_empty() {
            post.words.push_str(line.trim_end());
        }
        if by_line || (split != Split::Whole && line.trim().is_empty()) {
            post.end(out);
        } else if !post.words.is_empty() {
            post.words.push('\n');
        }
    }
    post.end_section(out);
    Ok(())
}

#[derive(Default)]
struct Unfinished<'a> {
    words: String,
    stamp: Stamp,
    /// The day of a date on a line of its own, which holds until the next date.
    day: Stamp,
    /// That line, until a post comes under it.
    heading: &'a str,
}

impl Unfinished<'_> {
    /// A weekday that labels a line after a dated day's posts, and is not that day's own.
    fn other_weekday<'l>(&self, line: &'l str) -> Option<&'l str> {
        let follows_posts = self.day != Stamp::default() && (self.heading.is_empty() || !self.words.is_empty());
        let start = Some(line.trim().trim_start_matches(MARKS)).filter(|_| follows_posts)?;
        let (weekday, after) = stamp::leading_weekday(start)?;
        let is_own = [DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .any(|order| self.day.day.date(order).is_some_and(|date| date.weekday() == weekday));
        (!is_own && ends_label(after)).then(|| &start[..start.len() - after.len()])
    }

    fn end(&mut self, out: &mut Collector) {
        if !self.words.is_empty() {
            out.keep(&std::mem::take(&mut self.words), self.stamp);
            (self.stamp, self.heading) = (self.day, "");
        }
    }

    /// A date with nothing under it is kept as words.
    fn end_section(&mut self, out: &mut Collector) {
        self.end(out);
        if !self.heading.is_empty() {
            out.keep(self.heading, Stamp::default());
        }
        *self = Self::default();
    }
}

/// The date that labels a line, as read and as written, and the words after it.
pub fn dated(line: &str) -> Option<(Stamp, &str, &str)> {
    const SEPARATORS: [char; 10] = [':', '-', '–', '—', ',', ';', '|', '\t', ']', ')'];
    let start = undecorated(line)?;
    let (stamp, after) = Stamp::leading(start)?;
    let written = &start[..start.len() - after.len()];
    let rest = Some(after.trim_start_matches([' ', '\u{a0}', '*'])).filter(|rest| !is_aside(rest)).unwrap_or_default();
    // "March 5, 2024 was the worst day" is a sentence about a date.
    let is_iso = matches!(stamp.day, Day::Known(_)) && !written.contains(char::is_alphabetic);
    let is_numeric = is_iso || matches!(stamp.day, Day::Numbers(_));
    let is_label = rest.is_empty() || rest.starts_with(SEPARATORS) || stamp.clock.is_some() || is_numeric;
    if !is_label || after.starts_with(char::is_alphanumeric) && !written.ends_with(' ') {
        return None;
    }
    // One separator goes, and a face such as `:(` stays.
    let rest = rest.strip_prefix([']', ')']).unwrap_or(rest).trim_start();
    let words = rest.strip_prefix(SEPARATORS).filter(|words| !words.starts_with(['(', ')', '\'', '_'])).unwrap_or(rest);
    Some((stamp, written, words.trim()))
}

/// A day with no year that labels a line.
fn yearless(line: &str) -> Option<&str> {
    let start = undecorated(line)?;
    let (.., after) = stamp::leading_yearless(start)?;
    ends_label(after).then(|| &start[..start.len() - after.len()])
}

/// Whether what follows the name of a day shows it to be a label, and not the start of a sentence.
fn ends_label(after: &str) -> bool {
    let rest = after.trim_start_matches([' ', '*']);
    is_aside(rest)
        || stamp::leading_clock(rest.trim_start_matches([',', ' '])).is_some_and(|(_, rest)| is_aside(rest))
        || rest.strip_prefix([':', '-', '–', '—', ']']).is_some_and(|words| !words.starts_with(char::is_numeric))
}

/// Whether the rest of a heading is at most a stop or the day of the week.
fn is_aside(rest: &str) -> bool {
    let bare = rest.trim_matches(|c: char| !c.is_alphanumeric());
    ["", "."].contains(&rest.trim()) || stamp::leading_weekday(bare).is_some_and(|(_, rest)| rest.is_empty())
}

/// A line from where its date would start. Every date has a digit near its start, and most lines have none.
fn undecorated(line: &str) -> Option<&str> {
    let start = line.trim().trim_start_matches(MARKS);
    let labelled = start.split_at_checked("date:".len()).filter(|(label, _)| label.eq_ignore_ascii_case("date:"));
    let start = labelled.map(|(_, rest)| rest).or(start.strip_prefix("Petsa:")).unwrap_or(start);
    Some(start.trim_start_matches(MARKS)).filter(|start| start.bytes().take(32).any(|byte| byte.is_ascii_digit()))
}
