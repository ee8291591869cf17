//! SVG marks. Across, they are placed in percent, and down, in pixels: a chart fits any width and its text keeps its size.

use chrono::Datelike;
use leptos::{prelude::*, svg};

use super::Period;
use crate::text::language;

/// The height of a plot with axes.
pub const HEIGHT: f64 = 150.0;
/// The same with the labels under it.
pub const LABELLED_HEIGHT: u32 = HEIGHT as u32 + 26;
/// The most labels that fit under a plot on a phone.
const MOST_LABELS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn column(x: f64, width: f64) -> Self {
        Self { x, y: 0.0, width, height: HEIGHT }
    }
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Box(&'static str, Area),
    Label(&'static str, f64, f64, String),
    /// Points joined by a line. A run of one is a dot.
    Runs(&'static str, Vec<Vec<(f64, f64)>>),
}

/// To two decimals, through whole numbers, which spares the module the code that prints floats.
fn number(value: f64) -> String {
    let hundredths = (value.max(0.0) * 100.0).round() as u32;
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

impl Shape {
    pub fn dots(class: &'static str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::Runs(class, points.into_iter().map(|point| vec![point]).collect())
    }

    pub fn view(&self) -> AnyView {
        let percent = |value| number(value) + "%";
        match self {
            Self::Box(class, area) => svg::rect()
                .class(*class)
                .attr("x", percent(area.x))
                .attr("y", number(area.y))
                .attr("width", percent(area.width))
                .attr("height", number(area.height))
                .into_any(),
            Self::Label(class, x, y, text) => {
                svg::text().class(*class).attr("x", percent(*x)).attr("y", number(*y)).child(text.clone()).into_any()
            }
            Self::Runs(class, runs) => {
                let mut path = String::new();
                for run in runs {
                    for (index, &(x, y)) in run.iter().enumerate() {
                        path += &format!("{}{} {}h0", if index == 0 { 'M' } else { 'L' }, number(x), number(y));
                    }
                }
                // Paths take no percents, so they are stretched, with a stroke that is not.
                let stretched = svg::svg().attr("viewBox", format!("0 0 100 {}", number(HEIGHT)));
                let stretched = stretched.attr("preserveAspectRatio", "none").attr("height", number(HEIGHT));
                stretched.child(svg::path().class(*class).attr("d", path)).into_any()
            }
        }
    }
}

/// Where a value from 0 to `top` is drawn.
pub fn y(value: f64, top: f64) -> f64 {
    HEIGHT * (1.0 - value / top)
}

/// Rules at nothing, half and the whole of the height, each with its label.
pub fn rules(label: impl Fn(f64) -> String) -> Vec<Shape> {
    Vec::from_iter([0.0, 0.5, 1.0].into_iter().flat_map(|part| {
        let y = y(part, 1.0);
        [
            Shape::Box("rule", Area { x: 0.0, y, width: 100.0, height: 1.0 }),
            Shape::Label("left", 0.0, y + 4.0, label(part)),
        ]
    }))
}

pub fn under(x: f64, text: String) -> Shape {
    Shape::Label("under", x, HEIGHT + 20.0, text)
}

/// Months, or days where the period is short.
pub fn dates(period: Period) -> Vec<Shape> {
    let days = Vec::from_iter(period.dates());
    let months = Vec::from_iter(days.iter().copied().filter(|date| date.day() == 1));
    let (by_month, language) = (months.len() >= 3, language());
    let (dates, most) = if by_month { (months, MOST_LABELS) } else { (days, MOST_LABELS - 2) };
    Vec::from_iter(dates.iter().step_by(dates.len().div_ceil(most).max(1)).map(|&date| {
        let month = language.short_month(date);
        let text = if by_month { month.into() } else { format!("{month} {}", date.day()) };
        under(period.x(date) + period.day_width() / 2.0, text)
    }))
}
