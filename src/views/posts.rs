//! Every post, to filter and search.

use leptos::prelude::*;
use tala_core::{
    Group,
    findings::{Corrections, Reading, Topic},
};

use super::results_title;
use crate::{
    job::{Job, Pauses},
    parts::post,
    state::{Row, STATE, Seen},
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
            Self::NotRead => matches!(seen.model.reading, Reading::NotRead(_)),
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
    let (found, job) = (RwSignal::new(filtered.get_untracked()), Job::default());
    effect(move || {
        let (rows, search) = (filtered.get(), search.read().to_lowercase());
        job.start(async move { found.set(matching(rows, &search).await) });
    });

    let options =
        Filter::all().into_iter().enumerate().map(|(index, filter)| (index.to_string(), filter.name().into()));
    let choose = move |index: String| filter.set(index.parse().unwrap_or(0));
    let controls = vec![
        input(t("filter.search"), "search", search),
        select(t("filter.show"), options.collect(), move || filter.get().to_string(), choose),
    ];
    vec![
        results_title(t("filter.title")),
        p("lede", t("filter.lede")),
        block("fields", controls),
        announced("status", live(move || p("strong", tn("count.posts", found.read().len(), &[])))),
        keyed(move || (filter.get(), search.get()), move |_| post::list(memo(move || found.get()))),
    ]
}

/// The posts that have every word of `search`, which is in lower case.
async fn matching(rows: Vec<Row>, search: &str) -> Vec<Row> {
    if search.trim().is_empty() {
        return rows;
    }
    let (mut found, mut pauses) = (Vec::new(), Pauses::new());
    for some in rows.chunks(500) {
        let matches = |row: &&Row| {
            let text = row.text().to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        found.extend(some.iter().filter(matches).cloned());
        pauses.pause_if_due().await;
    }
    found
}
