//! What surrounds every view: the buttons in the header, the navigation, progress, and help when it is brought forward.

use futures::FutureExt;
use leptos::{ev, prelude::*};
use tala_locale::Language;
use wasm_bindgen::JsCast;

use crate::{
    browser, crisis_lines,
    files::Files,
    parts::{help, progress},
    state::{Change, Page, STATE, Stage},
    text::t,
    ui::*,
    views,
};

const HELP_IN_USE: &str = "#help:focus-within";

pub fn mount() {
    for (selector, view) in [("#tools", tools as fn() -> AnyView), ("#app", app)] {
        let Some(parent) = browser::find(selector) else { continue };
        parent.set_text_content(None);
        leptos::mount::mount_to(parent.unchecked_into(), view).forget();
    }
    follow_history();
    take_drops();
}

fn tools() -> AnyView {
    let other = || if STATE.settings.language.get() == Language::En { Language::Fil } else { Language::En };
    let switch = |_| STATE.settings.switch_language();
    all([
        view! { <button type="button" class="quiet" lang=move || other().code() on:click=switch>{move || other().name()}</button> }
            .into_any(),
        live(|| {
            STATE.settings.language.track();
            let label = if STATE.counselor.is_on.get() { "counselor.next" } else { "nav.clear" };
            when(STATE.holds_anything(), || button("quiet", t(label), || STATE.clear()))
        }),
    ])
}

fn app() -> AnyView {
    let has_posts = memo(|| !STATE.reading.rows.read().is_empty());
    let page = memo(move || STATE.page.get().allowed(STATE.counselor.stage(), has_posts.get()));

    effect(|| {
        let language = STATE.settings.language.get();
        document().document_element().map(|root| root.set_attribute("lang", language.code()));
        document().set_title(t("nav.title"));
    });
    effect(|| crisis_lines::put_first(STATE.settings.country.get()));
    Effect::new(move |before: Option<()>| {
        page.track();
        STATE.clearings.track();
        if before.is_some() {
            request_animation_frame(|| {
                if browser::find(HELP_IN_USE).is_none() {
                    browser::focus("h1");
                    window().scroll_to_with_x_and_y(0.0, 0.0);
                }
            });
        }
    });
    // Results that come later do not take someone away from the crisis lines.
    effect(move || {
        page.track();
        STATE.reading.phase.track();
        request_animation_frame(|| drop(browser::find(HELP_IN_USE).inspect(|help| help.scroll_into_view())));
    });

    keyed(
        || (STATE.settings.language.get(), STATE.clearings.get()),
        move |_| {
            all([
                keyed(
                    move || (STATE.counselor.stage(), has_posts.get()),
                    move |(stage, has_posts)| navigation(page, stage, has_posts),
                ),
                help::forward(page),
                progress::missing_words(),
                progress::importing(),
                progress::reading(),
                keyed(move || page.get(), |page| block("view", views::of(page))),
            ])
        },
    )
}

fn navigation(shown: Memo<Page>, stage: Stage, has_posts: bool) -> AnyView {
    let tabs = [
        (Page::Summary, "nav.summary"),
        (Page::Timeline, "nav.timeline"),
        (Page::Posts, "nav.posts"),
        (Page::Report, "counselor.report"),
        (Page::Client, "counselor.client"),
        (Page::Start, if has_posts { "nav.sources" } else { "nav.start" }),
        (Page::Consent, "counselor.consent"),
        (Page::Questionnaires, "nav.questionnaires"),
        (Page::About, "nav.about"),
    ];
    let tabs = tabs.into_iter().filter(|&(page, _)| page.allowed(stage, has_posts) == page).map(|(page, label)| {
        let current = move || (shown.get() == page).then_some("page");
        view! { <button type="button" aria-current=current on:click=move |_| STATE.go(page)>{t(label)}</button> }
    });
    let tabs = Vec::from_iter(tabs);
    view! { <nav class="tabs" aria-label=t("nav.label")>{tabs}</nav> }.into_any()
}

fn follow_history() {
    let _ = browser::replace_history(Page::Start as u32, "");
    window_event_listener(ev::popstate, |event| {
        match event.state().as_f64().and_then(|index| Page::ALL.get(index as usize)) {
            Some(&page) => STATE.page.set(page),
            // A link to the crisis lines makes a step with no state.
            None => drop(browser::replace_history(STATE.page.get_untracked() as u32, "")),
        }
    });
}

/// Anywhere on the page, because a browser would otherwise open the file in the page's place.
fn take_drops() {
    let with_files = |event: &web_sys::DragEvent| {
        let transfer = event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        Some(transfer)
    };
    let highlight = |on| document().body().map(|body| body.class_list().toggle_with_force("dropping", on));
    window_event_listener(ev::dragover, move |event| drop(highlight(with_files(&event).is_some())));
    window_event_listener(ev::dragleave, move |_| drop(highlight(false)));
    window_event_listener(ev::drop, move |event| {
        highlight(false);
        let Some(transfer) = with_files(&event) else { return };
        let files = Files::dropped(&transfer).map(|files| files.map_err(browser::refusal));
        STATE.sources.change(Change::AddFiles(files.boxed_local().shared()));
        STATE.go(Page::Start);
    });
}
