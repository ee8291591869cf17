//! `tala train`, from data files to a folder of quantized weights.

use std::{collections::HashMap, fs, path::PathBuf};

use burn::tensor::Device;
use tala_model::{
    Model, Network, Probe, Scores,
    operators::{Operators, Plain},
    text::{Tokenizer, normalize},
};

use crate::{
    Error,
    base::Encoder,
    card,
    data::{self, Example},
    error::InFile,
    evaluate,
    fit::Run,
    lessons::{self, Lesson, Plan},
    ngrams, progress, quantize,
    runner::{Runner, write_model},
    thresholds, vocabulary,
};

const PROBE: &str = "I could not sleep again last night, at pagod na pagod na ako.";

/// Train a model, quantize it, and write it with its manifest and model card
#[derive(Clone, Debug, clap::Args)]
pub struct Recipe {
    /// Labelled examples: JSON Lines or CSV with `text` and `symptoms`
    #[arg(required = true, value_name = "FILE")]
    pub data: Vec<PathBuf>,
    /// Text without labels, for the teacher to score
    #[arg(long, value_name = "FILE")]
    pub unlabelled: Vec<PathBuf>,
    /// A teacher's scores by `id`. Without it, the whole base model is trained as the teacher
    #[arg(long, value_name = "FILE")]
    pub teacher_scores: Option<PathBuf>,
    /// Labelled examples that set the thresholds [default: a tenth of the authors, held out]
    #[arg(long, value_name = "FILE")]
    pub tune: Vec<PathBuf>,
    /// Labelled examples whose figures go in the model card. The page and the report show the first file's
    #[arg(long, value_name = "FILE")]
    pub report: Vec<PathBuf>,
    /// Markdown about the data, its terms and the known failures, for the model card
    #[arg(long, value_name = "FILE")]
    pub notes: Option<PathBuf>,
    /// An uncased BERT: its name on Hugging Face, or a folder
    #[arg(long, default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    pub base: String,
    /// The base model's layers to keep. Keeping all of them needs no teacher
    #[arg(long, value_delimiter = ',', default_value = "0,2,4")]
    pub layers: Vec<usize>,
    #[arg(long, default_value_t = 4, value_parser = positive)]
    pub epochs: usize,
    #[arg(long, default_value_t = 2e-4)]
    pub learning_rate: f64,
    #[arg(long, default_value_t = 4, value_parser = positive)]
    pub teacher_epochs: usize,
    #[arg(long, default_value_t = 1.5e-4)]
    pub teacher_learning_rate: f64,
    #[arg(long, default_value_t = 96, value_parser = positive)]
    pub batch_size: usize,
    /// The most tokens in the vocabulary
    #[arg(long, default_value_t = 15_500)]
    pub vocabulary: usize,
    /// The most frequent words and emoji to give a token of their own
    #[arg(long, default_value_t = 3_500)]
    pub added_words: usize,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Where the quantized model goes
    #[arg(long, default_value = "models", value_name = "FOLDER")]
    pub out: PathBuf,
    /// Where the base model, checkpoints and the float model go. The same command resumes from here
    #[arg(long, default_value = "runs", value_name = "FOLDER")]
    pub work: PathBuf,
}

fn positive(text: &str) -> Result<usize, std::num::ParseIntError> {
    text.parse().map(std::num::NonZeroUsize::get)
}

fn device() -> Device {
    #[cfg(feature = "gpu")]
    return Device::wgpu(Default::default());
    #[cfg(not(feature = "gpu"))]
    Device::flex()
}

impl Recipe {
    pub fn run(&self) -> Result<(), Error> {
        let (examples, tune) = self.read_examples()?;
        let reports =
            self.report.iter().map(|path| data::labelled(std::slice::from_ref(path))).collect::<Result<Vec<_>, _>>()?;
        let notes = self.notes.as_ref().map(|path| fs::read_to_string(path).in_file(path)).transpose()?;
        let given_scores = self.teacher_scores.as_deref().map(data::teacher_scores).transpose()?;
        fs::create_dir_all(&self.work).in_file(&self.work)?;

        let mut encoder = Encoder::load(&self.base, &self.work)?;
        if let Some(layer) = self.layers.iter().find(|&&layer| layer >= encoder.shape.layers) {
            let last = encoder.shape.layers - 1;
            return Err(Error::Settings(format!("--layers names layer {layer}, but {} has 0 to {last}", self.base)));
        }
        let counts = vocabulary::Counts::new(&examples);
        vocabulary::adapt(&mut encoder, &counts, self.added_words, self.vocabulary)?;
        let words = counts.common_words();

        let mut scores = vec![None; examples.len()];
        if let Some(given) = given_scores {
            scores = self.match_scores(&examples, &given)?;
        } else if self.layers.len() < encoder.shape.layers {
            encoder = self.fit(
                "teacher",
                encoder,
                &lessons::of(&examples, &scores),
                self.teacher_epochs,
                self.teacher_learning_rate,
            )?;
            scores = teach(model(&encoder, &words)?, &examples)?;
        }
        let lessons = lessons::of(&examples, &scores);
        let student = encoder.keep_layers(&self.layers);
        let mut student = self.fit("student", student, &lessons, self.epochs, self.learning_rate)?;

        let ngrams = Some(ngrams::fit(&lessons, self.seed));
        let mut float = Model { ngrams: ngrams.clone(), ..model(&student, &words)? };
        student.weights = quantize::weights(&student.shape, &student.weights);
        let mut quantized = Model { ngrams, ..model(&student, &words)? };
        let tune_scores = Runner::new(quantized.clone())?.score(&tune)?;
        quantized.thresholds = thresholds::pick(tune.iter().zip(&tune_scores));
        float.thresholds = quantized.thresholds;
        write_model(&float, &self.work.join("float"))?;
        write_model(&quantized, &self.out)?;

        let facts = card::Facts {
            recipe: self,
            examples: &examples,
            tune: &tune,
            tune_scores: &tune_scores,
            reports: &reports,
            notes,
            float,
            quantized,
        };
        let (card, figures) = facts.write()?;
        let figures = serde_json::to_string_pretty(&figures).expect("plain data") + "\n";
        let files = [(self.out.join("README.md"), card), (self.out.join("figures.json"), figures)];
        files.into_iter().try_for_each(|(path, text)| fs::write(&path, text).in_file(&path))
    }

