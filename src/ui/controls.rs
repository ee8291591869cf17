//! Buttons and fields.

use leptos::{
    html,
    prelude::*,
    tachys::html::attribute::{Attribute, custom::custom_attribute},
};
use web_sys::{FileList, HtmlInputElement};

use super::{block, effect, plain, show};

pub fn button(class: &'static str, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    button_with(class, plain(label), Box::new(act))
}

pub fn button_with(class: &'static str, label: AnyView, act: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| act()>{label}</button> }.into_any()
}

/// A button that opens and closes something.
pub fn toggle(class: &'static str, label: AnyView, open: RwSignal<bool>) -> AnyView {
    let expanded = move || if open.get() { "true" } else { "false" };
    let flip = move |_| open.set(!open.get_untracked());
    view! { <button type="button" class=class aria-expanded=expanded on:click=flip>{label}</button> }.into_any()
}

/// What it holds is not in the document until it is opened.
pub fn fold(label: impl Into<String>, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let open = RwSignal::new(false);
    block("fold", vec![toggle("link opens", plain(label), open), show(move || open.get(), content)])
}

/// `options` are values with their labels.
pub fn select(
    label: &'static str,
    options: Vec<(String, String)>,
    value: impl Fn() -> String + Send + Sync + 'static,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    select_boxed(label, options, Box::new(value), Box::new(choose))
}

fn select_boxed(
    label: &'static str,
    options: Vec<(String, String)>,
    value: Box<dyn Fn() -> String>,
    choose: Box<dyn Fn(String)>,
) -> AnyView {
    let (element, first) = (NodeRef::<html::Select>::new(), untrack(&value));
    effect(move || element.get().iter().for_each(|element| element.set_value(&value())));
    let options = options.into_iter().map(|(value, label)| {
        let selected = value == first;
        view! { <option value=value selected=selected>{label}</option> }
    });
    let options = Vec::from_iter(options);
    let change = move |event| choose(event_target_value(&event));
    field(label, view! { <select node_ref=element translate="no" on:change=change>{options}</select> }.into_any())
}

/// `kind` is the input's type.
pub fn input(label: &'static str, kind: &'static str, value: RwSignal<String>) -> AnyView {
    // A date that is half typed reads as empty, and writing that back would erase it.
    let element = NodeRef::<html::Input>::new();
    effect(move || {
        let value = value.get();
        element.get().filter(|element| element.value() != value).inspect(|element| element.set_value(&value));
    });
    let edit = move |event| value.set(event_target_value(&event));
    field(label, view! { <input type=kind node_ref=element on:input=edit /> }.add_any_attr(private()).into_any())
}

/// A choice among `labels`, by index.
pub fn choice(label: &'static str, labels: &[&str], chosen: RwSignal<usize>) -> AnyView {
    let options = labels.iter().enumerate().map(|(index, &label)| (index.to_string(), label.into()));
    select(
        label,
        options.collect(),
        move || chosen.get().to_string(),
        move |index| chosen.set(index.parse().unwrap_or(0)),
    )
}

pub fn checkbox(label: &'static str, value: RwSignal<bool>) -> AnyView {
    let edit = move |event| value.set(event_target_checked(&event));
    let input = view! { <input type="checkbox" autocomplete="off" prop:checked=move || value.get() on:change=edit /> };
    view! { <label class="check">{input}<span>{label}</span></label> }.into_any()
}

/// A button that asks for files. `kind` is the input's attribute that says which.
pub fn picker(
    label: &'static str,
    (kind, value): (&'static str, &'static str),
    take: Box<dyn Fn(FileList)>,
) -> AnyView {
    let pick = move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().filter(|files| files.length() > 0).map(&take);
        // Without this, picking the same file again would be no change.
        input.set_value("");
    };
    let input = html::input().r#type("file").class("unseen").attr(kind, value).on(leptos::ev::change, pick);
    view! { <label class="button secondary">{label}{input}</label> }.into_any()
}

pub fn field(label: &'static str, control: AnyView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

/// Turns off each service through which a browser, or an extension, keeps or sends what is typed.
pub fn private() -> impl Attribute {
    (
        custom_attribute("spellcheck", "false"),
        custom_attribute("autocomplete", "off"),
        custom_attribute("autocorrect", "off"),
        custom_attribute("autocapitalize", "off"),
        custom_attribute("writingsuggestions", "false"),
        custom_attribute("translate", "no"),
        custom_attribute("data-gramm", "false"),
    )
}
