//! `tala train`, from data files to a folder of quantized weights.

use std::{collections::HashMap, fs};

use burn::tensor::Device;
use tala_model::{
    Manifest, Model, Network, Probe, Scores, SecondLook,
    operators::{Operators, Plain},
    text::{Tokenizer, normalize},
};

use crate::{
    Error, Recipe,
    base::Encoder,
    card,
    data::{self, Example},
    error::InFile,
    evaluate,
    fit::Run,
    lessons::{self, Lesson, Plan},
    ngrams,
    progress::Progress,
    quantize,
    runner::{Runner, write_model},
    tensors::floats,
    thresholds,
    vocabulary::{self, Counts, Wanted},
};

const PROBE: &str = "I could not sleep again last night, at pagod na pagod na ako.";
/// Of the unlabelled text that is plainly free of symptoms, the share in each epoch.
const SHARE_OF_EASY: f32 = 0.3;
/// The second look is seldom shown such text.
const SECOND_SHARE_OF_EASY: f32 = 0.06;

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
        let glosses = self.glosses.as_deref().map(data::glosses).transpose()?.unwrap_or_default();
        [&self.work, &self.out].into_iter().try_for_each(|folder| fs::create_dir_all(folder).in_file(folder))?;

        let counts = Counts::new(&examples);
        let words = counts.common_words();
        let wanted = Wanted { counts: &counts, glosses: &glosses, added: self.added_words, size: self.vocabulary };
        let mut encoder = self.start_from(&self.base, "--layers", &self.layers, &wanted)?;
        let second = self.start_second_look(&encoder, &wanted)?;

        let mut scores = vec![None; examples.len()];
        if let Some(given) = given_scores {
            scores = self.match_scores(&examples, &given)?;
        } else if self.layers.len() < encoder.shape.layers {
            let plan = self.plan(self.teacher_epochs, self.teacher_learning_rate, SHARE_OF_EASY);
            encoder = self.fit("teacher", encoder, &lessons::of(&examples, &scores), &plan)?;
            scores = teach(model(&encoder, None, &words)?, &examples)?;
        }
        let lessons = lessons::of(&examples, &scores);
        let plan = self.plan(self.second_look_epochs, self.second_look_learning_rate, SECOND_SHARE_OF_EASY);
        let second = second.map(|second| self.fit("second-look", second, &lessons, &plan)).transpose()?;
        let plan = self.plan(self.epochs, self.learning_rate, SHARE_OF_EASY);
        let student = self.fit("student", encoder.keep_layers(&self.layers), &lessons, &plan)?;

        let ngrams = Some(ngrams::fit(&lessons, self.seed));
        let mut float = Model { ngrams: ngrams.clone(), ..model(&student, second.as_ref(), &words)? };
        let rounded =
            |encoder: Encoder| Encoder { weights: quantize::weights(&encoder.shape, &encoder.weights), ..encoder };
        let mut quantized = Model { ngrams, ..model(&rounded(student), second.map(rounded).as_ref(), &words)? };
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
        examples.extend(data::unlabelled(&self.unlabelled)?);
        if self.teacher_scores.is_some() || !self.labels.is_empty() {
            data::check_ids(&examples)?;
        }
        self.labels.iter().try_for_each(|path| data::relabel(&mut examples, path))?;
        let mut tune = data::labelled(&self.tune)?;
        if self.tune.is_empty() {
            let is_held_out = |example: &Example| example.label().is_some() && evaluate::fold(example, 10) == 0;
            (tune, examples) = examples.into_iter().partition(is_held_out);
        }
        for (wanted, kind) in [(true, "a symptom"), (false, "no symptom")] {
            if !examples.iter().filter_map(Example::label).any(|label| (label.any() > 0.5) == wanted) {
                return Err(Error::Settings(format!("no example to train on is labelled with {kind}")));
            }
        }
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

    /// A pretrained encoder that has the `layers` of `option`, with its vocabulary fitted to the text.
    fn start_from(&self, base: &str, option: &str, layers: &[usize], wanted: &Wanted) -> Result<Encoder, Error> {
        let mut encoder = Encoder::load(base, &self.work)?;
        if let Some(layer) = layers.iter().find(|&&layer| layer >= encoder.shape.layers) {
            let last = encoder.shape.layers - 1;
            return Err(Error::Settings(format!("{option} names layer {layer}, but {base} has 0 to {last}")));
        }
        vocabulary::adapt(&mut encoder, wanted)?;
        Ok(encoder)
    }

    fn start_second_look(&self, first: &Encoder, wanted: &Wanted) -> Result<Option<Encoder>, Error> {
        let (Some(base), layers) = (&self.second_look, &self.second_look_layers) else { return Ok(None) };
        let second = self.start_from(base, "--second-look-layers", layers, wanted)?;
        if (&second.pieces, second.shape.positions) != (&first.pieces, first.shape.positions) {
            return Err(Error::Settings(format!("{base} does not have the vocabulary and positions of {}", self.base)));
        }
        Ok(Some(if layers.is_empty() { second } else { second.keep_layers(layers) }))
    }

    fn plan(&self, epochs: usize, learning_rate: f64, share_of_easy: f32) -> Plan {
        Plan { epochs, learning_rate, share_of_easy, batch_size: self.batch_size, seed: self.seed }
    }

    fn fit(&self, name: &str, start: Encoder, lessons: &[Lesson], plan: &Plan) -> Result<Encoder, Error> {
        let tokenizer = Tokenizer::new(start.pieces.iter().map(String::as_str))?;
        let steps = &lessons::steps(lessons, plan, &tokenizer, start.shape.positions)?;
        let (shape, learning_rate) = (&start.shape, plan.learning_rate);
        let run = Run { name, shape, steps, learning_rate, device: &device(), folder: &self.work };
        Ok(Encoder { weights: run.fit(start.weights)?, ..start })
    }
}

