//! One module for each page.

mod about;
pub mod exports;
mod groups;
mod next_step;
mod posts;
mod questionnaires;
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
    }
}

/// The title of a view of results, and what those results cover when it is not simply everything brought.
fn results_title(text: &'static str) -> AnyView {
    let narrowed = || {
        let range = STATE.reading.range.get();
        let [from, to] = [range.from, range.to].map(|date| date.map_or("…".into(), |date| language().date(date)));
        when(range != Default::default(), || span("badge", tf("summary.narrowed", &[("from", &from), ("to", &to)])))
    };
    let sample = show(|| STATE.sources.is_sample(), || span("badge", t("summary.sample")));
    block("title", vec![title(text), sample, live(narrowed)])
}

fn link(class: &'static str, label: &'static str, page: Page) -> AnyView {
    button(class, label, move || STATE.go(page))
}
