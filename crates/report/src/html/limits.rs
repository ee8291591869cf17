//! What the report cannot say, and how often the model errs.

use serde::Deserialize;

use super::{Case, NAME_LENGTH, Section, clipped};

#[derive(Deserialize)]
struct Figures {
    tweets: Rates,
    blogs: Rates,
    filipino: Rates,
    suicidal: Rates,
}

#[derive(Deserialize)]
struct Rates {
    precision: f64,
    recall: f64,
    posts: u32,
}

pub fn limits(Case { review, words, .. }: Case) -> Section {
    let Figures { tweets, blogs, filipino, suicidal } =
        serde_json::from_str(include_str!("../../../../models/figures.json")).expect("every test reads this file");
    let rates = |key, Rates { precision, recall, posts }| {
        let (wrong, missed) = (words.percent(1.0 - precision), words.percent(1.0 - recall));
        words.plural("limits.rates", posts, &[("set", &words.text(key)), ("wrong", &wrong), ("missed", &missed)])
    };
    let rates = [
        rates("limits.tweets", tweets),
        rates("limits.blogs", blogs),
        rates("limits.filipino", filipino),
        rates("limits.suicidal", suicidal),
    ];
    let lines = vec![
        words.text("limits.general"),
        words.fill("limits.errors", &[("rates", &rates.join("; "))]),
        format!("Tala {}.", clipped(&review.version, NAME_LENGTH)),
    ];
    Section { title: words.text("limits.title"), lines }
}
