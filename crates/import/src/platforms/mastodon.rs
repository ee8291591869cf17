//! Mastodon's `outbox.json`.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};

use super::{Claim, Platform, items, objects, optional, utc};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::{html, text};

pub struct Mastodon;

impl Platform for Mastodon {
    fn format(&self) -> Format {
        Format::Mastodon
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        if file.has_any(&["/orderedItems/*/type", "/orderedItems/*/object"])
            || (file.has("/@context") && file.name() == "outbox.json")
        {
            Some(Claim::Posts)
        } else {
            file.has_any(&["/orderedItems", "/outbox"]).then_some(Claim::Other)
        }
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        objects(reader, &["/orderedItems/*"], out, activity)
    }
}

fn activity(activity: &Value, out: &mut Collector) -> Option<()> {
    let post = &activity["object"];
    match activity["type"].as_str()? {
        "Create" if !post.is_object() => return None,
        "Create" if is_direct(activity) && !out.context.options.private_messages => out.skip(Skip::Private),
        "Create" => {
            let (warning, content) = (optional(&post["summary"])?, html::to_text(optional(&post["content"])?));
            let stamp = utc(post.get("published").unwrap_or(&activity["published"]), out);
            out.keep(&text::join([warning, &content]), stamp);
        }
        "Announce" => out.skip(Skip::Repost),
        _ => out.skip(Skip::System),
    }
    Some(())
}

/// Addressed, and neither to the public nor to followers.
fn is_direct(activity: &Value) -> bool {
    let post = &activity["object"];
    let lists = [&post["to"], &post["cc"], &activity["to"], &activity["cc"]];
    let mut addresses = lists.iter().flat_map(|list| items(list).iter().chain([*list])).filter_map(Value::as_str);
    lists.iter().any(|list| !list.is_null())
        && !addresses.any(|to| to.ends_with("Public") || to.ends_with("/followers"))
}
