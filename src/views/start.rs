//! Bringing posts: the first view, and the ways to add more.

use futures::FutureExt;
use leptos::prelude::*;

use super::{is_for_a_client, link, sources};
use crate::{
    files::Files,
    parts::paste::paste,
    samples::Sample,
    state::{Change, Page, Preview, STATE},
    text::t,
    ui::*,
};

pub fn view() -> Vec<AnyView> {
    let is_empty = || STATE.sources.batches.read().is_empty();
    vec![
        keyed(is_empty, |is_empty| if is_empty { welcome() } else { sources::view() }),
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
            show(move || has_failed() && STATE.reading.rows.read().is_empty(), sources::zone),
        ],
    )
}
