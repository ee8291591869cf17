//! A questionnaire's score in words.

use leptos::prelude::*;
use tala_core::questionnaire::{Band, CesD, Phq9, Total};

use crate::{
    text::{t, tf, tn},
    ui::*,
};

pub fn phq9(form: &Phq9) -> AnyView {
    let score = form.score();
    let band = score.band.map(|band| {
        t(match band {
            Band::Minimal => "score.minimal",
            Band::Mild => "score.mild",
            Band::Moderate => "score.moderate",
            Band::ModeratelySevere => "score.moderately_severe",
            Band::Severe => "score.severe",
        })
    });
    let band = band.map(|band| p("", tf("score.band", &[("band", &band)])));
    total("PHQ-9", score.total, Phq9::MAX, Phq9::CUT_OFF, all(band))
}

pub fn ces_d(form: &CesD) -> AnyView {
    total("CES-D", form.score().total, CesD::MAX, CesD::CUT_OFF, nothing())
}

fn total(name: &str, total: Total, most: u8, cut_off: u8, band: AnyView) -> AnyView {
    let (points, skipped) = match total {
        Total::Exact(points) => (points.to_string(), 0),
        Total::Between { lowest, highest, skipped } => (format!("{lowest}–{highest}"), skipped),
        Total::NotEnough { skipped } => return p("", tn("score.not_enough", skipped.into(), &[("name", &name)])),
    };
    let meaning = match total.reaches(cut_off) {
        Some(true) => "score.reaches",
        Some(false) => "score.below",
        None => "score.open",
    };
    block(
        "score",
        vec![
            p("figure", tf("score.total", &[("name", &name), ("points", &points), ("most", &most)])),
            when(skipped > 0, || p("", tn("score.skipped", skipped.into(), &[]))),
            band,
            p("", tf(meaning, &[("cut_off", &cut_off)])),
        ],
    )
}
