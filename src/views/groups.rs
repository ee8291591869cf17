//! What was mentioned, by group, and mentions of death or self-harm apart.

use leptos::prelude::*;
use tala_core::{
    Group, Symptom,
    findings::{Share, Topic},
};

use crate::{
    parts::{phrases, post},
    state::{Row, STATE},
    text::{language, t, tf, tn},
    ui::*,
};

/// With no more posts than this, the groups start open.
const FEW_POSTS: usize = 20;

pub fn mentions() -> AnyView {
    let rows = memo(|| STATE.reading.select(|seen| seen.row.is_sensitive()));
    let standing = || {
        let findings = STATE.reading.findings.read();
        let count = match findings.mentions.len() {
            0 => t("mentions.all_dismissed").into(),
            count => tn("mentions.count", count, &[]),
        };
        let newest = findings.mentions.first().and_then(|mention| mention.date);
        let newest = newest.map(|date| tf("mentions.newest", &[("date", &language().date(date))]));
        let unsure = findings.mentions.iter().filter(|mention| mention.unsure).count();
        let unsure = if unsure > 0 { tn("mentions.unsure", unsure, &[]) } else { String::new() };
        p("", format!("{count} {} {unsure}", newest.unwrap_or_default()))
    };
    show(
        move || !rows.read().is_empty(),
        move || {
            let list = fold(t("mentions.list"), move || post::list(rows));
            section("card", t("mentions.heading"), vec![live(standing), p("", t("mentions.now")), list])
        },
    )
}

pub fn groups() -> AnyView {
    let flagged = |test: fn(Symptom, Group) -> bool, group| {
        memo(move || STATE.reading.select(|seen| seen.ever_flagged().any(|symptom| test(symptom, group))))
    };
    let groups = Group::ALL.into_iter().filter(|&group| group != Group::Suicidal);
    let groups =
        Vec::from_iter(groups.map(|group| (group, flagged(|one, group| Topic::from(group).covers(one), group))));
    let context = flagged(|symptom, _| symptom == Symptom::Condition, Group::Emotion);
    let shown =
        all(groups.iter().map(|&(group, rows)| show(move || !rows.read().is_empty(), move || one(group, rows))));
    let absent = move || {
        let absent = Vec::from_iter(groups.iter().filter(|(_, rows)| rows.read().is_empty()).map(|g| g.0.into()));
        when(!absent.is_empty() && STATE.reading.is_complete(), || {
            p("muted", tf("groups.absent", &[("topics", &phrases::topics(&absent))]))
        })
    };
    let condition = move || {
        let label = vec![span("name", language().symptom(Symptom::Condition)), span("muted", t("groups.context"))];
        opening(label, context)
    };
    let content = move || {
        vec![
            p("muted", t("groups.everyone")),
            block("groups", vec![shown, show(move || !context.read().is_empty(), condition)]),
            live(absent),
        ]
    };
    let is_hidden = || STATE.reading.findings.read().coverage.counted == 0;
    view! { <div hidden=is_hidden>{section("card", t("groups.heading"), content())}</div> }.into_any()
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
            span("count", phrases::share(share)),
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
