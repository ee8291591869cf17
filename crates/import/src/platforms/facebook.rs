//! Facebook's posts, comments and group posts, as JSON or HTML.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format};

use super::meta::{self, Card};
use super::{Claim, Platform, items, objects, optional, utc};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::text;

const LISTS: [&str; 9] = [
    "/status_updates/*",
    "/status_updates_v2/*",
    "/comments_v2/*",
    "/group_posts/*",
    "/group_posts_v2/*",
    "/group_posts/activity_log_data/*",
    "/group_comments/*",
    "/group_comments_v2/*",
    "/comments/*",
];

/// How the files of the person's own words are named. In HTML nothing else tells them from a list of friends.
const OWN: [&str; 5] =
    ["your_posts", "comments", "group_posts_and_comments", "your_comments_in", "posts_on_other_pages"];

pub struct Facebook;

impl Platform for Facebook {
    fn format(&self) -> Format {
        Format::Facebook
    }

    fn marks(&self, path: &str) -> bool {
        const FOLDERS: [&str; 7] = [
            "your_facebook_activity/",
            "comments_and_reactions/",
            "friends_and_followers/",
            "/friends/friends.",
            "your_activity_across_facebook/",
            "apps_and_websites_off_of_facebook/",
            "/profile_information/profile_information.",
        ];
        FOLDERS.iter().any(|folder| path.contains(folder))
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let name = file.name();
        let is_named = OWN.iter().any(|start| name.starts_with(start));
        if file.is_html() {
            let is_meta = ["_a6-g", "_2let"].iter().any(|class| file.text.contains(class));
            return if is_named { Some(Claim::Posts) } else { is_meta.then_some(Claim::Other) };
        }
        let has_list =
            LISTS.iter().any(|list| file.has(&format!("{list}/data")) || file.has(&format!("{list}/attachments")));
        let has_words = file.has_any(&["/*/data/*/post", "/data/*/post", "/*/data/*/comment/comment"]);
        let has_shape = file.has_any(&["/*/data", "/*/attachments", "/*/label_values", "/data", "/attachments"]);
        let is_bare = name.starts_with("your_posts") && file.is_json() && !file.has_any(&["/*/text", "/text"]);
        let is_copy_or_others = ["edits", "other_people", "trash", "memories"].iter().any(|part| name.contains(part));
        let has_time = file.has_any(&["/*/timestamp", "/timestamp"]);
        (has_list
            || is_bare
            || file.has_any(&["/comments_v2", "/group_posts_v2"])
            || (has_time && (has_words || (is_named && has_shape))))
            .then_some(if is_copy_or_others { Claim::Other } else { Claim::Posts })
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if file.is_html() {
            meta::cards(reader, out, &mut card)
        } else if file.has("/timestamp") {
            objects(reader, &[""], out, record)
        } else {
            objects(reader, &[&LISTS[..], &["/*"]].concat(), out, record)
        }
    }
}

/// A record's `title` is Facebook's sentence, and an attachment's `text` may be a memory. Neither is read.
fn record(record: &Value, out: &mut Collector) -> Option<()> {
    let mut parts = Vec::new();
    let mut time = &record["timestamp"];
    for data in items(&record["data"]) {
        parts.extend([optional(&data["post"])?, optional(&data["comment"]["comment"])?]);
        time = if time.is_null() { &data["comment"]["timestamp"] } else { time };
    }
    let attached = items(&record["attachments"]).iter().flat_map(|attachment| items(&attachment["data"]));
    parts.extend(attached.filter_map(|data| data["media"]["description"].as_str()));
    let is_message = |pair: &&Value| matches!(pair["label"].as_str(), Some("Message" | "Mensahe"));
    parts.extend(items(&record["label_values"]).iter().filter(is_message).filter_map(|pair| pair["value"].as_str()));

    let parts: Vec<_> = parts.into_iter().map(|part| untag(&meta::repair(part))).collect();
    let stamp = utc(time, out);
    out.keep(&text::join(parts.iter().map(String::as_str)), stamp);
    Some(())
}

fn card(card: Card, out: &mut Collector) {
    let is_label = |piece: &str| {
        let is_date = |text| Stamp::parse(text).is_some();
        let updated = ["Updated", "Na-update noong", "Na-update"].iter().find_map(|word| piece.strip_prefix(word));
        piece.starts_with("Group:") || piece.starts_with("Grupo:") || is_date(piece) || updated.is_some_and(is_date)
    };
    let pieces: Vec<_> = card.pieces.iter().map(|piece| piece.trim()).collect();
    // A comment in a group has its label and its words in one piece.
    let words = pieces.iter().map(|piece| match piece.split_once('\n') {
        Some((first, rest)) if is_label(first) => rest,
        _ if is_label(piece) => "",
        _ => piece,
    });
    let text = untag(&text::join(words));
    let stamp = card.stamp(&text, out);
    out.keep(&text, stamp);
}

/// `@[12345:2048:Ben Demo]` is a tagged name.
fn untag(text: &str) -> String {
    text::replace_spans(text, "@[", "]", |tag| tag.splitn(3, ':').nth(2))
}
