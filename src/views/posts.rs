//! Every post, to filter and search.

use leptos::prelude::*;
use tala_core::{
    Group,
    findings::{Corrections, Reading, Topic},
};

use super::results_title;
use crate::{
    parts::{post, search},
    state::{STATE, Seen},
    text::{language, t, tn},
    ui::*,
};

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    All,
    Flagged(Topic),
    Unflagged,
    Unsure,
    NotRead,
    Corrected,
}

impl Filter {
    fn all() -> Vec<Self> {
        let topics = Topic::all().map(Self::Flagged);
        [&[Self::All], &topics[..], &[Self::Unflagged, Self::Unsure, Self::NotRead, Self::Corrected]].concat()
    }

    fn name(self) -> &'static str {
        match self {
            Self::All => t("filter.all"),
            Self::Flagged(topic) => language().topic(topic),
            Self::Unflagged => t("filter.unflagged"),
            Self::Unsure => t("filter.unsure"),
            Self::NotRead => t("filter.not_read"),
            Self::Corrected => t("filter.corrected"),
        }
    }

    fn passes(self, seen: &Seen) -> bool {
        match self {
            Self::All => true,
            Self::Flagged(Topic::Group(Group::Suicidal)) => seen.row.is_sensitive(),
            Self::Flagged(topic) => seen.ever_flagged().any(|symptom| topic.covers(symptom)),
            Self::Unflagged => seen.model.is_counted() && seen.model.symptoms.is_empty(),
            Self::Unsure => seen.model.reading == Reading::Unsure,
            Self::NotRead => seen.was_ever(|reading| matches!(reading, Reading::NotRead(_))),
            Self::Corrected => seen.row.corrections() != Corrections::default(),
        }
    }
}

pub fn view() -> Vec<AnyView> {
    let (filter, search) = (RwSignal::new(0), RwSignal::new(String::new()));
    let filtered = memo(move || {
        let filter = Filter::all()[filter.get()];
        STATE.reading.select(|seen| filter.passes(seen))
    });
    let found = search::found(filtered, search);
    let names = Vec::from_iter(Filter::all().into_iter().map(Filter::name));
    let controls = vec![input(t("filter.search"), "search", search), choice(t("filter.show"), &names, filter)];
    vec![
        results_title(t("filter.title")),
        p("lede", t("filter.lede")),
        block("fields", controls),
        announced("status", live(move || p("strong", tn("count.posts", found.read().len(), &[])))),
        keyed(move || (filter.get(), search.get()), move |_| post::list(found)),
    ]
}
