//! The few elements that views are made of. Each is erased to [`AnyView`], which keeps the module small.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use leptos::{
    html,
    prelude::*,
    tachys::html::attribute::{Attribute, custom::custom_attribute},
};
use web_sys::{FileList, HtmlInputElement};

use crate::text::t;

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn when(condition: bool, view: impl FnOnce() -> AnyView) -> AnyView {
    if condition { view() } else { nothing() }
}

pub fn all(views: impl IntoIterator<Item = AnyView>) -> AnyView {
    Vec::from_iter(views).into_any()
}

/// Runs again when a signal that it read changes. Elements are updated in place where they can be, and keep focus.
pub fn live(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    live_boxed(Box::new(view))
}

#[inline(never)]
fn live_boxed(view: Box<dyn FnMut() -> AnyView + Send>) -> AnyView {
    view.into_any()
}

/// Boxed, so that a memo's code is made once for each type and not once for each closure.
pub fn memo<T: PartialEq + Send + Sync + 'static>(value: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    #[inline(never)]
    fn boxed<T: PartialEq + Send + Sync + 'static>(value: Box<dyn Fn() -> T + Send + Sync>) -> Memo<T> {
        Memo::new(move |_| value())
    }
    boxed(Box::new(value))
}

pub fn effect(act: impl Fn() + 'static) {
    #[inline(never)]
    fn boxed(act: Box<dyn Fn()>) {
        Effect::new(act);
    }
    boxed(Box::new(act));
}

/// Built from nothing whenever `key` changes, and at no other time.
pub fn keyed<K: Clone + PartialEq + Send + Sync + 'static>(
    key: impl Fn() -> K + Send + Sync + 'static,
    view: impl Fn(K) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let latest = Arc::new(Mutex::new(None));
    let (seen, changes) = (latest.clone(), AtomicUsize::new(0));
    // One kind of memo serves every kind of key, which keeps the module small.
    let version = memo(move || {
        let key = Some(key());
        if let Some(mut latest) = seen.lock().ok().filter(|latest| **latest != key) {
            *latest = key;
            changes.fetch_add(1, Ordering::Relaxed);
        }
        changes.load(Ordering::Relaxed)
    });
    rebuilt(version, Arc::new(move || latest.lock().ok().and_then(|key| key.clone()).map_or_else(nothing, &view)))
}

#[inline(never)]
fn rebuilt(version: Memo<usize>, view: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    live(move || {
        version.with(|_| ());
        let view = view.clone();
        // Leptos updates a view in place, but replaces a closure whole.
        live(move || untrack(&*view))
    })
}

/// Built when `condition` becomes true.
pub fn show(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    show_boxed(Box::new(condition), Box::new(view))
}

#[inline(never)]
fn show_boxed(condition: Box<dyn Fn() -> bool + Send + Sync>, view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
    keyed(condition, move |shown| when(shown, &view))
}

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
