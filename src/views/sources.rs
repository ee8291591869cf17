//! What was brought: each source's receipt or trouble, the time zone, and the dates to use.

use leptos::prelude::*;
use tala_core::import::DateRange;

use super::{is_for_a_client, link};
use crate::{
    parts::{formats, progress::leave, question, receipt},
    state::{Batch, Change, Page, STATE},
    text::{t, tn},
    ui::*,
};

/// A folder can hold thousands of unreadable files.
const MOST_FAILURES: usize = 10;

pub fn view() -> AnyView {
    let batches = STATE.sources.batches;
    let has_posts = || !STATE.reading.rows.read().is_empty();
    let total = || {
        let duplicates = STATE.sources.duplicates.get();
        all([
            p("lede", tn("start.loaded", STATE.reading.rows.read().len(), &[])),
            when(duplicates > 0, || p("muted", tn("start.duplicates", duplicates, &[]))),
        ])
    };
    let receipts = move || {
        let batches = batches.read();
        let receipts = batches.iter().rev().flat_map(|batch| batch.sources.iter().map(|s| receipt::receipt(batch, s)));
        block("receipts", receipts.collect())
    };
    let loaded = move || {
        let onward = t(if is_for_a_client() { "client.to_consent" } else { "start.see_summary" });
        let content = vec![
            announced("status", live(total)),
            block("actions", vec![link("primary", onward, Page::Summary)]),
            section("stack", t("start.receipts"), vec![live(receipts)]),
            section("card", t("start.time"), vec![zone(), p("muted", t("start.zone_note")), dates()]),
        ];
        block("stack", content)
    };
    let troubles = announced("status", live(move || all(batches.read().iter().rev().map(troubles))));
    block("stack", vec![title(t("start.sources")), troubles, show(has_posts, loaded)])
}

/// A batch's open questions, and the files of it that could not be read.
fn troubles(Batch { id, questions, failures, .. }: &Batch) -> AnyView {
    let id = *id;
    let file = |name: &str| words("strong", vec![plain(name)]);
    let answer = move |answer| leave(|| STATE.sources.change(Change::Answer(id, answer)));
    let asked = questions.iter().flat_map(|ask| [file(&ask.file), question::ask(&ask.question, answer)]);
    let failed = failures
        .iter()
        .take(MOST_FAILURES)
        .flat_map(|failure| [file(&failure.file), p("", formats::fault(&failure.fault))]);
    let more = failures.len().saturating_sub(MOST_FAILURES);
    let (class, heading, forget) = match questions.is_empty() {
        true => ("card problem", "start.failed", "start.close"),
        false => ("card asking", "start.question", "start.skip_files"),
    };
    when(questions.len() + failures.len() > 0, || {
        let forget = button("link", t(forget), move || leave(|| STATE.sources.change(Change::Forget(id))));
        let more = when(more > 0, || p("muted", tn("receipt.more_files", more, &[])));
        section(class, t(heading), asked.chain(failed).chain([more, block("", vec![forget])]).collect())
    })
}

pub fn zone() -> AnyView {
    let sources = &STATE.sources;
    select(t("receipt.zone"), receipt::zones(), || sources.zone.get(), |zone| sources.change(Change::Zone(zone)))
}

fn dates() -> AnyView {
    let [from, to] = [(); 2].map(|()| RwSignal::<String>::default());
    effect(move || {
        let range = STATE.reading.range.get();
        for (field, date) in [(from, range.from), (to, range.to)] {
            field.set(date.map(|date| date.to_string()).unwrap_or_default());
        }
    });
    let typed = move || DateRange { from: from.read().parse().ok(), to: to.read().parse().ok() };
    let is_backwards = move || matches!(typed(), DateRange { from: Some(from), to: Some(to) } if from > to);
    let apply = move || {
        if !untrack(is_backwards) {
            STATE.reading.narrow(untrack(typed));
        }
    };
    let reset = || STATE.reading.narrow(DateRange::default());
    let status = move || match STATE.reading.range.get() == DateRange::default() {
        _ if is_backwards() => p("note", t("start.backwards")),
        true => nothing(),
        false => p("strong", tn("start.narrowed", STATE.reading.wanted.get(), &[])),
    };
    all([
        block("fields", vec![input(t("start.from"), "date", from), input(t("start.to"), "date", to)]),
        block(
            "actions",
            vec![button("secondary", t("start.narrow"), apply), button("link", t("start.all_dates"), reset)],
        ),
        announced("status", live(status)),
    ])
}
