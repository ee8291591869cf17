//! Searching posts without holding up the page.

use js_sys::JsString;
use leptos::prelude::*;

use crate::{
    job::{Job, Pauses},
    state::Row,
    ui::*,
};

/// Those of `rows` that have every word of `search`.
pub fn found(rows: Memo<Vec<Row>>, search: RwSignal<String>) -> Memo<Vec<Row>> {
    let (found, job) = (RwSignal::new(rows.get_untracked()), Job::default());
    effect(move || {
        let (rows, search) = (rows.get(), lower_case(&search.read()));
        job.start(async move { found.set(matching(rows, &search).await) });
    });
    memo(move || found.get())
}

/// `search` is in lower case.
async fn matching(rows: Vec<Row>, search: &str) -> Vec<Row> {
    if search.trim().is_empty() {
        return rows;
    }
    let (mut found, mut pauses) = (Vec::new(), Pauses::new());
    for some in rows.chunks(500) {
        let matches = |row: &&Row| {
            let text = lower_case(row.text());
            search.split_whitespace().all(|word| text.contains(word))
        };
        found.extend(some.iter().filter(matches).cloned());
        pauses.pause_if_due().await;
    }
    found
}

/// By the browser where that takes Unicode's tables, which would add to the page's size.
fn lower_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { JsString::from(text).to_lower_case().into() }
}
