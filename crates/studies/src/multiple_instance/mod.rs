//! The multiple-instance paper: a person's label teaches a network which of their posts matter.

mod baselines;
mod network;
mod results;
mod topics;

use std::path::PathBuf;

use network::{Network, Reading};
use serde::{Deserialize, Serialize};
use tala_core::Post;
use tala_train::{InFile, data};

use crate::{
    Report, Result,
    cache::{Cache, key, key_of_floats},
    net::Schedule,
    options::{ANY, Common, count, rate},
    people::{self, People, Selection, Subject},
    words::{self, LINK, Lexicon, Vectors, Vocabulary},
};

const FOLDS: usize = 5;
/// One of this many parts of a fold's training people decides when to stop.
const VALIDATION_FOLDS: usize = 8;

/// A person's label from attention over their posts, beside topic and word-category baselines
#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct MultipleInstance {
    #[command(flatten)]
    #[serde(flatten)]
    people: Selection,
    /// Word vectors as text, such as glove.6B.100d.txt [default: word2vec, trained on the posts]
    #[arg(long, value_name = "FILE")]
    glove: Option<PathBuf>,
    /// A LIWC .dic file or an open lexicon [default: 20 built-in categories]
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// A table with `text`, such as forum posts, to find the topics in [default: the people's posts]
    #[arg(long, value_name = "FILE")]
    topic_texts: Vec<PathBuf>,
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = count::<2000>)]
    topics: usize,
    /// Read this many of each person's newest posts
    #[arg(long, default_value_t = 500, value_name = "N", value_parser = count::<5000>)]
    most_posts: usize,
    /// The network reads this many of a post's tokens
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = count::<ANY>)]
    most_tokens: usize,
    /// At most
    #[arg(long, default_value_t = 50, value_name = "N", value_parser = count::<ANY>)]
    epochs: usize,
    /// Stop after this many epochs without a lower validation loss
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = count::<ANY>)]
    patience: usize,
    #[arg(long, default_value_t = 0.001, value_name = "RATE", value_parser = rate)]
    learning_rate: f32,
    #[command(flatten)]
    #[serde(flatten)]
    common: Common,
}

struct Tokenized {
    text: String,
    tokens: Vec<String>,
}

/// What one fold's network made of the people whom it did not learn from.
#[derive(Serialize, Deserialize)]
struct Outcome {
    readings: Vec<Reading>,
    epoch: usize,
}

/// The paper's preparation: lower case, with one word for any number and one for any link.
fn tokens(text: &str) -> Vec<String> {
    let stand_in = |token: String| match &*token {
        LINK => "url".into(),
        _ if token.starts_with(|first: char| first.is_ascii_digit()) && !token.contains(char::is_alphabetic) => {
            "numbers".into()
        }
        _ => token,
    };
    words::tokens(text).into_iter().map(stand_in).collect()
}

fn texts(subjects: &[Subject<Tokenized>]) -> impl Iterator<Item = &[String]> {
    subjects.iter().flat_map(|subject| &subject.posts).map(|post| &*post.tokens)
}

