//! The words that drove a flag: those whose absence lowers its group's score the most.

use leptos::{html, prelude::*};
use tala_core::{Group, review::Trigger};

use super::progress;
use crate::{job::Job, screener, text::t, ui::*};

pub fn explain(passage: String, group: Group) -> AnyView {
    let passage = StoredValue::new(passage);
    let (outcome, job) = (RwSignal::new(None), Job::default());
    let start = move || {
        outcome.set(None);
        job.start(async move {
            let results = screener::trials(&passage.get_value()).await;
            outcome.set(Some(results.map(|results| Trigger::drivers(&results, group))));
        });
    };
    start();
    let shown = live(move || match &*outcome.read() {
        None => p("muted", t("flag.why_waiting")),
        Some(Err(error)) => progress::failure(error, vec![button("secondary", t("progress.retry"), start)]),
        Some(Ok(drivers)) => marked(&passage.read_value(), drivers),
    });
    announced("status", block("why", vec![shown]))
}

fn marked(passage: &str, drivers: &[bool]) -> AnyView {
    if !drivers.contains(&true) {
        return p("muted", t("flag.why_none"));
    }
    let word = |(word, &drove): (&str, &bool)| {
        [if drove { html::mark().child(word.to_owned()).into_any() } else { plain(word) }, plain(" ")]
    };
    all([words("", passage.split_whitespace().zip(drivers).flat_map(word).collect()), p("muted", t("flag.why_found"))])
}
