//! A post as the page holds it.

use std::{
    borrow::Borrow,
    collections::HashSet,
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use tala_core::{Classification, Post, Symptom, Time, findings::Corrections};

/// Some words, shared by every post that has them and kept through every merge, so that they are scored only once.
struct Words {
    text: String,
    result: OnceLock<Classification>,
    /// For each time at which they were posted. An instant is equal to itself in any zone.
    corrections: Mutex<Vec<(Time, Corrections)>>,
}

#[derive(Clone)]
struct Shared(Arc<Words>);

impl Borrow<str> for Shared {
    fn borrow(&self) -> &str {
        &self.0.text
    }
}

impl Hash for Shared {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.text.as_str().hash(state);
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl Eq for Shared {}

/// The distinct words of the posts that are loaded.
#[derive(Default)]
pub struct Texts(HashSet<Shared>);

impl Texts {
    pub fn with_capacity(posts: usize) -> Self {
        Self(HashSet::with_capacity(posts))
    }

    /// A row for `post`, with whatever `earlier` knew of its words.
    pub fn row(&mut self, id: usize, Post { text, time }: Post, earlier: &Self) -> Row {
        let known = self.0.get(text.as_str()).or_else(|| earlier.0.get(text.as_str())).cloned();
        let words = known.unwrap_or_else(|| {
            Shared(Arc::new(Words { text, result: OnceLock::new(), corrections: Mutex::default() }))
        });
        self.0.insert(words.clone());
        Row { id, time, words: words.0 }
    }
}

#[derive(Clone)]
pub struct Row {
    /// Never used again, even after a merge.
    pub id: usize,
    pub time: Time,
    words: Arc<Words>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Row {
    pub fn text(&self) -> &str {
        &self.words.text
    }

    /// The same for rows that have the same words.
    pub fn words_id(&self) -> usize {
        Arc::as_ptr(&self.words).addr()
    }

    pub fn result(&self) -> Option<&Classification> {
        self.words.result.get()
    }

    pub fn corrections(&self) -> Corrections {
        self.all_corrections().iter().find(|(time, _)| *time == self.time).map(|found| found.1).unwrap_or_default()
    }

    /// Whether the words stay folded until asked for. Dismissing the flag does not unfold them.
    pub fn is_sensitive(&self) -> bool {
        self.result().is_some_and(Classification::may_mention_suicide)
            || self.all_corrections().iter().any(|(_, corrections)| corrections.added.contains(Symptom::Suicidal))
    }

    pub(super) fn set_result(&self, result: Classification) {
        let _ = self.words.result.set(result);
    }

    pub(super) fn set_corrections(&self, corrections: Corrections) {
        let mut all = self.all_corrections();
        all.retain(|(time, _)| *time != self.time);
        all.push((self.time, corrections));
    }

    fn all_corrections(&self) -> MutexGuard<'_, Vec<(Time, Corrections)>> {
        self.words.corrections.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