impl MultipleInstance {
    pub fn run(&self) -> Result<Report> {
        let seed = self.common.seed();
        let people = People::read(&self.people.data)?;
        let (mut report, cache) = self.common.begin("multiple-instance", "The multiple-instance study", self)?;
        let prepare =
            |Post { text, .. }| Some(Tokenized { tokens: tokens(&text), text }).filter(|p| !p.tokens.is_empty());
        let subjects = self.people.choose(people, prepare, Some(self.most_posts), seed, &mut report)?;
        let lexicon = self.lexicon(&mut report)?;
        let forums: Vec<_> = data::unlabelled(&self.topic_texts)?.iter().map(|post| tokens(&post.text)).collect();
        let network = self.network(&subjects, &cache, &mut report)?;

        let everyone = Vec::from_iter(0..subjects.len());
        let folds = people::folds(&subjects, &everyone, FOLDS, seed);
        let (classes, schedule) = (people::classes(&subjects), self.schedule());
        let data = key((&network.people, key_of_floats(&network.vectors.values), &classes, format!("{schedule:?}")));
        let outcomes = folds.each(|fold| {
            let (others, own) = folds.split(0..subjects.len(), fold);
            let (train, validation) = people::folds(&subjects, &others, VALIDATION_FOLDS, seed).split(others, 0);
            cache.json("multiple-instance", key((data, &train, &validation, &own, seed)), || {
                let fitted = schedule.fit(&network, &classes, [&train, &validation], seed + fold as u64)?;
                let readings = own.iter().map(|&person| network.read(&fitted.weights, person)).collect();
                Ok(Outcome { readings, epoch: fitted.epoch })
            })
        })?;
        let epochs: Vec<_> = outcomes.iter().map(|outcome| outcome.epoch.to_string()).collect();
        report.note(format!("The folds' best epochs were {}, of at most {}.", epochs.join(", "), self.epochs));

        let topics = match self.topic_texts.first() {
            Some(path) => topics::shares(forums.iter().map(Vec::as_slice), &subjects, self.topics, seed, &cache, path),
            None => topics::shares(texts(&subjects), &subjects, self.topics, seed, &cache, &self.people.data),
        }?;
        let baselines = [("Topic model", topics), ("Word categories", baselines::categories(&subjects, &lexicon))];
        let baselines = baselines.map(|(name, rows)| (name, baselines::chances(&rows, &subjects, &folds, seed)));
        let readings = folds.join(outcomes.into_iter().map(|outcome| outcome.readings));
        results::Results { subjects: &subjects, folds: &folds, readings, baselines }.write(seed, &mut report);
        Ok(report)
    }

    fn schedule(&self) -> Schedule {
        let Self { epochs, patience, learning_rate: rate, .. } = *self;
        Schedule { epochs, patience, batch: 16, rate, l2: 0.0, class_weights: true }
    }

    fn lexicon(&self, report: &mut Report) -> Result<Lexicon> {
        let lexicon = self.lexicon.as_deref().map_or_else(|| Ok(Lexicon::built_in()), Lexicon::read)?;
        let (categories, phrases) = (lexicon.categories.len(), lexicon.phrases);
        report.note(match self.lexicon {
            Some(_) => format!("The lexicon has {categories} categories. {phrases} entries are not single words."),
            None => format!("Without --lexicon, {categories} built-in, model-written categories stand in for LIWC's."),
        });
        Ok(lexicon)
    }

    fn network(&self, subjects: &[Subject<Tokenized>], cache: &Cache, report: &mut Report) -> Result<Network> {
        let vocabulary = Vocabulary::new(texts(subjects), if self.glove.is_some() { 1 } else { 2 });
        let all: Vec<_> = texts(subjects).map(|text| vocabulary.ids(text)).collect();
        if vocabulary.counts.len() == 1 {
            return Err("no word is in its posts twice").in_file(&self.people.data);
        }
        let vectors = match &self.glove {
            Some(path) => Vectors::read(path, &vocabulary)?,
            None => {
                report.note("Without --glove, word2vec is trained on everyone's posts, and sees no label.");
                Vectors::train(&all, &vocabulary, self.common.seed(), cache)?
            }
        };
        // Words without a vector are one word, which makes a batch's table smaller.
        let has_vector: Vec<_> = vectors.values.chunks(vectors.width).map(|v| v.iter().any(|&x| x != 0.0)).collect();
        let known = all.iter().flatten().filter(|&&id| has_vector[id as usize]).count();
        let share = 100.0 * known as f64 / all.iter().map(Vec::len).sum::<usize>() as f64;
        report.note(format!("{share:.1}% of the tokens have a vector, of {} values.", vectors.width));

        let cut = |text: Vec<u32>| -> Vec<u32> {
            text.into_iter().take(self.most_tokens).map(|id| if has_vector[id as usize] { id } else { 0 }).collect()
        };
        let mut all = all.into_iter().map(cut);
        let people = subjects.iter().map(|subject| all.by_ref().take(subject.posts.len()).collect()).collect();
        Ok(Network { people, vectors })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_and_links_become_words() {
        assert_eq!(super::tokens("Up at 3.30, B4 https://example.com/a").join(" "), "up at numbers , b4 url");
    }
}
