//! Runs a model natively, on every core.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use burn::tensor::Device;
// A thread that waits inside a matrix product takes up another job there, so these calls nest. `futures` forbids that.
use futures_lite::future::block_on;
use rayon::prelude::*;
use tala_core::{
    Classification,
    messages::{MODEL_FILES, SECOND_LOOK_FILE},
};
use tala_model::{
    Model, Scored, Screener, Thresholds,
    operators::{Cpu, Operators, Plain},
    timeline::{Excerpt, Timeline},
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

/// Where the second look's weights are, for a model that was read without them.
pub enum SecondFile {
    InFolder(PathBuf),
    Carried(&'static [u8]),
}

/// The tuned operators for a quantized model, and the plain ones for a float model.
enum Form {
    Tuned(Box<Screener<Cpu>>),
    Plain(Box<Screener<Plain>>),
}

pub struct Runner {
    form: Form,
    /// Until it is loaded.
    second_file: Mutex<Option<SecondFile>>,
}

impl Runner {
    pub fn new(model: Model) -> Result<Self, Error> {
        if !model.is_quantized() {
            return Self::plain(model, Device::flex());
        }
        Ok(Self { form: Form::Tuned(Screener::new(model, Cpu)?.into()), second_file: Mutex::default() })
    }

    pub fn plain(model: Model, device: Device) -> Result<Self, Error> {
        let screener = Screener::new(model, Plain { gelu: crate::gelu::gelu, ..Plain::new(device) })?;
        Ok(Self { form: Form::Plain(screener.into()), second_file: Mutex::default() })
    }

    /// `file` is read when a passage first needs it.
    pub fn with_second_look(self, file: SecondFile) -> Self {
        Self { second_file: Mutex::new(Some(file)), ..self }
    }

    pub fn thresholds(&self) -> &Thresholds {
        match &self.form {
            Form::Tuned(screener) => &screener.thresholds,
            Form::Plain(screener) => &screener.thresholds,
        }
    }

    pub fn timeline(&self, excerpts: &[Excerpt]) -> Result<Timeline, Error> {
        Ok(match &self.form {
            Form::Tuned(screener) => block_on(Timeline::read(screener, excerpts)),
            Form::Plain(screener) => block_on(Timeline::read(screener, excerpts)),
        }?)
    }

    pub fn score(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Scored>, Error> {
        let chunks = texts.par_chunks(CHUNK).map(|chunk| match &self.form {
            Form::Tuned(screener) => block_on(screener.score(chunk, || self.load_second_look(screener))),
            Form::Plain(screener) => block_on(screener.score(chunk, || self.load_second_look(screener))),
        });
        let scored: Option<_> = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        scored.ok_or_else(|| Error::Settings(format!("the model was read without its {SECOND_LOOK_FILE}")))
    }

    /// The other threads wait for the one that loads, so loading must give no work to rayon.
    fn load_second_look<O: Operators + Clone>(&self, screener: &Screener<O>) -> Result<(), Error> {
        let mut file = self.second_file.lock().expect("loading does not panic");
        match &*file {
            Some(SecondFile::InFolder(folder)) => {
                block_on(screener.load_second_look(read(folder, SECOND_LOOK_FILE)?)).in_file(folder)?
            }
            Some(SecondFile::Carried(bytes)) => block_on(screener.load_second_look(*bytes))?,
            None => {}
        }
        *file = None;
        Ok(())
    }

    pub fn classify(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Classification>, Error> {
        Ok(classify(texts, &self.score(texts)?, self.thresholds()))
    }
}

/// Flags texts that are already scored.
pub fn classify(texts: &[impl AsRef<str>], scored: &[Scored], thresholds: &Thresholds) -> Vec<Classification> {
    texts.iter().zip(scored).map(|(text, scored)| scored.classify(text.as_ref(), thresholds)).collect()
}
