//! Finished work on disk, under a hash of all that it depends on. This is how a study resumes.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    hash::Hash,
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};
use tala_model::{Matrix, Weights};
use tala_train::{InFile, files::write_whole, progress::Progress};
use xxhash_rust::xxh3::Xxh3;

use crate::Result;

/// Texts embedded between writes.
const CHUNK: usize = 256;

pub type Key = u128;

pub fn key(parts: impl Hash) -> Key {
    let mut hasher = Xxh3::new();
    (env!("CARGO_PKG_VERSION"), parts).hash(&mut hasher);
    hasher.digest128()
}

pub fn key_of_floats<'a>(values: impl IntoIterator<Item = &'a f32>) -> Key {
    let mut hasher = Xxh3::new();
    values.into_iter().for_each(|value| hasher.update(&value.to_le_bytes()));
    hasher.digest128()
}

pub struct Cache(PathBuf);

impl Cache {
    pub fn new(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).in_file(&folder)?;
        Ok(Self(folder))
    }

    pub fn json<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        key: Key,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.0.join(format!("{name}-{key:032x}.json"));
        if let Some(found) = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(found);
        }
        let made = make()?;
        write_whole(&path, &serde_json::to_vec(&made).in_file(&path)?[..])?;
        Ok(made)
    }

    pub fn weights(&self, name: &str, key: Key, make: impl FnOnce() -> Result<Weights>) -> Result<Weights> {
        let path = self.0.join(format!("{name}-{key:032x}.safetensors"));
        if let Some(found) = read_weights(&path) {
            return Ok(found);
        }
        let made = make()?;
        write_whole(&path, &made.to_bytes()[..])?;
        Ok(made)
    }

    /// A row for each text. Only texts that `model` has never seen, in any run, go to `embed`, the shortest first.
    pub fn embeddings(
        &self,
        name: &str,
        model: Key,
        texts: &[Vec<u32>],
        embed: impl Fn(&[&[u32]]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>> {
        let folder = Self::new(self.0.join(format!("{}-{model:032x}", name.to_lowercase())))?.0;
        let names: Vec<_> = texts.iter().map(|text| format!("{:032x}", key(text))).collect();
        let mut missing: BTreeMap<&str, &[u32]> = names.iter().zip(texts).map(|(n, t)| (&**n, &**t)).collect();
        let mut found = HashMap::new();
        for entry in fs::read_dir(&folder).in_file(&folder)? {
            let kept = read_weights(&entry.in_file(&folder)?.path()).unwrap_or_default();
            found.extend(kept.0.into_iter().filter(|(name, _)| missing.remove(&**name).is_some()));
        }

        let mut missing = Vec::from_iter(missing);
        missing.sort_by_key(|(_, text)| text.len());
        let progress = Progress::new(name, missing.len());
        for chunk in missing.chunks(CHUNK) {
            let (names, texts): (Vec<_>, Vec<_>) = chunk.iter().copied().unzip();
            let rows = embed(&texts)?.into_iter().map(|row| Matrix::float(row.len(), row));
            let made: Weights = names.iter().map(|&name| name.to_owned()).zip(rows).collect();
            write_whole(&folder.join(format!("{:032x}.safetensors", key(&names))), &made.to_bytes()[..])?;
            found.extend(made.0);
            progress.advance(chunk.len(), "posts");
        }
        Ok(names.iter().map(|name| found[name].floats().into_owned()).collect())
    }
}

/// What is missing or damaged is made again.
fn read_weights(path: &Path) -> Option<Weights> {
    Weights::from_bytes(fs::read(path).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn only_new_texts_are_embedded_and_each_gets_its_own_row() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, embedded) = (Cache::new(folder.path().into()).unwrap(), Cell::new(0));
        let embed = |texts: &[&[u32]]| {
            embedded.set(embedded.get() + texts.len());
            Ok(texts.iter().map(|text| vec![text[0] as f32]).collect())
        };
        let run = |model, texts: &[Vec<u32>]| (cache.embeddings("a", model, texts, embed).unwrap(), embedded.take());
        assert_eq!(run(1, &[vec![5, 5], vec![7], vec![5, 5]]), (vec![vec![5.0], vec![7.0], vec![5.0]], 2));
        assert_eq!(run(1, &[vec![9], vec![7]]), (vec![vec![9.0], vec![7.0]], 1));
        assert_eq!(run(2, &[vec![7]]).1, 1);
    }
}
