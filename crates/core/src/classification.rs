//! What the model says about one post: a line of `tala classify`.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::{Group, Symptom};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Symptom,
    /// Close to the threshold. Shown as such, and left out of counts.
    Unsure,
    None,
    /// Never to be counted as "no symptom".
    NotRead,
}

/// Why a post was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unread {
    /// Empty, or only emoji, links, handles, numbers and punctuation.
    NoWords,
    /// Neither English nor Filipino.
    Language,
}

/// The language of a post that was read. Taglish counts as Filipino.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Written {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "fil")]
    Filipino,
}

/// The passage that raised a flag, exactly as it stands in the post.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub symptom: Symptom,
    pub passage: String,
}

/// For each group, the highest score of its symptoms in any passage, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupScores {
    pub mind_sleep: f32,
    pub appetite: f32,
    pub substance: f32,
    pub suicidal: f32,
    pub pain: f32,
    pub emotion: f32,
}

impl GroupScores {
    pub fn from_fn(score: impl FnMut(Group) -> f32) -> Self {
        let [mind_sleep, appetite, substance, suicidal, pain, emotion] = Group::ALL.map(score);
        Self { mind_sleep, appetite, substance, suicidal, pain, emotion }
    }

    pub fn top(&self) -> Group {
        Group::ALL.into_iter().fold(Group::MindSleep, |top, group| if self[group] > self[top] { group } else { top })
    }
}

impl Index<Group> for GroupScores {
    type Output = f32;

    fn index(&self, group: Group) -> &f32 {
        match group {
            Group::MindSleep => &self.mind_sleep,
            Group::Appetite => &self.appetite,
            Group::Substance => &self.substance,
            Group::Suicidal => &self.suicidal,
            Group::Pain => &self.pain,
            Group::Emotion => &self.emotion,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Classification {
    pub status: Status,
    /// Whether `status` is `Symptom`.
    pub flagged: bool,
    /// Stage 1, symptom or not, for the highest passage.
    pub score: Option<f32>,
    pub groups: Option<GroupScores>,
    /// Strongest first. Empty unless flagged.
    pub symptoms: Vec<Symptom>,
    /// One passage for each of `symptoms`, and every suicidal passage.
    pub evidence: Vec<Evidence>,
    /// Passages close to a threshold. A suicidal one brings help forward whatever the status.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsure: Vec<Evidence>,
    /// Why the post was not read or, with any other status, why a part of it was not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Unread>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Written>,
}

impl Classification {
    pub fn not_read(reason: Unread) -> Self {
        Self {
            status: Status::NotRead,
            flagged: false,
            score: None,
            groups: None,
            symptoms: Vec::new(),
            evidence: Vec::new(),
            unsure: Vec::new(),
            reason: Some(reason),
            language: None,
        }
    }

    /// Whether any passage, sure or not, mentions death or self-harm. Such a post is shown folded.
    pub fn may_mention_suicide(&self) -> bool {
        self.symptoms.contains(&Symptom::Suicidal)
            || self.evidence.iter().chain(&self.unsure).any(|evidence| evidence.symptom == Symptom::Suicidal)
    }
}
