//! The three networks, each written once for training and for use.
//!
//! Each sums a person up in a few values and adds what its head makes of them to the pooled post score. With a few
//! hundred people to learn from, that skip path carries most of the answer.

use std::collections::BTreeMap;

use burn::backend::Backend;
use serde::{Deserialize, Serialize};

use super::{Array, Course, INPUTS, Step};
use crate::Weights;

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

    /// Every linear layer's name and `[outputs, inputs]`. Each has a `.weight` and a `.bias`.
    pub fn layers(self) -> Vec<(&'static str, [usize; 2])> {
        let own: &[_] = match self {
            Self::Lstm => &[("gates", [4 * WIDTH, INPUTS + WIDTH])],
            Self::Transformer => &[
                ("embed", [WIDTH, INPUTS]),
                ("qkv", [3 * WIDTH, WIDTH]),
                ("mix", [WIDTH, WIDTH]),
                ("up", [2 * WIDTH, WIDTH]),
                ("down", [WIDTH, 2 * WIDTH]),
            ],
            Self::MultipleInstance => &[
                ("categories", [WIDTH, INPUTS]),
                ("forward_gates", [2 * WIDTH, 2 * WIDTH]),
                ("forward_update", [WIDTH, 2 * WIDTH]),
                ("backward_gates", [2 * WIDTH, 2 * WIDTH]),
                ("backward_update", [WIDTH, 2 * WIDTH]),
                ("attention", [WIDTH, 2 * WIDTH]),
                ("context", [1, WIDTH]),
            ],
        };
        [own, &[(Self::HEAD, [1, WIDTH]), (Self::SKIP, [1, 1])]].concat()
    }

    /// What it reads of a person.
    pub fn steps(self, course: &Course) -> &[Step] {
        if self == Self::MultipleInstance { &course.posts } else { &course.days }
    }

    /// Logits, `[people, 1]`.
    pub fn forward<B: Backend>(self, parameters: &Parameters<B>, steps: &Steps) -> Array<B> {
        let summary = match self {
            Self::Lstm => lstm(parameters, steps),
            Self::Transformer => transformer(parameters, steps),
            Self::MultipleInstance => multiple_instance(parameters, steps),
        };
        let pooled = Array::new(steps.pooled.clone(), [steps.people(), 1]);
        parameters.linear(Self::HEAD, summary) + parameters.linear(Self::SKIP, pooled)
    }
}

pub struct Parameters<B: Backend>(pub BTreeMap<String, Array<B>>);

impl<B: Backend> Parameters<B> {
    pub fn new(weights: &Weights) -> Self {
        let arrays =
            weights.0.iter().map(|(name, m)| (name.clone(), Array::new(m.floats().into(), [m.rows, m.columns])));
        Self(arrays.collect())
    }

    fn linear(&self, name: &str, x: Array<B>) -> Array<B> {
        let [weight, bias] = ["weight", "bias"].map(|part| self.0[&format!("{name}.{part}")].clone());
        x.matmul(weight.swap(0, 1)) + bias
    }
}

/// A batch of people. Each has at least one step, and is padded at the end to the longest.
pub struct Steps<'a> {
    pub pooled: Vec<f32>,
    pub steps: Vec<Vec<&'a Step>>,
}

impl Steps<'_> {
    fn people(&self) -> usize {
        self.steps.len()
    }

    fn longest(&self) -> usize {
        self.steps.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each person's step at `time`, or None for padding.
    fn at(&self, time: usize) -> impl Iterator<Item = Option<&Step>> {
        self.steps.iter().map(move |steps| steps.get(time).copied())
    }

    /// Every person's steps in turn, padded.
    fn all(&self) -> impl Iterator<Item = Option<&Step>> {
        let longest = self.longest();
        self.steps.iter().flat_map(move |steps| (0..longest).map(|time| steps.get(time).copied()))
    }

    /// `[people, 1, longest]`: 0 for a step, and for padding a number that softmax turns to 0.
    fn mask<B: Backend>(&self) -> Array<B> {
        let mask = self.all().map(|step| if step.is_some() { 0.0 } else { -1e9 });
        Array::new(mask.collect(), [self.people(), 1, self.longest()])
    }

    /// `values`, a row for each of [`Self::all`], weighted by the softmax of `logits`: `[people, WIDTH]`.
    fn pool<B: Backend>(&self, logits: Array<B>, values: Array<B>) -> Array<B> {
        logits.softmax().matmul(values.reshape([self.people(), self.longest(), WIDTH])).reshape([self.people(), WIDTH])
    }
}

