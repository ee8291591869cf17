//! A post as the page holds it.

use std::{
    borrow::Borrow,
    collections::HashSet,
    hash::{Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use tala_core::{
    Classification, Post, Symptom, Time,
    findings::{Corrections, SymptomSet},
    import::merged_by,
    review::{ReviewedPost, Trigger},
};

/// What was decided about one post's flags.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Decisions {
    pub dismissed: SymptomSet,
    pub added: SymptomSet,
    /// By a counselor. It changes no count.
    pub confirmed: SymptomSet,
}

/// Some words, shared by every post that has them and kept through every merge, so that they are scored only once.
struct Words {
    text: String,
    result: OnceLock<Classification>,
    notes: Mutex<Notes>,
}

impl Words {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Default)]
struct Notes {
    /// For each time at which the words were posted. An instant is equal to itself in any zone.
    decisions: Vec<(Time, Decisions)>,
    triggers: Vec<Trigger>,
    /// By a client, at whatever time they were posted, so that no other reading of the dates brings them back.
    is_removed: bool,
    /// Whether the user ever removed them or decided on them.
    is_touched: bool,
}

#[derive(Clone)]
struct Shared(Arc<Words>);

impl Shared {
    /// With the notes of `copy`.
    fn new(text: String, copy: Option<&Self>) -> Self {
        let notes = Mutex::new(copy.map(|copy| copy.0.notes().clone()).unwrap_or_default());
        Self(Arc::new(Words { text, result: OnceLock::new(), notes }))
    }
}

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

    /// The words that were ever removed or decided on, here or in `before`, as a merge compares them. Another source's
    /// copy may take their place, or their source may be brought again.
    pub fn noted(&self, before: &Self) -> Self {
        let noted = self.0.iter().filter(|words| words.0.notes().is_touched);
        let noted = noted.map(|words| Shared::new(merged_by(&words.0.text), Some(words)));
        Self(noted.chain(before.0.iter().cloned()).collect())
    }

    /// A row for `post`, with whatever `earlier` or its [`Self::noted`] knew of its words.
    pub fn row(&mut self, id: usize, Post { text, time }: Post, earlier: &Self, noted: &Self) -> Row {
        let known = self.0.get(text.as_str()).or_else(|| earlier.0.get(text.as_str())).cloned();
        let words = known.unwrap_or_else(|| {
            let copy = if noted.0.is_empty() { None } else { noted.0.get(merged_by(&text).as_str()) };
            Shared::new(text, copy)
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

    /// A merge keeps the copy with the more exact time, which takes over what was decided of the other.
    pub fn decisions(&self) -> Decisions {
        let notes = self.notes();
        let at = |wanted: Time| notes.decisions.iter().find(|(time, _)| *time == wanted).map(|found| found.1);
        at(self.time).or_else(|| at(Time::Date(self.time.date()?))).or_else(|| at(Time::Unknown)).unwrap_or_default()
    }

    pub fn corrections(&self) -> Corrections {
        let Decisions { dismissed, added, .. } = self.decisions();
        Corrections { dismissed, added }
    }

    /// Whether the words stay folded until asked for, and out of reports and exports. Dismissing the flag changes neither.
    pub fn is_sensitive(&self) -> bool {
        self.result().is_some_and(Classification::may_mention_suicide)
            || self.notes().decisions.iter().any(|(_, decisions)| decisions.added.contains(Symptom::Suicidal))
    }

    pub fn is_removed(&self) -> bool {
        self.notes().is_removed
    }

    pub fn has_trigger(&self, symptom: Symptom) -> bool {
        self.notes().triggers.iter().any(|trigger| trigger.symptom == symptom)
    }

    pub fn add_trigger(&self, trigger: Trigger) {
        self.notes().triggers.push(trigger);
    }

    pub fn post(&self) -> Post {
        Post { text: self.text().into(), time: self.time }
    }

    /// None until it is scored.
    pub fn reviewed(&self) -> Option<ReviewedPost> {
        let triggers = self.notes().triggers.clone();
        let (corrections, confirmed) = (self.corrections(), self.decisions().confirmed);
        Some(ReviewedPost {
            post: self.post(),
            classification: self.result()?.clone(),
            corrections,
            confirmed,
            triggers,
            withheld: self.is_sensitive(),
        })
    }

    pub(super) fn set_result(&self, result: Classification) {
        let _ = self.words.result.set(result);
    }

    pub(super) fn set_decisions(&self, decisions: Decisions) {
        let mut notes = self.notes();
        notes.decisions.retain(|(time, _)| *time != self.time);
        notes.decisions.push((self.time, decisions));
        notes.is_touched = true;
    }

    pub(super) fn set_removed(&self, is_removed: bool) {
        let mut notes = self.notes();
        (notes.is_removed, notes.is_touched) = (is_removed, true);
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.words.notes()
    }
}
