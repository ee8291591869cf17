//! The questionnaires, beside the posts and never blended with them.

use tala_core::questionnaire::{Answer, CesD, Phq9, Total};

use super::{Case, Section, Words};

pub fn scores(Case { review, visits, words, .. }: Case) -> Section {
    let earlier = |score: Option<Total>| {
        let (visits, score) = visits.zip(score)?;
        let date = words.date(visits.date);
        Some(words.fill("forms.earlier", &[("date", &date), ("total", &range(score)?)]))
    };
    let mut phq9 = Vec::new();
    match review.phq9.map(|form| (form, form.score())) {
        None => phq9.push(words.text("forms.no_phq9")),
        Some((form, score)) => {
            phq9.push(total(words, "PHQ-9", score.total, Phq9::MAX, Phq9::CUT_OFF));
            phq9.extend(score.band.map(|band| words.text(&format!("band.{}", band as u8))));
            phq9.push(match form.answers[8] {
                None => words.text("forms.item_9_skipped"),
                Some(answer) => words.text(&format!("item_9.{}", u8::from(answer))),
            });
            phq9.extend(form.difficulty.map(|answer| words.text(&format!("difficulty.{}", u8::from(answer)))));
        }
    }
    phq9.extend(earlier(visits.and_then(|visits| visits.phq9)));
    let mut lines = vec![phq9.join(" ")];
    lines.extend(review.ces_d.map(|form| {
        let now = total(words, "CES-D", form.score().total, CesD::MAX, CesD::CUT_OFF);
        let then = earlier(visits.and_then(|visits| visits.ces_d));
        then.map_or(now.clone(), |then| format!("{now} {then}"))
    }));
    Section { title: words.text("forms.title"), lines }
}

/// Each item's answer, as ticked.
pub fn answers(Case { review, words, .. }: Case) -> Vec<(&'static str, Vec<String>)> {
    let ticked = |answers: &[Option<Answer>]| {
        answers.iter().map(|answer| answer.map_or("–".into(), |answer| words.number(u8::from(answer).into()))).collect()
    };
    let forms = [
        review.phq9.map(|form| ("PHQ-9", ticked(&form.answers))),
        review.ces_d.map(|form| ("CES-D", ticked(&form.answers))),
    ];
    forms.into_iter().flatten().collect()
}

fn total(words: Words, form: &str, total: Total, max: u8, cut_off: u8) -> String {
    let Some(range) = range(total) else { return words.fill("forms.no_score", &[("form", &form)]) };
    let key = match total.reaches(cut_off) {
        Some(true) => "forms.reaches",
        Some(false) => "forms.below",
        None => "forms.undecided",
    };
    let line = words.fill(key, &[("form", &form), ("total", &range), ("max", &max), ("cut_off", &cut_off)]);
    match total {
        Total::Between { skipped, .. } => format!("{line} {}", words.plural("forms.skipped", skipped.into(), &[])),
        _ => line,
    }
}

fn range(total: Total) -> Option<String> {
    match total {
        Total::Exact(total) => Some(total.to_string()),
        Total::Between { lowest, highest, .. } => Some(format!("{lowest}–{highest}")),
        Total::NotEnough { .. } => None,
    }
}
