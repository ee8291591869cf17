//! Text copied off a page of X: a name, a handle, a dot and a date, and then the words.

use std::ops::Range;

use chrono::NaiveDateTime;
use tala_core::import::{Format, Skip};

use super::{page, plain};
use crate::collector::Collector;
use crate::stamp::Stamp;
use crate::text;

const LABELS: [&str; 17] = [
    "Pinned",
    "Quote",
    "Image",
    "GIF",
    "ALT",
    "Ad",
    "Show more",
    "Translate post",
    "Show translation",
    "Show this thread",
    "Show more replies",
    "Show replies",
    "Views",
    "Follow",
    "Subscribe",
    "Embedded video",
    "·",
];
/// What follows these is the rest of the page.
const ENDINGS: [&str; 7] = [
    "Who to follow",
    "You might like",
    "Trending now",
    "What’s happening",
    "Discover more",
    "Relevant people",
    "Post your reply",
];

struct Header<'a> {
    /// The lines from the name to the date.
    lines: Range<usize>,
    handle: &'a str,
    stamp: Stamp,
    written: &'a str,
}

/// Whether the lines are such a page. If not, nothing is collected.
pub fn read(lines: &[&str], out: &mut Collector) -> bool {
    let headers = headers(lines, out.context.now.naive_local());
    let Some(first) = headers.first() else { return false };
    // A diary may quote a post. On a page, only a post whose top was not copied leaves a date above the first.
    if lines[..first.lines.start].iter().filter(|line| plain::dated(line).is_some()).count() > 1 {
        return false;
    }
    out.format = Format::XPage;
    out.leave_out(&lines[..first.lines.start].join("\n"), Skip::System);
    for (index, header) in headers.iter().enumerate() {
        let end = headers.get(index + 1).map_or(lines.len(), |next| next.lines.start);
        let (words, debris) = sift(&lines[header.lines.end..end], out.context.now.naive_local());
        let above = lines[..header.lines.start].iter().rev().map(|line| line.trim()).find(|line| !line.is_empty());
        match above.unwrap_or_default() {
            "Quote" => out.leave_out(&words, Skip::Quote),
            above if is_repost_label(above) => out.leave_out(&words, Skip::Repost),
            _ => {
                let (author, stamp) = (out.author(header.handle), out.witness(header.stamp, header.written));
                out.keep_by(author, &words, stamp);
            }
        }
        out.leave_out(&[&lines[header.lines.clone()], &debris].concat().join("\n"), Skip::System);
    }
    page::note_cut_short(lines.iter().filter(|line| line.trim() == "Show more").count(), out);
    true
}

fn is_handle(word: &str) -> bool {
    word.strip_prefix('@').is_some_and(|name| !name.is_empty() && name.chars().all(text::is_in_handle))
}

fn is_repost_label(line: &str) -> bool {
    line.ends_with(" reposted")
        && line.split(' ').count() <= 4
        && line.starts_with(char::is_uppercase)
        && !line.starts_with("I ")
}

/// `2:15 AM · Mar 5, 2024`, which a single post's page puts under the words.
fn footer(line: &str, now: NaiveDateTime) -> Option<Stamp> {
    line.contains(" · ").then(|| page::time(line, now)).flatten().filter(|stamp| stamp.clock.is_some())
}

fn headers<'a>(lines: &[&'a str], now: NaiveDateTime) -> Vec<Header<'a>> {
    let mut headers: Vec<Header> = Vec::new();
    // The last lone handle that is not a mention in the middle of a sentence.
    let mut lone_handle = None;
    for (index, line) in lines.iter().map(|line| line.trim()).enumerate() {
        let floor = headers.last().map_or(0, |header| header.lines.end);
        let name_above =
            |handle: usize| (floor..handle).rev().take(2).find(|&at| !lines[at].trim().is_empty()).unwrap_or(handle);
        let header = |lines, handle, written| Some(Header { lines, handle, stamp: page::time(written, now)?, written });
        let found =
            match lines[index..] {
                _ if index < floor => None,
                [_, dot, date, ..] if is_handle(line) && dot.trim() == "·" => {
                    header(name_above(index)..index + 3, line, date)
                }
                _ if is_handle(line) => {
                    let is_mention =
                        index > 0 && (lines[index - 1].ends_with(' ') || lines[index - 1].trim() == "Replying to");
                    lone_handle = if is_mention { lone_handle } else { Some(index) };
                    None
                }
                _ if let Some(stamp) = footer(line, now) => lone_handle
                    .take()
                    .filter(|&at| at >= floor)
                    .map(|at| Header { lines: name_above(at)..at + 1, handle: lines[at].trim(), stamp, written: line }),
                // Some browsers copy the header as one line.
                _ => line.split_once('·').and_then(|(who, date)| {
                    let handle = who.split_whitespace().last().filter(|word| is_handle(word))?;
                    header(if line.starts_with(handle) { name_above(index) } else { index }..index + 1, handle, date)
                }),
            };
        headers.extend(found);
    }
    headers
}

/// Parts the lines under a header into the words and the page's debris.
fn sift<'a>(lines: &[&'a str], now: NaiveDateTime) -> (String, Vec<&'a str>) {
    let is_ending = |line: &&str| ENDINGS.contains(&line.trim()) || footer(line, now).is_some();
    let (mut lines, rest) = lines.split_at(lines.iter().position(is_ending).unwrap_or(lines.len()));
    let mut debris = Vec::new();
    if lines.first().is_some_and(|line| line.starts_with("Replying to")) {
        let is_addressee = |line: &&&str| is_handle(line.trim()) || line.starts_with(" and") || line.trim().is_empty();
        let (label, words) = lines.split_at(1 + lines[1..].iter().take_while(is_addressee).count());
        debris.extend(label);
        lines = words;
    }
    let is_label = |line: &str| LABELS.contains(&line.trim());
    let is_trailer =
        |line: &str| line.trim().is_empty() || is_label(line) || page::is_count(line) || is_repost_label(line.trim());
    let (lines, trailer) = lines.split_at(lines.iter().rposition(|line| !is_trailer(line)).map_or(0, |last| last + 1));

    let mut words = String::new();
    let mut after_mention = false;
    for &line in lines {
        if is_label(line) {
            debris.push(line);
            continue;
        }
        // A mention is copied onto a line of its own, with the spaces around it left on its neighbours.
        let is_mention = is_handle(line.trim());
        let runs_on = (is_mention && words.ends_with([' ', '(']))
            || (after_mention && line.starts_with([' ', ',', '.', '!', '?', ')', '\'', '’']));
        let joint = if !runs_on {
            "\n"
        } else if words.ends_with(' ') && is_mention {
            " "
        } else {
            ""
        };
        words.truncate(words.trim_end_matches(' ').len());
        words.extend([joint, line]);
        after_mention = is_mention;
    }
    debris.extend(trailer.iter().chain(rest));
    (words, debris)
}
