//! WhatsApp chats, from Android or iOS. Times are the phone's clock, and are never shifted.

use std::io::Read;

use tala_core::import::{Fault, Format, Skip};
use tala_core::is_link;

use super::{Claim, Platform};
use crate::collector::Collector;
use crate::probe::{self, Probe};
use crate::stamp::{self, Day, Stamp};
use crate::{bytes, paste, text};

const LEFT_TO_RIGHT: char = '\u{200e}';
const DIRECTION_MARKS: [char; 6] = [LEFT_TO_RIGHT, '\u{200f}', '\u{202a}', '\u{202c}', '\u{2068}', '\u{2069}'];

pub struct WhatsApp;

impl Platform for WhatsApp {
    fn format(&self) -> Format {
        Format::WhatsApp
    }

    fn stands_alone(&self) -> bool {
        true
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_table = matches!(probe::extension(&file.path), "csv" | "tsv");
        let has_header = || text::lines(&file.text).any(|line| header(line).is_some());
        (!is_table && !file.is_json() && (is_chat(&file.text) || (is_named(file) && has_header())))
            .then_some(Claim::Posts)
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        let text = bytes::decode(bytes::read_all(reader)?);
        // With no name to go by, the user can still say that it is plain text.
        if is_named(file) { read(&text, out) } else { paste::read(&text, out) }
    }
}

fn is_named(file: &Probe) -> bool {
    file.name().contains("whatsapp") || file.name() == "_chat.txt"
}

/// A diary can have the same dates and times, but it does not go on to name an author.
pub fn is_chat(text: &str) -> bool {
    let lines = || text::lines(text).filter(|line| !line.trim().is_empty());
    if !lines().take(5).any(|line| header(line).is_some()) {
        return false;
    }
    let messages: Vec<_> = lines().take(100).filter_map(header).map(|header| header.rest).collect();
    let authors: Vec<_> = messages.iter().filter_map(|message| authored(message)).map(|(name, _)| name).collect();
    let is_dialogue = authors.iter().any(|name| *name != authors[0]) && 2 * authors.len() >= messages.len();
    // Nobody is asked about a lone author, so what stands before a diary's only colon must not pass for one.
    let is_name = |name: &&str| !name.split(' ').any(|word| word.starts_with(char::is_lowercase));
    let is_dated = |line: &&str| header(line).is_some() || Stamp::leading(line).is_some();
    let is_monologue = authors.len() == lines().take(100).filter(is_dated).count()
        && (authors.len() > 1 || authors.iter().all(is_name));
    let is_greeting = |message: &&str| message.contains("end-to-end") && message.contains("encrypt");
    is_dialogue || is_monologue || messages.iter().any(is_greeting)
}

pub fn read(chat: &str, out: &mut Collector) -> Result<(), Fault> {
    let (mut stamp, mut body) = (None, String::new());
    for (number, line) in (1..).zip(text::lines(chat)) {
        if let Some(header) = header(line) {
            out.at_line(number)?;
            message(stamp, &body, out);
            stamp = Some(out.witness(header.stamp, header.written));
            header.rest.clone_into(&mut body);
        } else {
            body.extend(["\n", line]);
        }
    }
    message(stamp, &body, out);
    Ok(())
}

struct Header<'a> {
    stamp: Stamp,
    written: &'a str,
    rest: &'a str,
}

/// `3/5/24, 2:15 AM - ` or `[05/03/2024, 02:15:00] `.
fn header(line: &str) -> Option<Header<'_>> {
    let line = line.trim_start_matches(DIRECTION_MARKS).trim_start_matches('\u{feff}');
    let bracketed = line.strip_prefix('[');
    let start = bracketed.unwrap_or(line);
    let start = Some(start).filter(|start| start.starts_with(char::is_numeric))?;
    let (stamp, after) = Stamp::leading(start).or_else(|| bracketed.and_then(without_year))?;
    let rest = match bracketed {
        Some(_) => after.strip_prefix(']')?,
        None => after.trim_start().strip_prefix(['-', '–'])?,
    };
    stamp.clock.map(|_| Header { stamp, written: &start[..start.len() - after.len()], rest: rest.trim_start() })
}

