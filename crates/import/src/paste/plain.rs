//! Plain text, in which a post may start with its date.

use tala_core::import::{Fault, Split};

use crate::collector::Collector;
use crate::stamp::{Day, Stamp};
use crate::text;

pub fn read(text: &str, split: Split, out: &mut Collector) -> Result<(), Fault> {
    let has_blank_line = || text::lines(text.trim()).any(|line| line.trim().is_empty());
    let by_line = split == Split::Lines || (split == Split::Auto && !has_blank_line());
    let mut post = Unfinished::default();
    for (number, line) in (1..).zip(text::lines(text)) {
        out.at_line(number)?;
        let is_first = post.words.is_empty() && post.heading.is_empty();
        let dated = (split == Split::Auto || is_first || (split != Split::Whole && post.words.is_empty()))
            .then(|| dated(line))
            .flatten();
        if let Some((stamp, written, words)) = dated {
            post.end_section(out);
            post.stamp = out.witness(stamp, written);
            post.words.push_str(words);
            if words.is_empty() {
                (post.heading, post.day) = (line, stamp.date_only());
            }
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
fn dated(line: &str) -> Option<(Stamp, &str, &str)> {
    const SEPARATORS: [char; 10] = [':', '-', '–', '—', ',', ';', '|', '\t', ']', ')'];
    let start = line.trim().trim_start_matches(['[', '(', '#', '*', '•', '-', ' ']);
    // Every date has a digit near its start, and most lines have none.
    let near = start.bytes().take(32).any(|byte| byte.is_ascii_digit());
    let (stamp, after) = near.then(|| Stamp::leading(start)).flatten()?;
    let written = &start[..start.len() - after.len()];
    let rest = after.trim_start_matches([' ', '*']);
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
