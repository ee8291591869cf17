//! X and Twitter archives, of every era.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use chrono::Datelike;
use serde_json::Value;
use tala_core::import::{Fault, Format, Skip};
use tala_core::{is_link, is_repost};

use super::{Claim, Platform, field, items, objects, optional, rows, utc};
use crate::collector::Collector;
use crate::probe::Probe;
use crate::stamp::Stamp;
use crate::{table, text};

const CSV_COLUMNS: [&str; 4] = ["tweet_id", "timestamp", "text", "retweeted_status_id"];

#[derive(Default)]
pub struct X {
    /// The draft of each id.
    ids: HashMap<String, usize>,
    /// The ids of the versions of each edited post, oldest first.
    edits: Vec<Vec<String>>,
    /// The drafts that are posts, and those that are the full text of long posts.
    posts: Vec<usize>,
    notes: Vec<usize>,
}

/// The name in `window.YTD.tweets.part0 =`.
fn kind(file: &Probe) -> Option<&str> {
    let has_posts = file.has("/*/tweet/full_text") || (file.has("/*/full_text") && file.has("/*/id_str"));
    if file.text.starts_with("Grailbird.data.") || has_posts {
        return Some("tweets");
    }
    if file.has_columns(&CSV_COLUMNS) {
        return Some("csv");
    }
    file.text.strip_prefix("window.YTD.")?.split('.').next()
}

impl Platform for X {
    fn format(&self) -> Format {
        Format::X
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        Some(match kind(file)? {
            "tweet" | "tweets" | "csv" | "community_tweet" | "note_tweet" | "account" => Claim::Posts,
            "deleted_tweet" | "deleted_tweets" => Claim::Posts,
            "direct_message" | "direct_messages" | "direct_message_group" | "direct_messages_group" => Claim::Private,
            _ => Claim::Other,
        })
    }

    fn read(&mut self, file: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        match kind(file).unwrap_or_default() {
            "csv" => rows(reader, &CSV_COLUMNS, out, &mut |row, out| {
                self.post(&row.text("tweet_id"), &row.text("text"), &row.text("timestamp"), out);
                Some(())
            }),
            "account" => objects(reader, &["/*/account"], out, |account, out| {
                out.owner_id = account["accountId"].as_str().map(str::to_owned);
                out.owner_name = account["username"].as_str().map(|name| format!("@{name}"));
                Some(())
            }),
            "note_tweet" => objects(reader, &["/*/noteTweet"], out, |note, out| {
                let text = field(note, &["core", "noteTweetResults"])["text"].as_str()?;
                let stamp = utc(&note["createdAt"], out);
                self.notes.push(out.drafts.len());
                out.keep(&clean(text), stamp);
                Some(())
            }),
            "deleted_tweet" | "deleted_tweets" => objects(reader, &["/*"], out, |_, out| {
                out.skip(Skip::Deleted);
                Some(())
            }),
            kind if kind.starts_with("direct_message") => {
                objects(reader, &["/*/dmConversation/messages/*/messageCreate"], out, |message, out| {
                    let (author, stamp) = (out.author(message["senderId"].as_str()?), utc(&message["createdAt"], out));
                    out.keep_by(author, &clean(optional(&message["text"])?), stamp);
                    Some(())
                })
            }
            _ => objects(reader, &["/*"], out, |item, out| self.tweet(item.get("tweet").unwrap_or(item), out)),
        }
    }

    fn finish(&mut self, out: &mut Collector) {
        self.join_notes(out);
        for versions in &self.edits {
            for &earlier in versions.iter().filter_map(|id| self.ids.get(id)).rev().skip(1) {
                out.drafts[earlier].skip = Some(Skip::EarlierVersion);
            }
        }
    }
}

