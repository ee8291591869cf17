//! Messenger and Instagram chats: ordinary and encrypted, JSON and HTML.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};

use super::meta::{self, Card};
use super::{Claim, Platform, field, optional, records, utc};
use crate::collector::{Collector, Writer};
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::{json, text};

pub struct Messenger;

impl Platform for Messenger {
    fn format(&self) -> Format {
        Format::Messenger
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_chat = file.has_any(&["/messages/*/sender_name", "/messages/*/senderName", "/participants/*/name"])
            || (file.has("/participants") && file.has("/threadName"))
            || (file.is_html() && file.name().starts_with("message_"));
        // A chat that was brought by itself has been asked for.
        is_chat.then(|| if file.path.contains("/messages/") { Claim::Private } else { Claim::Posts })
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if file.is_html() {
            return meta::cards(reader, out, &mut card);
        }
        let select = &mut |path: &str| json::towards(path, &["/participants/*", "/messages/*"]);
        records(reader, select, out, &mut |record, out| {
            let value = record.value()?;
            match record.path {
                "/messages/*" => message(&value, out),
                // The only one who wrote in a chat need not be the person.
                _ => out.author(&meta::repair(value.get("name").unwrap_or(&value).as_str()?)).map(drop),
            }
        })
    }
}

fn message(message: &Value, out: &mut Collector) -> Option<()> {
    let author = out.author(&meta::repair(field(message, &["sender_name", "senderName"]).as_str()?));
    let text = meta::repair(optional(field(message, &["content", "text"]))?);
    let is_event = matches!(message["type"].as_str(), Some("Call" | "Subscribe" | "Unsubscribe" | "placeholder"));
    if field(message, &["is_unsent", "isUnsent"]) == true {
        out.skip(Skip::Deleted);
    } else if is_event || !message["call_duration"].is_null() {
        out.skip(Skip::System);
    } else {
        let stamp = utc(field(message, &["timestamp_ms", "timestamp"]), out);
        keep(author, &text, stamp, out);
    }
    Some(())
}

fn card(card: Card, out: &mut Collector) {
    let sender = card.heading.trim();
    if sender.is_empty() {
        return out.skip(Skip::System);
    }
    let text = text::join(card.pieces.iter().map(String::as_str));
    let (author, stamp) = (out.author(sender), card.stamp(&text, out));
    keep(author, &text, stamp, out);
}

fn keep(author: Option<Writer>, text: &str, stamp: Stamp, out: &mut Collector) {
    if is_notice(text.trim()) {
        out.skip(Skip::System);
    } else {
        out.keep_by(author, text.trim_end_matches(" (edited)"), stamp);
    }
}

/// Messenger writes its notices as messages, with nothing to mark them. These are the English ones.
fn is_notice(text: &str) -> bool {
    const WHOLE: [&str; 3] = ["Liked a message", "You are now connected on Messenger", "The video call ended"];
    const ENDINGS: [&str; 16] = [
        " sent an attachment.",
        " sent a photo.",
        " sent a sticker.",
        " sent a voice message.",
        " sent a link.",
        " sent a live location.",
        " shared a story.",
        " unsent a message",
        " liked a message",
        " pinned a message.",
        " changed the group photo.",
        " started a video chat.",
        " started a call.",
        " joined the video chat.",
        " joined the call.",
        " left the group.",
    ];
    const MIDDLES: [&str; 5] = [
        " named the group ",
        " set the nickname for ",
        " set your nickname to ",
        " changed the theme to ",
        " set the quick reaction to ",
    ];
    let is_reaction =
        text.ends_with(" to your message") && (text.starts_with("Reacted ") || text.contains(" reacted "));
    let is_third_person = !text.starts_with("I ") && text.starts_with(char::is_uppercase) && text.len() < 160;
    WHOLE.contains(&text.trim_end_matches('.'))
        || is_reaction
        || (is_third_person
            && (ENDINGS.iter().any(|end| text.ends_with(end)) || MIDDLES.iter().any(|it| text.contains(it))))
}
