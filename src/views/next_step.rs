//! One thing to do now, and one for this week.

use leptos::prelude::*;

use super::link;
use crate::{
    browser,
    job::Job,
    parts::help,
    state::{Page, STATE},
    text::t,
    ui::*,
};

pub fn view() -> AnyView {
    let (outcome, job) = (RwSignal::new(""), Job::default());
    let copy = move || {
        job.start(async move {
            outcome.set(t(if browser::copy(t("next.message")).await.is_ok() {
                "next.copied"
            } else {
                "next.not_copied"
            }));
        });
    };
    let said = announced("status", live(move || span("muted", outcome.get())));
    let to_lines = help::link("next.lines");
    let on_form = STATE.page.get_untracked() == Page::Questionnaires;
    section(
        "card next",
        t("next.heading"),
        vec![
            subheading(t("next.now")),
            p("", t("next.tell")),
            p("message", t("next.message")),
            block("actions", vec![button("primary", t("next.copy"), copy), to_lines, said]),
            subheading(t("next.week")),
            p("", t(if on_form { "next.take_score" } else { "next.take_phq9" })),
            when(!on_form, || block("actions", vec![link("secondary", t("next.open_phq9"), Page::Questionnaires)])),
            p("muted", t("next.minor")),
        ],
    )
}
