//! Reddit's posts, comments and messages.

use std::io::Read;

use tala_core::import::{Fault, Format, Skip};

use super::{Claim, Platform, rows};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::table::Row;
use crate::text;

const POSTS: [&str; 4] = ["permalink", "date", "subreddit", "body"];
const MAIL: [&str; 4] = ["permalink", "date", "from", "body"];
const CHAT: [&str; 4] = ["message_id", "created_at", "username", "channel_url"];

pub struct Reddit;

impl Platform for Reddit {
    fn format(&self) -> Format {
        Format::Reddit
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        if file.has_columns(&MAIL) || file.has_columns(&CHAT) {
            Some(Claim::Private)
        } else if file.has_columns(&POSTS) {
            // A researcher's table of many people's posts has these columns too.
            (!file.has_columns(&["author"])).then_some(Claim::Posts)
        } else {
            let is_textless = file.top_lines().next().is_some_and(|header| header == ["id", "permalink"]);
            let others = [["permalink", "gildings"], ["permalink", "direction"]];
            (is_textless || others.iter().any(|columns| file.has_columns(columns))).then_some(Claim::Other)
        }
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        rows(reader, &[POSTS, CHAT].concat(), out, &mut row)
    }
}

fn row(row: Row, out: &mut Collector) -> Option<()> {
    let either = |first, second| row.text(if row.get(first).is_some() { first } else { second });
    let time = either("date", "created_at");
    if !row.overflow().is_empty() || time.is_empty() {
        return None;
    }
    let is_message = row.get("from").or(row.get("username")).is_some();
    let author = if is_message { out.author(either("from", "username").trim_start_matches("/u/")) } else { None };
    let (title, body) =
        (text::unescape_entities(&row.text("title")), text::unescape_entities(&either("body", "message")));

    let is_gone =
        |text: &str| matches!(text.trim(), "[deleted]" | "[removed]" | "[deleted by user]" | "[ Removed by Reddit ]");
    // `>_<` is a face.
    let is_quote =
        |line: &str| line.trim_start().strip_prefix('>').is_some_and(|rest| !rest.starts_with(['_', '.', ':', '<']));
    let own = text::lines(&body).filter(|line| !is_quote(line)).collect::<Vec<_>>().join("\n");
    let text = text::join([&*title, &*own].into_iter().filter(|part| !is_gone(part)));
    if text.is_empty() && is_gone(&body) {
        out.skip(Skip::Deleted);
    } else if text.is_empty() && text::lines(&body).any(is_quote) {
        out.skip(Skip::Quote);
    } else {
        let stamp = out.stamp(&time).assume_utc();
        out.keep_by(author, &text::unescape_markdown(&text), stamp);
    }
    Some(())
}
