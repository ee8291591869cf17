//! Picks the thresholds from scored, labelled examples.

use tala_core::Symptom;
use tala_model::{Scored, Scores, Thresholds};

use crate::{
    data::Example,
    metrics::{Confusion, by_group},
};

const SUICIDAL_RECALL: f32 = 0.95;
/// With its unsure band, which also brings help forward.
const SUICIDAL_UNSURE_RECALL: f32 = 0.99;
/// With fewer examples than this, a threshold would be fitted to noise.
const ENOUGH: usize = 20;
/// The unsure band reaches down to where the odds are this many times lower.
const UNSURE_ODDS: f32 = 1.8;

pub const UNFITTED: Thresholds =
    Thresholds { symptom: 0.5, unsure: 0.35, further: 0.5, suicidal: 0.2, suicidal_unsure: 0.1 };

struct Case<'a> {
    example: &'a Example,
    label: Scores,
    peak: Scores,
}

pub fn pick<'a>(scored: impl Iterator<Item = (&'a Example, &'a Scored)>) -> Thresholds {
    let case = |(example, scored): (&'a Example, &Scored)| {
        Some(Case { example, label: example.label()?, peak: scored.peak() })
    };
    let cases: Vec<_> = scored.filter_map(case).collect();
    let mut thresholds = UNFITTED;

    let suicidal = cases.iter().filter(|case| case.label[Symptom::Suicidal] > 0.5);
    let mut suicidal: Vec<_> = suicidal.map(|case| case.peak[Symptom::Suicidal]).collect();
    suicidal.sort_by(f32::total_cmp);
    if suicidal.len() >= ENOUGH {
        // The floor keeps a few hopeless examples from bringing help forward for every post.
        let reaching =
            |recall: f32, floor| suicidal[((1.0 - recall) * suicidal.len() as f32) as usize].clamp(floor, 0.5);
        thresholds.suicidal = reaching(SUICIDAL_RECALL, 0.15);
        thresholds.suicidal_unsure = reaching(SUICIDAL_UNSURE_RECALL, 0.08);
    }

    // Each source counts alike, so that a large one rich in symptoms does not set the threshold for real timelines.
    let mut sources = by_group(cases.iter().map(|case| (&case.example.source, case)));
    sources.retain(|cases| cases.iter().filter(|case| case.label.any() > 0.5).count() >= ENOUGH);
    if !sources.is_empty() {
        let suicidal = thresholds.suicidal;
        thresholds.symptom = best(|threshold| {
            let count = |case: &&Case| {
                let flagged = case.peak.any() >= threshold || case.peak[Symptom::Suicidal] >= suicidal;
                Confusion::of(case.label.any() > 0.5, flagged, case.example.weight)
            };
            sources.iter().map(|cases| cases.iter().map(count).sum::<Confusion>().f1()).sum()
        });
        thresholds.unsure = thresholds.symptom / (thresholds.symptom + UNSURE_ODDS * (1.0 - thresholds.symptom));
        thresholds.further = best(|threshold| {
            let flagged = cases.iter().filter(|case| case.peak.any() >= thresholds.symptom);
            let counts = flagged.flat_map(|case| {
                Symptom::ALL.map(|s| Confusion::of(case.label[s] > 0.5, case.peak[s] >= threshold, case.example.weight))
            });
            counts.sum::<Confusion>().f1()
        });
    }
    thresholds
}

/// The hundredth around which `figure` is highest. A lone spike among small samples is luck, so neighbours count.
fn best(figure: impl Fn(f32) -> f64) -> f32 {
    const REACH: usize = 5;
    let figures: Vec<f64> = (0..=100).map(|hundredths| figure(hundredths as f32 / 100.0)).collect();
    let smoothed = figures.windows(2 * REACH + 1).map(|window| window.iter().sum::<f64>()).zip(REACH..);
    let best = smoothed.filter(|(figure, _)| !figure.is_nan()).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(0.5, |(_, hundredths)| hundredths as f32 / 100.0)
}
