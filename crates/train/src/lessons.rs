//! What a network is shown, and in which batches.

use fastrand::Rng;
use tala_model::{
    Batch, Scores,
    text::{Tokenizer, normalize},
};

use crate::{Error, augment::retype, data::Example};

/// Labels are fallible, so one that no teacher tempers is kept within these.
const LONE_LABEL: (f32, f32) = (0.01, 0.92);
/// Against a teacher's score for the same text.
const LABELS_SAY: f32 = 0.7;
/// Most unlabelled text scores under this. It is plainly free of symptoms, and teaches little.
const EASY_BELOW: f32 = 0.08;
const SHARE_RETYPED: f32 = 0.5;
/// Passages often hold two sentences, and data sets one. This share of texts is joined to another.
const SHARE_JOINED: f32 = 0.12;
const MOST_JOINED_BYTES: usize = 200;

pub struct Lesson<'a> {
    pub text: &'a str,
    pub target: Scores,
    easy: bool,
}

impl<'a> Lesson<'a> {
    /// Aims at the label, the teacher's scores or between the two. None if the example has neither.
    fn new(example: &'a Example, teacher: Option<Scores>) -> Option<Self> {
        let label = example.label();
        let target = match (label, teacher) {
            (Some(label), Some(teacher)) => {
                Scores(std::array::from_fn(|i| teacher.0[i] + LABELS_SAY * (label.0[i] - teacher.0[i])))
            }
            (Some(label), None) => Scores(label.0.map(|value| value.clamp(LONE_LABEL.0, LONE_LABEL.1))),
            (None, teacher) => teacher?,
        };
        Some(Self { text: &example.text, target, easy: label.is_none() && target.any() < EASY_BELOW })
    }
}

/// `scores` holds the teacher's, if any, for each example.
pub fn of<'a>(examples: &'a [Example], scores: &[Option<Scores>]) -> Vec<Lesson<'a>> {
    examples.iter().zip(scores).filter_map(|(example, scores)| Lesson::new(example, *scores)).collect()
}

pub struct Step {
    pub batch: Batch,
    pub targets: Vec<Scores>,
}

pub struct Plan {
    pub epochs: usize,
    pub batch_size: usize,
    pub learning_rate: f64,
    /// An epoch takes this share of the unlabelled text that is plainly free of symptoms.
    pub share_of_easy: f32,
    pub seed: u64,
}

/// Every step of a run, in order. Each batch holds texts of one length or nearly, so that little is padding.
pub fn steps(lessons: &[Lesson], plan: &Plan, tokenizer: &Tokenizer, most_tokens: usize) -> Result<Vec<Step>, Error> {
    let mut rng = Rng::with_seed(plan.seed);
    let mut steps = Vec::new();
    for _ in 0..plan.epochs {
        let mut chosen: Vec<_> =
            lessons.iter().filter(|lesson| !lesson.easy || rng.f32() < plan.share_of_easy).collect();
        rng.shuffle(&mut chosen);
        let mut rows = Vec::new();
        while let Some(lesson) = chosen.pop() {
            let (mut text, mut target) = (lesson.text.to_owned(), lesson.target);
            let join = rng.f32() < SHARE_JOINED;
            if let Some(next) = chosen.pop_if(|next| join && text.len() + next.text.len() <= MOST_JOINED_BYTES) {
                let stop = if text.ends_with(['.', '!', '?']) { "" } else { "." };
                (text, target) = (format!("{text}{stop} {}", next.text), target.max(next.target));
            }
            if rng.f32() < SHARE_RETYPED {
                text = retype(&text, &mut rng);
            }
            let mut tokens = tokenizer.encode(&normalize(&text))?;
            if tokens.len() > most_tokens {
                tokens.drain(most_tokens - 1..tokens.len() - 1);
            }
            rows.push((tokens, target));
        }
        rows.sort_by_key(|(tokens, _)| tokens.len());
        let first = steps.len();
        steps.extend(rows.chunks(plan.batch_size).map(|rows| Step {
            batch: rows.iter().map(|(tokens, _)| tokens).collect(),
            targets: rows.iter().map(|(_, target)| *target).collect(),
        }));
        rng.shuffle(&mut steps[first..]);
    }
    Ok(steps)
}
