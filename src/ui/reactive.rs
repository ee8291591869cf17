//! When a view shows, and when it is built again.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use leptos::prelude::*;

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
