//! How well a model does on labelled examples.

use std::fmt;

use serde::Serialize;
use tala_core::{Classification, Group, Status, Symptom};
use tala_model::{Manifest, Scored};

use crate::{
    data::{Example, Truth},
    metrics::{Confusion, Estimate, auc, by_group},
    thresholds,
};

const FOLDS: u64 = 5;

/// Flags each example under thresholds fitted on `tune` without its author: the honest figure for data that set them.
pub fn classify_cross_validated(
    examples: &[Example],
    scored: &[Scored],
    tune: &[Example],
    tune_scored: &[Scored],
) -> Vec<Classification> {
    let fit = |held_out| {
        thresholds::pick(tune.iter().zip(tune_scored).filter(|(example, _)| fold(example, FOLDS) != held_out))
    };
    let fitted: Vec<_> = (0..FOLDS).map(fit).collect();
    let classify =
        |(example, scored): (&Example, &Scored)| scored.classify(&example.text, &fitted[fold(example, FOLDS) as usize]);
    examples.iter().zip(scored).map(classify).collect()
}

/// The same for all examples of one author.
pub(crate) fn fold(example: &Example, folds: u64) -> u64 {
    u64::from_str_radix(&Manifest::hash(example.group.as_bytes()), 16).expect("a hash is hexadecimal") % folds
}

/// Figures for one source, one language or all examples. A post that is unsure or not read counts as not flagged.
#[derive(Serialize)]
pub struct Slice {
    pub name: String,
    pub posts: usize,
    pub unsure: usize,
    pub not_read: usize,
    /// Stage 1 first, and then each group that the labels speak of.
    pub rows: Vec<Row>,
    /// How often the highest group is one that a symptom post is labelled with.
    pub top_group: Estimate,
    /// How often a post is flagged if and only if it has a symptom.
    pub accuracy: Estimate,
}

#[derive(Serialize)]
pub struct Row {
    /// None for stage 1.
    pub group: Option<Group>,
    pub positives: usize,
    pub precision: Estimate,
    pub recall: Estimate,
    pub f1: Estimate,
    pub auc: f64,
}

#[derive(Serialize)]
pub struct Report(pub Vec<Slice>);

type Key = fn(&Example) -> &str;
type Case<'a> = (&'a Example, &'a Classification);

impl Report {
    pub fn new(examples: &[Example], results: &[Classification]) -> Self {
        Self(parts(examples, results).into_iter().map(|(name, cases)| Slice::new(name, &cases)).collect())
    }
}

/// Each slice's name and cases: all of them, then by language and by source where there are several.
fn parts<'a>(examples: &'a [Example], results: &'a [Classification]) -> Vec<(String, Vec<Case<'a>>)> {
    let all = || examples.iter().zip(results);
    let mut slices = vec![("all".into(), all().collect())];
    let (language, source): (Key, Key) = (|example| &example.language, |example| &example.source);
    for (kind, key) in [("language", language), ("source", source)] {
        let parts = by_group(all().map(|case| (key(case.0), case)));
        if parts.len() > 1 {
            slices.extend(parts.into_iter().map(|cases| (format!("{kind} {}", key(cases[0].0)), cases)));
        }
    }
    slices
}

/// The F1 of each slice's first row, without the cost of a report's intervals.
pub(crate) fn first_f1s(examples: &[Example], results: &[Classification]) -> Vec<f64> {
    let first = |(_, cases): &(_, Vec<Case>)| row_counts(cases).next().map(|(_, counts)| counts.into_iter().sum());
    parts(examples, results).iter().map(|part| first(part).map_or(f64::NAN, Confusion::f1)).collect()
}

/// Each author's counts for stage 1, and then for each group, where the labels speak of it.
fn row_counts(cases: &[Case]) -> impl Iterator<Item = (Option<Group>, Vec<Confusion>)> {
    let of = |group| count(cases, |(example, result)| Some((holds(example, group)?, among(&result.symptoms, group))));
    let rows = [None].into_iter().chain(Group::ALL.map(Some)).map(move |group| (group, of(group)));
    rows.filter(|(_, counts)| !counts.is_empty())
}

