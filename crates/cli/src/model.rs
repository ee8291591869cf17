//! The model that a command runs: the shipped one, which the binary carries, or a folder's.

use std::{fs, io, path::PathBuf};

use anyhow::Context;
use tala_core::pattern;
use tala_model::{Model, ModelFiles};
use tala_train::runner::{Runner, SecondFile, read_first_look};

const SHIPPED: ModelFiles<&[u8]> = [
    include_bytes!("../../../models/manifest.json"),
    include_bytes!("../../../models/vocab.txt"),
    include_bytes!("../../../models/words.txt"),
    include_bytes!("../../../models/symptoms.safetensors"),
];
/// These two are empty in a build without those weights.
const SHIPPED_SECOND_LOOK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/second-look.safetensors"));
const SHIPPED_PATTERN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/pattern.safetensors"));

#[derive(clap::Args)]
pub struct Choice {
    /// A folder that `tala train` wrote [default: the shipped model]
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
}

impl Choice {
    pub fn load(&self) -> anyhow::Result<Runner> {
        let second = self.model.clone().map_or(SecondFile::Carried(SHIPPED_SECOND_LOOK), SecondFile::InFolder);
        Ok(Runner::new(self.first_look()?)?.with_second_look(second))
    }

    /// Without the second look's weights, which the pattern does not use.
    pub fn first_look(&self) -> anyhow::Result<Model> {
        Ok(match &self.model {
            Some(folder) => read_first_look(folder)?,
            None => Model::from_files(SHIPPED)?,
        })
    }

    /// The pattern's weights, if this model comes with them.
    pub fn pattern(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let Some(path) = self.model.as_ref().map(|folder| folder.join(pattern::FILE)) else {
            return Ok(Some(SHIPPED_PATTERN.to_vec()).filter(|bytes| !bytes.is_empty()));
        };
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).with_context(|| path.display().to_string()),
        }
    }
}
