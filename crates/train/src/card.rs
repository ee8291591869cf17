//! The model card: what was trained, from what, and how well it does.

use std::{collections::HashSet, fmt::Write, path::Path};

use tala_core::{
    Group,
    figures::{Figures, Rates},
};
use tala_model::{Model, Scored, Thresholds};

use crate::{
    Error, Recipe,
    data::Example,
    evaluate::{self, Report, Slice},
    runner::{self, Runner},
    thresholds::UNFITTED,
};

/// A file with more sources than this is reported by language only.
const MOST_SOURCES: usize = 4;

pub struct Facts<'a> {
    pub recipe: &'a Recipe,
    pub examples: &'a [Example],
    pub tune: &'a [Example],
    pub tune_scores: &'a [Scored],
    /// The examples of each of the recipe's report files.
    pub reports: &'a [Vec<Example>],
    pub notes: Option<String>,
    pub float: Model,
    pub quantized: Model,
}

/// Without its folder, which is nobody else's business.
pub fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn base_name(base: &str) -> String {
    if Path::new(base).is_dir() { file_name(base) } else { base.to_owned() }
}

impl Facts<'_> {
    pub fn write(self) -> Result<(String, Figures), Error> {
        let (mut card, mut reports) = (self.head(), Vec::new());
        let (quantized, float) = (Runner::new(self.quantized)?, Runner::new(self.float)?);
        let [trained_on, tuned_on] =
            [self.examples, self.tune].map(|all| HashSet::<_>::from_iter(all.iter().map(|example| &example.text)));
        for (path, examples) in self.recipe.report.iter().zip(self.reports) {
            let refit = 2 * examples.iter().filter(|example| tuned_on.contains(&example.text)).count() > examples.len();
            let scored = quantized.score(examples)?;
            let shipped = runner::classify(examples, &scored, quantized.thresholds());
            let note = if refit {
                "These posts set the thresholds, so the tables are cross-validated by author.\n\n"
            } else {
                ""
            };
            let _ = write!(card, "\n### {}\n\n{note}", file_name(path));
            let known = examples.iter().filter(|example| trained_on.contains(&example.text)).count();
            if known > 0 {
                let _ = write!(
                    card,
                    "The training text also holds {known} of these posts, which flatters the figures.\n\n"
                );
            }

            let results = if refit {
                evaluate::classify_cross_validated(examples, &scored, self.tune, self.tune_scores)
            } else {
                shipped.clone()
            };
            let report = Report::new(examples, &results);
            for (_, slice) in shown(&report) {
                let _ = writeln!(card, "{slice}");
            }

            let unrounded = float.classify(examples)?;
            let flags = || shipped.iter().zip(&unrounded).map(|(a, b)| (a.flagged, b.flagged));
            let (both, either) = (flags().filter(|(a, b)| *a && *b).count(), flags().filter(|(a, b)| *a || *b).count());
            let _ = write!(card, "Of {either} posts that the float or the quantized model flags, both flag {both}.");
            let [before, after] = [unrounded, shipped].map(|results| evaluate::first_f1s(examples, &results));
            let changes = shown(&report).filter_map(|(at, slice)| {
                let change = after[at] - before[at];
                change.is_finite().then(|| format!("{change:+.3} on {}", slice.name))
            });
            let _ =
                writeln!(card, " Quantizing changes the first row's F1 by {}.", changes.collect::<Vec<_>>().join(", "));
            reports.push(report);
        }
        Ok((card, headline(&reports)))
    }

    fn head(&self) -> String {
        let Recipe { base, layers, epochs, learning_rate, batch_size, seed, .. } = self.recipe;
        let base = base_name(base);
        let shape = &self.quantized.shape;
        let Thresholds { symptom, unsure, further, suicidal, suicidal_unsure } = self.quantized.thresholds;
        let labelled = self.examples.iter().filter(|example| example.label().is_some()).count();
        let names = |paths: &[_]| paths.iter().map(file_name).collect::<Vec<_>>().join(", ");
        let teacher = match &self.recipe.teacher_scores {
            Some(path) => format!("the scores in {}", file_name(path)),
            None => "the whole base model, fine-tuned first, unless every layer is kept".to_owned(),
        };
        let fitted = match symptom == UNFITTED.symptom && unsure == UNFITTED.unsure {
            true => format!("Defaults, since too few of the {} posts to fit them on have a symptom", self.tune.len()),
            false => format!("Fitted on {} posts", self.tune.len()),
        };
        let second_look = match self.recipe.second_look.as_ref().zip(self.quantized.second_look.as_ref()) {
            Some((base, second)) => format!(
                "`{}`, {} layers, {} epochs at a learning rate of {}. It rereads the passages that leave doubt",
                base_name(base),
                second.shape.layers,
                self.recipe.second_look_epochs,
                self.recipe.second_look_learning_rate,
            ),
            None => "None".to_owned(),
        };
        format!(
            include_str!("card.md"),
            base = base,
            layers = layers,
            width = shape.width,
            vocabulary = shape.vocabulary,
            labelled = labelled,
            data = names(&[&self.recipe.data[..], &self.recipe.labels].concat()),
            unlabelled = self.examples.len() - labelled,
            teacher = teacher,
            second_look = second_look,
            epochs = epochs,
            learning_rate = learning_rate,
            batch_size = batch_size,
            seed = seed,
            fitted = fitted,
            symptom = symptom,
            unsure = unsure,
            further = further,
            suicidal = suicidal,
            suicidal_unsure = suicidal_unsure,
            notes = self.notes.as_deref().map_or(String::new(), |notes| format!("{}\n\n", notes.trim())),
        )
    }
}

/// Stage 1 for each source of the first report, and the worst of `suicidal` over all reports.
fn headline(reports: &[Report]) -> Figures {
    let rates = |slice: &Slice, group| {
        let row = slice.rows.iter().find(|row| row.group == group)?;
        let [precision, recall] = [row.precision, row.recall].map(|figure| (figure.value * 1e3).round() / 1e3);
        (precision + recall).is_finite().then_some(Rates { precision, recall, posts: slice.posts as u32 })
    };
    let source = |slice: &Slice| Some((slice.name.strip_prefix("source ")?.to_owned(), rates(slice, None)?));
    let suicidal = reports.iter().filter_map(|Report(slices)| rates(slices.first()?, Some(Group::Suicidal)));
    let worst = suicidal.reduce(|a, b| Rates {
        precision: a.precision.min(b.precision),
        recall: a.recall.min(b.recall),
        posts: a.posts + b.posts,
    });
    let sources = reports.iter().take(1).flat_map(|Report(slices)| slices).filter_map(source);
    sources.chain(worst.map(|worst| (Group::Suicidal.name().to_owned(), worst))).collect()
}

/// By source where there are few, or else by language. Each comes with its place in the report.
fn shown(Report(slices): &Report) -> impl Iterator<Item = (usize, &Slice)> {
    let sources = slices.iter().filter(|slice| slice.name.starts_with("source")).count();
    let kind = if (1..=MOST_SOURCES).contains(&sources) { "source" } else { "language" };
    slices.iter().enumerate().filter(move |(_, slice)| slice.name == "all" || slice.name.starts_with(kind))
}
