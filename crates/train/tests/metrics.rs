//! The metrics against scikit-learn's on fixed inputs. See `fixtures/README.md`.

use serde::Deserialize;
use tala_train::metrics::{Confusion, Tally, auc, roc};

/// Triples are precision, recall and F1.
#[derive(Deserialize)]
struct Reference {
    truth: Vec<usize>,
    given: Vec<usize>,
    counts: Vec<Vec<usize>>,
    accuracy: f64,
    by_class: [Vec<f64>; 3],
    weighted: [f64; 3],
    unweighted: [f64; 3],
    cases: Vec<(bool, f32)>,
    auc: f64,
    roc: Vec<(f64, f64)>,
}

#[test]
fn every_figure_is_scikit_learns() {
    let theirs: Reference = serde_json::from_str(include_str!("fixtures/scikit-learn.json")).unwrap();
    let same = |ours: f64, theirs: f64| assert!((ours - theirs).abs() < 1e-12, "{ours} and {theirs}");

    let tally = Tally::new(theirs.counts.len(), theirs.truth.into_iter().zip(theirs.given));
    assert_eq!(tally.0, theirs.counts);
    same(tally.accuracy(), theirs.accuracy);
    for (at, figure) in [Confusion::precision, Confusion::recall, Confusion::f1].into_iter().enumerate() {
        theirs.by_class[at].iter().enumerate().for_each(|(class, &value)| same(tally.of(class, figure), value));
        same(tally.weighted(figure), theirs.weighted[at]);
        same(tally.unweighted(figure), theirs.unweighted[at]);
    }

    same(auc(theirs.cases.clone()), theirs.auc);
    let curve = roc(theirs.cases);
    assert_eq!(curve.len(), theirs.roc.len());
    for (ours, theirs) in curve.into_iter().zip(theirs.roc) {
        same(ours.0, theirs.0);
        same(ours.1, theirs.1);
    }
}
