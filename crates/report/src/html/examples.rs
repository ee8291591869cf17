//! Which posts the report quotes.

use tala_core::{
    Symptom,
    findings::{Findings, Observation},
    review::{Quotes, Review},
};

const PER_SYMPTOM: usize = 3;
/// Counted back from the newest post.
const FRESH_DAYS: i64 = 90;

/// The posts that the report may quote, by index, and so the flags whose triggers are worth working out.
///
/// For each symptom: the newest confirmed posts, then the model's strongest recent ones, then its strongest of all.
/// A post that may mention death or self-harm, or was not checked for that, is never among them. `findings` are this
/// review's.
pub fn quoted(review: &Review, findings: &Findings) -> Vec<(Symptom, usize)> {
    let left_out = review.left_out(Quotes::ExceptSuicidal);
    let quotable = |index: usize| left_out[index].is_none();
    let flagged =
        Vec::from_iter(review.observations().filter(|post| !post.symptoms.is_empty() && quotable(post.index)));
    let is_recent = |post: &Observation| {
        post.time.date().zip(findings.coverage.last).is_some_and(|(day, last)| (last - day).num_days() < FRESH_DAYS)
    };
    let recent = Findings::without_changes(&Vec::from_iter(flagged.iter().copied().filter(is_recent)), review.date);

    let mut chosen = Vec::new();
    for symptom in Symptom::ALL {
        let confirmed = flagged
            .iter()
            .rev()
            .filter(|post| post.symptoms.contains(symptom) && review.posts[post.index].confirmed.contains(symptom));
        let totals = [&recent, findings].map(|all| all.totals.symptoms.iter().chain([&all.totals.condition]));
        let strongest = totals.into_iter().flatten().filter(|total| total.symptom == symptom);
        let strongest = strongest.flat_map(|total| total.examples.iter().copied());
        let mut posts: Vec<usize> = Vec::new();
        for index in confirmed.map(|post| post.index).chain(strongest).filter(|&index| quotable(index)) {
            let text = &review.posts[index].post.text;
            if posts.len() < PER_SYMPTOM && posts.iter().all(|&other| review.posts[other].post.text != *text) {
                posts.push(index);
            }
        }
        chosen.extend(posts.into_iter().map(|index| (symptom, index)));
    }
    chosen
}
