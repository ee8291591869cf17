//! The options that every study has.

use std::{fs, path::PathBuf};

use serde::Serialize;
use tala_train::InFile;

use crate::{Report, Result, cache::Cache};

#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct Common {
    /// Where report.html and report.json go [default: the study's name, in the --work folder]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Where downloads, embeddings and finished networks are kept. A run that is stopped goes on from there
    #[arg(long, default_value = "runs", value_name = "FOLDER")]
    pub work: PathBuf,
    /// Decides the splits, the samples, the first weights and the batches
    #[arg(long, default_value_t = 1)]
    pub seed: u32,
}

impl Common {
    /// It makes the folders at once, so that one which cannot be made does not cost a whole run.
    pub fn begin(&self, study: &str, title: &str, settings: &impl Serialize) -> Result<(Report, Cache)> {
        let out = self.out.clone().unwrap_or_else(|| self.work.join(study));
        fs::create_dir_all(&out).in_file(&out)?;
        // By way of text, where a rate of 0.001 does not gain digits.
        let settings = serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text)).in_file(&out)?;
        Ok((Report::new(out, title, settings), Cache::new(self.work.join("studies"))?))
    }

    pub fn seed(&self) -> u64 {
        self.seed.into()
    }
}

/// A number from 1 to `MOST`.
pub fn count<const MOST: usize>(text: &str) -> std::result::Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST).contains(count));
    count.ok_or_else(|| format!("it must be a whole number from 1 to {MOST}"))
}

/// No count needs to be larger.
pub const ANY: usize = 1_000_000_000;

pub fn rate(text: &str) -> std::result::Result<f32, String> {
    text.parse().ok().filter(|rate| *rate > 0.0 && *rate < 1.0).ok_or_else(|| "it must be between 0 and 1".into())
}

pub fn share(text: &str) -> std::result::Result<f32, String> {
    text.parse().ok().filter(|share| (0.0..1.0).contains(share)).ok_or_else(|| "it must be from 0 to under 1".into())
}
