//! Help brought forward. The crisis lines are written once, in `index.html`, and are only ever copied from there.

use leptos::{html, prelude::*};
use web_sys::Element;

use crate::{
    browser,
    state::{Page, STATE},
    text::t,
    ui::*,
};

pub struct Country {
    pub code: String,
    /// The starts of the names of its time zones, parted by spaces.
    pub zones: String,
    element: Element,
}

pub fn countries() -> Vec<Country> {
    let elements = std::iter::successors(browser::find("#help [data-country]"), Element::next_element_sibling);
    Vec::from_iter(elements.filter_map(|element| {
        Some(Country {
            code: element.get_attribute("data-country")?,
            zones: element.get_attribute("data-zones")?,
            element,
        })
    }))
}

/// Moves a country to the top of the page's own list. None is ever hidden.
pub fn put_first(code: &str) {
    if let Some(Country { element, .. }) = countries().into_iter().find(|country| country.code == code) {
        element.parent_element().map(|list| list.prepend_with_node_1(&element));
    }
}

/// Above every view, from the first mention until the page is cleared.
pub fn forward(page: Memo<Page>) -> AnyView {
    let message = move || {
        let (concern, page) = (STATE.concern.get(), page.get());
        // The PHQ-9 shows its own, beside the item.
        let is_needed = concern.posts || (concern.item_9 && page != Page::Questionnaires);
        is_needed.then_some(match page {
            Page::Start | Page::Summary if concern.posts => "help.posts",
            Page::Start | Page::Summary => "help.item_9",
            _ => "help.brief",
        })
    };
    let panel = keyed(message, |message| match message {
        None => nothing(),
        // Where the person has come to see something else, it leaves room for that.
        Some(key @ "help.brief") => section("card support short", t("help.heading"), vec![p("", t(key)), lines()]),
        Some(key) => panel(t("help.heading"), t(key)),
    });
    announced("status", panel)
}

pub fn panel(heading: &'static str, message: &'static str) -> AnyView {
    section("card support", heading, vec![p("", message), lines()])
}

/// The chosen country's lines, and the way to choose another.
pub fn lines() -> AnyView {
    let (country, place) = (STATE.settings.country, NodeRef::<html::Div>::new());
    let copy = move || {
        let (code, place) = (country.get(), place.get()?);
        place.set_text_content(None);
        let lines = browser::find(&format!("#help [data-country='{code}'] .lines"))?;
        place.append_child(&lines.clone_node_with_deep(true).ok()?).ok()
    };
    effect(move || drop(copy()));
    let named = countries().into_iter().map(|country| {
        let name = country.element.query_selector("h3").ok().flatten().and_then(|name| name.text_content());
        (country.code, name.unwrap_or_default())
    });
    let options = Vec::from_iter(named.chain([(String::new(), t("help.elsewhere").into())]));
    block(
        "chosen-lines",
        vec![
            view! { <div class="place" node_ref=place></div> }.into_any(),
            show(move || country.read().is_empty(), || p("", t("help.no_country"))),
            select(t("help.country"), options, move || country.get(), move |code| country.set(code)),
        ],
    )
}
