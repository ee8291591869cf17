//! The temporal paper: sequence networks over pretrained embeddings, with and without the time of each post.

mod checkpoint;
mod clean;
mod figures;
mod llama;
mod networks;
mod prompt;
mod results;
mod roberta;
mod search;
mod sentiment;
mod settings;
mod windows;

use std::{fmt, path::PathBuf};

use chrono::NaiveDateTime;
pub use llama::Llama;
use networks::{Architecture, Network};
pub use prompt::Examples;
pub use roberta::Roberta;
use search::{Design, Grid, Outcome};
use sentiment::Tuning;
use serde::Serialize;
use settings::Setting;
use tala_core::{Post, Time};
use tala_train::{InFile, jobs};
use windows::{Scale, Windows};

use crate::{
    Report, Result,
    cache::{Cache, key, key_of_floats},
    options::{ANY, Common, count},
    people::{self, People, Selection, Subject},
};

/// Of ten folds, these are the test people.
const TEST_FOLDS: [usize; 3] = [0, 3, 6];
const TUNING_FOLDS: usize = 5;
/// More letters than a token has, which bounds the work on a very long post.
const TOKEN_BYTES: usize = 32;

/// A person's label from RoBERTa and Llama embeddings in windows of time, by an LSTM and a Transformer
#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct Temporal {
    #[command(flatten)]
    #[serde(flatten)]
    people: Selection,
    /// A RoBERTa on Hugging Face, or its folder
    #[arg(long, default_value = "FacebookAI/roberta-base", value_name = "MODEL")]
    roberta: String,
    /// A model of Llama's architecture on Hugging Face, or its folder. The paper's is Llama 2
    #[arg(long, default_value = "HuggingFaceTB/SmolLM2-135M-Instruct", value_name = "MODEL")]
    llama: String,
    /// Begin Llama's prompt with the published example of a sentence and its word
    #[arg(long, conflicts_with = "examples")]
    in_context: bool,
    /// Begin it with the rows of a table with `sentence` and `word`
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
    /// Read only this many of each person's newest posts
    #[arg(long, value_name = "N", value_parser = count::<ANY>)]
    most_posts: Option<usize>,
    /// Read this many of a post's tokens
    #[arg(long, default_value_t = 128, value_name = "N", value_parser = count::<2048>)]
    most_tokens: usize,
    /// Run only one size of window [default: both]
    #[arg(long, value_enum)]
    windows: Option<Scale>,
    #[command(flatten)]
    #[serde(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    #[serde(flatten)]
    grid: Grid,
    #[command(flatten)]
    #[serde(flatten)]
    common: Common,
}

struct Dated {
    /// Cleaned.
    text: String,
    clock: NaiveDateTime,
}

/// What a network is told of each post's text.
#[derive(Clone, Copy, Default)]
struct Text<'a> {
    embeddings: Option<&'a [Vec<f32>]>,
    sentiment: Option<&'a [f32]>,
}

const TEXTS: [&str; 3] = ["RoBERTa", "Llama", "no text"];

/// One row of the results.
#[derive(Clone, Copy)]
struct Job {
    scale: Scale,
    setting: Setting,
    text: &'static str,
    architecture: Architecture,
}

impl Job {
    fn model(&self) -> String {
        format!("{} ({})", self.architecture.name(), self.text)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, setting {}, {} windows", self.model(), self.setting.name(), self.scale.name())
    }
}

/// What the data allows to be run.
struct Plan {
    design: Design,
    scales: Vec<(Scale, Windows)>,
    /// With a row for each post.
    settings: Vec<(Setting, Vec<Vec<f32>>)>,
}

impl Temporal {
    pub fn run(&self) -> Result<Report> {
        let (seed, work) = (self.common.seed(), &self.common.work);
        let people = People::read(&self.people.data)?;
        let (mut report, cache) = self.common.begin("temporal", "The temporal study", self)?;
        let has_hours = self.has_hours(&people, &mut report)?;
        let prepare = |Post { text, time }| {
            let clock = if has_hours { time.clock() } else { time.date().map(NaiveDateTime::from) }?;
            let text = &text[..text.floor_char_boundary(TOKEN_BYTES * self.most_tokens)];
            Some(Dated { text: clean::clean(text)?, clock })
        };
        let subjects = self.people.choose(people, prepare, self.most_posts, seed, &mut report)?;
        let plan = self.plan(&subjects, has_hours, &mut report);
        let texts: Vec<_> = subjects.iter().flat_map(|subject| &subject.posts).map(|post| &*post.text).collect();

        // Whatever can be wrong with the other inputs shows before the long work begins.
        let own = plan.design.train.iter().map(|&at| &subjects[at]);
        let own = own.flat_map(|subject| subject.posts.iter().map(|post| (&*post.text, subject.label)));
        let labelled = self.tuning.texts(own, seed, &mut report)?;
        let examples = match &self.examples {
            Some(path) => Examples::read(path)?,
            None if self.in_context => Examples::published(),
            None => Examples::default(),
        };
        let (llama, roberta) = (Llama::open(&self.llama, work)?, Roberta::open(&self.roberta, work)?);

        let tuned = self.tuning.fit(&roberta, &labelled, self.most_tokens, seed, &cache, &mut report)?;
        let (embeddings, sentiment) = tuned.read(&roberta, &texts, self.most_tokens, &cache)?;
        figures::write(&subjects, &embeddings, &sentiment, has_hours, seed, &mut report);
        let text = Text { embeddings: Some(&embeddings), sentiment: Some(&sentiment) };
        let mut outcomes = self.compare(TEXTS[0], text, &plan, &cache)?;
        drop((roberta, tuned, embeddings));

        let embeddings = examples.embed(&llama, &texts, self.most_tokens, &cache)?;
        outcomes.extend(self.compare(
            TEXTS[1],
            Text { embeddings: Some(&embeddings), sentiment: None },
            &plan,
            &cache,
        )?);
        outcomes.extend(self.compare(TEXTS[2], Text::default(), &plan, &cache)?);
        results::write(&subjects, &plan, outcomes, &mut report);
        Ok(report)
    }

