//! Labelled people, as the two studies of whole timelines read and choose them.

mod folders;
mod rows;

use std::path::{Path, PathBuf};

use serde::Serialize;
use tala_core::{Post, Time};
use tala_model::timeline::mentions_condition;
use tala_train::{InFile, folds::Folds, metrics::by_group, timeline::people::Person};

use crate::{
    Report, Result,
    measure::Test,
    options::{ANY, count},
};

/// With fewer of either label, some fold would lack it.
const FEWEST_GROUPS: usize = 10;
/// The multiple-instance paper's.
const CUT_OFF: u8 = 22;
pub const LABELS: [&str; 2] = ["Label 0 (control)", "Label 1 (depression)"];

/// A person as the data has them.
struct Record {
    person: Person,
    anchor: Time,
    /// The CES-D total.
    total: Option<f64>,
}

pub struct Subject<P> {
    /// People who are never split between folds.
    pub group: String,
    pub label: bool,
    pub anchor: Time,
    /// Oldest first, and never none.
    pub posts: Vec<P>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Mentions {
    /// Leave out those that the data marks with `mentions_condition`
    Marked,
    /// Also leave out those that Tala's own word list finds
    Drop,
    Keep,
}

#[derive(Clone, Debug, Serialize, clap::Args)]
pub struct Selection {
    /// JSON Lines with a person a line, a table with a post a row, or folders of tweets
    pub data: PathBuf,
    /// Label by the `cesd` column: 1 from this total on [default: 22, for people without a `label`]
    #[arg(long, value_name = "TOTAL", value_parser = clap::value_parser!(u8).range(1..=60))]
    pub cut_off: Option<u8>,
    /// What to do with posts that name a condition or its treatment. Labels that come from such posts leak through them
    #[arg(long, value_enum, default_value_t = Mentions::Marked)]
    pub mentions: Mentions,
    /// Leave out people with fewer posts
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = count::<ANY>)]
    pub fewest_posts: usize,
    /// Use a random sample of whole groups, with at most this many people
    #[arg(long, value_name = "N", value_parser = count::<ANY>)]
    pub most_people: Option<usize>,
}

pub struct People(Vec<Record>);

impl People {
    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() { folders::read(path) } else { rows::read(path) }.map(Self)
    }

    pub fn posts(&self) -> impl Iterator<Item = &Post> {
        self.0.iter().flat_map(|record| &record.person.posts)
    }
}

impl Selection {
    /// Those with a label, each with their newest `most_posts` of the posts that `prepare` takes.
    pub fn choose<P>(
        &self,
        People(records): People,
        prepare: impl Fn(Post) -> Option<P>,
        most_posts: Option<usize>,
        seed: u64,
        report: &mut Report,
    ) -> Result<Vec<Subject<P>>> {
        let (mut subjects, everyone) = (Vec::new(), records.len());
        let [mut unlabelled, mut short, mut reposts, mut mentions, mut unusable, mut older] = [0; 6];
        for Record { person, anchor, total } in records {
            let by_total = total.map(|total| total >= self.cut_off.unwrap_or(CUT_OFF).into());
            let Some(label) = person.label.filter(|_| self.cut_off.is_none()).or(by_total) else {
                unlabelled += 1;
                continue;
            };
            let all = person.posts.len();
            let stays = |(at, post): &(usize, Post)| match self.mentions {
                Mentions::Keep => true,
                _ if person.marked.binary_search(at).is_ok() => false,
                Mentions::Marked => true,
                Mentions::Drop => !mentions_condition(&post.text),
            };
            let mut posts: Vec<_> = person.posts.into_iter().enumerate().filter(stays).map(|(_, post)| post).collect();
            posts.sort_by_key(|post| (post.time.date(), post.time.clock()));
            let stayed = posts.len();
            let mut posts: Vec<_> = posts.into_iter().filter_map(&prepare).collect();
            reposts += person.reposts;
            mentions += all - stayed;
            unusable += stayed - posts.len();
            if posts.len() < self.fewest_posts {
                short += 1;
                continue;
            }
            older += posts.drain(..posts.len().saturating_sub(most_posts.unwrap_or(usize::MAX))).count();
            subjects.push(Subject { group: person.group, label, anchor, posts });
        }
        if unlabelled == everyone {
            let column = if self.cut_off.is_some() { "a `cesd` total" } else { "a `label` or a `cesd` total" };
            return Err(format!("nobody in it has {column}")).in_file(&self.data);
        }
        let eligible = subjects.len();
        let subjects = sample(subjects, self.most_people.unwrap_or(usize::MAX), seed);
        let left_out = [
            (unlabelled, "people without a label".into()),
            (short, "people with too few usable posts".into()),
            (eligible - subjects.len(), "people outside the subsample".into()),
            (reposts, "reposts".into()),
            (mentions, "posts that name a condition".into()),
            (unusable, "posts that the cleaning removes".into()),
            (older, format!("posts older than a person's newest {}", most_posts.unwrap_or(0))),
        ];
        let left_out = left_out.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
        let left_out = Some(left_out.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
        let left_out = left_out.map(|list| format!(" Left out: {list}.")).unwrap_or_default();
        check(&subjects).map_err(|cause| format!("{cause}.{left_out}")).in_file(&self.data)?;

        let positives = subjects.iter().filter(|subject| subject.label).count();
        let posts: usize = subjects.iter().map(|subject| subject.posts.len()).sum();
        report
            .note(format!("{} people, {positives} of them with label 1, and {posts} posts.{left_out}", subjects.len()));
        Ok(subjects)
    }
}

fn sample<P>(subjects: Vec<Subject<P>>, most: usize, seed: u64) -> Vec<Subject<P>> {
    if subjects.len() <= most {
        return subjects;
    }
    let mut groups = by_group(subjects.into_iter().map(|subject| (subject.group.clone(), subject)));
    fastrand::Rng::with_seed(seed).shuffle(&mut groups);
    let mut room = most;
    groups.retain(|group| room.checked_sub(group.len()).inspect(|left| room = *left).is_some());
    groups.into_iter().flatten().collect()
}

fn check<P>(subjects: &[Subject<P>]) -> std::result::Result<(), String> {
    let groups = by_group(subjects.iter().map(|subject| (&subject.group, subject.label)));
    match [false, true].map(|label| groups.iter().filter(|labels| labels.contains(&label)).count()) {
        [0, positives] if positives > 0 => Err("everyone has label 1, and a study needs both classes".into()),
        [controls, 0] if controls > 0 => Err("everyone has label 0, and a study needs both classes".into()),
        [controls, positives] if controls.min(positives) < FEWEST_GROUPS => Err(format!(
            "too few people: {positives} with label 1 and {controls} with label 0, where those who share a `group` \
             count once and a study needs {FEWEST_GROUPS} of each"
        )),
        _ => Ok(()),
    }
}

/// Folds of the people in `among`.
pub fn folds<P>(subjects: &[Subject<P>], among: &[usize], count: usize, seed: u64) -> Folds {
    Folds::deal(among.iter().map(|&at| (&*subjects[at].group, subjects[at].label)), count, seed)
}

pub fn classes<P>(subjects: &[Subject<P>]) -> Vec<usize> {
    subjects.iter().map(|subject| subject.label.into()).collect()
}

pub fn test<P>(subjects: &[Subject<P>], among: &[usize]) -> Test {
    Test::new(2, among.iter().map(|&at| (&*subjects[at].group, subjects[at].label.into())))
}
