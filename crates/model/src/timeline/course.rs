//! From encoded posts to the short rows that the networks read.

use super::{Entry, Timeline};
use crate::{Matrix, Scores};

/// Principal components that stand for the embedding.
pub const COMPONENTS: usize = 8;
/// The post score, the components and the symptom scores.
pub const POST_INPUTS: usize = 1 + COMPONENTS + Scores::COUNT;
/// Those, then the gap since the last step, the days before the newest post, and the posts in the step.
pub const INPUTS: usize = POST_INPUTS + 3;

pub type Step = [f32; INPUTS];

/// What a weighted sum over posts is divided by. The extra weight, of about ten ordinary posts, pulls a short timeline
/// towards the middle.
pub fn shrunken_total(weights: impl Iterator<Item = f32>) -> f32 {
    weights.sum::<f32>() + 5.0
}

/// The linear layer that scores a post and reduces its features.
#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    /// `[POST_INPUTS, features]`
    pub weight: Matrix,
    /// `[1, POST_INPUTS]`
    pub bias: Matrix,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    pub day: i64,
    /// See [`Entry::weight`].
    pub weight: f32,
    pub inputs: [f32; POST_INPUTS],
}

impl Projection {
    pub fn apply(&self, timeline: &Timeline) -> Vec<Projected> {
        let (weight, bias) = (self.weight.floats(), self.bias.floats());
        let rows: Vec<_> = weight.chunks_exact(self.weight.columns).collect();
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let project = |entry: &Entry| Projected {
            day: entry.day,
            weight: entry.weight(),
            inputs: std::array::from_fn(|row| dot(rows[row], &entry.features) + bias[row]),
        };
        timeline.0.iter().map(project).collect()
    }
}

/// One person, as the networks see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The weighted, shrunken mean of the post scores.
    pub pooled: f32,
    pub posts: Vec<Step>,
    /// The mean of each day's posts.
    pub days: Vec<Step>,
}

impl Course {
    /// `posts` are oldest first.
    pub fn new(posts: &[Projected]) -> Self {
        let sum: f32 = posts.iter().map(|post| post.weight * post.inputs[0]).sum();
        Self {
            pooled: sum / shrunken_total(posts.iter().map(|post| post.weight)),
            posts: steps(posts, |_, _| false),
            days: steps(posts, |a, b| a.day == b.day),
        }
    }
}

fn steps(posts: &[Projected], together: fn(&Projected, &Projected) -> bool) -> Vec<Step> {
    /// Roughly from 0 to 2. Nothing is told apart past five years, the span of the training data.
    fn scaled(count: i64) -> f32 {
        (count.min(1825) as f32).ln_1p() / 4.0
    }
    let newest = posts.last().map_or(0, |post| post.day);
    let mut last = None;
    let step = |posts: &[Projected]| {
        let day = posts[0].day;
        let time = [day - last.replace(day).unwrap_or(day), newest - day, posts.len() as i64 - 1].map(scaled);
        std::array::from_fn(|input| match input.checked_sub(POST_INPUTS) {
            None => posts.iter().map(|post| post.inputs[input]).sum::<f32>() / posts.len() as f32,
            Some(input) => time[input],
        })
    };
    posts.chunk_by(together).map(step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_the_mean_of_its_posts_and_only_differences_of_days_count() {
        let from = |first: i64| {
            let post = |(day, value)| Projected { day: first + day, weight: 1.0 / value, inputs: [value; POST_INPUTS] };
            Course::new(&[(0, 1.0), (0, 4.0), (7, 4.0)].map(post))
        };
        let course = from(0);
        assert_eq!(course, from(400));
        assert_eq!((course.posts.len(), course.pooled), (3, 3.0 / 6.5));
        let [one, week] = [1f32, 7.0].map(|count| count.ln_1p() / 4.0);
        let ends: Vec<_> = course.days.iter().map(|day| &day[POST_INPUTS - 1..]).collect();
        assert_eq!(ends, [[2.5, 0.0, week, one], [4.0, week, 0.0, 0.0]]);
    }
}
