//! The words that drove a flag: those whose absence lowers its group's score the most.

use js_sys::Array;
use leptos::{html, prelude::*};
use tala_core::{Classification, Group, Unread};
use tala_pool::Error;

use super::progress;
use crate::{job::Job, screener, text::t, ui::*};

const MOST_WORDS: usize = 4;
/// In log odds. A word is marked if it matters this much, and at least half as much as the word that matters most.
const LEAST_DROP: f32 = 0.3;

pub fn explain(passage: String, group: Group) -> AnyView {
    let words = StoredValue::new(Vec::from_iter(passage.split_whitespace().map(str::to_owned)));
    let (outcome, job) = (RwSignal::new(None), Job::default());
    let start = move || {
        outcome.set(None);
        job.start(async move { outcome.set(Some(drops(&words.get_value(), group).await)) });
    };
    start();
    let shown = live(move || match outcome.get() {
        None => p("muted", t("flag.why_waiting")),
        Some(Err(error)) => progress::failure(&error, vec![button("secondary", t("progress.retry"), start)]),
        Some(Ok(drops)) => marked(&words.read_value(), &drops),
    });
    announced("status", block("why", vec![shown]))
}

fn marked(passage: &[String], drops: &[f32]) -> AnyView {
    let least = drops.iter().fold(LEAST_DROP, |least, drop| least.max(drop / 2.0));
    let stands_out = |drop: f32| drop >= least && drops.iter().filter(|&&other| other > drop).count() < MOST_WORDS;
    if !drops.iter().any(|&drop| stands_out(drop)) {
        return p("muted", t("flag.why_none"));
    }
    let word = |(word, &drop): (&String, &f32)| {
        [if stands_out(drop) { html::mark().child(word.clone()).into_any() } else { plain(word) }, plain(" ")]
    };
    all([words("", passage.iter().zip(drops).flat_map(word).collect()), p("muted", t("flag.why_found"))])
}

async fn drops(words: &[String], group: Group) -> Result<Vec<f32>, Error> {
    // The last text leaves nothing out.
    let texts = Array::new();
    for left_out in 0..=words.len() {
        let kept = words.iter().enumerate().filter(|&(index, _)| index != left_out).map(|(_, word)| word.as_str());
        texts.push(&Vec::from_iter(kept).join(" ").into());
    }
    let mut odds = vec![None; words.len() + 1];
    screener::classify(texts, &mut |start, results, _| {
        odds[start..].iter_mut().zip(&results).for_each(|(odds, result)| *odds = log_odds(result, group));
    })
    .await?;
    let whole = odds.pop().flatten();
    Ok(odds.into_iter().map(|without| whole.zip(without).map_or(0.0, |(whole, without)| whole - without)).collect())
}

/// Scores crowd together near 1, where log odds still tell them apart.
fn log_odds(result: &Classification, group: Group) -> Option<f32> {
    let score = result.groups.map(|scores| scores[group]).or((result.reason == Some(Unread::NoWords)).then_some(0.0));
    score.map(|score| score.clamp(1e-4, 1.0 - 1e-4)).map(|score| (score / (1.0 - score)).ln())
}
