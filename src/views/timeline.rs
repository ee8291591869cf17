//! When things changed.

use chrono::NaiveDate;
use leptos::prelude::*;
use tala_core::findings::{Change, Comparison, Finding, RECENT_DAYS, Share, Stretch, Topic};

use super::{pattern, results_title};
use crate::{
    charts,
    parts::phrases,
    state::STATE,
    text::{language, t, tf, tn},
    ui::*,
};

pub fn view() -> Vec<AnyView> {
    let reading = &STATE.reading;
    // Some of the posts would make a misleading past, so this waits until all are scored.
    let stage = || (reading.is_complete(), reading.is_complete() && reading.findings.read().days.is_empty());
    let content = keyed(stage, |stage| match stage {
        (false, _) => p("note", t("timeline.waiting")),
        (_, true) => p("note", t("timeline.undated")),
        _ => block(
            "stack",
            vec![
                live(undated),
                stretches(),
                charts::over_time(),
                recent(),
                around_a_date(),
                charts::rhythm(),
                pattern::view(),
            ],
        ),
    });
    vec![results_title(t("timeline.title")), content]
}

fn undated() -> AnyView {
    let undated = STATE.reading.findings.read().coverage.undated as usize;
    when(undated > 0, || p("muted", tn("timeline.some_undated", undated, &[])))
}

fn stretches() -> AnyView {
    let content = || match &STATE.reading.findings.read().stretches {
        Finding::NotEnough(why) => p("", phrases::not_enough(*why)),
        Finding::Found(found) if found.is_empty() => p("", t("change.no_stretch")),
        Finding::Found(found) => {
            let stretches = found.iter().map(stretch);
            all([bullets("stretches", stretches), p("caveat", t("timeline.stretch_note"))])
        }
    };
    section("card", t("timeline.stretches"), vec![live(content)])
}

fn stretch(Stretch { topic, first, last, during, usual }: &Stretch) -> AnyView {
    let rates = [during, usual].map(|share| phrases::rate(share.rate()));
    let rates = tf("timeline.rates", &[("during", &rates[0]), ("usual", &rates[1])]);
    all([
        p("strong", language().topic(*topic)),
        p("", phrases::dates(*first, *last)),
        p("muted", format!("{rates} ({})", phrases::share(*during))),
    ])
}

fn recent() -> AnyView {
    let content = || match &STATE.reading.findings.read().recent {
        Finding::NotEnough(why) => p("", phrases::not_enough(*why)),
        Finding::Found(recent) => {
            let earlier = recent.last_active_days.iter().map(|earlier| {
                let period = tf("change.last_active", &[("date", &language().date(earlier.split))]);
                all([compared(earlier, &period, t("timeline.those_days")), p("muted", t("timeline.not_now"))])
            });
            let last_days = match recent.age_days < RECENT_DAYS {
                true => compared(&recent.last_days, t("change.last_days"), t("timeline.recent")),
                false => p("", t("timeline.none_recent")),
            };
            all([p("muted", language().newest_post(recent.age_days)), last_days, all(earlier)])
        }
    };
    section("card", t("timeline.recent"), vec![live(content)])
}

fn around_a_date() -> AnyView {
    let typed = RwSignal::new(String::new());
    let content = move || {
        all(typed.read().parse::<NaiveDate>().ok().map(|date| {
            let period = tf("change.since", &[("date", &language().date(date))]);
            let comparison = STATE.reading.findings.read().before_and_after(date);
            all([compared(&comparison, &period, t("timeline.after")), p("caveat", t("timeline.picked_note"))])
        }))
    };
    let picker = block("fields", vec![input(t("timeline.date"), "date", typed)]);
    section(
        "card",
        t("timeline.around"),
        vec![p("muted", t("timeline.around_note")), picker, announced("status", live(content))],
    )
}

/// `period` names the later days in a sentence, and `column` in the table.
fn compared(comparison: &Comparison, period: &str, column: &'static str) -> AnyView {
    let Comparison { before, after, changes, .. } = comparison;
    let sentence = match changes {
        Finding::NotEnough(why) => phrases::not_enough(*why),
        Finding::Found(_) => phrases::changes(comparison, period).unwrap_or_default(),
    };
    let topics = Topic::all()
        .into_iter()
        .filter(|&topic| topic == Topic::Any || before.flagged[topic].posts + after.flagged[topic].posts > 0);
    let rows = topics.map(|topic| {
        let [before, after] = [before, after].map(|tally| tally.share(topic));
        let cell = |share: Share| format!("{}\n{}", phrases::rate(share.firm_rate()), phrases::share(share));
        let change = match changes.found().map(|changes| changes[topic]) {
            Some(Change::Higher) => format!("\n↑ {}", t("timeline.higher")),
            Some(Change::Lower) => format!("\n↓ {}", t("timeline.lower")),
            _ => String::new(),
        };
        vec![language().topic(topic).into(), cell(before), cell(after) + &change]
    });
    let counts =
        || block("compared", vec![table(column, &[t("timeline.topic"), t("timeline.before"), column], rows.collect())]);
    all([p("", sentence), when(before.counted.posts > 0 && after.counted.posts > 0, counts)])
}
