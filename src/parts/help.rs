//! Help brought forward, with a copy of one country's crisis lines.

use leptos::{html, prelude::*};
use tala_core::crisis::Country;

use crate::{
    crisis_lines::entry,
    state::{Page, STATE, Stage},
    text::{language, t},
    ui::*,
};

/// Above every view, from the first mention until the page is cleared. After consent, a counselor gets prompts.
pub fn forward(page: Memo<Page>) -> AnyView {
    let message = move || {
        let (mut concern, page, stage) = (STATE.concern.get(), page.get(), STATE.counselor.stage());
        // Until consent only the client may know of either, so help is theirs, and stays off the counselor's page.
        if stage == Stage::Consent {
            concern.posts &= page == Page::Consent;
            concern.item_9 &= page != Page::Client;
        }
        if stage == Stage::Review {
            let is_in_full = matches!(page, Page::Summary | Page::Report);
            return match (concern.posts, concern.item_9) {
                // For every client, so that one who removed a mention has it too, and it gives nothing away.
                (false, false) => is_in_full.then_some("prompts.anyone"),
                _ if !is_in_full => Some("prompts.brief"),
                (true, false) => Some("prompts.posts"),
                (false, true) => Some("prompts.item_9"),
                (true, true) => Some("prompts.both"),
            };
        }
        // The PHQ-9 shows its own, beside the item.
        let is_needed = concern.posts || (concern.item_9 && page != Page::Questionnaires);
        is_needed
            .then_some(match page {
                Page::Start | Page::Summary | Page::Consent if concern.posts => "help.posts",
                Page::Start | Page::Summary if stage == Stage::Off => "help.item_9",
                _ => "help.brief",
            })
            .or((STATE.reading.worrying.get() && (stage == Stage::Off || page == Page::Consent))
                .then_some("help.brief"))
    };
    let panel = keyed(message, |message| match message {
        None => nothing(),
        // Where the person has come to see something else, it leaves room for that.
        Some(key @ ("help.brief" | "prompts.anyone")) => {
            section("card support short", t("help.heading"), vec![p("", t(key)), lines()])
        }
        Some(key @ "prompts.brief") => {
            section("card support short", t("prompts.heading"), vec![p("", t(key)), lines()])
        }
        Some(key @ ("help.posts" | "help.item_9")) => panel(t("help.heading"), t(key)),
        Some(key) => {
            let prompts = points(&["prompts.ask", "prompts.protocol", "prompts.plan", "prompts.stay"]);
            section("card support", t("prompts.heading"), vec![p("", t(key)), prompts, lines()])
        }
    });
    announced("status", panel)
}

/// To the page's own list.
pub fn link(label: &str) -> AnyView {
    view! { <a href="#help">{t(label)}</a> }.into_any()
}

pub fn panel(heading: &'static str, message: &'static str) -> AnyView {
    section("card support", heading, vec![p("", message), lines()])
}

/// The chosen country's lines, and the way to choose another.
pub fn lines() -> AnyView {
    let (country, place) = (STATE.settings.country, NodeRef::<html::Div>::new());
    let copy = move || {
        let (country, place) = (country.get(), place.get()?);
        place.set_text_content(None);
        let lines = entry(country)?.query_selector(".lines").ok()??;
        place.append_child(&lines.clone_node_with_deep(true).ok()?).ok()
    };
    effect(move || drop(copy()));
    let heading = format!("h3:not(.translated), h3 [lang={}]", language().code());
    let name = |country| entry(country)?.query_selector(&heading).ok()??.text_content();
    let options =
        Country::ALL.map(|country| (country.code().into(), name(country).unwrap_or(t("help.elsewhere").into())));
    let choose = move |code: String| country.set(code.parse().unwrap_or(Country::Other));
    block(
        "chosen-lines",
        vec![
            view! { <div class="place" node_ref=place></div> }.into_any(),
            show(move || country.get() == Country::Other, || p("", t("help.no_country"))),
            select(t("help.country"), options.into(), move || country.get().code().into(), choose),
        ],
    )
}
