//! TikTok's comments, captions and messages, as JSON or as text files.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};

use super::{Claim, Platform, field, optional, records, utc};
use crate::collector::Collector;
use crate::json::Step;
use crate::probe::Probe;
use crate::{bytes, text};

pub struct TikTok;

impl Platform for TikTok {
    fn format(&self) -> Format {
        Format::TikTok
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        const SECTIONS: [&str; 6] = [
            "/Comment/Comments",
            "/Your Activity",
            "/Activity/Favorite Effects",
            "/Ads and data",
            "/Video/Videos",
            "/Post/Posts",
        ];
        if file.is_json() {
            let is_section = |text: &str| text.split('"').nth(1).is_some_and(|key| key.starts_with(char::is_uppercase));
            let is_named = file.name().starts_with("user_data") && file.text.starts_with('{') && is_section(&file.text);
            return (is_named || file.has_any(&SECTIONS) || file.text.contains("\"CommentsList\""))
                .then_some(Claim::Posts);
        }
        let mut lines = text::lines(file.text.strip_prefix("Date: ")?).skip(1);
        match lines.next()?.split_once(':')?.0 {
            "Comment" => Some(Claim::Posts),
            "Link" if matches!(file.name(), "post.txt" | "posts.txt" | "videos.txt") => Some(Claim::Posts),
            "Link" | "Video Link" | "Sound Link" | "Search Term" | "Username" | "IP" | "Shared Content" => {
                Some(Claim::Other)
            }
            _ => None,
        }
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if !file.is_json() {
            return read_text(&bytes::decode(bytes::read_all(reader)?), out);
        }
        records(reader, &mut select, out, &mut |record, out| {
            if is_message(record.path) && !out.context.options.private_messages {
                out.skip(Skip::Private);
                return Some(());
            }
            item(&record.value().filter(Value::is_object)?, out)
        })
    }
}

/// Sections are renamed most years, so lists are known by the end of their path. The watch history is a `VideoList` too.
fn select(path: &str) -> Step {
    const OWN: [&str; 3] = ["/CommentsList/*", "/Videos/VideoList/*", "/Posts/VideoList/*"];
    match path.ends_with("/*") {
        true if is_message(path) || OWN.iter().any(|end| path.ends_with(end)) => Step::Take,
        true => Step::Skip,
        false => Step::Enter,
    }
}

fn is_message(path: &str) -> bool {
    path.contains("/ChatHistory/")
}

fn item(item: &Value, out: &mut Collector) -> Option<()> {
    let text = optional(field(item, &["Comment", "comment", "Title", "title", "Content", "content"]))?;
    let author = field(item, &["From", "from"]).as_str().and_then(|name| out.author(name));
    let stamp = utc(field(item, &["Date", "date"]), out);
    out.keep_by(author, present(text), stamp);
    Some(())
}

fn read_text(file: &str, out: &mut Collector) -> Result<(), Fault> {
    const LATER_FIELDS: [&str; 6] = ["Photo:", "Url:", "Sticker:", "Video:", "Add yours text:", "Alternate text:"];
    for record in file.trim_start().trim_start_matches("Date: ").split("\nDate: ") {
        out.at_line(0)?;
        let stamp = out.stamp(text::lines(record).next().unwrap_or_default()).assume_utc();
        let words = record.split_once("\nComment:").or(record.split_once("\nTitle:")).map_or("", |(_, words)| words);
        let lines = text::lines(words).take_while(|line| !LATER_FIELDS.iter().any(|name| line.starts_with(name)));
        out.keep(present(&lines.collect::<Vec<_>>().join("\n")), stamp);
    }
    Ok(())
}

fn present(text: &str) -> &str {
    if text.trim() == "N/A" { "" } else { text }
}
