//! Who the client is, before consent, and the record of that consent after it.

use leptos::prelude::*;

use crate::{
    browser,
    state::{Page, STATE},
    text::{language, t, tn},
    ui::*,
};

pub fn view() -> Vec<AnyView> {
    let counselor = &STATE.counselor;
    let is_cleared = || STATE.clearings.get() > 0 && !STATE.holds_anything();
    let leave = button("link", t("client.leave"), || counselor.leave());
    vec![
        block("title", vec![title(t("client.title")), show(is_cleared, || span("badge", t("start.cleared")))]),
        untrack(record).unwrap_or_else(|| {
            keyed(|| counselor.has_leftovers.get(), |has| if has { leftovers() } else { details() })
        }),
        block("", vec![leave]),
    ]
}

/// It stands in the place of the client code, without which there is no consent.
fn leftovers() -> AnyView {
    let keep = || {
        STATE.counselor.has_leftovers.set(false);
        browser::focus("h1");
    };
    let actions = vec![
        button("primary", t("client.clear_them"), || STATE.clear()),
        button("secondary", t("client.keep_them"), keep),
    ];
    section("card asking", t("client.leftovers"), vec![p("", t("client.leftovers_note")), block("actions", actions)])
}

fn code() -> AnyView {
    input(t("client.code"), "text", STATE.counselor.client)
}

fn details() -> AnyView {
    let (counselor, has_tried) = (&STATE.counselor, RwSignal::new(false));
    let has_no_code = || counselor.client.read().trim().is_empty();
    let go_on = move || if untrack(has_no_code) { has_tried.set(true) } else { STATE.go(Page::Start) };
    let guardian = || block("fields", vec![input(t("client.guardian"), "text", counselor.guardian)]);
    let form = vec![
        block("fields", vec![code(), input(t("client.taken_by"), "text", counselor.taken_by)]),
        p("muted", t("client.code_note")),
        checkbox(t("client.minor"), counselor.is_minor),
        show(|| counselor.is_minor.get(), guardian),
        announced("alert", show(move || has_tried.get() && has_no_code(), || p("note", t("client.no_code")))),
        block("actions", vec![button("primary", t("client.hand_over"), go_on)]),
    ];
    let steps = points(&["client.step_bring", "client.step_remove", "client.step_review", "client.step_next"]);
    all([
        p("lede", t("client.lede")),
        block(
            "ways",
            vec![section("card", t("client.details"), form), section("card", t("client.steps"), vec![steps])],
        ),
    ])
}

fn record() -> Option<AnyView> {
    let record = STATE.counselor.record.read();
    let record = record.as_ref()?;
    let given = tn("client.given", record.consent.removed, &[("date", &language().date(record.consent.date))]);
    let content = vec![
        p("", given),
        p("muted", t("client.fixed")),
        // A saved review was checked against the code, which therefore stays as it is.
        match record.earlier {
            None => block("fields", vec![code()]),
            Some(_) => words("strong", vec![plain(STATE.counselor.client.get())]),
        },
        block("actions", vec![button("secondary", t("counselor.next"), || STATE.clear())]),
    ];
    Some(section("card", t("counselor.consent"), content))
}