/// `3/5, 2:15 AM`, as Android copies messages. They may be of any year, so they stay undated.
fn without_year(start: &str) -> Option<(Stamp, &str)> {
    const MARKS: [char; 3] = ['/', '.', '-'];
    let after_day = start.trim_start_matches(|it: char| it.is_ascii_digit() || MARKS.contains(&it));
    let is_day = start[..start.len() - after_day.len()].contains(MARKS);
    let (clock, after) = stamp::leading_clock(after_day.trim_start_matches([',', ' '])).filter(|_| is_day)?;
    Some((Stamp { day: Day::Unread, ..clock }, after))
}

/// The author and the words. A colon inside a group's quoted title does not end a name.
fn authored(message: &str) -> Option<(&str, &str)> {
    let first_line = message.lines().next()?;
    let colon = first_line.find(": ").or(first_line.trim_end().strip_suffix(':').map(str::len))?;
    let (name, words) = (&message[..colon], &message[colon + 1..]);
    let is_title = name.matches(['"', '“', '”']).count() % 2 == 1;
    (!is_title && name.chars().count() <= 60).then(|| (name, words.strip_prefix(' ').unwrap_or(words)))
}

fn message(stamp: Option<Stamp>, message: &str, out: &mut Collector) {
    let Some((stamp, (name, words))) = stamp.zip(authored(message)) else {
        return out.leave_out(message, Skip::System);
    };
    let plain = words.replace(DIRECTION_MARKS, "");
    let plain = without_edit_mark(plain.trim());
    let placeholder = placeholder(plain);
    // iOS gives its own lines an author, and starts them with a direction mark in every language.
    if placeholder.is_none() && words.starts_with(LEFT_TO_RIGHT) {
        return out.leave_out(message, Skip::System);
    }
    let author = out.author(name.replace(DIRECTION_MARKS, "").trim_start_matches('~').trim());
    match placeholder {
        Some((Skip::NoText, caption)) if !caption.is_empty() => _ = out.keep_by(author, caption, stamp),
        Some((why, _)) => out.leave_out(message, why),
        // On iOS a caption is followed by the mark and the placeholder.
        None if words.rsplit_once(LEFT_TO_RIGHT).is_some_and(|(_, last)| self::placeholder(last.trim()).is_some()) => {
            let caption = words.rsplit_once(LEFT_TO_RIGHT).map_or(words, |(caption, _)| caption);
            out.keep_by(author, &caption.replace(DIRECTION_MARKS, ""), stamp);
        }
        None => _ = out.keep_by(author, plain, stamp),
    }
}

fn without_edit_mark(words: &str) -> &str {
    words.trim_end_matches("<This message was edited>").trim_end_matches("<Na-edit ang mensaheng ito>").trim_end()
}

/// What stands in for something that is not words, and any caption under it.
fn placeholder(words: &str) -> Option<(Skip, &str)> {
    const DELETED: [&str; 4] = [
        "This message was deleted",
        "You deleted this message",
        "Na-delete ang mensaheng ito",
        "Dinelete mo ang mensaheng ito",
    ];
    const SYSTEM: [&str; 5] =
        ["Missed voice call", "Missed video call", "POLL:", "live location shared", "Waiting for this message"];
    const MEDIA: [&str; 7] = ["image", "video", "audio", "sticker", "GIF", "document", "Contact card"];
    let (first, caption) = words.split_once('\n').unwrap_or((words, ""));
    let first = first.trim();
    // Angle brackets mark media in every language. `<3` and `<_>` are not in them.
    let is_bracketed = first
        .strip_prefix('<')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.find('>') == Some(rest.len() - 1));
    let is_omitted = first.strip_suffix(" omitted").is_some_and(|kind| MEDIA.contains(&kind));
    let is_place =
        first.split_once(": ").is_some_and(|(label, link)| label.eq_ignore_ascii_case("location") && is_link(link));
    if DELETED.contains(&words.trim_end_matches('.')) {
        Some((Skip::Deleted, ""))
    } else if SYSTEM.contains(&first) || is_place {
        Some((Skip::System, ""))
    } else if is_bracketed || is_omitted || words == "null" || first.ends_with("(file attached)") {
        Some((Skip::NoText, caption.trim()))
    } else {
        None
    }
}
