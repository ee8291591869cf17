//! Real timelines with whole days shuffled, where every stretch that is reported is wrong.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, FixedOffset, NaiveDate};
use fastrand::Rng;
use serde::{Deserialize, de::DeserializeOwned};
use tala_core::{
    Classification, Post, Time,
    findings::{Findings, Observation},
};

use crate::percent;

#[derive(Deserialize)]
struct Timeline {
    utc_offset_minutes: Option<i32>,
    posts: Vec<Dated>,
}

#[derive(Deserialize)]
struct Dated {
    time: When,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum When {
    Date(NaiveDate),
    Instant(DateTime<FixedOffset>),
}

fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let context = || format!("reading {}", path.display());
    let text = fs::read_to_string(path).with_context(context)?;
    serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().with_context(context)
}

pub fn measure(people: &Path, scores: &Path, rounds: u32, rng: &mut Rng) -> Result<()> {
    let (people, scores): (Vec<Timeline>, Vec<Classification>) = (read_lines(people)?, read_lines(scores)?);
    let posts: usize = people.iter().map(|person| person.posts.len()).sum();
    ensure!(posts == scores.len(), "the people have {posts} posts, but there are {} scores", scores.len());

    let mut scores = scores.iter();
    let (mut enough, mut as_written, mut shuffled) = (0, 0, 0);
    for person in &people {
        let offset = person.utc_offset_minutes.unwrap_or(0).saturating_mul(60);
        let zone = FixedOffset::east_opt(offset).context("utc_offset_minutes is more than a day")?;
        let mut days: BTreeMap<NaiveDate, Vec<Observation>> = BTreeMap::new();
        for (index, (dated, score)) in person.posts.iter().zip(&mut scores).enumerate() {
            let date = match dated.time {
                When::Date(date) => date,
                When::Instant(instant) => instant.with_timezone(&zone).date_naive(),
            };
            let post = Post { text: String::new(), time: Time::Date(date) };
            days.entry(date).or_default().push(Observation::new(index, post.time, &post.text, score));
        }

        let mut dates: Vec<NaiveDate> = days.keys().copied().collect();
        let Some(changed) = has_stretch(&days, &dates) else { continue };
        enough += 1;
        as_written += u32::from(changed);
        for _ in 0..rounds {
            rng.shuffle(&mut dates);
            shuffled += u32::from(has_stretch(&days, &dates) == Some(true));
        }
    }

    let everyone = people.len() as u32;
    println!("{everyone} people, {enough} with enough dated posts; {rounds} shuffles each");
    println!("with a stretch\tof everyone\tof those with enough");
    println!("as written\t{}\t{}", percent(as_written, everyone), percent(as_written, enough));
    println!("days shuffled\t{}\t{}", percent(shuffled, everyone * rounds), percent(shuffled, enough * rounds));
    Ok(())
}

/// With each day's posts moved to the matching one of `dates`. None where there is not enough to say.
fn has_stretch(days: &BTreeMap<NaiveDate, Vec<Observation>>, dates: &[NaiveDate]) -> Option<bool> {
    let moved = days
        .values()
        .zip(dates)
        .flat_map(|(posts, &date)| posts.iter().map(move |&post| Observation { time: Time::Date(date), ..post }));
    let findings = Findings::new(&Vec::from_iter(moved), *dates.iter().max()?);
    findings.stretches.found().map(|stretches| !stretches.is_empty())
}
