//! The seven things that are followed over time: each group, and any symptom at all.

use std::ops::{AddAssign, Index, IndexMut};

use serde::{Serialize, Serializer};

use crate::{Group, Symptom};

/// In JSON, `"any"` or the name of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Any,
    #[serde(untagged)]
    Group(Group),
}

impl Topic {
    pub const COUNT: usize = Group::ALL.len() + 1;

    pub fn all() -> [Self; Self::COUNT] {
        std::array::from_fn(|slot| slot.checked_sub(1).map_or(Self::Any, |group| Self::Group(Group::ALL[group])))
    }

    /// No topic covers `condition`.
    pub fn covers(self, symptom: Symptom) -> bool {
        symptom.is_counted() && (self == Self::Any || self == Self::Group(symptom.group()))
    }

    /// `Any` is worth naming only where no group is.
    pub(super) fn most_specific(mut topics: Vec<Self>) -> Vec<Self> {
        if topics.len() > 1 {
            topics.retain(|&topic| topic != Self::Any);
        }
        topics
    }

    pub(super) fn slot(self) -> usize {
        match self {
            Self::Any => 0,
            Self::Group(group) => group as usize + 1,
        }
    }
}

impl From<Group> for Topic {
    fn from(group: Group) -> Self {
        Self::Group(group)
    }
}

/// One value for each topic, indexed by a [`Topic`] or a [`Group`]. In JSON, an object keyed by their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByTopic<T>([T; Topic::COUNT]);

impl<T> ByTopic<T> {
    pub fn from_fn(value: impl FnMut(Topic) -> T) -> Self {
        Self(Topic::all().map(value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Topic, &T)> {
        Topic::all().into_iter().zip(&self.0)
    }
}

impl<T, K: Into<Topic>> Index<K> for ByTopic<T> {
    type Output = T;

    fn index(&self, topic: K) -> &T {
        &self.0[topic.into().slot()]
    }
}

impl<T, K: Into<Topic>> IndexMut<K> for ByTopic<T> {
    fn index_mut(&mut self, topic: K) -> &mut T {
        &mut self.0[topic.into().slot()]
    }
}

impl AddAssign<&Self> for ByTopic<u32> {
    fn add_assign(&mut self, other: &Self) {
        for (sum, value) in self.0.iter_mut().zip(&other.0) {
            *sum += value;
        }
    }
}

impl<T: Serialize> Serialize for ByTopic<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
