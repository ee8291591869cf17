//! Posts and flags by hour, by part of the day and by weekday. It describes, and tests nothing.

use chrono::Weekday;
use leptos::prelude::*;
use tala_core::findings::{Finding, PartOfDay, Rhythm, Slot, Topic};

use super::{
    frame::{self, Plot, Point, When},
    shapes::{self, Area, HEIGHT, LABELLED_HEIGHT, Shape},
};
use crate::{
    parts::phrases,
    state::STATE,
    text::{language, t, tf},
    ui::*,
};

const COLUMN: f64 = 100.0 / 24.0;

pub fn rhythm() -> AnyView {
    let findings = STATE.reading.findings;
    let lack = move || match findings.read().rhythm {
        Finding::NotEnough(why) => Some(why),
        Finding::Found(_) => None,
    };
    keyed(lack, move |lack| match lack {
        Some(why) => {
            let has_no_hours = findings.read().coverage.with_hour == 0;
            let why = if has_no_hours { t("chart.no_hours").into() } else { phrases::not_enough(why) };
            section("card", t("chart.hours"), vec![p("", why)])
        }
        None => all([
            frame::chart(t("chart.hours"), move || {
                plot(&findings.read().rhythm.found().map(|found| found.hours).unwrap_or_default())
            }),
            section("card", t("chart.rhythm"), vec![live(move || all(findings.read().rhythm.found().map(parts)))]),
        ]),
    })
}

fn share(slot: Slot) -> String {
    phrases::of_posts(slot.flagged, slot.posts)
}

fn plot(hours: &[Slot; 24]) -> Plot {
    // Even, so that the middle rule is a whole number of posts.
    let top = f64::from(hours.iter().map(|slot| slot.posts).max().unwrap_or(0).max(1).next_multiple_of(2));
    let mut shapes = shapes::rules(|part| language().number((part * top) as usize));
    shapes.extend([0, 6, 12, 18].map(|hour| shapes::under((hour as f64 + 0.5) * COLUMN, language().hour(hour))));
    let mut points = Vec::new();
    for (hour, &slot) in hours.iter().enumerate() {
        let x = hour as f64 * COLUMN;
        shapes.extend([("shade-0", slot.posts), ("shade-3", slot.flagged)].map(|(class, posts)| {
            let y = shapes::y(posts.into(), top);
            Shape::Box(class, Area { x: x + COLUMN * 0.12, y, width: COLUMN * 0.76, height: HEIGHT - y })
        }));
        let label = format!("{} – {}", language().hour(hour), language().hour(hour + 1));
        points.push(Point { when: When::Hour(hour as u32), area: Area::column(x, COLUMN), label, value: share(slot) });
    }
    Plot {
        note: t("chart.hours_note"),
        height: LABELLED_HEIGHT,
        shapes,
        legend: vec![("key shade-3", t("chart.flagged")), ("key shade-0", t("chart.other_posts"))],
        head: [t("chart.hour"), language().topic(Topic::Any)],
        points,
        topic: Topic::Any,
    }
}

fn parts(rhythm: &Rhythm) -> AnyView {
    let language = language();
    let parts = PartOfDay::ALL.into_iter().zip(rhythm.parts).map(|(part, slot)| {
        let [from, to] = [part.hours().start, part.hours().end].map(|hour| language.hour(hour));
        vec![format!("{} ({from} – {to})", language.part_of_day(part)), share(slot)]
    });
    let weekdays = std::iter::successors(Some(Weekday::Mon), |day| Some(day.succ())).zip(rhythm.weekdays);
    let weekdays = weekdays.map(|(day, slot)| vec![language.weekday(day).into(), share(slot)]);
    let rows = Vec::from_iter(parts.chain(weekdays));
    all([
        p(
            "",
            tf("chart.night", &[("share", &language.percent(rhythm.night_share)), ("zone", &STATE.sources.zone.get())]),
        ),
        p("muted", t("chart.night_note")),
        fold(t("chart.by_part"), move || {
            table(t("chart.rhythm"), &[t("chart.when"), language.topic(Topic::Any)], rows.clone())
        }),
    ])
}
