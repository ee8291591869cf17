//! From a timeline to its score, its band and the posts that weighed most.

use burn::backend::Flex;
use tala_core::{
    Written,
    pattern::{Band, Pattern, Record, Resemblance, Withheld},
};

use super::{Course, Kind, Parameters, Projected, Projection, Steps, Timeline};
use crate::{Weights, sigmoid};

const MOST_WEIGHED: usize = 5;
/// People run at once. It bounds the Transformer's attention to a few megabytes.
const BATCH: usize = 32;

/// One trained network.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub kind: Kind,
    pub weights: Weights,
}

impl Member {
    /// Each course has at least one post.
    pub fn logits(&self, courses: &[&Course]) -> Vec<f32> {
        let parameters = Parameters::<Flex>::new(&self.weights);
        let mut logits = Vec::new();
        for courses in courses.chunks(BATCH) {
            let steps = Steps {
                pooled: courses.iter().map(|course| course.pooled).collect(),
                steps: courses.iter().map(|course| self.kind.steps(course).iter().collect()).collect(),
            };
            logits.extend(self.kind.forward(&parameters, &steps).0.storage::<f32>());
        }
        logits
    }
}

/// Networks over one projection, whose logits are averaged.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub projection: Projection,
    pub members: Vec<Member>,
}

impl Ensemble {
    fn logits(&self, courses: &[Course]) -> Vec<f32> {
        let courses: Vec<_> = courses.iter().collect();
        let all: Vec<_> = self.members.iter().map(|member| member.logits(&courses)).collect();
        (0..courses.len()).map(|at| all.iter().map(|logits| logits[at]).sum::<f32>() / all.len() as f32).collect()
    }

    /// From 0 to 1.
    pub fn score(&self, timeline: &Timeline) -> Result<f32, Withheld> {
        if !timeline.is_long_enough() {
            return Err(Withheld::TooFewPosts);
        }
        let logit = self.logits(&[Course::new(&self.projection.apply(timeline))])[0];
        Ok(sigmoid(logit))
    }

    /// How much each post raises the logit, found by leaving it out.
    fn effects(&self, posts: &[Projected]) -> Vec<f32> {
        let without = |at: usize| Course::new(&[&posts[..at], &posts[at + 1..]].concat());
        let courses: Vec<_> = (0..posts.len()).map(without).chain([Course::new(posts)]).collect();
        let logits = self.logits(&courses);
        logits[..posts.len()].iter().map(|without| logits[posts.len()] - without).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PatternModel {
    pub ensemble: Ensemble,
    /// The hash of the symptom weights whose embeddings it reads, as in their manifest.
    pub symptom_weights: String,
    /// The scores at which [`Band::Between`] and [`Band::MoreAlike`] begin.
    pub cuts: [f32; 2],
    pub record: Record,
}

impl PatternModel {
    pub fn band(&self, score: f32) -> Band {
        Band::ALL[self.cuts.iter().filter(|&&cut| score >= cut).count()]
    }

    pub fn pattern(&self, timeline: &Timeline) -> Pattern {
        let score = match self.ensemble.score(timeline) {
            Ok(score) => score,
            Err(reason) => return Pattern::Withheld(reason),
        };
        let (band, entries) = (self.band(score), &timeline.0);
        let towards = if band == Band::LessAlike { -1.0 } else { 1.0 };
        let effects = self.ensemble.effects(&self.ensemble.projection.apply(timeline));
        let mut weighed: Vec<_> = effects.iter().map(|effect| effect * towards).zip(entries).collect();
        weighed.retain(|(effect, _)| *effect > 0.0);
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        Pattern::Scored(Resemblance {
            score,
            band,
            weighed_most: weighed.iter().take(MOST_WEIGHED).map(|(_, entry)| entry.index).collect(),
            posts: entries.len(),
            days: entries.chunk_by(|a, b| a.day == b.day).count(),
            filipino_posts: entries.iter().filter(|entry| entry.language == Written::Filipino).count(),
            record: self.record,
        })
    }
}
