//! The paper's figures of the data: sentiment and activity through the day and the week, and the embeddings.

use chrono::{Datelike, NaiveDateTime, Timelike};
use fastrand::Rng;
use tala_train::{metrics::by_group, tensors::tensor, timeline::components};

use super::{
    Dated,
    settings::{PARTS_OF_DAY, part_of_day},
};
use crate::{
    Report,
    net::rows,
    people::{LABELS, Subject},
    report::{Chart, Marks, Series},
};

const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MOST_DOTS: usize = 2000;

/// A post, with its author's number and label.
#[derive(Clone, Copy)]
struct Dot {
    row: usize,
    person: usize,
    label: usize,
    clock: NaiveDateTime,
}

/// `embeddings` and `sentiment` have a row for each post of each person.
pub fn write(
    subjects: &[Subject<Dated>],
    embeddings: &[Vec<f32>],
    sentiment: &[f32],
    has_hours: bool,
    seed: u64,
    report: &mut Report,
) {
    let posts =
        subjects.iter().enumerate().flat_map(|(at, s)| s.posts.iter().map(move |post| (at, s.label, post.clock)));
    let dot = |(row, (person, label, clock))| Dot { row, person, label: usize::from(label), clock };
    let posts: Vec<_> = posts.enumerate().map(dot).collect();

    let trend = |steps, step: fn(NaiveDateTime) -> u32| {
        by_label(&posts, steps, |own, at| {
            mean(own.iter().filter(|p| step(p.clock) == at).map(|p| sentiment[p.row].into()))
        })
    };
    let chart = |title: &str, x, y, series| Chart { title: title.into(), x, y, series, ..Chart::default() };
    let mut charts = Vec::from_iter(has_hours.then(|| chart("Hourly", "Hour", "Sentiment", trend(24, |at| at.hour()))));
    let weekly = trend(7, |at| at.weekday().num_days_from_monday());
    charts.push(Chart { ticks: DAYS.into(), ..chart("Daily", "Day", "Sentiment", weekly) });
    let about = "RoBERTa's score, from -1 to 1: the mean of each person's own mean, over training and test people.";
    report.figure("sentiment-trends", "Sentiment trends", about, charts);

    if has_hours {
        let shares = by_label(&posts, 24, |own, at| mean(own.iter().map(|post| f64::from(post.clock.hour() == at))));
        let chart = Chart { marks: Marks::Bars, ..chart("By hour", "Hour", "Share of posts", shares) };
        let about = "The mean of each person's own shares, so that everyone counts alike.";
        report.figure("activity", "Activity by hour", about, vec![chart]);
    }
    let title = if has_hours { "Embeddings by part of day" } else { "Embeddings" };
    let about = format!("The first two principal components of RoBERTa's embeddings, for at most {MOST_DOTS} posts.");
    report.figure("embeddings", title, &about, scatter(posts, embeddings, has_hours, seed));
}

/// NaN of nothing.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.filter(|value| !value.is_nan()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// For each label, the mean over its people of `figure`, which takes a person's posts and a step.
fn by_label(posts: &[Dot], steps: u32, figure: impl Fn(&[Dot], u32) -> f64) -> Vec<Series> {
    let people = by_group(posts.iter().map(|post| (post.person, *post)));
    let point = |label, step| mean(people.iter().filter(|own| own[0].label == label).map(|own| figure(own, step)));
    let series = |(label, name)| Series::new(name, (0..steps).map(|step| (step.into(), point(label, step))));
    LABELS.into_iter().enumerate().map(series).collect()
}

fn scatter(posts: Vec<Dot>, embeddings: &[Vec<f32>], has_hours: bool, seed: u64) -> Vec<Chart> {
    let posts = Rng::with_seed(seed).choose_multiple(posts, MOST_DOTS);
    let x = tensor(posts.iter().flat_map(|post| embeddings[post.row].iter().copied()), posts.len());
    let x = x.clone() - x.mean_dim(0);
    let places = rows(x.clone().matmul(components(x, 2, seed).transpose()));
    let covers = [0, 1].map(|axis| {
        let values = places.iter().map(|place| f64::from(place[axis]));
        Some(values.clone().fold(0.0, f64::min)..values.fold(0.0, f64::max))
    });
    let chart = |(part, title): (usize, &&str)| {
        let series = |(label, name)| {
            let own =
                posts.iter().zip(&places).filter(|(post, _)| post.label == label && part_of_day(post.clock) == part);
            Series::new(name, own.map(|(_, place)| (place[0].into(), place[1].into())))
        };
        let (series, covers) = (LABELS.into_iter().enumerate().map(series).collect(), covers.clone());
        let (x, y) = ("First component", "Second component");
        Chart { title: (*title).into(), x, y, marks: Marks::Dots, series, covers, ..Chart::default() }
    };
    // A date alone is a midnight, so it is in the first part.
    let titles: &[&str] = if has_hours { &PARTS_OF_DAY } else { &["All posts"] };
    titles.iter().enumerate().map(chart).collect()
}
