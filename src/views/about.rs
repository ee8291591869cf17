//! What Tala is, and how often it is wrong.

use leptos::prelude::*;
use serde::Deserialize;
use tala_core::figures::Rates;

use crate::{
    parts::help,
    text::{language, t, tf},
    ui::*,
};

/// Measured with the shipped weights.
const FIGURES: &str = include_str!("../../models/figures.json");

/// The sets that the page shows. A map of them would add the code of one more tree to the module.
#[derive(Deserialize)]
struct Figures {
    tweets: Option<Rates>,
    blogs: Option<Rates>,
    filipino: Option<Rates>,
    suicidal: Option<Rates>,
}

pub fn view() -> Vec<AnyView> {
    vec![
        title(t("about.title")),
        p("lede", t("about.lede")),
        section(
            "card",
            t("about.privacy"),
            vec![points(&["about.on_device", "about.nothing_kept", "about.nobody_told", "about.airplane"])],
        ),
        section(
            "card",
            t("about.errors"),
            vec![p("", t("about.errors_note")), errors(), p("muted", t("about.labels"))],
        ),
        section(
            "card",
            t("about.limits"),
            vec![points(&[
                "about.no_diagnosis",
                "about.misreads",
                "about.languages",
                "about.fairness",
                "about.translation",
            ])],
        ),
        section("card", t("about.help"), vec![help::lines()]),
        p("muted centered", tf("about.version", &[("version", &env!("CARGO_PKG_VERSION"))])),
    ]
}

fn errors() -> AnyView {
    let figures: Figures = match tala_pool::parse(&FIGURES.into()) {
        Ok(figures) => figures,
        Err(cause) => return p("note", cause.to_string()),
    };
    let sets = [
        ("about.tweets", figures.tweets),
        ("about.blogs", figures.blogs),
        ("about.filipino", figures.filipino),
        ("about.suicidal", figures.suicidal),
    ];
    let sets = sets.into_iter().filter_map(|(name, set)| Some((name, set?)));
    let rows = sets.map(|(name, Rates { precision, recall, posts })| {
        let language = language();
        vec![
            t(name).into(),
            language.percent(1.0 - precision),
            language.percent(1.0 - recall),
            language.number(posts as usize),
        ]
    });
    table(t("about.errors"), &["about.kind", "about.wrong", "about.missed", "about.tested"].map(t), rows.collect())
}
