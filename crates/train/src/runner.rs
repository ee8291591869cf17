//! Runs a model natively, on every core.

use std::{fs, path::Path};

use burn::tensor::Device;
use futures::executor::block_on;
use rayon::prelude::*;
use tala_core::{Classification, messages::MODEL_FILES};
use tala_model::{
    Model, Scored, Screener, Thresholds,
    operators::{Cpu, Plain},
};

use crate::{Error, error::InFile};

/// Posts that a thread takes at a time.
const CHUNK: usize = 32;

pub fn read_model(folder: &Path) -> Result<Model, Error> {
    let [a, b, c, d] = MODEL_FILES.map(|name| folder.join(name)).map(|path| fs::read(&path).in_file(&path));
    Model::from_files([a?, b?, c?, d?]).in_file(folder)
}

pub fn write_model(model: &Model, folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).in_file(folder)?;
    let mut files = MODEL_FILES.map(|name| folder.join(name)).into_iter().zip(model.to_files());
    files.try_for_each(|(path, bytes)| fs::write(&path, bytes).in_file(&path))
}

/// The tuned operators for a quantized model, and the plain ones for a float model.
pub enum Runner {
    Tuned(Box<Screener<Cpu>>),
    Plain(Box<Screener<Plain>>),
}

impl Runner {
    pub fn new(model: Model) -> Result<Self, Error> {
        if model.is_quantized() {
            Ok(Self::Tuned(Screener::new(model, Cpu)?.into()))
        } else {
            Self::plain(model, Device::flex())
        }
    }

    pub fn plain(model: Model, device: Device) -> Result<Self, Error> {
        Ok(Self::Plain(Screener::new(model, Plain { gelu: crate::gelu::gelu, ..Plain::new(device) })?.into()))
    }

    pub fn thresholds(&self) -> &Thresholds {
        match self {
            Self::Tuned(screener) => &screener.thresholds,
            Self::Plain(screener) => &screener.thresholds,
        }
    }

    pub fn score(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Scored>, Error> {
        let chunks = texts.par_chunks(CHUNK).map(|chunk| match self {
            Self::Tuned(screener) => block_on(screener.score(chunk)),
            Self::Plain(screener) => block_on(screener.score(chunk)),
        });
        Ok(chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    pub fn classify(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Classification>, Error> {
        let scored = self.score(texts)?;
        Ok(scored.iter().zip(texts).map(|(scored, text)| scored.classify(text.as_ref(), self.thresholds())).collect())
    }
}
