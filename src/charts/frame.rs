//! What every chart has: a drawing, a selection by pointer or keyboard, the posts selected, and a table.

use chrono::{NaiveDate, Timelike};
use leptos::{ev, prelude::*};
use tala_core::findings::{Topic, day_of, week_of};
use web_sys::Element;

use super::shapes::{Area, Shape};
use crate::{
    browser,
    parts::post,
    state::{Row, STATE, Seen},
    text::t,
    ui::*,
};

#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Day(NaiveDate),
    /// By its Monday.
    Week(NaiveDate),
    Hour(u32),
}

#[derive(Clone, PartialEq)]
pub struct Point {
    pub when: When,
    pub area: Area,
    pub label: String,
    pub value: String,
}

#[derive(Clone, PartialEq)]
pub struct Plot {
    pub note: &'static str,
    /// In pixels.
    pub height: u32,
    pub shapes: Vec<Shape>,
    /// The class of each swatch, and what it means.
    pub legend: Vec<(&'static str, &'static str)>,
    pub head: [&'static str; 2],
    pub points: Vec<Point>,
    /// The posts that are listed first.
    pub topic: Topic,
}

pub fn chart(heading: &'static str, plot: impl Fn() -> Plot + Send + Sync + 'static) -> AnyView {
    section("card chart", heading, content(heading, memo(plot)))
}

fn content(heading: &'static str, plot: Memo<Plot>) -> Vec<AnyView> {
    let selected = RwSignal::new(None::<When>);
    let index = memo(move || plot.read().points.iter().position(|point| Some(point.when) == selected.get()));
    let point = move || plot.read().points.get(index.get()?).cloned();
    let last = move || plot.read().points.len().saturating_sub(1);
    let go = move |index: usize| selected.set(plot.read_untracked().points.get(index).map(|point| point.when));
    let step =
        move |by: isize| untrack(|| go(index.get().map_or(last(), |at| at.saturating_add_signed(by).min(last()))));
    let key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => step(1),
            "ArrowLeft" | "ArrowDown" => step(-1),
            "PageUp" => step(7),
            "PageDown" => step(-7),
            "Home" => go(0),
            "End" => go(untrack(last)),
            "Escape" => selected.set(None),
            _ => return,
        }
        event.prevent_default();
    };
    let surface = NodeRef::<leptos::html::Div>::new();
    let click = move |event: ev::MouseEvent| {
        if let Some(index) =
            surface.get_untracked().and_then(|surface| nearest(&plot.read_untracked(), &surface, &event))
        {
            go(index);
        }
    };
    let said = move || point().map_or(t("chart.hint").into(), |point| format!("{}: {}", point.label, point.value));

    let marks = live(move || all(plot.read().shapes.iter().map(Shape::view)));
    let cursor = live(move || all(point().map(|point| Shape::Box("cursor", point.area).view())));
    let drawing = view! {
        <div
            class="plot"
            node_ref=surface
            role="slider"
            tabindex="0"
            aria-label=heading
            aria-valuemin="0"
            aria-valuemax=last
            aria-valuenow=move || index.get().unwrap_or_else(last)
            aria-valuetext=said
            on:keydown=key
            on:click=click
        >
            <svg width="100%" height=move || plot.read().height aria-hidden="true">{marks}{cursor}</svg>
        </div>
    };
    let stepper = move |class, label, by| button_with(class, span("unseen", t(label)), Box::new(move || step(by)));
    let Plot { note, legend, head, topic, .. } = plot.get_untracked();
    let rows = move || plot.read().points.iter().map(|point| vec![point.label.clone(), point.value.clone()]).collect();
    vec![
        p("muted", note),
        drawing.into_any(),
        bullets("legend", legend.into_iter().map(|(class, name)| all([block(class, vec![]), plain(name)]))),
        block(
            "stepper",
            vec![
                stepper("secondary back", "chart.earlier", -1),
                announced("status", live(move || p("", said()))),
                stepper("secondary forth", "chart.later", 1),
            ],
        ),
        keyed(move || selected.get(), move |when| all(when.map(|when| post::list(memo(move || posts(when, topic)))))),
        fold(t("chart.table"), move || live(move || table(heading, &head, rows()))),
    ]
}

fn nearest(plot: &Plot, surface: &Element, event: &ev::MouseEvent) -> Option<usize> {
    let frame = surface.first_element_child()?.get_bounding_client_rect();
    let (x, y) = (f64::from(event.client_x()) - frame.left(), f64::from(event.client_y()) - frame.top());
    let distance = |Area { x: left, y: top, width, height }| {
        ((left + width / 2.0) / 100.0 * frame.width() - x).powi(2) + (top + height / 2.0 - y).powi(2)
    };
    let distances = plot.points.iter().map(|point| distance(point.area)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// Those flagged for the topic come first.
fn posts(when: When, topic: Topic) -> Vec<Row> {
    let today = browser::today();
    let is_then = |seen: &Seen| {
        day_of(seen.row.time, today).is_some_and(|date| match when {
            When::Day(day) => date == day,
            When::Week(monday) => week_of(date) == monday,
            When::Hour(hour) => seen.row.time.clock().is_some_and(|clock| clock.hour() == hour),
        })
    };
    let is_flagged = |seen: &Seen| seen.model.counts_for(topic);
    [true, false].map(|flagged| STATE.reading.select(|seen| is_flagged(seen) == flagged && is_then(seen))).concat()
}
