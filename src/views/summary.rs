//! The first view of results: a few plain sentences, what was mentioned, and one next step.

use leptos::prelude::*;
use tala_core::{
    Unread,
    findings::{Findings, MIN_FLAGGED_DAYS, Reading, Recurrence, Topic},
    messages::Backend,
    questionnaire::{CesD, Phq9},
};

use super::{groups, is_for_a_client, link, mentions, next_step, results_title};
use crate::{
    parts::{phrases, post, score},
    state::{Page, STATE},
    text::{language, t, tf, tn},
    ui::*,
};

pub fn view() -> Vec<AnyView> {
    let reading = &STATE.reading;
    let results = || {
        let found = [brief(), mentions::view(), groups::view(), left_out()];
        block("stack", vec![all(found), questionnaires(), next_step::view(), live(backend)])
    };
    vec![
        results_title(t("summary.title")),
        show(|| reading.wanted.get() == 0, || p("note", t("summary.none_in_range"))),
        show(|| !reading.seen.read().is_empty(), results),
    ]
}

fn brief() -> AnyView {
    let reading = &STATE.reading;
    let headline = || p("figure", headline(&reading.findings.read(), reading.is_complete()));
    let sentences = || match reading.is_complete() {
        false => p("muted", t("summary.so_far")),
        true => bullets("points", sentences(&reading.findings.read()).into_iter().map(plain)),
    };
    let has_dates = || reading.is_complete() && !reading.findings.read().days.is_empty();
    section(
        "card brief",
        t("summary.brief"),
        vec![
            announced("status", live(headline)),
            live(sentences),
            block(
                "actions",
                vec![
                    when(is_for_a_client(), || link("primary", t("report.open"), Page::Report)),
                    show(has_dates, || link("secondary", t("summary.see_timeline"), Page::Timeline)),
                ],
            ),
            p("caveat", t("summary.no_diagnosis")),
        ],
    )
}

fn headline(findings: &Findings, is_complete: bool) -> String {
    let share = findings.totals.tally.share(Topic::Any);
    match (share.counted.posts, share.flagged.posts) {
        (_, 0) if !findings.mentions.is_empty() => t("summary.only_mentions").into(),
        // The posts that are read last, by the second look, are the likeliest to be flagged.
        (_, 0) if !is_complete => t("summary.unfinished").into(),
        (0, _) => t("summary.none_counted").into(),
        (posts, 0) => tn("summary.none_found", posts as usize, &[]),
        _ => tf("summary.found", &[("share", &phrases::total(share, findings))]),
    }
}

fn sentences(findings: &Findings) -> Vec<String> {
    let mut sentences = Vec::new();
    if findings.totals.tally.flagged[Topic::Any].posts == 0 && findings.mentions.is_empty() {
        sentences.push(t("summary.nothing_means").into());
    }
    sentences.extend(match findings.totals.recurrence() {
        Recurrence::TooFewPosts(_) => Some(t("summary.too_few").into()),
        Recurrence::NoFlags => None,
        Recurrence::FewWithMention => Some(t("summary.none_recur").into()),
        Recurrence::FewFlags => Some(t("summary.seldom").into()),
        Recurrence::FewDays => Some(tn("summary.few_days", MIN_FLAGGED_DAYS as usize, &[])),
        Recurrence::Scattered => Some(t("summary.scattered").into()),
        Recurrence::Groups(groups) => Some(tf("summary.recurring", &[("topics", &phrases::topics(&groups))])),
    });
    sentences.push(match &findings.main_stretches()[..] {
        [only] => phrases::stretch(only),
        [newest, others @ ..] => format!("{} {}", phrases::stretch(newest), tn("change.more", others.len(), &[])),
        [] if findings.stretches.found().is_some() => t("change.no_stretch").into(),
        [] if findings.days.is_empty() => t("summary.undated").into(),
        [] => t("summary.too_few_days").into(),
    });
    if let Some(recent) = findings.recent.found() {
        let changes = phrases::changes(&recent.last_days, t("change.last_days"));
        sentences.push(changes.unwrap_or_else(|| language().newest_post(recent.age_days)));
    }
    sentences
}

fn left_out() -> AnyView {
    let part = |key: &'static str, test: fn(Reading) -> bool| {
        let rows = memo(move || STATE.reading.select(|seen| seen.was_ever(test)));
        let open = move || {
            // Posts that the user has settled stay in the list, where that can be undone, and leave the count.
            let count = move || STATE.reading.seen.read().iter().filter(|seen| test(seen.now.reading)).count();
            block(
                "",
                vec![
                    live(move || p("", tn(key, count(), &[]))),
                    fold(t("summary.show_posts"), move || post::list(rows)),
                ],
            )
        };
        show(move || !rows.read().is_empty(), open)
    };
    let any = || STATE.reading.seen.read().iter().any(|seen| seen.was_ever(|reading| reading != Reading::Counted));
    show(any, move || {
        let parts = vec![
            part("summary.unsure", |reading| reading == Reading::Unsure),
            part("summary.no_words", |reading| reading == Reading::NotRead(Unread::NoWords)),
            part("summary.other_language", |reading| reading == Reading::NotRead(Unread::Language)),
        ];
        section("card", t("summary.left_out"), parts)
    })
}

fn questionnaires() -> AnyView {
    let (phq9, ces_d) = (STATE.phq9.get_untracked(), STATE.ces_d.get_untracked());
    let answered = (phq9 != Phq9::default(), ces_d != CesD::default());
    when(answered.0 || answered.1, || {
        let scores = vec![
            when(answered.0, || score::phq9(&phq9)),
            when(answered.1, || score::ces_d(&ces_d)),
            p("muted", t("summary.not_blended")),
        ];
        section("card", t("summary.answers"), scores)
    })
}

fn backend() -> AnyView {
    all(STATE.reading.backend.get().map(|backend| {
        p("muted centered", t(if backend == Backend::WebGpu { "summary.on_gpu" } else { "summary.on_cpu" }))
    }))
}
