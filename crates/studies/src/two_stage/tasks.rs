//! The split by author, and what each stage learns from and is measured on.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use tala_train::{InFile, folds::Folds};

use super::{TwoStage, posts::Posts};
use crate::{Report, Result};

/// A fifth of the authors are for testing, and an eighth of the rest for validation.
const TEST_FOLDS: usize = 5;
const VALIDATION_FOLDS: usize = 8;
const FEWEST_AUTHORS: usize = 10;

pub struct Split {
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
    /// All posts of the other authors, sampled or not.
    pub untested: Vec<usize>,
    seed: u64,
}

pub fn split(posts: &Posts, study: &TwoStage, report: &mut Report) -> Result<Split> {
    let seed = study.common.seed();
    let has_symptom = |at: usize| !posts.all[at].symptoms.is_empty();
    let authors = |among: &[usize]| among.iter().map(|&at| &*posts.all[at].author).collect::<HashSet<_>>();
    let part = |among: &[usize], count| {
        let folds = Folds::deal(among.iter().map(|&at| (&*posts.all[at].author, has_symptom(at))), count, seed);
        folds.split(among.iter().copied(), 0)
    };
    let own = Vec::from_iter(0..posts.test_from.unwrap_or(posts.all.len()));
    let count = authors(&own).len();
    match own.iter().filter(|&&at| has_symptom(at)).count() {
        0 => Err("no post has a symptom, and a study needs both classes".into()),
        all if all == own.len() => Err("every post has a symptom, and a study needs both classes".into()),
        _ if count < FEWEST_AUTHORS => Err(format!(
            "too few authors: {count}, where those who share a `group` count once and a study needs {FEWEST_AUTHORS}"
        )),
        _ => Ok(()),
    }
    .in_file(&study.data)?;

    let (untested, test) = match posts.test_from {
        None => part(&own, TEST_FOLDS),
        Some(from) => {
            let test = Vec::from_iter(from..posts.all.len());
            let tested = authors(&test);
            (own.iter().copied().filter(|&at| !tested.contains(&*posts.all[at].author)).collect(), test)
        }
    };
    let mut sample = untested.clone();
    Rng::with_seed(seed).shuffle(&mut sample);
    sample.truncate(study.most_posts.unwrap_or(usize::MAX));
    let (train, validation) = part(&sample, VALIDATION_FOLDS);

    let parts = [("training", &train), ("validation", &validation), ("test", &test)];
    let sizes = parts.map(|(name, part)| format!("{} {name} posts by {} authors", part.len(), authors(part).len()));
    report.note(format!("{}.", sizes.join(", ")));
    if sample.len() < untested.len() {
        report.note(format!(
            "Training and validation use a subsample of {} of {} posts.",
            sample.len(),
            untested.len()
        ));
    }
    if posts.test_from.is_some() && untested.len() < own.len() {
        report
            .note(format!("{} posts are left out, as their authors are in the test file.", own.len() - untested.len()));
    }
    for (name, part) in parts {
        let path = study.test.as_ref().filter(|_| name == "test").unwrap_or(&study.data);
        if [true, false].into_iter().any(|class| part.iter().all(|&at| has_symptom(at) == class)) {
            return Err(format!("too few authors or posts: the {name} posts do not have both classes")).in_file(path);
        }
    }
    if train.iter().filter_map(|&at| posts.group(at)).collect::<BTreeSet<_>>().len() < 2 {
        return Err("the training posts have a single group of symptoms, and stage 2 needs two").in_file(&study.data);
    }
    Ok(Split { train, validation, test, untested, seed })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    All,
    Balanced,
    Groups,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::All, Self::Balanced, Self::Groups];

    pub fn title(self) -> &'static str {
        ["Stage 1 on all data", "Stage 1 on balanced data", "Stage 2"][self as usize]
    }

    pub fn classes(self) -> usize {
        if self == Self::Groups { tala_core::Group::ALL.len() } else { 2 }
    }
}

#[derive(Hash)]
pub struct Task {
    /// For every post.
    pub classes: Vec<usize>,
    pub train: Vec<usize>,
    pub validation: Vec<usize>,
    pub test: Vec<usize>,
}

impl Task {
    /// `seed` picks the balanced training posts. Every seed is measured on the same ones.
    pub fn new(stage: Stage, posts: &Posts, split: &Split, seed: u64) -> Self {
        let class = |at| match stage {
            Stage::Groups => posts.group(at).map_or(0, |group| group as usize),
            _ => posts.group(at).is_some().into(),
        };
        let choose = |part: &[usize], seed| {
            let (mut with, mut without): (Vec<_>, Vec<_>) = part.iter().partition(|&&at| posts.group(at).is_some());
            match stage {
                Stage::All => part.to_vec(),
                Stage::Groups => with,
                Stage::Balanced => {
                    let (mut rng, each) = (Rng::with_seed(seed), with.len().min(without.len()));
                    [&mut with, &mut without].into_iter().for_each(|class| rng.shuffle(class));
                    [&with[..each], &without[..each]].concat()
                }
            }
        };
        Self {
            classes: (0..posts.all.len()).map(class).collect(),
            train: choose(&split.train, seed),
            validation: choose(&split.validation, split.seed),
            test: choose(&split.test, split.seed),
        }
    }

    /// With the seed of the split.
    pub fn first(stage: Stage, posts: &Posts, split: &Split) -> Self {
        Self::new(stage, posts, split, split.seed)
    }
}
