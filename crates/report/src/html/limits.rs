//! What the report cannot say, and how often the model errs.

use tala_core::figures::{Figures, Rates};

use super::{Case, NAME_LENGTH, Section, clipped};

pub fn limits(Case { review, words, .. }: Case) -> Section {
    let figures: Figures =
        serde_json::from_str(include_str!("../../../../models/figures.json")).expect("every test reads this file");
    let rates = |key, Rates { precision, recall, posts }| {
        let (wrong, missed) = (words.percent(1.0 - precision), words.percent(1.0 - recall));
        words.plural("limits.rates", posts, &[("set", &words.text(key)), ("wrong", &wrong), ("missed", &missed)])
    };
    let sets = [
        ("limits.tweets", "tweets"),
        ("limits.blogs", "blogs"),
        ("limits.filipino", "filipino"),
        ("limits.suicidal", "suicidal"),
    ];
    let rates: Vec<_> = sets.into_iter().filter_map(|(key, set)| Some(rates(key, *figures.get(set)?))).collect();
    let lines = vec![
        words.text("limits.general"),
        words.fill("limits.errors", &[("rates", &rates.join("; "))]),
        format!("Tala {}.", clipped(&review.version, NAME_LENGTH)),
    ];
    Section { title: words.text("limits.title"), lines }
}
