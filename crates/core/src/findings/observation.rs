//! What the findings need to know about one post: no text, and cheap to copy.

use serde::{Deserialize, Serialize};

use super::Topic;
use crate::{Classification, Status, Symptom, Time, Unread, Written};

/// A set of symptoms. In JSON, a list of names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Symptom>", into = "Vec<Symptom>")]
pub struct SymptomSet(u16);

impl SymptomSet {
    pub fn contains(self, symptom: Symptom) -> bool {
        self.0 & Self::bit(symptom) != 0
    }

    pub fn insert(&mut self, symptom: Symptom) {
        self.0 |= Self::bit(symptom);
    }

    pub fn remove(&mut self, symptom: Symptom) {
        self.0 &= !Self::bit(symptom);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Symptom> {
        // Most posts have no symptom, and should cost no loop.
        let reach = (u16::BITS - self.0.leading_zeros()) as usize;
        Symptom::ALL.into_iter().take(reach).filter(move |&symptom| self.contains(symptom))
    }

    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    fn bit(symptom: Symptom) -> u16 {
        1 << symptom as u16
    }
}

impl FromIterator<Symptom> for SymptomSet {
    fn from_iter<I: IntoIterator<Item = Symptom>>(symptoms: I) -> Self {
        Self(symptoms.into_iter().fold(0, |bits, symptom| bits | Self::bit(symptom)))
    }
}

impl From<Vec<Symptom>> for SymptomSet {
    fn from(symptoms: Vec<Symptom>) -> Self {
        symptoms.into_iter().collect()
    }
}

impl From<SymptomSet> for Vec<Symptom> {
    fn from(set: SymptomSet) -> Self {
        set.iter().collect()
    }
}

/// What the user changed about one post. A symptom in both sets is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corrections {
    pub dismissed: SymptomSet,
    pub added: SymptomSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The only posts that enter a count, as the n or as the N of "n of N".
    Counted,
    Unsure,
    NotRead(Unread),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// The post's place in the caller's list. Findings point to posts by it.
    pub index: usize,
    pub time: Time,
    pub reading: Reading,
    pub symptoms: SymptomSet,
    /// Close to a threshold, and never counted.
    pub unsure: SymptomSet,
    /// The model's own, whatever the user corrected.
    pub score: Option<f32>,
    /// Why having no symptom would not make the post count.
    pub unread: Option<Unread>,
    pub language: Option<Written>,
    /// Of its text, in bytes.
    pub length: usize,
}

impl Observation {
    pub fn new(index: usize, time: Time, text: &str, classification: &Classification) -> Self {
        let symptoms: SymptomSet = classification.symptoms.iter().copied().collect();
        let passages = classification.evidence.iter().chain(&classification.unsure);
        let unsure = passages.map(|evidence| evidence.symptom).collect::<SymptomSet>().without(symptoms);
        let reading = match classification.status {
            Status::Symptom | Status::None => Reading::Counted,
            Status::Unsure => Reading::Unsure,
            Status::NotRead => Reading::NotRead(classification.reason.unwrap_or(Unread::NoWords)),
        };
        let &Classification { status, score, reason, language, .. } = classification;
        // With these, only a lesser part was not read.
        let unread = reason.filter(|_| !matches!(status, Status::None | Status::Unsure));
        Self { index, time, reading, symptoms, unsure, score, unread, language, length: text.len() }
            .unread_unless_flagged()
    }

    /// The user's word settles a post: it counts once they add a symptom, or dismiss all that was unsure.
    #[must_use]
    pub fn corrected(self, Corrections { dismissed, added }: Corrections) -> Self {
        let unsure = self.unsure.without(dismissed).without(added);
        let doubts_dismissed = self.reading == Reading::Unsure && unsure.is_empty() && !self.unsure.is_empty();
        let settled = doubts_dismissed || added.iter().any(Symptom::is_counted);
        Self {
            reading: if settled { Reading::Counted } else { self.reading },
            symptoms: self.symptoms.without(dismissed).with(added),
            unsure,
            ..self
        }
        .unread_unless_flagged()
    }

    /// A post that was mostly not read counts for a symptom in the rest, and never as having none.
    fn unread_unless_flagged(self) -> Self {
        let unread = self.unread.filter(|_| !self.is_flagged());
        Self { reading: unread.map_or(self.reading, Reading::NotRead), ..self }
    }

    pub fn is_counted(&self) -> bool {
        self.reading == Reading::Counted
    }

    /// Whether this is one of the posts behind a topic's count.
    pub fn counts_for(&self, topic: Topic) -> bool {
        self.is_counted() && self.symptoms.iter().any(|symptom| topic.covers(symptom))
    }

    pub(super) fn is_flagged(&self) -> bool {
        self.counts_for(Topic::Any)
    }
}
