//! Instagram's posts, stories, reels and comments, and Threads, which is exported in the same form.

use std::io::Read;

use serde_json::Value;
use tala_core::import::{Fault, Format};

use super::{Claim, Platform, items, meta, objects, optional, records, utc};
use crate::collector::Collector;
use crate::json::{self, Record};
use crate::probe::Probe;
use crate::text;

const POSTS: [&str; 5] = ["/ig_stories/*", "/ig_reels_media/*", "/ig_archived_post_media/*", "/ig_igtv_media/*", "/*"];
const COMMENTS: [&str; 4] =
    ["/comments_media_comments/*", "/comments_reels_comments/*", "/comments_story_comments/*", "/*"];

pub struct Instagram;

fn has_posts(file: &Probe) -> bool {
    file.has_any(&POSTS[..4]) || file.has_any(&["/*/media/*/creation_timestamp", "/media/*/creation_timestamp"])
}

/// A bare list of `string_map_data` is also how likes and searches are written, so there the name must agree.
fn has_comments(file: &Probe) -> bool {
    let is_bare =
        file.has_any(&["/*/string_map_data", "/*/string_list_data"]) && file.name().starts_with("post_comments");
    is_bare || file.has_any(&COMMENTS[..3]) || file.has("/*/string_map_data/Comment")
}

impl Platform for Instagram {
    fn format(&self) -> Format {
        Format::Instagram
    }

    fn marks(&self, path: &str) -> bool {
        ["your_instagram_activity/", "followers_and_following/"].iter().any(|folder| path.contains(folder))
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let name = file.name();
        let is_html = file.is_html()
            && ["posts_1.", "post_comments", "threads_and_replies"].iter().any(|it| name.starts_with(it));
        // Facebook's files of labelled values have a list of media too.
        let is_own = (has_posts(file) || has_comments(file)) && !file.has_any(&["/*/label_values", "/label_values"]);
        let is_others = name.starts_with("liked_") || name.starts_with("saved_") || name.contains("_viewed");
        (is_html || is_own).then_some(if is_others { Claim::Other } else { Claim::Posts })
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        if file.is_html() {
            Err(Fault::WrongForm(Format::Instagram))
        } else if has_posts(file) {
            objects(reader, if file.has("/media") { &[""] } else { &POSTS }, out, post)
        } else {
            records(reader, &mut |path| json::towards(path, &COMMENTS), out, &mut comment)
        }
    }
}

pub struct Threads;

impl Platform for Threads {
    fn format(&self) -> Format {
        Format::Threads
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        file.has("/text_post_app_text_posts").then_some(Claim::Posts)
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        objects(reader, &["/text_post_app_text_posts/*"], out, post)
    }
}

fn post(post: &Value, out: &mut Collector) -> Option<()> {
    let first = &post["media"][0];
    let title = Some(optional(&post["title"])?).filter(|title| text::has_words(title)).or(first["title"].as_str());
    let time = post.get("creation_timestamp").filter(|time| *time != 0).unwrap_or(&first["creation_timestamp"]);
    let stamp = utc(time, out);
    out.keep(&meta::repair(title.unwrap_or_default()), stamp);
    Some(())
}

/// The labels are translated, so the comment is known by coming first, and a parsed object forgets its order.
fn comment(record: &Record, out: &mut Collector) -> Option<()> {
    let whole = record.value().filter(Value::is_object)?;
    let mut entries = items(&whole["string_list_data"]).to_vec();
    let mut select = |path: &str| match path.starts_with("/string_map_data/") {
        true => json::Step::Take,
        false => json::towards(path, &["/string_map_data/*"]),
    };
    let mut take = |entry: Record| {
        entries.extend(entry.value());
        Ok(())
    };
    json::walk(&mut &*record.bytes, &mut select, &mut take).ok()?;

    let labelled = &whole["string_map_data"];
    let first = || entries.iter().find_map(|entry| entry["value"].as_str());
    let text = if labelled["Time"].is_null() { first() } else { labelled["Comment"]["value"].as_str() };
    let time = entries.iter().map(|entry| &entry["timestamp"]).find(|time| !time.is_null() && **time != 0);
    let stamp = utc(time.unwrap_or(&Value::Null), out);
    out.keep(&meta::repair(text.unwrap_or_default()), stamp);
    Some(())
}
