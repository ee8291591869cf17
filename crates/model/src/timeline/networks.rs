//! The three networks, each written once for training and for use.
//!
//! Each sums a person up in a few values and adds what its head makes of them to the pooled post score. With a few
//! hundred people to learn from, that skip path carries most of the answer.

use burn::backend::Backend;
use serde::{Deserialize, Serialize};

use super::{
    Array, Course, INPUTS, Parameters, Step,
    layers::{Direction, Layer, Sequences, attention_layers, encoder_layers, lstm_layer},
};

/// The values in a hidden state, a Transformer's step and a post's categories.
const WIDTH: usize = 8;
const HEADS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Lstm,
    Transformer,
    MultipleInstance,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Lstm, Self::Transformer, Self::MultipleInstance];
    /// The layers that every kind ends in.
    pub const HEAD: &str = "head";
    pub const SKIP: &str = "skip";

    pub fn layers(self) -> Vec<Layer> {
        let own = match self {
            Self::Lstm => vec![lstm_layer("gates", INPUTS, WIDTH)],
            Self::Transformer => [&[("embed", [WIDTH, INPUTS])][..], &encoder_layers(WIDTH)].concat(),
            Self::MultipleInstance => [vec![("categories", [WIDTH, INPUTS])], attention_layers(WIDTH, WIDTH)].concat(),
        };
        [own, vec![(Self::HEAD, [1, WIDTH]), (Self::SKIP, [1, 1])]].concat()
    }

    /// What it reads of a person.
    pub fn steps(self, course: &Course) -> &[Step] {
        if self == Self::MultipleInstance { &course.posts } else { &course.days }
    }

    /// Logits, `[people, 1]`.
    pub fn forward<B: Backend>(self, parameters: &Parameters<B>, steps: &Steps) -> Array<B> {
        let people = Sequences::packed(steps.steps.iter().map(Vec::len));
        let rows: Vec<Step> = steps.steps.iter().flatten().map(|&&step| step).collect();
        let size = [rows.len(), INPUTS];
        let x = Array::new(rows.into_flattened(), size);
        let summary = match self {
            Self::Lstm => people.mean(parameters.lstm("gates", x, &people, Direction::Forward)),
            // A step's time inputs stand for its position.
            Self::Transformer => {
                let x = people.pad(parameters.linear("embed", x));
                people.mean(parameters.encoder(x, &people, HEADS, Array::tanh).tanh())
            }
            Self::MultipleInstance => {
                let categories = parameters.linear("categories", x).tanh();
                people.pool(parameters.attention(categories.clone(), &people), people.pad(categories))
            }
        };
        let pooled = Array::new(steps.pooled.clone(), [steps.pooled.len(), 1]);
        parameters.linear(Self::HEAD, summary) + parameters.linear(Self::SKIP, pooled)
    }
}

/// A batch of people. Each has at least one step.
pub struct Steps<'a> {
    pub pooled: Vec<f32>,
    pub steps: Vec<Vec<&'a Step>>,
}
