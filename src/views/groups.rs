//! What was mentioned, by group. Death or self-harm stands apart, in `mentions`.

use leptos::prelude::*;
use tala_core::{
    Group, Symptom,
    findings::{Share, Topic},
};

use crate::{
    parts::{phrases, post},
    state::{Row, STATE},
    text::{language, t, tf},
    ui::*,
};

/// With no more posts than this, the groups start open.
const FEW_POSTS: usize = 20;

pub fn view() -> AnyView {
    let groups = Group::ALL.into_iter().filter(|&group| group != Group::Suicidal);
    let groups = Vec::from_iter(groups.map(|group| (group, flagged(Some(group)))));
    let shown =
        all(groups.iter().map(|&(group, rows)| show(move || !rows.read().is_empty(), move || one(group, rows))));
    let context = flagged(None);
    let condition = move || {
        let label = vec![span("name", language().symptom(Symptom::Condition)), span("muted", t("groups.context"))];
        opening(label, context)
    };
    let lists = groups.clone();
    let is_any_shown = move || lists.iter().any(|(_, rows)| !rows.read().is_empty());
    let absent = move || {
        let is_absent = |(group, rows): &&(Group, Memo<Vec<Row>>)| rows.read().is_empty() && !is_in_doubt(*group);
        let absent = Vec::from_iter(groups.iter().filter(is_absent).map(|&(group, _)| group.into()));
        when(!absent.is_empty() && STATE.reading.is_complete(), || {
            p("muted", tf("groups.absent", &[("topics", &phrases::topics(&absent))]))
        })
    };
    let content = vec![
        show(is_any_shown, || p("muted", t("groups.everyone"))),
        block("groups", vec![shown, show(move || !context.read().is_empty(), condition)]),
        live(absent),
    ];
    let is_hidden = || STATE.reading.findings.read().coverage.counted == 0;
    view! { <div hidden=is_hidden>{section("card", t("groups.heading"), content)}</div> }.into_any()
}

/// The posts of a group or, for none, those that name a condition.
fn flagged(group: Option<Group>) -> Memo<Vec<Row>> {
    let belongs = move |symptom: Symptom| symptom.is_counted().then(|| symptom.group()) == group;
    memo(move || STATE.reading.select(|seen| seen.ever_flagged().any(belongs)))
}

/// Whether the model was unsure of a mention, in which case the page cannot say that it found none.
fn is_in_doubt(group: Group) -> bool {
    STATE.reading.seen.read().iter().flat_map(|seen| seen.now.unsure.iter()).any(|one| Topic::from(group).covers(one))
}

fn one(group: Group, rows: Memo<Vec<Row>>) -> AnyView {
    let details = move || {
        let totals = &STATE.reading.findings.read().totals;
        let symptoms = totals.symptoms.iter().filter(|total| total.symptom.group() == group && total.count.posts > 0);
        let symptoms = symptoms.map(|total| {
            format!("{} ({})", language().symptom(total.symptom), language().number(total.count.posts as usize))
        });
        let symptoms = Vec::from_iter(symptoms).join(" · ");
        let share = totals.tally.share(group.into());
        all([
            span("count", phrases::total(share, &STATE.reading.findings.read())),
            meter(share),
            when(group.symptoms().count() > 1, || span("muted", symptoms)),
        ])
    };
    opening(vec![span("name", language().group(group)), live(details)], rows)
}

fn opening(label: Vec<AnyView>, rows: Memo<Vec<Row>>) -> AnyView {
    let open = RwSignal::new(STATE.reading.wanted.get_untracked() <= FEW_POSTS);
    block("group", vec![toggle("group-head", all(label), open), show(move || open.get(), move || post::list(rows))])
}

fn meter(share: Share) -> AnyView {
    let width = format!("{}%", (share.rate().unwrap_or(0.0) * 100.0).ceil() as u32);
    view! { <svg class="meter" aria-hidden="true"><rect width=width height="100%" rx="3"></rect></svg> }.into_any()
}