impl X {
    fn tweet(&mut self, tweet: &Value, out: &mut Collector) -> Option<()> {
        let id = table::as_text(field(tweet, &["id_str", "id"]));
        let text = field(tweet, &["full_text", "text"]).as_str()?;
        if tweet["retweeted_status"].is_object() {
            out.skip(Skip::Repost);
        } else {
            self.post(&id, text, &table::as_text(&tweet["created_at"]), out);
        }
        let edits = &tweet["edit_info"];
        let versions = items(&edits.get("initial").unwrap_or(&edits["edit"]["editControlInitial"])["editTweetIds"]);
        if versions.len() > 1 {
            self.edits.push(versions.iter().map(|id| table::as_text(id).into_owned()).collect());
        }
        Some(())
    }

    fn post(&mut self, id: &str, text: &str, time: &str, out: &mut Collector) {
        if is_repost(text) {
            return out.skip(Skip::Repost);
        }
        if !id.is_empty() && *self.ids.entry(id.to_owned()).or_insert(out.drafts.len()) != out.drafts.len() {
            return out.skip(Skip::Duplicate);
        }
        let stamp = out.stamp(time).assume_utc();
        let year = stamp.instant().map(|instant| instant.year());
        let is_before = |limit| year.is_some_and(|year| year < limit);
        let stamp = if is_before(2006) { out.unread(time) } else { stamp };
        // The oldest archives have no hour for early posts, and write midnight.
        let stamp = if is_before(2011) && stamp.is_midnight() { stamp.date_only() } else { stamp };
        self.posts.push(out.drafts.len());
        out.keep(&clean(before_quote(text)), stamp);
    }

    /// Gives each long post its full text. A note has no id in common with its post, only a time and opening words.
    fn join_notes(&self, out: &mut Collector) {
        const SLACK_SECONDS: i64 = 2;
        // The posts of a thread share a second.
        const MOST_TRIED: usize = 100;
        let seconds = |stamp: Stamp| stamp.instant().map(|instant| instant.timestamp());
        let mut posts: Vec<_> =
            self.posts.iter().filter_map(|&draft| Some((seconds(out.drafts[draft].stamp)?, draft))).collect();
        posts.sort_unstable();
        let mut joined = HashSet::new();
        for &note in &self.notes {
            let Some(time) = seconds(out.drafts[note].stamp) else { continue };
            let near = posts[posts.partition_point(|&(other, _)| other < time - SLACK_SECONDS)..].iter();
            let near = near.take_while(|&&(other, _)| other <= time + SLACK_SECONDS).take(MOST_TRIED);
            let full = opening(&out.drafts[note].text);
            let mut matching = near.map(|&(_, post)| post).filter(|post| {
                let short = opening(&out.drafts[*post].text);
                !joined.contains(post) && !short.is_empty() && full.starts_with(&short)
            });
            if let Some(post) = matching.next() {
                joined.insert(post);
                out.drafts[post].text = std::mem::take(&mut out.drafts[note].text);
                out.drafts[note].skip = Some(Skip::Duplicate);
            }
        }
    }
}

/// Before X had quote posts, people wrote `my words RT @name: their words`.
fn before_quote(text: &str) -> &str {
    let starts_quote = |&at: &usize| {
        let after_handle = text[at + "RT @".len()..].trim_start_matches(text::is_in_handle);
        after_handle.starts_with(':') && !text[..at].ends_with(char::is_alphanumeric)
    };
    &text[..text.match_indices("RT @").map(|(at, _)| at).find(starts_quote).unwrap_or(text.len())]
}

/// The first letters, without the handles that a reply starts with.
fn opening(text: &str) -> String {
    let words = text.split_whitespace().skip_while(|word| word.starts_with('@')).filter(|word| !is_link(word));
    words.flat_map(str::chars).filter(|letter| letter.is_alphanumeric()).take(40).collect()
}

/// Without entities, and without the `t.co` addresses that stand for links, pictures and quoted posts.
fn clean(text: &str) -> String {
    let mut pieces = text.split("://t.co/");
    let mut cleaned = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let before = cleaned.strip_suffix("https").or(cleaned.strip_suffix("http")).unwrap_or(&cleaned);
        cleaned.truncate(before.trim_end_matches(' ').len());
        cleaned.push_str(piece.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric()));
    }
    text::unescape_entities(&cleaned)
}
