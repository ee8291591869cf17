//! The model that a command runs: the shipped one, which the binary carries, or a folder's.

use std::path::PathBuf;

use tala_model::{Model, ModelFiles};
use tala_train::runner::{Runner, read_model};

const SHIPPED: ModelFiles<&[u8]> = [
    include_bytes!("../../../models/manifest.json"),
    include_bytes!("../../../models/vocab.txt"),
    include_bytes!("../../../models/words.txt"),
    include_bytes!("../../../models/symptoms.safetensors"),
];

#[derive(clap::Args)]
pub struct Choice {
    /// A folder that `tala train` wrote [default: the shipped model]
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
}

impl Choice {
    pub fn load(&self) -> anyhow::Result<Runner> {
        let model = match &self.model {
            Some(folder) => read_model(folder)?,
            None => Model::from_files(SHIPPED)?,
        };
        Ok(Runner::new(model)?)
    }
}
