//! Work in progress, the way to stop it, and what went wrong.

use leptos::prelude::*;
use tala_pool::Error;

use super::help;
use crate::{
    browser,
    state::{Phase, STATE},
    text::{language, t, tf},
    ui::*,
};

pub fn missing_words() -> AnyView {
    live(|| all(STATE.settings.error.get().map(|error| failure(&error, vec![]))))
}

pub fn importing() -> AnyView {
    let sources = &STATE.sources;
    let status = || (!sources.waiting.read().is_empty(), sources.error.get());
    let cancel = || button("secondary", t("progress.cancel"), || leave(|| sources.cancel()));
    keyed(status, move |(busy, error)| match error {
        Some(error) => failure(&error, vec![retry(|| sources.resume()), cancel()]),
        None => when(busy, || bar(plain(t("progress.importing")), memo(|| None), cancel())),
    })
}

pub fn reading() -> AnyView {
    let reading = &STATE.reading;
    let phase = || Some(reading.phase.get()).filter(|_| !reading.is_busy());
    let so_far = |key| {
        let [done, all] = [reading.seen.read().len(), reading.wanted.get()].map(|n| language().number(n));
        tf(key, &[("done", &done), ("all", &all)])
    };
    keyed(phase, move |phase| match phase {
        None => {
            let label = || match reading.phase.get() {
                Phase::Loading => plain(t("progress.loading")),
                Phase::Fetching => all([plain(t("progress.fetching")), plain(" "), help::link("progress.help")]),
                _ => plain(t("progress.scoring")),
            };
            bar(
                live(label),
                // One long post gives no result for a while, and a bar at zero would look stuck.
                memo(|| Some(reading.progress.get()).filter(|&part| part > 0.0)),
                button("secondary", t("progress.cancel"), || leave(|| reading.stop())),
            )
        }
        Some(Phase::Stopped) => {
            let resume = button("secondary", t("progress.resume"), || leave(|| reading.resume()));
            block("card working", vec![announced("status", p("", so_far("progress.stopped"))), resume])
        }
        Some(Phase::Failed(error)) => {
            let so_far = span("muted", so_far("progress.so_far"));
            failure(&error, vec![retry(|| reading.resume()), so_far, help::link("progress.help")])
        }
        Some(_) => nothing(),
    })
}

/// For a button that goes away when it is pressed, and would take the focus with it.
pub fn leave(act: impl FnOnce()) {
    act();
    request_animation_frame(|| browser::focus("h1"));
}

pub fn retry(act: impl Fn() + 'static) -> AnyView {
    button("primary", t("progress.retry"), move || leave(&act))
}

pub fn failure(error: &Error, actions: Vec<AnyView>) -> AnyView {
    let advice =
        t(if matches!(error, Error::Download { .. }) { "progress.download_failed" } else { "progress.failed" });
    let cause = tf("progress.cause", &[("cause", error)]);
    announced("alert", block("card problem", vec![p("", advice), p("muted", cause), block("actions", actions)]))
}

fn bar(label: AnyView, part: Memo<Option<f64>>, cancel: AnyView) -> AnyView {
    let percent = move || part.get().map(|part| (part * 100.0) as u32);
    let meter = view! { <progress max="100" value=percent aria-label=t("progress.label")></progress> }.into_any();
    block("card working", vec![block("grow", vec![announced("status", label), meter]), cancel])
}
