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
        // Under these floors, false flags on ordinary posts multiply and hardly any more true ones are found.
        let reaching =
            |recall: f32, floor| suicidal[((1.0 - recall) * suicidal.len() as f32) as usize].clamp(floor, 0.5);
        thresholds.suicidal = reaching(SUICIDAL_RECALL, 0.2);
        thresholds.suicidal_unsure = reaching(SUICIDAL_UNSURE_RECALL, 0.1);
    }

    // Each source counts alike. Real timelines have few symptoms, so sources like them decide if there are any.
    let mut sources = by_group(cases.iter().map(|case| (&case.example.source, case)));
    let positives = |cases: &[&Case]| cases.iter().filter(|case| case.label.any() > 0.5).count();
    let is_sparse = |cases: &Vec<&Case>| 3 * positives(cases) < cases.len();
    sources.retain(|cases| positives(cases) >= ENOUGH);
    if sources.iter().any(is_sparse) {
        sources.retain(is_sparse);
    }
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

#[cfg(test)]
mod tests {
    use tala_core::Written;
    use tala_model::ScoredPassage;

    use super::*;
    use crate::data::Truth;

    /// `count` posts of a source, with one score for stage 1 and for their symptom, if they have one.
    fn posts(source: &str, count: usize, symptom: Option<Symptom>, score: f32) -> Vec<(Example, Scored)> {
        let example = Example {
            id: String::new(),
            text: String::new(),
            truth: Truth::Symptoms(symptom.into_iter().collect()),
            language: String::new(),
            source: source.into(),
            group: String::new(),
            weight: 1.0,
        };
        let mut scores = Scores(example.label().unwrap().0.map(|label| label * score));
        scores.0[0] = score;
        let passages = vec![ScoredPassage { span: 0..0, foreign: false, alarm: false, scores }];
        vec![(example, Scored { passages, unread: None, has_foreign: false, language: Written::English }); count]
    }

    fn picked(parts: &[Vec<(Example, Scored)>]) -> Thresholds {
        pick(parts.iter().flatten().map(|(example, scored)| (example, scored)))
    }

    #[test]
    fn a_source_rich_in_symptoms_does_not_lower_the_threshold() {
        let thresholds = picked(&[
            posts("timeline", 20, Some(Symptom::Sleep), 0.9),
            posts("timeline", 50, None, 0.6),
            posts("forum", 900, Some(Symptom::Sleep), 0.4),
        ]);
        assert!(thresholds.symptom > 0.6 && thresholds.symptom < 0.9, "{thresholds:?}");
        assert!(thresholds.unsure < thresholds.symptom);
    }

    #[test]
    fn suicidal_is_set_for_recall_down_to_a_floor() {
        let suicidal = |count, score| posts("forum", count, Some(Symptom::Suicidal), score);
        let thresholds = picked(&[suicidal(90, 0.9), suicidal(7, 0.3), suicidal(3, 0.01)]);
        assert_eq!((thresholds.suicidal, thresholds.suicidal_unsure), (0.3, 0.1));
    }
}
