//! People with their encoded timelines, which are kept on disk because encoding is most of the work.

use std::{fs, path::Path};

use rayon::prelude::*;
use tala_core::{Written, pattern::Withheld};
use tala_model::{
    Manifest, Matrix, Model, Scores, Weights,
    timeline::{Entry, Excerpt, PatternModel, Timeline},
};

use super::people::Person;
use crate::{Error, error::InFile, files, progress::Progress, runner::Runner};

/// The symptom model, as the pattern uses it.
pub struct Encoder {
    runner: Runner,
    /// Of its weights, as in its manifest.
    pub(super) hash: String,
    width: usize,
}

impl Encoder {
    pub fn new(model: Model) -> Result<Self, Error> {
        let (hash, width) = (model.hash.clone(), model.shape.width);
        Ok(Self { runner: Runner::new(model)?, hash, width })
    }

    /// Refuses weights that were trained on another encoder.
    pub fn pattern_model(&self, bytes: &[u8]) -> Result<PatternModel, Withheld> {
        PatternModel::from_bytes(bytes, &self.hash, self.width)
    }

    pub fn read(&self, excerpts: &[Excerpt]) -> Result<Timeline, Error> {
        self.runner.timeline(excerpts)
    }

    fn read_cached(&self, people: &[Vec<Excerpt>], folder: &Path) -> Result<Vec<Timeline>, Error> {
        let name = format!("timelines-{}-{}.safetensors", self.hash, Manifest::hash(format!("{people:?}").as_bytes()));
        let path = folder.join(name);
        if path.exists() {
            return Ok(unpack(&Weights::from_bytes(&fs::read(&path).in_file(&path)?).in_file(&path)?, people.len()));
        }
        let progress = Progress::new("encoding", people.len());
        let timelines =
            people.par_iter().map(|excerpts| self.read(excerpts).inspect(|_| progress.advance(1, "people")));
        let timelines = timelines.collect::<Result<Vec<_>, _>>()?;
        files::write_whole(&path, &pack(&timelines, self.width + Scores::COUNT).to_bytes()[..])?;
        Ok(timelines)
    }
}

const POSTS: &str = "posts";
/// A cached row has the person, the post's index, its day and whether it is Filipino, and then its features.
const KEYS: usize = 4;

fn pack(timelines: &[Timeline], features: usize) -> Weights {
    let mut values = Vec::new();
    for (person, Timeline(entries)) in timelines.iter().enumerate() {
        for Entry { index, day, language, features } in entries {
            values.extend([person as f32, *index as f32, *day as f32, f32::from(*language == Written::Filipino)]);
            values.extend(features);
        }
    }
    Weights([(POSTS.into(), Matrix::float(KEYS + features, values))].into())
}

fn unpack(cache: &Weights, people: usize) -> Vec<Timeline> {
    let mut timelines = vec![Timeline::default(); people];
    for row in cache[POSTS].floats().chunks_exact(cache[POSTS].columns) {
        let language = if row[3] > 0.0 { Written::Filipino } else { Written::English };
        let entry = Entry { index: row[1] as usize, day: row[2] as i64, language, features: row[KEYS..].to_vec() };
        timelines[row[0] as usize].0.push(entry);
    }
    timelines
}

pub struct Case {
    pub person: Person,
    pub excerpts: Vec<Excerpt>,
    pub timeline: Timeline,
}

impl Case {
    pub fn label(&self) -> bool {
        self.person.label == Some(true)
    }
}

/// One file's people.
pub struct Cases {
    /// Without its folder.
    pub name: String,
    pub all: Vec<Case>,
}

impl Cases {
    pub fn new(path: &Path, people: Vec<Person>, encoder: &Encoder, work: &Path) -> Result<Self, Error> {
        let excerpts: Vec<_> = people.iter().map(Person::excerpts).collect();
        let timelines = encoder.read_cached(&excerpts, work)?;
        let all = people.into_iter().zip(excerpts).zip(timelines);
        Ok(Self {
            name: crate::card::file_name(path),
            all: all.map(|((person, excerpts), timeline)| Case { person, excerpts, timeline }).collect(),
        })
    }

    /// Those who get a score.
    pub fn scored(&self) -> Vec<&Case> {
        self.all.iter().filter(|case| case.timeline.is_long_enough()).collect()
    }

    /// Those who get a score and have a label.
    pub fn labelled(&self) -> Vec<&Case> {
        self.scored().into_iter().filter(|case| case.person.label.is_some()).collect()
    }
}
