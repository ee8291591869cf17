//! People from the folders of Shen and others (2017), which hold tweets as Twitter's API gave them.
//!
//! `positive` and `negative` give the label. Under them, `tweet` has the diagnosis posts, `users` has profiles, and
//! every other JSON file is someone's timeline.

use std::{collections::BTreeMap, fs, path::Path, sync::LazyLock};

use chrono::{DateTime, FixedOffset};
use regex_lite::Regex;
use serde::Deserialize;
use tala_core::{Post, Time};
use tala_import::{Stamp, decode, unescape_entities};
use tala_train::{InFile, timeline::people::Person};
use walkdir::WalkDir;

use super::Record;
use crate::Result;

#[derive(Deserialize)]
struct Tweet {
    created_at: String,
    text: Option<String>,
    full_text: Option<String>,
    retweeted_status: Option<serde::de::IgnoredAny>,
    #[serde(default)]
    user: User,
}

#[derive(Default, Deserialize)]
struct User {
    id: Option<u64>,
    /// In seconds.
    utc_offset: Option<i32>,
}

#[derive(Default)]
struct Found {
    label: bool,
    posts: Vec<(DateTime<FixedOffset>, String)>,
    diagnoses: Vec<DateTime<FixedOffset>>,
    reposts: usize,
}

pub fn read(folder: &Path) -> Result<Vec<Record>> {
    let mut people: BTreeMap<String, Found> = BTreeMap::new();
    let is_hidden = |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.in_file(folder)?;
        let path = entry.path();
        let inside = path.strip_prefix(folder).unwrap_or(path).with_extension("").to_string_lossy().to_lowercase();
        let parts: Vec<_> = inside.split(std::path::is_separator).collect();
        let Some(class) = parts.iter().position(|part| ["positive", "negative"].contains(part)) else { continue };
        let (label, below) = (parts[class] == "positive", &parts[class + 1..]);
        let Some((_, folders)) = below.split_last() else { continue };
        let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json") || end == "jsonl");
        if !is_json || !entry.file_type().is_file() || folders.contains(&"users") {
            continue;
        }
        let name = below.iter().find(|part| !["data", "timeline", "tweet"].contains(part)).unwrap_or(&"");
        for tweet in tweets(&decode(fs::read(path).in_file(path)?)).in_file(path)? {
            let id = tweet.user.id.map_or_else(|| format!("{}/{name}", parts[class]), |id| id.to_string());
            let found = people.entry(id).or_insert_with(|| Found { label, ..Found::default() });
            if found.label != label {
                return Err("its author is under both `positive` and `negative`").in_file(path);
            }
            let time = Stamp::parse(&tweet.created_at).and_then(|stamp| stamp.assume_utc().instant());
            let time = time.ok_or_else(|| format!("{:.40?} is not a time", tweet.created_at)).in_file(path)?;
            let time = tweet.user.utc_offset.and_then(FixedOffset::east_opt).map_or(time, |z| time.with_timezone(&z));
            if folders.contains(&"tweet") {
                found.diagnoses.push(time);
            } else if tweet.retweeted_status.is_some() {
                found.reposts += 1;
            } else {
                found.posts.push((time, unescape_entities(&tweet.full_text.or(tweet.text).unwrap_or_default())));
            }
        }
    }
    if people.is_empty() {
        return Err("it has no `positive` or `negative` folder with JSON files of tweets").in_file(folder);
    }
    Ok(people.into_iter().map(record).collect())
}

/// An array, or objects one after another.
fn tweets(text: &str) -> serde_json::Result<Vec<Tweet>> {
    match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    }
}

fn record((id, Found { label, mut posts, diagnoses, reposts }): (String, Found)) -> Record {
    static DIAGNOSIS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\bi(['’]m| was| am|['’]ve been) diagnosed (with )?depression").expect("a valid pattern")
    });
    posts.sort();
    posts.dedup();
    let said = || posts.iter().find(|(_, text)| DIAGNOSIS.is_match(text)).map(|(time, _)| *time);
    // The label comes from these posts, so by default no model sees them.
    let tells = |&at: &usize| DIAGNOSIS.is_match(&posts[at].1) || (label && diagnoses.contains(&posts[at].0));
    let marked = (0..posts.len()).filter(tells).collect();
    let anchor = diagnoses.into_iter().min().or_else(said).filter(|_| label).map_or(Time::Unknown, Time::Instant);
    let posts = posts.into_iter().map(|(time, text)| Post { text, time: Time::Instant(time) }).collect();
    let person = Person { group: id, label: Some(label), posts, marked, reposts, ..Person::default() };
    Record { person, anchor, total: None }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_folders_give_labels_anchors_and_local_times() {
        let folder = tempfile::tempdir().unwrap();
        let tweet = |user: u32, day: &str, text: &str| {
            let user = json!({"id": user, "utc_offset": -18_000});
            json!({"created_at": format!("{day} 02:30:00 +0000 2016"), "text": text, "user": user}).to_string()
        };
        let [early, late] = ["Thu Dec 01", "Sun Dec 04"];
        let shared = tweet(1, late, "theirs").replace("\"text\"", "\"retweeted_status\":{},\"text\"");
        let files = [
            ("positive/data/timeline/ana.json", [tweet(1, early, "tea &amp; rain"), shared].join("\r\n")),
            ("positive/data/tweet/77.json", tweet(1, late, "the news")),
            ("positive/data/users/ana.json", "{\"id\": 1}".into()),
            ("positive/ben/1.json", format!("[{}]", tweet(2, early, "So I’ve been diagnosed with depression"))),
            ("negative/data/timeline/cy.json", format!("\u{feff}{}", tweet(3, early, "hello"))),
            ("negative/data/timeline/._cy.json", "\0".into()),
            ("negative/data/tweet/78.json", tweet(3, late, "a sampled tweet")),
        ];
        for (name, text) in files {
            let path = folder.path().join("labeled").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let records = read(folder.path()).unwrap();
        let clock = |time: Time| time.clock().map(|clock| clock.to_string());
        let found: Vec<_> = records.iter().map(|r| (r.person.label, r.person.posts.len(), clock(r.anchor))).collect();
        let on = |day: &str| Some(format!("2016-{day} 21:30:00"));
        assert_eq!(found, [(Some(true), 1, on("12-03")), (Some(true), 1, on("11-30")), (Some(false), 1, None)]);
        assert_eq!(records[0].person.posts[0].text, "tea & rain");
        assert_eq!(Vec::from_iter(records.iter().map(|record| record.person.marked.len())), [0, 1, 0]);
    }
}
