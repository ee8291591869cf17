//! Runs a model natively, on every core.

use std::{fs, path::Path};

use burn::tensor::Device;
use futures::executor::block_on;
use rayon::prelude::*;
use tala_core::{
    Classification,
    messages::{MODEL_FILES, SECOND_LOOK_FILE},
};
use tala_model::{
    Model, Scored, Screener, Thresholds,
    operators::{Cpu, Plain},
};

use crate::{Error, error::InFile};

/// Posts that a thread takes at a time.
const CHUNK: usize = 32;

fn read(folder: &Path, name: &str) -> Result<Vec<u8>, Error> {
    fs::read(folder.join(name)).in_file(&folder.join(name))
}

/// Without the second look's weights.
pub fn read_first_look(folder: &Path) -> Result<Model, Error> {
    let [a, b, c, d] = MODEL_FILES.map(|name| read(folder, name));
    Model::from_files([a?, b?, c?, d?]).in_file(folder)
}

pub fn read_model(folder: &Path) -> Result<Model, Error> {
    let model = read_first_look(folder)?;
    match model.second_look {
        Some(_) => model.with_second_weights(read(folder, SECOND_LOOK_FILE)?).in_file(folder),
        None => Ok(model),
    }
}

pub fn write_model(model: &Model, folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).in_file(folder)?;
    // An earlier model's would be shipped with this one.
    let earlier = folder.join(SECOND_LOOK_FILE);
    if earlier.exists() {
        fs::remove_file(&earlier).in_file(&earlier)?;
    }
    let second = model.second_weights.as_ref().map(|weights| (SECOND_LOOK_FILE, weights.to_bytes()));
    let mut files = MODEL_FILES.into_iter().zip(model.to_files()).chain(second);
    files.try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes).in_file(&folder.join(name)))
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
        let scored: Option<_> = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        scored.ok_or_else(|| Error::Settings(format!("the model was read without its {SECOND_LOOK_FILE}")))
    }

    pub fn classify(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Classification>, Error> {
        Ok(classify(texts, &self.score(texts)?, self.thresholds()))
    }
}

/// Flags texts that are already scored.
pub fn classify(texts: &[impl AsRef<str>], scored: &[Scored], thresholds: &Thresholds) -> Vec<Classification> {
    texts.iter().zip(scored).map(|(text, scored)| scored.classify(text.as_ref(), thresholds)).collect()
}