    /// Those to train on, and those that set the thresholds.
    fn read_examples(&self) -> Result<(Vec<Example>, Vec<Example>), Error> {
        let mut examples = data::labelled(&self.data)?;
        let mut tune = data::labelled(&self.tune)?;
        if self.tune.is_empty() {
            (tune, examples) = examples.into_iter().partition(|example| evaluate::fold(example, 10) == 0);
        }
        for (wanted, kind) in [(true, "a symptom"), (false, "no symptom")] {
            if !examples.iter().filter_map(Example::label).any(|label| (label.any() > 0.5) == wanted) {
                return Err(Error::Settings(format!("no example to train on is labelled with {kind}")));
            }
        }
        examples.extend(data::unlabelled(&self.unlabelled)?);
        Ok((examples, tune))
    }

    fn match_scores(
        &self,
        examples: &[Example],
        given: &HashMap<String, Scores>,
    ) -> Result<Vec<Option<Scores>>, Error> {
        let scores: Vec<_> = examples.iter().map(|example| given.get(&example.id).copied()).collect();
        if scores.iter().all(Option::is_none) {
            return Err(Error::Settings("no `id` in --teacher-scores is that of an example".into()));
        }
        Ok(scores)
    }

    fn fit(
        &self,
        name: &str,
        start: Encoder,
        lessons: &[Lesson],
        epochs: usize,
        learning_rate: f64,
    ) -> Result<Encoder, Error> {
        let tokenizer = Tokenizer::new(start.pieces.iter().map(String::as_str))?;
        let plan = Plan { epochs, batch_size: self.batch_size, seed: self.seed };
        let steps = lessons::steps(lessons, &plan, &tokenizer, start.shape.positions)?;
        let run =
            Run { name, shape: &start.shape, steps: &steps, learning_rate, device: &device(), folder: &self.work };
        Ok(Encoder { weights: run.fit(start.weights)?, ..start })
    }
}

/// With thresholds that are yet to be fitted.
fn model(encoder: &Encoder, words: &str) -> Result<Model, Error> {
    let tokens = Tokenizer::new(encoder.pieces.iter().map(String::as_str))?.encode(&normalize(PROBE))?;
    let tokens: Vec<_> = tokens.into_iter().take(encoder.shape.positions).collect();
    let plain = Plain::new(Device::flex());
    let network = Network::new(plain.clone(), &encoder.shape, &plain.prepare(encoder.weights.clone()));
    let logits: Vec<f32> = network.forward(&[&tokens].into_iter().collect()).logits.into_data().iter().collect();
    Ok(Model {
        hash: String::new(),
        shape: encoder.shape.clone(),
        thresholds: thresholds::UNFITTED,
        probe: Probe { tokens, logits: logits.try_into().expect("one passage's logits") },
        vocabulary: encoder.pieces.iter().map(|piece| format!("{piece}\n")).collect(),
        words: words.to_owned(),
        weights: encoder.weights.clone(),
        ngrams: None,
    })
}

/// The teacher's scores for each example that it can read.
fn teach(teacher: Model, examples: &[Example]) -> Result<Vec<Option<Scores>>, Error> {
    let runner = Runner::plain(teacher, device())?;
    let bar = progress::bar("scoring", examples.len());
    let mut scores = Vec::new();
    for chunk in examples.chunks(1024) {
        scores.extend(runner.score(chunk)?.iter().map(|scored| scored.unread.is_none().then(|| scored.peak())));
        bar.inc(chunk.len() as u64);
    }
    bar.finish();
    Ok(scores)
}
