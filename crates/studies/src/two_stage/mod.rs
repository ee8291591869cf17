//! Tumaliuan, Grepo and Jalao (2024): whether a post has a symptom, and then of which group.

mod classical;
mod features;
mod networks;
mod posts;
mod tables;
mod tasks;

use std::{fmt, path::PathBuf};

use networks::{Architecture, Network};
use posts::Posts;
use serde::{Deserialize, Serialize};
use tala_train::{data, jobs, runner::Runner};
use tasks::{Stage, Task};

use crate::{
    Report, Result,
    cache::{Cache, key, key_of_floats},
    net::{Schedule, top},
    options::{ANY, Common, count, rate},
    words::{Vectors, Vocabulary, tokens},
};

/// The paper's longest post.
const MOST_TOKENS: usize = 209;
const FEWEST_USES: usize = 2;

/// The options of `tala study two-stage`.
#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct TwoStage {
    /// JSON Lines or CSV with `text`, `symptoms`, and `group` or `author`
    data: PathBuf,
    /// Test on these posts [default: a fifth of the authors]
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// More texts for word2vec
    #[arg(long, value_name = "FILE")]
    unlabelled: Vec<PathBuf>,
    /// Another column of numbers to count among the behaviour features
    #[arg(long, value_name = "COLUMN")]
    feature: Vec<String>,
    /// Train and validate on a random sample of at most this many posts
    #[arg(long, value_name = "N", value_parser = count::<ANY>)]
    most_posts: Option<usize>,
    /// How many times each model is trained
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = count::<100>)]
    seeds: usize,
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = count::<ANY>)]
    epochs: usize,
    #[arg(long, default_value_t = 0.001, value_name = "RATE", value_parser = rate)]
    learning_rate: f32,
    #[command(flatten)]
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    NaiveBayes,
    Forest,
    Network(Architecture),
}

impl Method {
    /// The paper's choice for both stages.
    const FINAL: Self = Self::Network(Architecture::BiLstmWithDropout);

    fn all() -> impl Iterator<Item = Self> {
        [Self::NaiveBayes, Self::Forest].into_iter().chain(Architecture::ALL.map(Self::Network))
    }

    fn name(self) -> &'static str {
        match self {
            Self::NaiveBayes => "Naive Bayes",
            Self::Forest => "Random forest",
            Self::Network(architecture) => architecture.name(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Job {
    stage: Stage,
    method: Method,
    seed: u64,
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, seed {}", self.stage.title(), self.method.name(), self.seed)
    }
}

#[derive(Serialize, Deserialize)]
struct Outcome {
    /// For every test post, also those that the task does not measure.
    classes: Vec<usize>,
    /// A network's epoch with the lowest validation loss.
    epoch: Option<usize>,
}

/// The posts as the models see them.
struct Inputs {
    texts: Vec<Vec<u32>>,
    vectors: Vectors,
    features: Vec<Vec<f32>>,
}

impl TwoStage {
    /// `product` is measured beside the paper's models.
    pub fn run(&self, product: &Runner) -> Result<Report> {
        let seed = self.common.seed();
        let posts = Posts::read(self)?;
        let (mut report, cache) = self.common.begin("two-stage", "The two-stage study", self)?;
        let split = tasks::split(&posts, self, &mut report)?;
        let unlabelled: Vec<_> = data::unlabelled(&self.unlabelled)?.iter().map(|post| tokens(&post.text)).collect();
        let product = product.classify(&Vec::from_iter(split.test.iter().map(|&at| &posts.all[at].text)))?;
        let inputs = self.inputs(&posts, &split, &unlabelled, &cache, &mut report)?;

        let seeds = || seed..seed + self.seeds as u64;
        let of_stage =
            |stage| Method::all().flat_map(move |method| seeds().map(move |seed| Job { stage, method, seed }));
        let jobs: Vec<_> = Stage::ALL.into_iter().flat_map(of_stage).collect();
        let data = key((&inputs.texts, key_of_floats(&inputs.vectors.values)));
        let data = key((data, key_of_floats(inputs.features.iter().flatten())));
        let outcomes = jobs::run("models", &jobs, |job| {
            let task = Task::new(job.stage, &posts, &split, job.seed);
            let key = key((data, &task, &split.test, format!("{job:?} {:?}", self.schedule())));
            cache.json("two-stage", key, || self.fit(job, &task, &inputs, &split.test))
        })?;

        let outcomes = jobs.into_iter().zip(outcomes).collect();
        tables::Results { posts: &posts, split: &split, outcomes, product }.write(&mut report);
        Ok(report)
    }

    fn inputs(
        &self,
        posts: &Posts,
        split: &tasks::Split,
        unlabelled: &[Vec<String>],
        cache: &Cache,
        report: &mut Report,
    ) -> Result<Inputs> {
        let corpus = || split.untested.iter().map(|&at| &posts.all[at].tokens).chain(unlabelled).map(Vec::as_slice);
        let vocabulary = Vocabulary::new(corpus(), FEWEST_USES);
        let texts: Vec<_> = corpus().map(|text| vocabulary.ids(text)).collect();
        report.note(format!(
            "word2vec learned {} words from {} posts of untested authors and {} unlabelled texts.",
            vocabulary.counts.len() - 1,
            split.untested.len(),
            unlabelled.len()
        ));
        report.note_utc(posts.all.iter().map(|post| post.time));
        let (names, features) = features::of(posts, &split.train);
        report.note(format!("The features are: {}.", names.join(", ")));
        let ids = |post: &posts::Post| vocabulary.ids(&post.tokens[..post.tokens.len().min(MOST_TOKENS)]);
        let vectors = Vectors::train(&texts, &vocabulary, self.common.seed(), cache)?;
        Ok(Inputs { texts: posts.all.iter().map(ids).collect(), vectors, features })
    }

    fn schedule(&self) -> Schedule {
        let Self { epochs, learning_rate: rate, .. } = *self;
        Schedule { epochs, patience: epochs, batch: 64, rate, l2: 0.0, class_weights: false }
    }

    fn fit(&self, job: &Job, task: &Task, inputs: &Inputs, test: &[usize]) -> Result<Outcome> {
        let (classes, epoch) = match job.method {
            Method::NaiveBayes => (classical::naive_bayes(task, inputs, test), None),
            Method::Forest => (classical::forest(task, inputs, test, job.seed), None),
            Method::Network(architecture) => {
                let network = Network { architecture, inputs, classes: job.stage.classes() };
                let fitted = self.schedule().fit(&network, &task.classes, [&task.train, &task.validation], job.seed)?;
                (fitted.chances(&network, test).iter().map(|chances| top(chances)).collect(), Some(fitted.epoch))
            }
        };
        Ok(Outcome { classes, epoch })
    }
}
