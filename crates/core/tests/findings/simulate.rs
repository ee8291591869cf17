//! Invented timelines with known rates, for the tests and for the `findings` example.

use std::ops::Range;

use chrono::{Days, NaiveDate};
use fastrand::Rng;
use tala_core::{
    Symptom, Time,
    findings::{Observation, Reading, SymptomSet},
};

/// One symptom of each group, at about 12% of posts in all.
pub const EVERY_GROUP: [(Symptom, f64); 6] = [
    (Symptom::Sleep, 0.03),
    (Symptom::Sadness, 0.05),
    (Symptom::Pain, 0.015),
    (Symptom::Appetite, 0.01),
    (Symptom::Substance, 0.01),
    (Symptom::Suicidal, 0.005),
];

/// Day 0 is a Monday.
pub fn date(day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2001, 1, 1).unwrap() + Days::new(day.into())
}

pub fn observation(index: usize, time: Time, symptoms: impl IntoIterator<Item = Symptom>) -> Observation {
    let symptoms: SymptomSet = symptoms.into_iter().collect();
    let score = Some(if symptoms.is_empty() { 0.1 } else { 0.9 });
    let (unsure, unread, language) = Default::default();
    Observation { index, time, reading: Reading::Counted, symptoms, unsure, score, unread, language, length: 80 }
}

#[derive(Clone)]
pub struct Person {
    pub days: u32,
    pub posts_a_day: u32,
    pub rates: Vec<(Symptom, f64)>,
    /// Days on which `sleep` has another rate.
    pub planted: Vec<(Range<u32>, f64)>,
    /// The chance that a post is wrongly given each of the symptoms.
    pub false_flags: f64,
    /// The chance, for each symptom, of a day on which most posts mention it.
    pub bursts: f64,
}

impl Person {
    /// A year of five posts a day.
    pub fn with_rates(rates: &[(Symptom, f64)]) -> Self {
        Self { days: 365, posts_a_day: 5, rates: rates.to_vec(), planted: Vec::new(), false_flags: 0.0, bursts: 0.0 }
    }

    pub fn posts(&self, rng: &mut Rng) -> Vec<Observation> {
        let mut posts = Vec::new();
        for day in 0..self.days {
            let planted = self.planted.iter().find(|(days, _)| days.contains(&day));
            let rates = self.rates.iter().map(|&(symptom, usual)| match planted {
                _ if rng.f64() < self.bursts => (symptom, 0.7),
                Some(&(_, rate)) if symptom == Symptom::Sleep => (symptom, rate),
                _ => (symptom, usual),
            });
            let rates: Vec<_> = rates.collect();
            for _ in 0..self.posts_a_day {
                let time = Time::WallClock(date(day).and_hms_opt(rng.u32(..24), 0, 0).unwrap());
                let flags = rates.iter().filter(|(_, rate)| rng.f64() < *rate || rng.f64() < self.false_flags);
                posts.push(observation(posts.len(), time, flags.map(|&(symptom, _)| symptom)));
            }
        }
        posts
    }
}
