//! `tala train pattern`, from labelled timelines to `pattern.safetensors` and its model card.

mod baselines;
mod card;
mod cases;
mod fit;
pub mod people;
mod scorer;
mod validate;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use cases::Encoder;
use cases::{Case, Cases};
pub use scorer::components;
use tala_core::pattern;
use tala_model::{Model, timeline::PatternModel};
use validate::{Trained, Validation};

use crate::{Error, error::InFile};

/// Fewer than this of either label would leave an inner fold without both.
const FEWEST_GROUPS: usize = 20;

/// Train the experimental pattern on labelled timelines, cross-validate it, and write it with its model card
#[derive(Clone, Debug, clap::Args)]
pub struct PatternRecipe {
    /// JSON Lines, one person a line, with `id`, `label`, `posts` and perhaps `group`
    #[arg(value_name = "FILE")]
    pub timelines: PathBuf,
    /// Labelled people from another source, only to test on
    #[arg(long, value_name = "FILE")]
    pub outside: Option<PathBuf>,
    /// People without labels, whose flag rate goes in the model card
    #[arg(long, value_name = "FILE")]
    pub unlabelled: Option<PathBuf>,
    /// Markdown about the data and its terms, for the model card
    #[arg(long, value_name = "FILE")]
    pub notes: Option<PathBuf>,
    /// Decides the folds, the first weights and the batches
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Where pattern.safetensors and pattern.md go
    #[arg(long, default_value = "models", value_name = "FOLDER")]
    pub out: PathBuf,
    /// Where the posts' embeddings are kept for the next run
    #[arg(long, default_value = "runs", value_name = "FOLDER")]
    pub work: PathBuf,
}

impl PatternRecipe {
    pub fn run(&self, symptoms: Model) -> Result<(), Error> {
        let notes = self.notes.as_ref().map(|path| fs::read_to_string(path).in_file(path)).transpose()?;
        let read = |path: &Path| people::read(path, people::Labels::Read).map(|people| (path.to_owned(), people));
        let main = read(&self.timelines)?;
        let [outside, unlabelled] = [&self.outside, &self.unlabelled].map(|path| path.as_deref().map(read).transpose());
        let (outside, unlabelled) = (outside?, unlabelled?);
        [&self.work, &self.out].into_iter().try_for_each(|folder| fs::create_dir_all(folder).in_file(folder))?;

        let encoder = Encoder::new(symptoms)?;
        let encode = |(path, people): (PathBuf, _)| Cases::new(&path, people, &encoder, &self.work);
        let main = encode(main)?;
        let labelled = main.labelled();
        check_labels(&labelled).in_file(&self.timelines)?;
        let (outside, unlabelled) = (outside.map(encode).transpose()?, unlabelled.map(encode).transpose()?);

        let validation = Validation::run(&labelled, self.seed)?;
        let trained = Trained::new(&labelled, self.seed);
        let cuts = validation.cuts();
        let mut model = PatternModel {
            ensemble: trained.ensemble(validation.winner()),
            symptom_weights: encoder.hash,
            cuts,
            record: Default::default(),
        };
        let strangers: Vec<_> = outside.iter().flat_map(Cases::labelled).map(|case| trained.score(case)).collect();
        model.record = validation.record(&model, &strangers);

        let bytes = model.to_bytes();
        let facts = card::Facts {
            seed: self.seed,
            notes,
            main: &main,
            outside: outside.as_ref(),
            strangers: &strangers,
            unlabelled: unlabelled.as_ref(),
            validation: &validation,
            model: &model,
            bytes: bytes.len(),
        };
        let files = [(pattern::FILE, bytes), ("pattern.md", facts.write().into_bytes())];
        files
            .into_iter()
            .map(|(name, bytes)| (self.out.join(name), bytes))
            .try_for_each(|(path, bytes)| fs::write(&path, bytes).in_file(&path))
    }
}

fn check_labels(cases: &[&Case]) -> Result<(), String> {
    let groups = crate::metrics::by_group(cases.iter().map(|case| (&case.person.group, case.label())));
    for label in [true, false] {
        let (count, label) = (groups.iter().filter(|labels| labels.contains(&label)).count(), u8::from(label));
        if count < FEWEST_GROUPS {
            return Err(format!(
                "{count} groups have someone with label {label} and enough posts; {FEWEST_GROUPS} must"
            ));
        }
    }
    Ok(())
}
