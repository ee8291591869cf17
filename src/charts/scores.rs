//! The model's score for each post, over time.

use leptos::prelude::*;
use tala_core::findings::{Findings, Topic};

use super::{
    Period,
    frame::{Plot, Point, When},
    shapes::{self, Area, LABELLED_HEIGHT, Shape},
};
use crate::{
    state::STATE,
    text::{language, t, tn},
};

/// Posts of one day whose scores round alike share a dot, so that the drawing has a bounded size.
const LEVELS: f32 = 25.0;

pub fn plot(findings: &Findings, period: Period) -> Plot {
    let width = period.day_width();
    // For each day, a bit for each level: of the posts with no flag, and of those with one.
    let mut levels = vec![[0_u32; 2]; (period.last - period.first).num_days() as usize + 1];
    for post in STATE.reading.seen.read().iter().map(|seen| &seen.now) {
        if let Some((date, score)) = post.time.date().filter(|&date| period.contains(date)).zip(post.score) {
            let day = &mut levels[(date - period.first).num_days() as usize];
            day[usize::from(post.counts_for(Topic::Any))] |= 1 << (score * LEVELS).round() as u32;
        }
    }
    let dots = |kind: usize| {
        levels.iter().enumerate().flat_map(move |(day, levels)| {
            let reached = (0..=LEVELS as u32).filter(move |level| levels[kind] >> level & 1 == 1);
            reached.map(move |level| ((day as f64 + 0.5) * width, shapes::y(level.into(), LEVELS.into())))
        })
    };
    let mut shapes = shapes::rules(|part| ((part * 100.0) as u32).to_string());
    shapes.extend(shapes::dates(period));
    shapes.extend([Shape::dots("faint-dots", dots(0)), Shape::dots("dots", dots(1))]);

    let points = period.days(findings).filter_map(|day| {
        let mean = (day.mean_score? * 100.0).round() as u32;
        Some(Point {
            when: When::Day(day.date),
            area: Area::column(period.x(day.date), width),
            label: language().date(day.date),
            value: tn("chart.mean", (day.counted + day.left_out) as usize, &[("mean", &mean)]),
        })
    });
    Plot {
        note: t("chart.scores_note"),
        height: LABELLED_HEIGHT,
        shapes,
        legend: vec![("key dots", t("chart.flagged")), ("key faint-dots", t("chart.other_posts"))],
        head: [t("chart.day"), t("chart.score")],
        points: points.collect(),
        topic: Topic::Any,
    }
}
