//! Fine-tunes RoBERTa for a sentiment score, and reads the posts with it.

use std::path::{Path, PathBuf};

use burn::{Tensor, tensor::activation};
use fastrand::Rng;
use serde::Serialize;
use tala_model::{
    Matrix, Weights,
    operators::{Operators, Plain, Tensors},
};
use tala_train::{InFile, progress::Progress, table, tensors::matrix};

use super::{clean::clean, roberta::Roberta};
use crate::{
    Report, Result,
    cache::{Cache, Key, key},
    measure::{Answer, Figure, MAJORITY, Test, majority},
    net::{Classifier, Dropout, Schedule, device, rows, top},
    options::{ANY, count, rate},
    report::Table,
};

/// A score is the mean of these values under the classes' chances.
const CLASSES: [(&str, f32); 3] = [("negative", -1.0), ("neutral", 0.0), ("positive", 1.0)];
/// One text in this many is held out.
const HELD_OUT: usize = 10;
const BATCH: usize = 16;
const ANSWERS: &str = "held_out";

#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct Tuning {
    /// A table with `text` and `sentiment` (negative, neutral or positive) to fine-tune RoBERTa on [default: the
    /// training people's posts, negative for label 1 and positive for label 0]
    #[arg(long, value_name = "FILE")]
    sentiment: Option<PathBuf>,
    /// Fine-tune on a random sample of at most this many texts
    #[arg(long, default_value_t = 20_000, value_name = "N", value_parser = count::<ANY>)]
    tuning_texts: usize,
    /// How many of RoBERTa's top layers are fine-tuned
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = count::<ANY>)]
    tuning_layers: usize,
    #[arg(long, default_value_t = 2, value_name = "N", value_parser = count::<1000>)]
    tuning_epochs: usize,
    #[arg(long, default_value_t = 0.000_02, value_name = "RATE", value_parser = rate)]
    tuning_rate: f32,
}

/// Texts with their classes.
pub type Labelled = Vec<(String, usize)>;

/// What fine-tuning changed.
pub struct Tuned {
    weights: Tensors,
    key: Key,
}

struct Task<'a> {
    model: &'a Roberta,
    texts: &'a [Vec<u32>],
    layers: usize,
    progress: Progress,
}

impl Classifier for Task<'_> {
    fn start(&self, rng: &mut Rng) -> Weights {
        self.model.top(self.layers, CLASSES.len(), rng)
    }

    fn logits(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> Tensor<2> {
        let texts: Vec<_> = items.iter().map(|&at| &*self.texts[at]).collect();
        self.model.forward(weights, &texts, dropout.fork()).logits
    }

    fn length(&self, item: usize) -> usize {
        self.texts[item].len()
    }

    fn on_batch(&self, items: usize) {
        self.progress.advance(items, "texts");
    }
}

impl Tuning {
    /// A random sample. `own` are the training people's posts, with their authors' labels.
    pub fn texts<'a>(
        &self,
        own: impl Iterator<Item = (&'a str, bool)>,
        seed: u64,
        report: &mut Report,
    ) -> Result<Labelled> {
        let mut texts = match &self.sentiment {
            Some(path) => read(path)?,
            None => {
                report.note(
                    "Without --sentiment, RoBERTa learns the training people's labels as their posts' sentiment.",
                );
                own.map(|(text, label)| (text.to_owned(), if label { 0 } else { 2 })).collect()
            }
        };
        let all = texts.len();
        Rng::with_seed(seed).shuffle(&mut texts);
        texts.truncate(self.tuning_texts.max(HELD_OUT));
        report.note(format!("RoBERTa is fine-tuned on {} of {all} texts, with a tenth held out.", texts.len()));
        Ok(texts)
    }

