//! The share of each week's posts that mention a topic. A week with no posts breaks the line.

use chrono::Days;
use tala_core::findings::{Findings, Topic, Week, week_of};

use super::{
    Period,
    frame::{Plot, Point, When},
    shapes::{self, Area, LABELLED_HEIGHT, Shape},
};
use crate::{
    parts::phrases,
    text::{language, t, tf},
};

pub fn plot(findings: &Findings, period: Period, topic: Topic) -> Plot {
    let period = Period { first: week_of(period.first), last: week_of(period.last) + Days::new(6) };
    let weeks = Vec::from_iter(findings.weeks.iter().filter(|week| period.contains(week.monday)));
    let rate = |week: &Week| week.tally.share(topic).rate().unwrap_or(0.0);
    // In steps of 20%, so that the middle rule is round too.
    let top = (weeks.iter().map(|week| rate(week)).fold(0.2, f64::max) * 5.0).ceil() / 5.0;
    let width = 7.0 * period.day_width();

    let stretches = findings.stretches.found().into_iter().flatten();
    let stretches = stretches.filter(|one| one.topic == topic && one.first <= period.last && period.first <= one.last);
    let mut shapes = Vec::from_iter(stretches.map(|one| {
        let (start, end) = (period.x(one.first.max(period.first)), period.x(one.last.min(period.last)));
        Shape::Box("stretch", Area::column(start, end - start + period.day_width()))
    }));
    let mut legend = vec![("key line", t("chart.share"))];
    legend.extend((!shapes.is_empty()).then(|| ("key stretch", t("chart.stretch"))));

    let runs = weeks.chunk_by(|_, next| next.gap_before == 0).map(|run| {
        Vec::from_iter(run.iter().map(|week| (period.x(week.monday) + width / 2.0, shapes::y(rate(week), top))))
    });
    let runs = Vec::from_iter(runs);
    shapes.extend(shapes::rules(|part| language().percent(part * top)));
    shapes.extend(shapes::dates(period));
    shapes.extend([Shape::dots("dots", runs.concat()), Shape::Runs("line", runs)]);

    let mondays = period.first.iter_weeks().take_while(|&monday| monday <= period.last);
    let points = mondays.map(|monday| Point {
        when: When::Week(monday),
        area: Area::column(period.x(monday), width),
        label: tf("chart.week_of", &[("date", &language().date(monday))]),
        value: match weeks.iter().find(|week| week.monday == monday) {
            Some(week) => phrases::share(week.tally.share(topic)),
            None => t("chart.no_posts").into(),
        },
    });
    let head = [t("chart.week"), language().topic(topic)];
    Plot { note: t("chart.weeks_note"), height: LABELLED_HEIGHT, shapes, legend, head, points: points.collect(), topic }
}
