//! Bringing posts: the first view, and then the list of what was brought.

use futures::FutureExt;
use leptos::prelude::*;
use tala_core::import::DateRange;

use super::link;
use crate::{
    files::Files,
    parts::{formats, paste::paste, progress::leave, question, receipt},
    samples::Sample,
    state::{Batch, Change, Page, Preview, STATE},
    text::{t, tn},
    ui::*,
};

/// A folder can hold thousands of unreadable files.
const MOST_FAILURES: usize = 10;

pub fn view() -> Vec<AnyView> {
    let is_empty = || STATE.sources.batches.read().is_empty();
    vec![
        keyed(is_empty, |is_empty| if is_empty { welcome() } else { sources() }),
        show(is_empty, samples),
        block("ways", vec![paste(), files()]),
        counselor(),
    ]
}

fn counselor() -> AnyView {
    if is_for_a_client() {
        return show(
            || STATE.reading.rows.read().is_empty(),
            || block("", vec![link("link", t("client.no_posts"), Page::Consent)]),
        );
    }
    let enter = button("secondary", t("start.counselor"), || STATE.counselor.enter());
    block("samples aside", vec![p("", t("start.counselor_note")), enter])
}

fn is_for_a_client() -> bool {
    STATE.counselor.is_on.get_untracked()
}

fn welcome() -> AnyView {
    if is_for_a_client() {
        return block("hero", vec![title(t("client.bring")), p("lede", t("client.bring_lede"))]);
    }
    let promises = [("lock", "start.private"), ("leaf", "start.no_diagnosis"), ("speech", "start.languages")];
    let promises = promises.map(|(icon, key)| block("promise", vec![span(icon, ""), plain(t(key))]));
    block(
        "hero",
        vec![
            when(STATE.clearings.get() > 0, || p("badge", t("start.cleared"))),
            title(t("start.title")),
            p("lede", t("start.lede")),
            bullets("promises", promises),
        ],
    )
}

fn samples() -> AnyView {
    let sample = |label, sample| {
        button("secondary", t(label), move || {
            STATE.reading.warm_up();
            STATE.sources.change(Change::AddSample(sample));
        })
    };
    let buttons = vec![sample("start.short_sample", Sample::Short), sample("start.year_sample", Sample::Year)];
    block("samples", vec![p("", t("start.samples")), block("actions", buttons)])
}

fn files() -> AnyView {
    let picker = |label, kind| {
        let take = |files| {
            let files = std::future::ready(Ok(Files::picked(&files)));
            STATE.sources.change(Change::AddFiles(files.boxed_local().shared()));
            window().scroll_to_with_x_and_y(0.0, 0.0);
        };
        picker(t(label), (kind, ""), Box::new(take))
    };
    let has_failed =
        || STATE.sources.error.read().is_some() || matches!(*STATE.draft.preview.read(), Preview::Failed(_));
    let pickers =
        block("actions", vec![picker("start.pick_files", "multiple"), picker("start.pick_folder", "webkitdirectory")]);
    section(
        "card",
        t("start.files"),
        vec![
            p("muted", t("start.files_note")),
            block("drop", vec![p("drop-hint", t("start.drop")), pickers]),
            block("", vec![link("link", t("start.how_to_export"), Page::Exports)]),
            // A zone that the importer does not know must be open to change before anything is loaded.
            show(move || has_failed() && STATE.reading.rows.read().is_empty(), zone),
        ],
    )
}

fn sources() -> AnyView {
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
    block(
        "stack",
        vec![
            title(t("start.sources")),
            announced("status", live(move || all(batches.read().iter().rev().map(troubles)))),
            show(has_posts, move || {
                block(
                    "stack",
                    vec![
                        announced("status", live(total)),
                        block(
                            "actions",
                            vec![link(
                                "primary",
                                t(if is_for_a_client() { "client.to_consent" } else { "start.see_summary" }),
                                Page::Summary,
                            )],
                        ),
                        section("stack", t("start.receipts"), vec![live(receipts)]),
                        section("card", t("start.time"), vec![zone(), p("muted", t("start.zone_note")), dates()]),
                    ],
                )
            }),
        ],
    )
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

fn zone() -> AnyView {
    let sources = &STATE.sources;
    select(t("receipt.zone"), receipt::zones(), || sources.zone.get(), |zone| sources.change(Change::Zone(zone)))
}

fn dates() -> AnyView {
    let range = STATE.reading.range.get_untracked();
    let [from, to] =
        [range.from, range.to].map(|date| RwSignal::new(date.map(|date| date.to_string()).unwrap_or_default()));
    let typed = move || DateRange { from: from.read().parse().ok(), to: to.read().parse().ok() };
    let is_backwards = move || matches!(typed(), DateRange { from: Some(from), to: Some(to) } if from > to);
    let apply = move || {
        if !untrack(is_backwards) {
            STATE.reading.narrow(untrack(typed));
        }
    };
    let reset = move || {
        [from, to].iter().for_each(|date| date.set(String::new()));
        apply();
    };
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
