//! The four charts. Each says what to draw and what can be selected, and [`frame`] does the rest.

mod calendar;
mod frame;
mod hours;
mod period;
mod scores;
mod shapes;
mod weeks;

pub use hours::rhythm;
use leptos::prelude::*;
use period::Period;
use tala_core::findings::Topic;

use crate::{
    parts::phrases,
    state::STATE,
    text::{language, t},
    ui::*,
};

pub fn over_time() -> AnyView {
    let findings = STATE.reading.findings;
    keyed(
        move || Period::all(&findings.read().days),
        move |periods| {
            let (topic, period) = (RwSignal::new(0), RwSignal::new(0));
            let spans = Vec::from_iter(periods.iter().map(|one| phrases::dates(one.first, one.last)));
            // The axes name no year, so even a lone period is shown.
            let controls = vec![
                choice(t("chart.topic"), &Topic::all().map(|topic| language().topic(topic)), topic),
                choice(t("chart.period"), &Vec::from_iter(spans.iter().map(String::as_str)), period),
            ];
            let charts = move |(topic, period): (Topic, Period)| {
                all([
                    frame::chart(t("chart.weeks"), move || weeks::plot(&findings.read(), period, topic)),
                    frame::chart(t("chart.calendar"), move || calendar::plot(&findings.read(), period, topic)),
                    frame::chart(t("chart.scores"), move || scores::plot(&findings.read(), period)),
                ])
            };
            let chosen = move || (Topic::all()[topic.get()], periods.get(period.get()).copied().unwrap_or_default());
            all([block("fields wide", controls), keyed(chosen, charts)])
        },
    )
}
