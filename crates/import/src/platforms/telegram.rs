//! Telegram Desktop's `result.json`, of one chat or a whole account.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};

use super::{Claim, Platform, field, optional, records};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::{json, table};

const OWNER: &str = "/personal_information/user_id";
const MESSAGES: [&str; 3] = ["/messages/*", "/chats/list/*/messages/*", "/left_chats/list/*/messages/*"];

pub struct Telegram;

impl Platform for Telegram {
    fn format(&self) -> Format {
        Format::Telegram
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_chat = file.has_any(&["/messages/*/date_unixtime", "/messages/*/from_id", "/messages/*/actor"])
            || ["/messages", "/type", "/id"].iter().all(|key| file.has(key))
            || ["/messages/*/type", "/messages/*/from", "/messages/*/date"].iter().all(|key| file.has(key));
        let is_account =
            file.has_any(&[OWNER, "/chats/list"]) || (file.has("/about") && file.text.contains("Telegram"));
        let is_html = file.is_html() && file.text.contains("page_wrap") && file.text.contains("Exported Data");
        let is_first_page = matches!(file.name(), "messages.html" | "export_results.html");
        if is_html && !is_first_page {
            return Some(Claim::Other);
        }
        (is_chat || is_account || (file.is_html() && is_first_page && !file.text.contains("_a6-g")))
            .then_some(Claim::Posts)
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if file.is_html() {
            return Err(Fault::WrongForm(Format::Telegram));
        }
        let wanted = [&MESSAGES[..], &[OWNER]].concat();
        records(reader, &mut |path| json::towards(path, &wanted), out, &mut |record, out| {
            let value = record.value()?;
            if record.path != OWNER {
                return message(&value, out);
            }
            out.owner_id = Some(table::as_text(&value).into_owned());
            Some(())
        })
    }
}

fn message(message: &Value, out: &mut Collector) -> Option<()> {
    if message.as_object()?.get("type").is_some_and(|kind| kind != "message") {
        out.skip(Skip::System);
        return Some(());
    }
    let (id, name) =
        (table::as_text(field(message, &["from_id", "from"])), table::as_text(field(message, &["from", "from_id"])));
    let author = out.author_with_id(id.strip_prefix("user").unwrap_or(&id), &name);
    if message.get("forwarded_from").is_some() {
        out.skip(Skip::Forwarded);
        return Some(());
    }
    let text = match &message["text"] {
        Value::Array(pieces) => {
            let own = pieces.iter().filter(|piece| piece["type"] != "blockquote");
            own.filter_map(|piece| piece.get("text").unwrap_or(piece).as_str()).collect()
        }
        text => optional(text)?.to_owned(),
    };
    // `date` is the clock of the computer that made the export.
    let stamp = out.stamp(&table::as_text(field(message, &["date_unixtime", "date"])));
    out.keep_by(author, &text, stamp);
    Some(())
}
