//! The report: its quotes to check, its options, and a preview that prints.

use leptos::{ev, prelude::*};
use tala_pool::Error;
use wasm_bindgen::JsCast;
use web_sys::HtmlIFrameElement;

use super::keep;
use crate::{
    browser,
    job::Job,
    parts::{post, progress},
    reviewer::{self, Task},
    state::{Row, STATE},
    text::t,
    ui::*,
    views::results_title,
};

/// How long changes must pause, in milliseconds, before the report follows.
const PAUSE: i32 = 150;

pub fn view() -> Vec<AnyView> {
    let counselor = &STATE.counselor;
    // `html` is empty from any change until the report has caught up, so that an old one is never printed.
    let (html, quoted, error) = (RwSignal::new(String::new()), RwSignal::new(Vec::new()), RwSignal::new(None));
    let job = Job::default();
    let make = move || {
        html.set(String::new());
        error.set(None);
        job.start(async move {
            browser::sleep(PAUSE).await;
            report(quoted).await.map_or_else(|cause| error.set(Some(cause)), |made| html.set(made));
        });
    };
    effect(move || {
        reviewer::options();
        counselor.record.track();
        STATE.reading.corrected.track();
        make();
    });

    let quotes = move || {
        let list = fold(t("quotes.show"), move || post::list(memo(move || quoted.get())));
        section("card", t("quotes.heading"), vec![p("muted", t("quotes.note")), list])
    };
    let which = ["report.quotes_usual", "report.quotes_none", "report.quotes_all"].map(t);
    let status = move || match error.get() {
        Some(error) => progress::failure(&error, vec![progress::retry(make)]),
        None => p("muted", t(if html.read().is_empty() { "report.waiting" } else { "report.ready" })),
    };
    let content = vec![
        block(
            "fields",
            vec![
                choice(t("report.quotes"), &which, counselor.quotes),
                checkbox(t("report.appendix"), counselor.appendix),
            ],
        ),
        announced("status", live(status)),
        block("preview", vec![keyed(move || html.get(), move |html| when(!html.is_empty(), || preview(html, error)))]),
    ];
    vec![
        results_title(t("report.title")),
        show(move || !quoted.read().is_empty(), quotes),
        section("card report", t("report.heading"), content),
        block("ways even", vec![keep::save(), keep::open()]),
        keep::exports(),
        block(
            "samples aside",
            vec![p("", t("report.done")), button("secondary", t("counselor.next"), || STATE.clear())],
        ),
    ]
}

/// `listed` only grows, so that a quote that was dismissed stays where that can be undone.
async fn report(listed: RwSignal<Vec<Row>>) -> Result<String, Error> {
    let task = Task::start().await?;
    let quoted = task.quoted().await?;
    listed.update(|listed| {
        for row in quoted.iter().map(|&(index, _)| &task.rows[index]) {
            if !listed.contains(row) {
                listed.push(row.clone());
            }
        }
    });
    Ok(task.report(&quoted).await?.as_string().unwrap_or_default())
}

/// The frame is made anew for each report: a frame that loaded a second one would keep the first in the history.
fn preview(html: String, error: RwSignal<Option<Error>>) -> AnyView {
    let print = || {
        let frame = browser::find(".preview iframe").map(JsCast::unchecked_into::<HtmlIFrameElement>);
        frame.and_then(|frame| frame.content_window()).map(|report| report.print());
    };
    // The browser's own command would print only the frame's first page.
    let keys = window_event_listener(ev::keydown, move |event| {
        if event.key().eq_ignore_ascii_case("p") && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            print();
        }
    });
    on_cleanup(|| keys.remove());
    let content = html.as_str().into();
    let download = move || error.set(reviewer::download("html", "text/html", &content).err());
    all([
        block(
            "actions",
            vec![button("primary", t("report.print"), print), button("secondary", t("report.download"), download)],
        ),
        view! { <iframe title=t("report.preview") sandbox="allow-same-origin allow-modals" srcdoc=html></iframe> }
            .into_any(),
    ])
}