    pub fn fit(
        &self,
        model: &Roberta,
        texts: &Labelled,
        most_tokens: usize,
        seed: u64,
        cache: &Cache,
        report: &mut Report,
    ) -> Result<Tuned> {
        let tokens = texts.iter().map(|(text, _)| model.tokens(text, most_tokens)).collect::<Result<Vec<_>>>()?;
        let classes: Vec<_> = texts.iter().map(|(_, class)| *class).collect();
        let (held_out, train): (Vec<_>, Vec<_>) = (0..texts.len()).partition(|at| at % HELD_OUT == 0);
        let Self { tuning_epochs: epochs, tuning_rate: rate, tuning_layers: layers, .. } = *self;
        let schedule = Schedule { epochs, patience: epochs, batch: BATCH, rate, l2: 0.0, class_weights: true };
        let key = key((model.checkpoint.key, &tokens, &classes, layers, format!("{schedule:?}"), seed));
        let mut weights = cache.weights("sentiment", key, || {
            let task =
                Task { model, texts: &tokens, layers, progress: Progress::new("sentiment", epochs * train.len()) };
            let fitted = schedule.fit(&task, &classes, [&train, &held_out], seed)?;
            let answers = Matrix::float(CLASSES.len(), fitted.chances(&task, &held_out).concat());
            let weights = fitted.weights.iter().map(|(name, tensor)| (name.clone(), matrix(tensor)));
            Ok(weights.chain([(ANSWERS.into(), answers)]).collect())
        })?;

        // People's own posts are held out by post and not by author, so their figures would mean nothing.
        if let (Some(answers), Some(_)) = (weights.0.remove(ANSWERS), &self.sentiment) {
            let test = Test::new(CLASSES.len(), held_out.iter().map(|&at| (&*texts[at].0, classes[at])));
            let figures = [("Accuracy", Figure::Accuracy), ("Macro F1", Figure::Macro(|class| class.f1()))];
            let about = format!("On the {} held-out texts, which also chose the epoch.", held_out.len());
            let mut table =
                Table::new("sentiment", "The sentiment model", &about, ["Model", figures[0].0, figures[1].0]);
            let commonest = Answer::class(majority(train.iter().map(|&at| classes[at])));
            table.row([MAJORITY], test.cells(&figures, &[vec![Some(commonest); held_out.len()]]));
            let run = answers.floats().chunks(CLASSES.len()).map(|chances| Some(Answer::class(top(chances)))).collect();
            table.row(["Fine-tuned RoBERTa"], test.cells(&figures, &[run]));
            report.table(table);
        }
        Ok(Tuned { weights: Plain::new(device()).prepare(weights), key })
    }
}

impl Tuned {
    /// Each text's embedding, and its sentiment from -1 to 1.
    pub fn read(
        &self,
        model: &Roberta,
        texts: &[&str],
        most_tokens: usize,
        cache: &Cache,
    ) -> Result<(Vec<Vec<f32>>, Vec<f32>)> {
        let tokens = texts.iter().map(|text| model.tokens(text, most_tokens)).collect::<Result<Vec<_>>>()?;
        let batch = |texts: &[&[u32]]| {
            let output = model.forward(&self.weights, texts, Dropout::default());
            let values = Tensor::<2>::from_floats(CLASSES.map(|(_, value)| [value]), &device());
            rows(Tensor::cat(vec![output.embeddings, activation::softmax(output.logits, 1).matmul(values)], 1))
        };
        let embed = |texts: &[&[u32]]| Ok(texts.chunks(BATCH).flat_map(batch).collect());
        let mut rows = cache.embeddings("RoBERTa", self.key, &tokens, embed)?;
        let scores = rows.iter_mut().filter_map(Vec::pop).collect();
        Ok((rows, scores))
    }
}

fn read(path: &Path) -> Result<Labelled> {
    let mut texts = Vec::new();
    for row in table::texts(path, &["sentiment"])? {
        let class = CLASSES.iter().position(|(name, _)| row.text("sentiment").trim().eq_ignore_ascii_case(name));
        let class = table::at_line(class.ok_or("`sentiment` is not negative, neutral or positive".into()), &row, path)?;
        texts.extend(clean(&row.text("text")).map(|text| (text, class)));
    }
    match texts.len() {
        count @ ..HELD_OUT => Err(format!("too few texts: {count}, where fine-tuning needs {HELD_OUT}")).in_file(path),
        _ if texts.iter().all(|text| text.1 == texts[0].1) => Err("it has a single class").in_file(path),
        _ => Ok(texts),
    }
}
