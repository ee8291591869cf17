//! Every day, with a row for each month. Darker days have more posts that mention a topic.

use chrono::{Datelike, NaiveDate};
use tala_core::findings::{Count, Findings, Share, Topic};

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
const SHADES: [&str; 4] = ["day shade-0", "day shade-1", "day shade-2", "day shade-3"];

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
    for date in period.first.iter_days().take_while(|&date| date <= period.last) {
        if date == period.first || date.day() == 1 {
            shapes.push(Shape::Label("left", 0.0, top(date) + 11.0, language().short_month(date).into()));
        }
    }
    for day in period.days(findings) {
        let [flagged, counted] = [day.flagged[topic], day.counted].map(|posts| Count { posts, days: 0 });
        let (class, value) = match counted.posts {
            0 => ("day unknown", t("chart.none_counted").into()),
            _ => (SHADES[flagged.posts.min(3) as usize], phrases::share(Share { flagged, counted })),
        };
        shapes.push(Shape::Box(class, cell(day.date)));
        points.push(Point { when: When::Day(day.date), area: cell(day.date), label: language().date(day.date), value });
    }
    let day_label = |day: u32| Shape::Label("under", (f64::from(day) - 0.58) * COLUMN, bottom + 12.0, day.to_string());
    shapes.extend([1, 8, 15, 22, 29].map(day_label));

    let legend = vec![
        ("key shade-0", "0"),
        ("key shade-1", "1"),
        ("key shade-2", "2"),
        ("key shade-3", t("chart.three_or_more")),
    ];
    let head = [t("chart.day"), language().topic(topic)];
    Plot { note: t("chart.calendar_note"), height: bottom as u32 + 18, shapes, legend, head, points, topic }
}