/// Each author's counts, for the cases that `judge` speaks of, as (truth, answer).
fn count(cases: &[Case], judge: impl Fn(&Case) -> Option<(bool, bool)>) -> Vec<Confusion> {
    let one = |case: &Case| judge(case).map(|(truth, answer)| Confusion::of(truth, answer, case.0.weight));
    let groups = by_group(cases.iter().filter_map(|case| Some((&case.0.group, one(case)?))));
    groups.into_iter().map(|group| group.into_iter().sum()).collect()
}

fn estimate(counts: &[Confusion], figure: fn(Confusion) -> f64) -> Estimate {
    Estimate::bootstrap(counts, |drawn| figure(drawn.copied().sum()))
}

/// Whether `group`, or any group if none is given, holds. None where the label does not say.
fn holds(example: &Example, group: Option<Group>) -> Option<bool> {
    match &example.truth {
        Truth::Symptoms(symptoms) => Some(among(symptoms, group)),
        Truth::Group { target, holds } => (group == Some(*target)).then_some(*holds),
        Truth::Unknown => None,
    }
}

fn among(symptoms: &[Symptom], group: Option<Group>) -> bool {
    symptoms.iter().any(|symptom| group.is_none_or(|group| symptom.group() == group))
}

impl Slice {
    fn new(name: String, cases: &[Case]) -> Self {
        let with_status = |status| cases.iter().filter(|(_, result)| result.status == status).count();
        let top_group = count(cases, |(example, result)| {
            let right = result.groups.is_some_and(|groups| holds(example, Some(groups.top())) == Some(true));
            holds(example, None)?.then_some((true, right))
        });
        let flags = count(cases, |(example, result)| Some((holds(example, None)?, result.flagged)));
        Self {
            name,
            posts: cases.len(),
            unsure: with_status(Status::Unsure),
            not_read: with_status(Status::NotRead),
            rows: row_counts(cases).map(|(group, counts)| Row::new(group, &counts, cases)).collect(),
            top_group: estimate(&top_group, Confusion::recall),
            accuracy: estimate(&flags, Confusion::accuracy),
        }
    }
}

impl Row {
    fn new(group: Option<Group>, counts: &[Confusion], cases: &[Case]) -> Self {
        let score =
            |result: &Classification| group.map_or(result.score, |group| result.groups.map(|scores| scores[group]));
        let ranked =
            cases.iter().filter_map(|(example, result)| Some((holds(example, group)?, score(result).unwrap_or(0.0))));
        Self {
            group,
            positives: ranked.clone().filter(|(truth, _)| *truth).count(),
            precision: estimate(counts, Confusion::precision),
            recall: estimate(counts, Confusion::recall),
            f1: estimate(counts, Confusion::f1),
            auc: auc(ranked),
        }
    }
}

/// A Markdown table, aligned so that it also reads on a terminal.
impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, posts, unsure, not_read, top_group, accuracy, .. } = self;
        write!(f, "**{name}**: {posts} posts, {unsure} unsure, {not_read} not read.")?;
        for (name, figure) in [("Accuracy", accuracy), ("Top group right", top_group)] {
            if !figure.value.is_nan() {
                write!(f, " {name} {figure}.")?;
            }
        }
        writeln!(f)?;
        let mut line = |cells: [&dyn fmt::Display; 6]| {
            let [name, positives, precision, recall, f1, auc] = cells;
            write!(f, "\n| {name:11} | {positives:>9} | {precision:18} | {recall:18} | {f1:18} | {auc:5} |")
        };
        line([&"", &"Positives", &"Precision", &"Recall", &"F1", &"AUC"])?;
        line([&"---", &"--:", &"---", &"---", &"---", &"---"])?;
        for row in &self.rows {
            let auc = if row.auc.is_nan() { "-".to_owned() } else { format!("{:.3}", row.auc) };
            line([
                &row.group.map_or("any symptom", Group::name),
                &row.positives,
                &row.precision,
                &row.recall,
                &row.f1,
                &auc,
            ])?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|slice| writeln!(f, "{slice}"))
    }
}
