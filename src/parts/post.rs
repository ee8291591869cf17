//! A list of posts, and one post. Nothing but this and its flags shows a scored post's words, so that the fold on
//! mentions of death or self-harm holds everywhere.

use leptos::prelude::*;
use tala_core::{Status, Time, Unread};

use super::flags;
use crate::{
    state::{Row, STATE, Stage},
    text::{language, t, tn},
    ui::*,
};

/// A list shows one page at a time, however many posts it has.
const PAGE: usize = 10;
/// The characters of a long post that show at first.
pub(super) const START: usize = 320;
/// How many more each press shows. Laying out megabytes at once would hold up the page.
const MORE: usize = 20_000;

pub fn list(rows: Memo<Vec<Row>>) -> AnyView {
    let wanted = RwSignal::new(0);
    let pages = memo(move || rows.read().len().div_ceil(PAGE));
    let page = move || wanted.get().min(pages.get().saturating_sub(1));
    let shown = move || Vec::from_iter(rows.read().iter().skip(page() * PAGE).take(PAGE).cloned());
    let top = NodeRef::<leptos::html::Ul>::new();
    let turn = move |label, step: isize| {
        button("secondary", t(label), move || {
            wanted.set(untrack(page).saturating_add_signed(step).min(pages.get_untracked().saturating_sub(1)));
            top.get_untracked().inspect(|top| drop(top.focus())).inspect(|top| top.scroll_into_view());
        })
    };
    let pager = move || {
        let place = tn("post.page", page() + 1, &[("pages", &language().number(pages.get()))]);
        block(
            "pager",
            vec![
                when(page() > 0, || turn("post.previous", -1)),
                span("muted", place),
                when(page() + 1 < pages.get(), || turn("post.next", 1)),
            ],
        )
    };
    all([
        view! {
            <ul class="posts" tabindex="-1" node_ref=top>
                <For each=shown key=|row| row.id children=|row| item(card(row)) />
            </ul>
        }
        .into_any(),
        live(move || when(pages.get() > 1, pager)),
    ])
}

fn card(row: Row) -> AnyView {
    let (time, row) = (row.time, StoredValue::new(row));
    let (unfolded, length) = (RwSignal::new(false), RwSignal::new(START));
    let state = memo(move || {
        STATE.reading.corrected.track();
        row.with_value(|row| (row.decisions(), row.is_sensitive()))
    });
    let is_sensitive = move || state.get().1;
    let is_removed = memo(move || {
        STATE.reading.corrected.track();
        row.read_value().is_removed()
    });
    let is_shown = memo(move || !is_removed.get() && (unfolded.get() || !is_sensitive()));

    let text = move || {
        let row = row.read_value();
        let cut = row.text().char_indices().nth(length.get()).map(|(end, _)| end);
        let shown = cut.map_or_else(|| row.text().into(), |end| format!("{}…", &row.text()[..end]));
        let (label, next) = if cut.is_some() { ("post.more", length.get() + MORE) } else { ("post.less", START) };
        let more = || button("link", t(label), move || length.set(next));
        all([words("", vec![plain(shown)]), when(cut.is_some() || length.get() > START, more)])
    };
    let unfold = move || {
        let label = live(move || plain(t(if unfolded.get() { "post.hide" } else { "post.show" })));
        block("folded", vec![span("", t("post.folded")), toggle("link opens", label, unfolded)])
    };
    let content = vec![
        // Whether a mention of death or self-harm has a date matters, so that one says even that it has none.
        show(move || time != Time::Unknown || is_sensitive(), move || p("when", language().time(time))),
        show(move || is_sensitive() && !is_removed.get(), unfold),
        live(move || when(is_shown.get(), text)),
        match untrack(|| STATE.counselor.stage()) {
            Stage::Consent => live(move || removal(row, is_removed.get())),
            _ => all([unread(&row.read_value()), flags::view(row, state, is_shown), flags::add(row)]),
        },
    ];
    view! { <div class="post" class:sensitive=is_sensitive>{content}</div> }.into_any()
}

/// What a client has in place of the flags, before consent. The button stays in place, and so keeps the focus.
fn removal(row: StoredValue<Row>, is_removed: bool) -> AnyView {
    let label = t(if is_removed { "consent.put_back" } else { "consent.remove" });
    let flip = button("link", label, move || STATE.reading.remove(&[row.get_value()], !is_removed));
    block("flag-line", vec![flip, when(is_removed, || span("muted", t("consent.is_removed")))])
}

fn unread(row: &Row) -> AnyView {
    let Some(result) = row.result() else { return nothing() };
    match result.reason {
        Some(Unread::NoWords) => p("muted", t("post.no_words")),
        Some(Unread::Language) if result.status != Status::NotRead => p("muted", t("post.partly_read")),
        Some(Unread::Language) => p("muted", t("post.other_language")),
        None => when(result.status == Status::Unsure && result.unsure.is_empty(), || p("muted", t("post.unsure"))),
    }
}
