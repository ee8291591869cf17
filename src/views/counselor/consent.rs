//! The client's own step: they look through their posts, remove any, and agree to the review.

use leptos::prelude::*;

use crate::{
    browser,
    parts::{help, post, receipt, search},
    state::{Page, STATE, Seen},
    text::{language, t, tf, tn},
    ui::*,
    views::link,
};

pub fn view() -> Vec<AnyView> {
    let has_posts = || STATE.reading.wanted.get() > 0;
    let posts = || {
        // A post can be folded only once it is scored, and a search of some would pass for a search of all.
        let list = live(|| when(!is_ready(), || p("note", t("consent.waiting"))));
        let list = all([list, show(is_ready, || fold(t("consent.show"), posts))]);
        section("card", t("consent.look"), vec![p("", t("consent.look_note")), list])
    };
    vec![title(t("consent.title")), p("lede", t("consent.lede")), show(has_posts, posts), agreement()]
}

/// Consent waits for this, so no report, export or saved review is ever made from only some of the posts.
fn is_ready() -> bool {
    STATE.sources.waiting.read().is_empty() && STATE.reading.is_complete()
}

fn posts() -> AnyView {
    let (rows, typed) = (memo(|| STATE.reading.select(|_| true)), RwSignal::new(String::new()));
    let found = search::found(rows, typed);
    let remove_found = move || {
        STATE.reading.corrected.track();
        let is_any_kept = found.read().iter().any(|row| !row.is_removed());
        let label = t(if is_any_kept { "consent.remove_found" } else { "consent.put_back_found" });
        let is_offered = !typed.read().trim().is_empty() && !found.read().is_empty();
        when(is_offered, || {
            button("secondary", label, move || STATE.reading.remove(&found.get_untracked(), is_any_kept))
        })
    };
    block(
        "stack",
        vec![
            block("fields", vec![input(t("filter.search"), "search", typed), live(remove_found)]),
            announced("status", live(move || p("strong", tn("count.posts", found.read().len(), &[])))),
            keyed(move || typed.get(), move |_| post::list(found)),
        ],
    )
}

fn agreement() -> AnyView {
    let counselor = &STATE.counselor;
    let [client_agrees, guardian_agrees, has_tried] = [false; 3].map(RwSignal::new);
    let is_minor = counselor.is_minor.get_untracked();
    let obstacle = move || match () {
        () if counselor.client.read().trim().is_empty() => Some("consent.no_code"),
        () if !is_ready() => Some("consent.waiting"),
        () if STATE.sources.batches.read().iter().any(|batch| batch.questions.len() + batch.failures.len() > 0) => {
            Some("consent.asking")
        }
        () if !STATE.draft.text.read().trim().is_empty() => Some("consent.unsent"),
        () if !client_agrees.get() => Some("consent.unticked"),
        () if is_minor && !guardian_agrees.get() => Some("consent.no_guardian"),
        () => None,
    };
    let agree = move || if untrack(obstacle).is_some() { has_tried.set(true) } else { untrack(|| counselor.agree()) };
    let problem = move || all(obstacle().filter(|_| has_tried.get()).map(|key| p("note", t(key))));
    section(
        "card",
        t("consent.heading"),
        vec![
            announced("status", live(scope)),
            block("", vec![link("link", t("consent.change"), Page::Start)]),
            points(&["consent.shown", "consent.kept", "consent.mentions", "consent.free"]),
            live(|| all(unshared().map(|note| block("stack", vec![p("note", note), help::lines()])))),
            checkbox(t("consent.client"), client_agrees),
            when(is_minor, || checkbox(t("consent.guardian"), guardian_agrees)),
            announced("alert", live(problem)),
            block(
                "actions",
                vec![
                    button("primary", t("consent.agree"), agree),
                    button("link", t("consent.decline"), || STATE.clear()),
                ],
            ),
        ],
    )
}

/// What the counselor will not learn, and so cannot offer help with.
fn unshared() -> Option<String> {
    let outside = STATE.reading.rows.read().len() - STATE.reading.wanted.get();
    match withholds_mentions() {
        true => Some(t("consent.withheld").into()),
        false => (outside > 0).then(|| tn("consent.outside", outside, &[])),
    }
}

/// Whether posts mentioned death or self-harm, and none of those is to be shared.
fn withholds_mentions() -> bool {
    STATE.reading.corrected.track();
    let is_shared = |seen: &Seen| seen.row.is_sensitive() && !seen.row.is_removed();
    STATE.concern.get().posts && is_ready() && !STATE.reading.seen.read().iter().any(is_shared)
}

/// Who agrees, when, and to which sources and dates.
fn scope() -> AnyView {
    let (reading, counselor) = (&STATE.reading, &STATE.counselor);
    reading.corrected.track();
    let mut sources = Vec::new();
    for batch in STATE.sources.batches.read().iter() {
        for name in batch.sources.iter().map(|source| receipt::name(batch, &source.receipt)) {
            if !sources.contains(&name) {
                sources.push(name);
            }
        }
    }
    let removed = reading.seen.read().iter().filter(|seen| seen.row.is_removed()).count();
    let [kept, removed] = [reading.wanted.get().saturating_sub(removed), removed].map(|n| language().number(n));
    facts(vec![
        (t("client.code"), counselor.client.get().trim().into()),
        (t("consent.counselor"), counselor.taken_by.get().trim().into()),
        (t("consent.date"), language().date(browser::today())),
        (t("nav.sources"), language().list(&sources)),
        (t("receipt.dates"), crate::views::narrowed().unwrap_or_else(|| t("consent.all_dates").into())),
        (t("nav.posts"), tf("consent.counts", &[("kept", &kept), ("removed", &removed)])),
    ])
}