/// `[steps, INPUTS]`
fn rows<'a, B: Backend>(steps: impl Iterator<Item = Option<&'a Step>>) -> Array<B> {
    let steps: Vec<_> = steps.map(|step| step.copied().unwrap_or([0.0; INPUTS])).collect();
    let count = steps.len();
    Array::new(steps.into_flattened(), [count, INPUTS])
}

/// The mean of the hidden states. Padding comes after every real step, so it reaches none of them.
fn lstm<B: Backend>(parameters: &Parameters<B>, steps: &Steps) -> Array<B> {
    let [mut hidden, mut cell] = [(); 2].map(|()| Array::zeros(steps.people(), WIDTH));
    let mut states = Vec::new();
    for time in 0..steps.longest() {
        let both = Array::cat(vec![rows(steps.at(time)), hidden], 1);
        let [input, forget, update, output] = parameters.linear("gates", both).split();
        cell = forget.sigmoid() * cell + input.sigmoid() * update.tanh();
        hidden = output.sigmoid() * cell.clone().tanh();
        states.push(hidden.clone());
    }
    steps.pool(steps.mask(), Array::cat(states, 1))
}

/// One pre-norm encoder layer, mean-pooled. A step's time inputs stand for its position.
fn transformer<B: Backend>(parameters: &Parameters<B>, steps: &Steps) -> Array<B> {
    const SIZE: usize = WIDTH / HEADS;
    let (people, longest, mask) = (steps.people(), steps.longest(), steps.mask());
    let x = parameters.linear("embed", rows(steps.all()));
    let qkv = parameters.linear("qkv", x.clone().normalize()).split();
    let [queries, keys, values] = qkv.map(|part| part.reshape([people, longest, HEADS, SIZE]).swap(1, 2));
    let queries = queries * Array::new(vec![(SIZE as f32).sqrt().recip()], [1; 4]);
    let shares = (queries.matmul(keys.swap(2, 3)) + mask.clone().reshape([people, 1, 1, longest])).softmax();
    let x = x + parameters.linear("mix", shares.matmul(values).swap(1, 2).reshape([people * longest, WIDTH]));
    let x = x.clone() + parameters.linear("down", parameters.linear("up", x.normalize()).tanh());
    steps.pool(mask, x.tanh())
}

/// Each post's categories, weighted by attention over a bidirectional GRU's reading of them.
fn multiple_instance<B: Backend>(parameters: &Parameters<B>, steps: &Steps) -> Array<B> {
    let (people, longest) = (steps.people(), steps.longest());
    let categories: Vec<_> =
        (0..longest).map(|time| parameters.linear("categories", rows(steps.at(time))).tanh()).collect();
    let gru = |[gates, update]: [&str; 2], times: &mut dyn Iterator<Item = usize>| {
        let mut states = vec![Array::zeros(people, WIDTH); longest];
        let mut hidden = Array::zeros(people, WIDTH);
        for time in times {
            let with = |state| Array::cat(vec![categories[time].clone(), state], 1);
            let present = steps.at(time).flat_map(|step| [f32::from(step.is_some()); WIDTH]);
            let [reset, take] = parameters.linear(gates, with(hidden.clone())).sigmoid().split();
            let new = parameters.linear(update, with(reset * hidden.clone())).tanh();
            hidden = hidden.clone() + take * Array::new(present.collect(), [people, WIDTH]) * (new - hidden);
            states[time] = hidden.clone();
        }
        Array::cat(states, 1).reshape([people * longest, WIDTH])
    };
    let forward = gru(["forward_gates", "forward_update"], &mut (0..longest));
    let backward = gru(["backward_gates", "backward_update"], &mut (0..longest).rev());
    let attention = parameters.linear("attention", Array::cat(vec![forward, backward], 1)).tanh();
    let logits = parameters.linear("context", attention).reshape([people, 1, longest]);
    steps.pool(logits + steps.mask(), Array::cat(categories, 1))
}