    fn has_hours(&self, people: &People, report: &mut Report) -> Result<bool> {
        let count = |has: fn(Time) -> bool| people.posts().filter(|post| has(post.time)).count();
        let (all, dated, timed) = (count(|_| true), count(|t| t.date().is_some()), count(|t| t.clock().is_some()));
        let has_hours = 2 * timed > dated;
        match (dated, has_hours, self.windows) {
            (0, ..) => return Err("no post has a `time`").in_file(&self.people.data),
            (_, false, Some(Scale::Hourly)) => {
                return Err("hourly windows need times of day, and its posts have dates").in_file(&self.people.data);
            }
            (_, false, _) => report.note(format!(
                "{timed} of {dated} dated posts have a time of day, so hourly windows, settings B and C and the \
                 figures by hour are left out."
            )),
            (_, true, _) => report.note_utc(people.posts().map(|post| post.time)),
        }
        if let untimed @ 1.. = all - if has_hours { timed } else { dated } {
            report.note(format!("{untimed} posts lack a time, and the cleaning removes them."));
        }
        Ok(has_hours)
    }

    fn plan(&self, subjects: &[Subject<Dated>], has_hours: bool, report: &mut Report) -> Plan {
        let (seed, everyone) = (self.common.seed(), Vec::from_iter(0..subjects.len()));
        let tenths = people::folds(subjects, &everyone, 10, seed);
        let (test, train): (Vec<_>, Vec<_>) = everyone.iter().partition(|&&at| TEST_FOLDS.contains(&tenths.of[at]));
        report.note(format!("{} people are for training and tuning, and {} for testing.", train.len(), test.len()));

        let anchors = settings::anchors(subjects, &train, seed);
        report.note(match &anchors {
            None => "No training person with label 1 has an `anchor`, so setting D is left out.".into(),
            Some((_, 0)) => "Everyone's matched anchor is the data's own.".into(),
            Some((_, drawn)) => format!("{drawn} people have no `anchor`, so one is drawn for each of them."),
        });
        let can_run = |setting: &Setting| match setting {
            Setting::A => true,
            Setting::B | Setting::C => has_hours,
            Setting::D | Setting::Matched => anchors.is_some(),
        };
        let settings: Vec<_> = Setting::ALL.into_iter().filter(can_run).collect();
        let anchors = anchors.map_or_else(|| vec![None; subjects.len()], |(anchors, _)| anchors);
        let is_wanted =
            |&scale: &Scale| self.windows.is_none_or(|only| only == scale) && (has_hours || scale == Scale::Daily);
        let scales = [Scale::Hourly, Scale::Daily].into_iter().filter(is_wanted);
        let folds = people::folds(subjects, &train, TUNING_FOLDS, seed);
        Plan {
            design: Design { classes: people::classes(subjects), train, folds, test, seed },
            scales: scales.map(|scale| (scale, Windows::new(subjects, scale))).collect(),
            settings: settings.into_iter().map(|setting| (setting, setting.features(subjects, &anchors))).collect(),
        }
    }

    /// Both networks in every setting and window, on one kind of text.
    fn compare(&self, name: &'static str, text: Text, plan: &Plan, cache: &Cache) -> Result<Vec<(Job, Outcome)>> {
        let (mut all, train) = (Vec::new(), &plan.design.train);
        for (scale, windows) in &plan.scales {
            // At length 1, hundreds of values weigh as much as one feature of time, and do not drown it.
            let mut embeddings = text.embeddings.map(|posts| windows.rows(posts, train));
            for row in embeddings.iter_mut().flatten() {
                let scale = (row.len() as f32).sqrt().recip();
                row.iter_mut().for_each(|value| *value *= scale);
            }
            let embedded = key_of_floats(embeddings.iter().flatten().flatten());
            let job = |setting, architecture| Job { scale: *scale, setting, text: name, architecture };
            let jobs: Vec<_> = plan.settings.iter().flat_map(|(s, _)| Architecture::ALL.map(|a| job(*s, a))).collect();
            let outcomes = jobs::run("networks", &jobs, |&Job { setting, architecture, .. }| {
                let mut posts =
                    plan.settings.iter().find(|known| known.0 == setting).expect("a planned setting").1.clone();
                posts.iter_mut().zip(text.sentiment.unwrap_or_default()).for_each(|(row, &score)| row.push(score));
                let (features, embeddings) = (&windows.rows(&posts, train), embeddings.as_deref());
                let network = Network { architecture, hidden: 0, dropout: 0.0, windows, embeddings, features };
                let inputs = key((embedded, key_of_floats(features.iter().flatten())));
                self.grid.search(network, inputs, &plan.design, cache)
            })?;
            all.extend(jobs.into_iter().zip(outcomes));
        }
        Ok(all)
    }
}
