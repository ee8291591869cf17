//! One module for each page, and for each large part of one.

mod about;
mod counselor;
mod exports;
mod groups;
mod mentions;
mod next_step;
mod pattern;
mod posts;
mod questionnaires;
mod sources;
mod start;
mod summary;
mod timeline;

use leptos::prelude::*;

use crate::{
    state::{Page, STATE},
    text::{language, t, tf},
    ui::*,
};

pub fn of(page: Page) -> Vec<AnyView> {
    match page {
        Page::Start => start::view(),
        Page::Summary => summary::view(),
        Page::Timeline => timeline::view(),
        Page::Posts => posts::view(),
        Page::Questionnaires => questionnaires::view(),
        Page::Exports => exports::view(),
        Page::About => about::view(),
        Page::Client => counselor::client::view(),
        Page::Consent => counselor::consent::view(),
        Page::Report => counselor::report::view(),
    }
}

/// The title of a view of results, and what those results cover when it is not simply everything brought.
fn results_title(text: &'static str) -> AnyView {
    let sample = show(|| STATE.sources.is_sample(), || span("badge", t("summary.sample")));
    block("title", vec![title(text), sample, live(|| all(narrowed().map(|dates| span("badge", dates))))])
}

/// The chosen dates, where any were chosen.
fn narrowed() -> Option<String> {
    let range = STATE.reading.range.get();
    let [from, to] = [range.from, range.to].map(|date| date.map_or("…".into(), |date| language().date(date)));
    (range != Default::default()).then(|| tf("summary.narrowed", &[("from", &from), ("to", &to)]))
}

fn link(class: &'static str, label: &'static str, page: Page) -> AnyView {
    button(class, label, move || STATE.go(page))
}

fn is_for_a_client() -> bool {
    STATE.counselor.is_on.get_untracked()
}
