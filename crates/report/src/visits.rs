//! One client's earlier review beside the present one.

use std::collections::{HashMap, VecDeque};

use chrono::NaiveDate;
use tala_core::{
    Post, Time,
    findings::{Comparison, Findings, Mention, day_of},
    questionnaire::Total,
    review::{Review, ReviewedPost, SavedError},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Visits {
    /// The day of the earlier visit, and its scores.
    pub date: NaiveDate,
    pub phq9: Option<Total>,
    pub ces_d: Option<Total>,
    /// The posts from that day on, against all before it.
    pub since: Comparison,
    /// Posts from that day on that may mention death or self-harm, and that the earlier review did not have.
    pub mentions_since: usize,
    /// Where false, a difference may come from the model and not from the posts.
    pub same_version: bool,
}

/// Where the present review starts later than the earlier one, as when the client brings only new posts, the earlier
/// posts fill in the days before it. No day is taken from both.
pub fn compare(earlier: &Review, present: &Review) -> Result<Visits, SavedError> {
    check(earlier, present)?;
    let observed = Vec::from_iter(present.observations());
    let now = Findings::without_changes(&observed, present.date);
    let start = now.coverage.first.map_or(earlier.date, |first| first.min(earlier.date));
    let older = earlier.observations().filter(|post| day_of(post.time, earlier.date).is_some_and(|day| day < start));
    let all = Vec::from_iter(older.chain(observed));
    let that_day = Vec::from_iter(earlier.posts.iter().filter(|old| old.post.time.date() == Some(earlier.date)));
    let was_seen = |new: &Post| that_day.iter().any(|old| key(&old.post) == key(new));
    let is_new =
        |mention: &&Mention| mention.date >= Some(earlier.date) && !was_seen(&present.posts[mention.index].post);
    Ok(Visits {
        date: earlier.date,
        phq9: earlier.phq9.map(|form| form.score().total),
        ces_d: earlier.ces_d.map(|form| form.score().total),
        since: Findings::without_changes(&all, present.date).before_and_after(earlier.date),
        mentions_since: now.mentions.iter().filter(is_new).count(),
        same_version: earlier.version == present.version,
    })
}

/// Gives each post of `present` what was dismissed, added and confirmed for it in `earlier`, and says how many changed.
///
/// A post is the same only if both its words and its time are: the same words on another day may be meant otherwise.
/// What has already been decided in `present` stands.
pub fn carry_over(earlier: &Review, present: &mut Review) -> Result<usize, SavedError> {
    check(earlier, present)?;
    let mut known: HashMap<_, VecDeque<_>> = HashMap::new();
    for (index, old) in earlier.posts.iter().enumerate() {
        known.entry(key(&old.post)).or_default().push_back(index);
    }
    let same = present.posts.iter().map(|new| known.get_mut(&key(&new.post))?.pop_front());
    let same = Vec::from_iter(same);
    let changed = present.posts.iter_mut().zip(same).filter_map(|(new, old)| Some(copy(&earlier.posts[old?], new)));
    Ok(changed.filter(|&changed| changed).count())
}

fn key(post: &Post) -> (&str, Time) {
    (post.text.trim(), post.time)
}

/// Says whether `new` changed.
fn copy(old: &ReviewedPost, new: &mut ReviewedPost) -> bool {
    let sets = |post: &ReviewedPost| [post.corrections.dismissed, post.corrections.added, post.confirmed];
    let before = sets(new);
    let targets = [&mut new.corrections.dismissed, &mut new.corrections.added, &mut new.confirmed];
    for (source, target) in sets(old).into_iter().zip(targets) {
        let undecided = source.iter().filter(|&symptom| !before.iter().any(|set| set.contains(symptom)));
        undecided.for_each(|symptom| target.insert(symptom));
    }
    sets(new) != before
}

fn check(earlier: &Review, present: &Review) -> Result<(), SavedError> {
    let [saved, given] = [earlier, present].map(|review| review.client.trim());
    if saved.is_empty() || given.is_empty() {
        Err(SavedError::NoClientCode)
    } else if saved.to_lowercase() != given.to_lowercase() {
        Err(SavedError::OtherClient { saved: saved.to_owned(), present: given.to_owned() })
    } else if earlier.date > present.date {
        Err(SavedError::NotEarlier { saved: earlier.date })
    } else {
        Ok(())
    }
}
