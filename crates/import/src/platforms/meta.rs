//! What Facebook, Messenger, Instagram and Threads have in common.

use std::borrow::Cow;
use std::io::Read;

use html5gum::{IoReader, StartTag, Token, Tokenizer};
use tala_core::import::{DateOrder, Fault, MAX_DEPTH, Notice};

use crate::collector::Collector;
use crate::stamp::Stamp;
use crate::{bytes, html, text};

/// Meta's JSON escapes each byte of UTF-8 as though it were a character. Text that was not garbled so is left alone.
pub fn repair(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let bytes: Option<Vec<u8>> = text.chars().map(|character| u8::try_from(character).ok()).collect();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).map_or(text.into(), Cow::Owned)
}

/// One record of an HTML export.
#[derive(Default)]
pub struct Card {
    /// Facebook's own sentence, or the sender of a message.
    pub heading: String,
    pub pieces: Vec<String>,
    time: String,
}

impl Card {
    /// No zone is printed beside a time, so its hour is used only if the user has said which zone it is in.
    pub fn stamp(&self, post: &str, out: &mut Collector) -> Stamp {
        let stamp = out.stamp(&self.time);
        let Some(clock) = stamp.time(DateOrder::DayFirst).clock().filter(|_| stamp.offset.is_none()) else {
            return stamp;
        };
        if let Some(moment) = out.context.html_zone.and_then(|zone| zone.moment(clock)) {
            return Stamp { offset: Some(*moment.offset()), ..stamp };
        }
        if !post.is_empty() && !out.notices.iter().any(|notice| matches!(notice, Notice::HoursUncertain { .. })) {
            out.notices.push(Notice::HoursUncertain { printed: text::excerpt(&self.time), post: text::excerpt(post) });
        }
        stamp.date_only()
    }
}

/// What the text inside an element is.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Outside,
    Record,
    Heading,
    Body,
    Piece,
    Time,
    Hidden,
}

fn part(tag: &StartTag<()>, parent: Part) -> Option<Part> {
    let classes = tag.attributes.get(&b"class"[..]).map(|classes| String::from_utf8_lossy(classes)).unwrap_or_default();
    let has = |names: &[&str]| classes.split_whitespace().any(|class| names.contains(&class));
    Some(match &tag.name[..] {
        _ if matches!(parent, Part::Hidden | Part::Time) => return None,
        // A list holds other people's reactions.
        name if html::hides_text(name) || name == b"ul" => Part::Hidden,
        _ if has(&["_a6-g", "pam"]) && parent == Part::Outside => Part::Record,
        _ if parent == Part::Outside => return None,
        name if name == b"h2" || has(&["_a6-h", "_2lel"]) => Part::Heading,
        _ if has(&["_a72d", "_a6-o", "_2lem"]) => Part::Time,
        _ if has(&["_2pin"]) => Part::Piece,
        _ if has(&["_a6-p", "_2let"]) => Part::Body,
        _ => return None,
    })
}

/// Gives `each` the records of an HTML export. A record ends at its time, because records can nest.
pub fn cards(
    reader: &mut dyn Read,
    out: &mut Collector,
    each: &mut dyn FnMut(Card, &mut Collector),
) -> Result<(), Fault> {
    let nests = |name: &[u8]| html::hides_text(name) || matches!(name, b"div" | b"section" | b"footer" | b"h2" | b"ul");
    // For each open element, its part, and whether it began that part.
    let mut open: Vec<(Part, bool)> = Vec::new();
    let mut card = Card::default();
    for token in Tokenizer::new(IoReader::new(bytes::utf8(reader))) {
        let current = open.last().map_or(Part::Outside, |&(part, _)| part);
        let target = match current {
            Part::Heading => Some(&mut card.heading),
            Part::Time => Some(&mut card.time),
            Part::Body | Part::Piece => card.pieces.last_mut(),
            Part::Outside | Part::Record | Part::Hidden => None,
        };
        match (token?, target) {
            (Token::String(words), Some(target)) => target.push_str(&String::from_utf8_lossy(&words)),
            (Token::StartTag(tag), target) => {
                let is_break = |target: &&mut String| &tag.name[..] == b"br" || !target.ends_with('\n');
                if let Some(target) = target.filter(|target| html::breaks_line(&tag.name) && is_break(target)) {
                    target.push('\n');
                }
                if nests(&tag.name) {
                    let began = part(&tag, current);
                    card.pieces.extend(matches!(began, Some(Part::Body | Part::Piece)).then(String::new));
                    open.push((began.unwrap_or(current), began.is_some()));
                }
                if open.len() > MAX_DEPTH {
                    return Err(Fault::TooDeep);
                }
            }
            (Token::EndTag(tag), target) if nests(&tag.name) => match open.pop() {
                Some((_, false)) => {
                    target.filter(|target| !target.ends_with('\n')).into_iter().for_each(|it| it.push('\n'))
                }
                Some((Part::Piece, true)) => card.pieces.push(String::new()),
                Some((Part::Time | Part::Record, true)) => {
                    let card = std::mem::take(&mut card);
                    if !card.time.trim().is_empty() || card.pieces.iter().any(|piece| !piece.trim().is_empty()) {
                        out.at_line(0)?;
                        each(card, out);
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
    if open.iter().any(|&(part, _)| part == Part::Record) { Err(Fault::Truncated) } else { Ok(()) }
}