/// With thresholds that are yet to be fitted.
fn model(encoder: &Encoder, second: Option<&Encoder>, words: &str) -> Result<Model, Error> {
    let describe = |second: &Encoder| {
        let hash = Manifest::hash(&second.weights.to_bytes());
        probe(second).map(|probe| SecondLook { shape: second.shape.clone(), probe, hash })
    };
    Ok(Model {
        hash: String::new(),
        shape: encoder.shape.clone(),
        thresholds: thresholds::UNFITTED,
        probe: probe(encoder)?,
        vocabulary: encoder.pieces.iter().map(|piece| format!("{piece}\n")).collect(),
        words: words.to_owned(),
        weights: encoder.weights.clone(),
        ngrams: None,
        second_look: second.map(describe).transpose()?,
        second_weights: second.map(|second| second.weights.clone()),
    })
}

fn probe(encoder: &Encoder) -> Result<Probe, Error> {
    let tokens = Tokenizer::new(encoder.pieces.iter().map(String::as_str))?.encode(&normalize(PROBE))?;
    let tokens: Vec<_> = tokens.into_iter().take(encoder.shape.positions).collect();
    let plain = Plain::new(Device::flex());
    let network = Network::new(plain.clone(), &encoder.shape, &plain.prepare(encoder.weights.clone()));
    let logits = floats(network.forward(&[&tokens].into_iter().collect()).logits);
    Ok(Probe { tokens, logits: logits.try_into().expect("one passage's logits") })
}

/// The teacher's scores for each example that it can read.
fn teach(teacher: Model, examples: &[Example]) -> Result<Vec<Option<Scores>>, Error> {
    let runner = Runner::plain(teacher, device())?;
    let progress = Progress::new("scoring", examples.len());
    let mut scores = Vec::new();
    for chunk in examples.chunks(1024) {
        scores.extend(runner.score(chunk)?.iter().map(|scored| scored.unread.is_none().then(|| scored.peak())));
        progress.advance(chunk.len(), "texts");
    }
    Ok(scores)
}
