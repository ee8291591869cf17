//! `tala screen --people`

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use tala_core::pattern::{Band, Withheld};
use tala_train::timeline::{
    Encoder,
    people::{self, Person},
};

use crate::model;

/// People scored between writes, so that output starts early.
const CHUNK: usize = 32;

#[derive(Serialize)]
struct Line<'a> {
    id: &'a serde_json::Value,
    pattern_score: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    band: Option<Band>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Withheld>,
}

pub fn run(file: &Path, choice: &model::Choice) -> Result<()> {
    let people = people::read(file, people::Labels::Ignore)?;
    let mut posts = people.iter().flat_map(|person| &person.posts).peekable();
    if posts.peek().is_some() && posts.all(|post| post.text.is_empty() || post.time.date().is_none()) {
        eprintln!("tala: nobody gets a score, because no post has both a `text` and a `time`");
    }
    let encoder = Encoder::new(choice.first_look()?)?;
    let model = choice.pattern()?.ok_or(Withheld::NoWeights).and_then(|bytes| encoder.pattern_model(&bytes));
    if let Err(reason) = &model {
        eprintln!("tala: nobody gets a score, because {reason}");
    }
    let line = |person: &Person| {
        let found = match &model {
            Ok(model) => model.ensemble.score(&encoder.read(&person.excerpts())?).map(|s| (s, model.band(s))),
            Err(reason) => Err(*reason),
        };
        let (pattern_score, band) = found.ok().unzip();
        Ok(serde_json::to_string(&Line { id: &person.id, pattern_score, band, reason: found.err() })? + "\n")
    };
    for people in people.chunks(CHUNK) {
        io::stdout().write_all(people.par_iter().map(line).collect::<Result<String>>()?.as_bytes())?;
    }
    Ok(())
}
