//! A model's files, checked and parsed.

use std::borrow::Cow;

use tala_core::messages::MODEL_FILES;

use crate::{Error, Manifest, Ngrams, Probe, SecondLook, Shape, Thresholds, Weights, manifest, text::Reader};

const MANIFEST: &str = MODEL_FILES[0];
const VOCABULARY: &str = MODEL_FILES[1];
const WORDS: &str = MODEL_FILES[2];
const WEIGHTS: &str = MODEL_FILES[3];

/// The contents of [`MODEL_FILES`], in that order.
pub type ModelFiles<B> = [B; MODEL_FILES.len()];

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    pub thresholds: Thresholds,
    pub probe: Probe,
    /// The word pieces, one a line, in the order of the token table.
    pub vocabulary: String,
    /// Common English and Filipino words, one a line, the Filipino ones marked.
    pub words: String,
    pub weights: Weights,
    /// A teacher has none.
    pub ngrams: Option<Ngrams>,
    /// Of the weights file that it was read from, which the pattern's weights name. Empty if it was never a file.
    pub hash: String,
    pub second_look: Option<SecondLook>,
    /// Only as training makes them. Their file is read when a passage first needs it.
    pub second_weights: Option<Weights>,
}

fn parse(bytes: &[u8]) -> Result<Manifest, Error> {
    let manifest: Manifest = serde_json::from_slice(bytes).map_err(|e| Error::damaged(MANIFEST, e))?;
    match manifest.format {
        ..=Manifest::FORMAT => Ok(manifest),
        format => Err(Error::Unsupported(format!("its format, {format}, is from a newer Tala"))),
    }
}

fn text<'a>(manifest: &Manifest, name: &'static str, bytes: &'a [u8]) -> Result<&'a str, Error> {
    manifest::check(name, bytes, manifest.hashes.get(name))?;
    str::from_utf8(bytes).map_err(|e| Error::damaged(name, e))
}

impl Model {
    /// From the files before the weights, so that it can be built while they download.
    pub fn reader_from_files(files: [impl AsRef<[u8]>; 3]) -> Result<Reader, Error> {
        let [first, vocabulary, words] = files.each_ref().map(AsRef::as_ref);
        let manifest = parse(first)?;
        Reader::new(text(&manifest, VOCABULARY, vocabulary)?, text(&manifest, WORDS, words)?, manifest.shape.positions)
    }

    pub fn from_files<'a>(files: ModelFiles<impl Into<Cow<'a, [u8]>>>) -> Result<Self, Error> {
        let [first, vocabulary, words, weights] = files.map(Into::into);
        let manifest = parse(&first)?;
        let mut weights = manifest::weights(WEIGHTS, weights, manifest.hashes.get(WEIGHTS), &manifest.shape)?;
        let model = Self {
            vocabulary: text(&manifest, VOCABULARY, &vocabulary)?.to_owned(),
            words: text(&manifest, WORDS, &words)?.to_owned(),
            hash: manifest.hashes[WEIGHTS].clone(),
            shape: manifest.shape,
            thresholds: manifest.thresholds,
            probe: manifest.probe,
            ngrams: Ngrams::take(&mut weights),
            weights,
            second_look: manifest.second_look,
            second_weights: None,
        };
        if model.vocabulary.lines().count() != model.shape.vocabulary {
            return Err(Error::damaged(VOCABULARY, "it does not fit the token table"));
        }
        let reads = |shape: &Shape| (shape.vocabulary, shape.positions);
        if model.second_look.as_ref().is_some_and(|second| reads(&second.shape) != reads(&model.shape)) {
            return Err(Error::damaged(MANIFEST, "the second look does not read the first one's tokens"));
        }
        Ok(model)
    }

    pub fn to_files(&self) -> ModelFiles<Vec<u8>> {
        let (vocabulary, words) = (self.vocabulary.clone().into_bytes(), self.words.clone().into_bytes());
        let mut weights = self.weights.clone();
        if let Some(ngrams) = &self.ngrams {
            ngrams.put(&mut weights);
        }
        let mut files = [Vec::new(), vocabulary, words, weights.to_bytes()];
        let hashes = MODEL_FILES.into_iter().zip(&files).skip(1);
        let manifest = Manifest {
            format: Manifest::FORMAT,
            shape: self.shape.clone(),
            thresholds: self.thresholds,
            probe: self.probe.clone(),
            hashes: hashes.map(|(name, bytes)| (name.to_owned(), Manifest::hash(bytes))).collect(),
            second_look: self.second_look.clone(),
        };
        files[0] = serde_json::to_vec_pretty(&manifest).expect("a manifest is plain data");
        files[0].push(b'\n');
        files
    }

    /// Whether the tuned operators can run it.
    pub fn is_quantized(&self) -> bool {
        self.shape.misfit(&self.weights, true).is_none()
    }

    pub fn reader(&self) -> Result<Reader, Error> {
        Reader::new(&self.vocabulary, &self.words, self.shape.positions)
    }
}
