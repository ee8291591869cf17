//! The paste box, and its preview.

use leptos::prelude::*;
use tala_core::{
    Time,
    import::{Options, Pasted, Split},
};

use super::{formats, progress, question};
use crate::{
    browser,
    state::{Draft, Preview, STATE},
    text::{language, t, tn},
    ui::*,
};

const SPLITS: [(Split, &str); 4] = [
    (Split::Auto, "paste.auto"),
    (Split::Lines, "paste.lines"),
    (Split::BlankLines, "paste.blank_lines"),
    (Split::Whole, "paste.whole"),
];
/// The posts that show before the rest of the preview is opened.
const FIRST: usize = 3;
/// The characters of each that show.
const START: usize = 140;

pub fn paste() -> AnyView {
    let draft: &'static Draft = &STATE.draft;
    let text = view! {
        <textarea
            rows="6"
            placeholder=t("paste.placeholder")
            prop:value=move || draft.text.get()
            on:focus=|_| STATE.reading.warm_up()
            on:input=move |event| draft.edit(event_target_value(&event))
            {..private()}
        ></textarea>
    };
    let split = move || {
        let options = Vec::from(SPLITS.map(|(_, key)| (key.into(), t(key).into())));
        let value = move || SPLITS[draft.options.read().split as usize].1.into();
        select(t("paste.split"), options, value, move |chosen| {
            let split = SPLITS.into_iter().find(|(_, key)| *key == chosen).unwrap_or(SPLITS[0]).0;
            draft.answer(&|options| *options = Options { split, ..Options::default() });
        })
    };
    let content = vec![
        field(t("paste.label"), text.into_any()),
        // Above the preview, which comes a moment after typing and would move it from under a finger.
        block("actions", vec![button("primary", t("paste.read"), move || draft.submit())]),
        announced("status", live(move || status(&draft.preview.read()))),
        keyed(move || draft.preview.get(), preview),
        show(move || !draft.text.read().is_empty(), split),
    ];
    view! { <div id="paste">{section("card", t("paste.heading"), content)}</div> }.into_any()
}

fn status(preview: &Preview) -> AnyView {
    match preview {
        Preview::Blank | Preview::Failed(_) => nothing(),
        Preview::Nothing => p("note", t("paste.nothing")),
        Preview::Waiting => p("muted", t("paste.waiting")),
        Preview::Refused(fault) => p("note", formats::fault(fault)),
        Preview::Ready(pasted) if pasted.question.is_some() => p("strong", t("paste.question")),
        Preview::Ready(pasted) if pasted.source.receipt.kept == 0 => p("note", t("paste.no_posts")),
        Preview::Ready(pasted) => p("strong", tn("paste.found", pasted.source.receipt.kept, &[])),
    }
}

fn preview(preview: Preview) -> AnyView {
    let draft = &STATE.draft;
    let Pasted { source, left_out, question } = match preview {
        Preview::Ready(pasted) => *pasted,
        Preview::Failed(error) => return progress::failure(&error, vec![progress::retry(|| draft.answer(&|_| ()))]),
        _ => return nothing(),
    };
    let answer = move |answer: &dyn Fn(&mut Options)| {
        draft.answer(answer);
        browser::focus("#paste .primary");
    };
    let options = draft.options.get_untracked();
    let is_answered = !options.authors.is_empty() || options.date_order.is_some();
    let ask_again = move || answer(&|options| *options = Options { split: options.split, ..Options::default() });

    let dated = |time| if time == Time::Unknown { String::new() } else { language().time(time) };
    let mut first = Vec::from_iter(source.posts.into_iter().map(|post| (dated(post.time), post.text)));
    let rest = first.split_off(FIRST.min(first.len()));
    let left_out = Vec::from_iter(left_out.into_iter().map(|piece| (language().skip(piece.why).into(), piece.text)));
    let skipped = source.receipt.skipped.values().sum();
    all([
        all(question.map(|question| question::ask(&question, move |chosen| answer(&*chosen)))),
        when(!first.is_empty(), || excerpts(&first)),
        when(!rest.is_empty(), || fold(tn("paste.more", rest.len(), &[]), move || excerpts(&rest))),
        when(!left_out.is_empty(), || fold(tn("paste.left_out", skipped, &[]), move || excerpts(&left_out))),
        when(is_answered, || block("", vec![button("link", t("paste.ask_again"), ask_again)])),
    ])
}

/// Each is a label, which may be empty, and a text.
fn excerpts(pieces: &[(String, String)]) -> AnyView {
    let excerpt = |(label, text): &(String, String)| {
        let start = text.char_indices().nth(START).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]));
        all([when(!label.is_empty(), || p("when", label)), words("", vec![plain(start)])])
    };
    bullets("excerpts", pieces.iter().map(excerpt))
}
