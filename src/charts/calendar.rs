//! Every day, with a row for each month. Darker days have more posts that mention a topic.

use chrono::{Datelike, NaiveDate};
use tala_core::findings::{Findings, Topic};

use super::{
    Period,
    frame::{Plot, Point, When},
    shapes::{Area, Shape},
};
use crate::{
    parts::phrases,
    text::{language, t},
};

const ROW: f64 = 18.0;
const COLUMN: f64 = 100.0 / 31.0;
const SHADES: [&str; 4] = ["shade-0", "shade-1", "shade-2", "shade-3"];

pub fn plot(findings: &Findings, period: Period, topic: Topic) -> Plot {
    let month = |date: NaiveDate| date.year() * 12 + date.month0() as i32;
    let top = |date| f64::from(month(date) - month(period.first)) * ROW;
    let cell = |date: NaiveDate| Area {
        x: f64::from(date.day0()) * COLUMN,
        y: top(date),
        width: COLUMN * 0.84,
        height: ROW - 4.0,
    };
    let bottom = top(period.last) + ROW;

    let (mut shapes, mut points) = (Vec::new(), Vec::new());
    for date in period.dates() {
        if date == period.first || date.day() == 1 {
            shapes.push(Shape::Label("left", 0.0, top(date) + 11.0, language().short_month(date).into()));
        }
    }
    for day in period.days(findings) {
        let flagged = day.flagged[topic];
        let (class, value) = match day.counted {
            0 => ("unknown", t("chart.none_counted").into()),
            counted => (SHADES[flagged.min(3) as usize], phrases::of_posts(flagged, counted)),
        };
        shapes.push(Shape::Box(class, cell(day.date)));
        points.push(Point { when: When::Day(day.date), area: cell(day.date), label: language().date(day.date), value });
    }
    let day_label = |day: u32| Shape::Label("under", (f64::from(day) - 0.58) * COLUMN, bottom + 12.0, day.to_string());
    shapes.extend([1, 8, 15, 22, 29].map(day_label));

    let mut legend = vec![
        ("key shade-0", "0"),
        ("key shade-1", "1"),
        ("key shade-2", "2"),
        ("key shade-3", t("chart.three_or_more")),
    ];
    legend.extend(period.days(findings).any(|day| day.counted == 0).then(|| ("key unknown", t("chart.none_counted"))));
    let head = [t("chart.day"), language().topic(topic)];
    Plot { note: t("chart.calendar_note"), height: bottom as u32 + 18, shapes, legend, head, points, topic }
}
