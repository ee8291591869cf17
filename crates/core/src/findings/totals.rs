//! The findings that need no date: what was read, what was mentioned, and mentions of death or self-harm.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Serialize;

use super::{
    Count, Day, Finding, NotEnough, Reading, Sample, Tally, Topic,
    calendar::{Filed, flags_by_topic},
    order::descending,
    tally::{MIN_FLAGGED_DAYS, false_flag_chance},
};
use crate::{Group, Symptom, Unread};

const NEED: Count = Count { posts: 20, days: 0 };
const EXAMPLES: usize = 3;

/// `posts` is the sum of `counted`, `unsure` and `not_read`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub posts: u32,
    pub counted: u32,
    pub unsure: u32,
    pub not_read: BTreeMap<Unread, u32>,
    pub undated: u32,
    /// Those of `undated` whose date was set aside: before 1900, or in the future.
    pub impossible_dates: u32,
    pub with_hour: u32,
    /// Days with a post, counted or not.
    pub active_days: u32,
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
}

impl Coverage {
    pub(super) fn new(posts: &[Filed], days: &[Day]) -> Self {
        let mut coverage = Self {
            posts: posts.len() as u32,
            active_days: days.len() as u32,
            first: days.first().map(|day| day.date),
            last: days.last().map(|day| day.date),
            ..Self::default()
        };
        for (date, post) in posts {
            match post.reading {
                Reading::Counted => coverage.counted += 1,
                Reading::Unsure => coverage.unsure += 1,
                Reading::NotRead(reason) => *coverage.not_read.entry(reason).or_default() += 1,
            }
            if date.is_some() {
                coverage.with_hour += u32::from(post.time.clock().is_some());
            } else {
                coverage.undated += 1;
                coverage.impossible_dates += u32::from(post.time.date().is_some());
            }
        }
        coverage
    }
}

/// Every counted post, dated or not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Totals {
    pub tally: Tally,
    /// The twelve counted symptoms, in the order of [`Symptom::ALL`].
    pub symptoms: Vec<SymptomTotal>,
    /// Posts that name the writer's own condition: context, and in no other count.
    pub condition: SymptomTotal,
    /// Topics that come up repeatedly, and more often than false flags would explain. Most posts first.
    pub recurring: Finding<Vec<Topic>>,
    /// Whether any topic has more flags than false ones would explain, on however few days.
    #[serde(skip)]
    exceeds_false_flags: bool,
}

/// What keeps coming up, or the reason why nothing can be said to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recurrence {
    TooFewPosts(NotEnough),
    NoFlags,
    /// False flags alone would explain as many.
    FewFlags,
    /// As few, but one is of death or self-harm, which is never played down.
    FewWithMention,
    /// More than that, but on fewer than [`MIN_FLAGGED_DAYS`].
    FewDays,
    /// Symptoms recur, and no one group does.
    Scattered,
    /// Most posts first.
    Groups(Vec<Topic>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SymptomTotal {
    pub symptom: Symptom,
    pub count: Count,
    /// Up to three posts to quote, from different days, highest score first.
    /// Never a post that may mention death or self-harm, since those are listed apart.
    pub examples: Vec<usize>,
}

impl Totals {
    pub(super) fn new(posts: &[Filed], days: &[Day]) -> Self {
        let undated = &posts[..posts.partition_point(|(date, _)| date.is_none())];
        let undated_flags = flags_by_topic(undated);
        let mut tally = Tally::of(days);
        tally.counted.posts += undated.iter().filter(|(_, post)| post.is_counted()).count() as u32;
        for (topic, posts) in undated_flags.iter() {
            tally.flagged[topic].posts += posts;
        }

        let mut topics = Topic::all().to_vec();
        topics.retain(|&topic| {
            let counted = posts.iter().filter(|(_, post)| post.is_counted());
            let expected: f64 = counted.map(|(_, post)| false_flag_chance(topic, post)).sum();
            tally.share(topic).exceeds_false_flags(expected / f64::from(tally.counted.posts.max(1)))
        });
        let exceeds_false_flags = !topics.is_empty();
        // Nothing says that undated posts share a day, so each is taken as its own occasion.
        topics.retain(|&topic| tally.flagged[topic].days + undated_flags[topic] >= MIN_FLAGGED_DAYS);
        let topics = descending(&topics, |&topic| tally.flagged[topic].posts as i32);
        let recurring = tally.counted.require(NEED, Sample::Posts).map(|()| topics);

        let marked: Vec<Filed> =
            posts.iter().copied().filter(|(_, post)| post.is_counted() && !post.symptoms.is_empty()).collect();
        let counted = Symptom::ALL.into_iter().filter(|symptom| symptom.is_counted());
        Self {
            tally,
            symptoms: counted.map(|symptom| SymptomTotal::new(symptom, &marked)).collect(),
            condition: SymptomTotal::new(Symptom::Condition, &marked),
            recurring: recurring.into(),
            exceeds_false_flags,
        }
    }

    pub fn recurrence(&self) -> Recurrence {
        match &self.recurring {
            Finding::NotEnough(few) => Recurrence::TooFewPosts(*few),
            Finding::Found(topics) => match topics[..] {
                [] if self.tally.flagged[Topic::Any].posts == 0 => Recurrence::NoFlags,
                [] if self.exceeds_false_flags => Recurrence::FewDays,
                [] if self.tally.flagged[Group::Suicidal].posts > 0 => Recurrence::FewWithMention,
                [] => Recurrence::FewFlags,
                [Topic::Any] => Recurrence::Scattered,
                _ => Recurrence::Groups(Topic::most_specific(topics.clone())),
            },
        }
    }
}

impl SymptomTotal {
    fn new(symptom: Symptom, marked: &[Filed]) -> Self {
        let posts: Vec<Filed> = marked.iter().copied().filter(|(_, post)| post.symptoms.contains(symptom)).collect();
        let mut count = Count { posts: posts.len() as u32, days: 0 };
        let mut best: Vec<(f32, usize)> = Vec::new();
        for occasion in posts.chunk_by(|(a, _), (b, _)| a.is_some() && a == b) {
            count.days += u32::from(occasion[0].0.is_some());
            let quotable = occasion.iter().filter(|&post| Mention::of(post).is_none());
            let scored = quotable.map(|(_, post)| (post.score.unwrap_or(0.0), post.index));
            if let Some(top) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
                best.insert(best.partition_point(|kept| kept.0 > top.0), top);
                best.truncate(EXAMPLES);
            }
        }
        Self { symptom, count, examples: best.into_iter().map(|(_, index)| index).collect() }
    }
}

/// A post that mentions death or self-harm, or may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mention {
    pub index: usize,
    pub date: Option<NaiveDate>,
    /// An unsure mention is in no count, and still brings help forward.
    pub unsure: bool,
}

impl Mention {
    pub(super) fn of(&(date, post): &Filed) -> Option<Self> {
        let sure = post.symptoms.contains(Symptom::Suicidal);
        (sure || post.unsure.contains(Symptom::Suicidal)).then_some(Self { index: post.index, date, unsure: !sure })
    }
}
