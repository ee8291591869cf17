//! The LSTM and the Transformer. Each sums up every window of a person, and their mean is classified.

use burn::Tensor;
use fastrand::Rng;
use tala_model::{
    Weights,
    operators::Tensors,
    timeline::{
        Array, Parameters,
        layers::{Direction, Sequences, encoder_layers, lstm_layer},
    },
};
use tala_train::{
    learner::{Training, parameters},
    metrics::by_group,
};

use super::windows::{Scale, Window, Windows};
use crate::net::{Classifier, Dropout, random, stack, tensor};

pub const HEADS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Architecture {
    Lstm,
    Transformer,
}

impl Architecture {
    pub const ALL: [Self; 2] = [Self::Lstm, Self::Transformer];

    pub fn name(self) -> &'static str {
        ["LSTM", "Transformer"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub architecture: Architecture,
    pub hidden: usize,
    pub dropout: f32,
    pub windows: &'a Windows,
    /// For each step, its embedding, if there is text, and its other features.
    pub embeddings: Option<&'a [Vec<f32>]>,
    pub features: &'a [Vec<f32>],
}

impl Classifier for Network<'_> {
    fn start(&self, rng: &mut Rng) -> Weights {
        let hidden = self.hidden;
        let mut layers = vec![("features", [hidden, self.features[0].len()]), ("head", [2, hidden])];
        layers.extend(self.embeddings.map(|rows| ("embeddings", [hidden, rows[0].len()])));
        match self.architecture {
            Architecture::Lstm => layers.push(lstm_layer("gates", hidden, hidden)),
            Architecture::Transformer => {
                layers.extend(encoder_layers(hidden).into_iter().chain([("dense", [hidden; 2])]))
            }
        }
        random(layers, rng)
    }

    fn logits(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> Tensor<2> {
        let parameters = parameters(weights);
        let courses = || items.iter().map(|&at| &self.windows.people[at]);
        let input =
            |name, rows: &[Vec<f32>]| parameters.linear(name, stack(courses().flat_map(|c| &rows[c.steps.clone()])));
        // One layer over the joined features, in two parts.
        let features = input("features", self.features);
        let steps = self.embeddings.into_iter().fold(features, |sum, rows| sum + input("embeddings", rows));
        let steps = dropout.apply(steps, self.dropout);

        // Most windows hold a step or two and a few are full, so those of about one length are run together.
        let (mut windows, mut first) = (Vec::new(), 0);
        for (person, course) in courses().enumerate() {
            windows.extend(course.windows.iter().map(|w| (w.len().next_power_of_two(), (person, first, w))));
            first += course.steps.len();
        }
        let batches = by_group(windows);
        let mut people = Sequences(vec![Vec::new(); items.len()]);
        batches.iter().flatten().enumerate().for_each(|(row, &(person, ..))| people.0[person].push(row));
        let summaries = batches.iter().map(|batch| self.sum_up(&parameters, steps.clone(), batch));
        let summary = people.mean(people.pad(Array::cat(summaries.collect(), 0)));
        let summary = match self.architecture {
            Architecture::Lstm => summary,
            Architecture::Transformer => parameters.linear("dense", summary).relu(),
        };
        tensor(parameters.linear("head", dropout.apply(summary, self.dropout)))
    }
}

impl Network<'_> {
    /// `[windows, hidden]`. Each window comes with its person, and that person's first row of `steps`.
    fn sum_up(
        &self,
        parameters: &Parameters<Training>,
        steps: Array<Training>,
        batch: &[(usize, usize, &Window)],
    ) -> Array<Training> {
        let windows = Sequences::packed(batch.iter().map(|(.., window)| window.len()));
        let x = steps.select(batch.iter().flat_map(|(_, first, window)| window.iter().map(move |step| first + step.0)));
        match self.architecture {
            Architecture::Lstm => {
                windows.last(parameters.lstm("gates", x, &windows, Direction::Forward), Direction::Forward)
            }
            Architecture::Transformer => {
                let places =
                    sinusoids(self.hidden).select(batch.iter().flat_map(|(.., w)| w.iter().map(|step| step.1)));
                windows.mean(parameters.encoder(windows.pad(x + places), &windows, HEADS, Array::relu))
            }
        }
    }
}

/// The Transformer's positional encodings, for the longest window.
fn sinusoids(width: usize) -> Array<Training> {
    let places = Scale::Hourly.length();
    let speeds: Vec<_> = (0..width / 2).map(|pair| 10_000f32.powf(-2.0 * pair as f32 / width as f32)).collect();
    let row = |place: usize| speeds.iter().flat_map(move |speed| <[f32; 2]>::from((place as f32 * speed).sin_cos()));
    Array::new((0..places).flat_map(row).collect(), [places, width])
}

#[cfg(test)]
mod tests {
    use chrono::{NaiveDateTime, TimeDelta};

    use super::*;
    use crate::{net::assert_batches_change_nothing, people::Subject, temporal::Dated};

    #[test]
    fn a_person_gets_the_same_answer_alone_and_padded() {
        let subject = |hours: &[i64]| {
            let post = |&hour| Dated { text: String::new(), clock: NaiveDateTime::default() + TimeDelta::hours(hour) };
            let posts = hours.iter().map(post).collect();
            Subject { group: String::new(), label: true, anchor: Default::default(), posts }
        };
        let windows = Windows::new(&[subject(&[1, 2, 4]), subject(&[3]), subject(&[0, 40, 41, 47, 50])], Scale::Hourly);
        let rows: Vec<_> = (0..9).map(|at| vec![(at as f32).sin(), (at as f32).cos()]).collect();
        for architecture in Architecture::ALL {
            let (windows, embeddings, features) = (&windows, Some(&*rows), &rows);
            let network = Network { architecture, hidden: 8, dropout: 0.5, windows, embeddings, features };
            assert_batches_change_nothing(&network, 3);
        }
    }
}
