//! Text and its structure.

use leptos::{html, prelude::*};

use crate::text::t;

pub fn plain(text: impl Into<String>) -> AnyView {
    text.into().into_any()
}

pub fn block(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn p(class: &'static str, text: impl Into<String>) -> AnyView {
    html::p().class(class).child(text.into()).into_any()
}

pub fn span(class: &'static str, text: impl Into<String>) -> AnyView {
    html::span().class(class).child(text.into()).into_any()
}

/// The user's own words, which a browser must not send away to be translated.
pub fn words(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=format!("words {class}") translate="no" dir="auto">{children}</div> }.into_any()
}

/// The heading of a view, which takes the focus when the view opens.
pub fn title(text: &'static str) -> AnyView {
    view! { <h1 tabindex="-1">{text}</h1> }.into_any()
}

pub fn subheading(text: impl Into<String>) -> AnyView {
    html::h3().child(text.into()).into_any()
}

pub fn section(class: &'static str, heading: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <section class=class aria-label=heading><h2>{heading}</h2>{children}</section> }.into_any()
}

pub fn bullets(class: &'static str, items: impl IntoIterator<Item = AnyView>) -> AnyView {
    html::ul().class(class).child(Vec::from_iter(items.into_iter().map(item))).into_any()
}

/// The strings of `keys`, as a list.
pub fn points(keys: &[&str]) -> AnyView {
    bullets("points", keys.iter().map(|key| plain(t(key))))
}

pub fn item(child: AnyView) -> AnyView {
    html::li().child(child).into_any()
}

/// Labels with their values. One with no value is left out.
pub fn facts(facts: Vec<(&'static str, String)>) -> AnyView {
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    let facts = Vec::from_iter(facts.map(|(label, value)| view! { <dt>{label}</dt><dd translate="no">{value}</dd> }));
    html::dl().child(facts).into_any()
}

/// Screen readers say what changes in it.
pub fn announced(role: &'static str, child: AnyView) -> AnyView {
    view! { <div role=role class="announced">{child}</div> }.into_any()
}

/// The first cell of each row is its heading.
pub fn table(caption: &'static str, head: &[&'static str], rows: Vec<Vec<String>>) -> AnyView {
    let heading = |scope: &'static str, text: String| view! { <th scope=scope>{text}</th> }.into_any();
    let head = Vec::from_iter(head.iter().map(|&text| heading("col", text.into())));
    let rows = Vec::from_iter(rows.into_iter().map(|row| {
        let cells = row.into_iter().enumerate();
        let cell = |(column, text)| if column == 0 { heading("row", text) } else { html::td().child(text).into_any() };
        html::tr().child(Vec::from_iter(cells.map(cell)))
    }));
    view! { <table><caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table> }.into_any()
}
