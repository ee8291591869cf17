//! The sequence layers, at any width. The pattern and the papers' experiments are both built from them.
//!
//! Each takes its sizes from its weights, and a matrix with a row for each step.

use std::collections::BTreeMap;

use burn::backend::Backend;

use super::Array;
use crate::Weights;

/// A linear layer's name and `[outputs, inputs]`. It has a `.weight` and a `.bias`.
pub type Layer = (&'static str, [usize; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    fn gru_names(self) -> [&'static str; 2] {
        match self {
            Self::Forward => ["forward_gates", "forward_update"],
            Self::Backward => ["backward_gates", "backward_update"],
        }
    }
}

/// For each sequence, the rows that are its steps. Each has at least one, and is padded at the end to the longest.
pub struct Sequences(pub Vec<Vec<usize>>);

impl Sequences {
    /// Of rows that follow one another.
    pub fn packed(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut rows = 0..;
        Self(lengths.into_iter().map(|length| rows.by_ref().take(length).collect()).collect())
    }

    pub fn longest(&self) -> usize {
        self.0.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Every sequence's rows in turn, with None for padding.
    fn places(&self) -> impl Iterator<Item = Option<usize>> {
        let longest = self.longest();
        self.0.iter().flat_map(move |rows| (0..longest).map(|time| rows.get(time).copied()))
    }

    /// `[sequences × longest, columns]`. Any row fills the padding, because none of it reaches a result.
    pub fn pad<B: Backend>(&self, x: Array<B>) -> Array<B> {
        x.select(self.places().map(|row| row.unwrap_or(0)))
    }

    /// `[sequences, 1, longest]`: 0 for a step, and for padding a number that softmax turns to 0.
    fn mask<B: Backend>(&self) -> Array<B> {
        let mask = self.places().map(|row| if row.is_some() { 0.0 } else { -1e9 });
        Array::new(mask.collect(), [self.0.len(), 1, self.longest()])
    }

    /// The sum of padded `values` times `shares`, which are `[sequences, 1, longest]`: `[sequences, columns]`.
    pub fn pool<B: Backend>(&self, shares: Array<B>, values: Array<B>) -> Array<B> {
        let (count, [_, columns]) = (self.0.len(), values.size());
        shares.matmul(values.reshape([count, self.longest(), columns])).reshape([count, columns])
    }

    pub fn mean<B: Backend>(&self, values: Array<B>) -> Array<B> {
        self.pool(self.mask().softmax(), values)
    }

    /// Of padded `states`, each sequence's last in the order of reading.
    pub fn last<B: Backend>(&self, states: Array<B>, direction: Direction) -> Array<B> {
        let longest = self.longest();
        let end = |rows: &Vec<usize>| if direction == Direction::Forward { rows.len() - 1 } else { 0 };
        states.select(self.0.iter().enumerate().map(|(at, rows)| at * longest + end(rows)))
    }

    /// `[sequences, columns]` for each time.
    fn by_time<B: Backend>(&self, x: Array<B>) -> Vec<Array<B>> {
        let at = |time| self.0.iter().map(move |rows| rows.get(time).copied().unwrap_or(0));
        x.select((0..self.longest()).flat_map(at)).unstack(self.longest())
    }

    /// The padded states that `step` gives at each time. It gets a way to clear the state of those yet to begin.
    fn scan<B: Backend>(
        &self,
        direction: Direction,
        mut step: impl FnMut(usize, &dyn Fn(Array<B>) -> Array<B>) -> Array<B>,
    ) -> Array<B> {
        let (count, longest) = (self.0.len(), self.longest());
        let backward = direction == Direction::Backward;
        let mut states = Vec::new();
        for turn in 0..longest {
            let time = if backward { longest - 1 - turn } else { turn };
            // Going forward, padding comes after every real step, so it reaches none of them.
            let clear = |state: Array<B>| match backward && self.0.iter().any(|rows| rows.len() <= time) {
                false => state,
                true => {
                    let [_, width] = state.size();
                    let begun = self.0.iter().flat_map(|rows| std::iter::repeat_n(f32::from(time < rows.len()), width));
                    state * Array::new(begun.collect(), [count, width])
                }
            };
            states.push(step(time, &clear));
        }
        if backward {
            states.reverse();
        }
        let [_, width] = states[0].size();
        Array::cat(states, 1).reshape([count * longest, width])
    }
}

pub fn lstm_layer(name: &'static str, inputs: usize, width: usize) -> Layer {
    (name, [4 * width, inputs + width])
}

pub fn gru_layers(direction: Direction, inputs: usize, width: usize) -> [Layer; 2] {
    let [gates, update] = direction.gru_names();
    [(gates, [2 * width, inputs + width]), (update, [width, inputs + width])]
}

pub fn encoder_layers(width: usize) -> [Layer; 4] {
    [("qkv", [3 * width, width]), ("mix", [width, width]), ("up", [2 * width, width]), ("down", [width, 2 * width])]
}

pub fn attention_layers(inputs: usize, width: usize) -> Vec<Layer> {
    let [forward, backward] = [Direction::Forward, Direction::Backward].map(|way| gru_layers(way, inputs, width));
    [forward, backward, [("attention", [width, 2 * width]), ("context", [1, width])]].concat()
}

pub struct Parameters<B: Backend>(pub BTreeMap<String, Array<B>>);

impl<B: Backend> Parameters<B> {
    pub fn new(weights: &Weights) -> Self {
        let arrays =
            weights.0.iter().map(|(name, m)| (name.clone(), Array::new(m.floats().into(), [m.rows, m.columns])));
        Self(arrays.collect())
    }

    /// The layer's weight, `[outputs, inputs]`, and its bias.
    pub fn layer(&self, name: &str) -> [Array<B>; 2] {
        ["weight", "bias"].map(|part| self.0[&format!("{name}.{part}")].clone())
    }

    pub fn linear(&self, name: &str, x: Array<B>) -> Array<B> {
        let [weight, bias] = self.layer(name);
        x.matmul(weight.swap(0, 1)) + bias
    }

    /// A layer over a step and a state: its answer to each time's steps, from one product, and its matrix for states.
    fn recurrent(&self, name: &str, x: Array<B>, sequences: &Sequences) -> (Vec<Array<B>>, Array<B>) {
        let [weight, bias] = self.layer(name);
        let ([_, inputs], [_, both]) = (x.size(), weight.size());
        let [for_steps, for_states] = [0..inputs, inputs..both].map(|part| weight.clone().narrow(1, part).swap(0, 1));
        (sequences.by_time(x.matmul(for_steps) + bias), for_states)
    }

    /// The padded hidden states.
    pub fn lstm(&self, name: &str, x: Array<B>, sequences: &Sequences, direction: Direction) -> Array<B> {
        let (steps, weight) = self.recurrent(name, x, sequences);
        let [mut hidden, mut cell] = [(); 2].map(|()| Array::zeros(sequences.0.len(), weight.size()[0]));
        sequences.scan(direction, |time, clear| {
            let gates = steps[time].clone() + hidden.clone().matmul(weight.clone());
            let [input, forget, update, output] = gates.split();
            cell = clear(forget.sigmoid() * cell.clone() + input.sigmoid() * update.tanh());
            hidden = output.sigmoid() * cell.clone().tanh();
            hidden.clone()
        })
    }

    /// The padded hidden states.
    pub fn gru(&self, x: Array<B>, sequences: &Sequences, direction: Direction) -> Array<B> {
        let [(gates, gate_weight), (updates, update_weight)] =
            direction.gru_names().map(|name| self.recurrent(name, x.clone(), sequences));
        let mut hidden = Array::zeros(sequences.0.len(), update_weight.size()[0]);
        sequences.scan(direction, |time, clear| {
            let [reset, take] = (gates[time].clone() + hidden.clone().matmul(gate_weight.clone())).sigmoid().split();
            let new = (updates[time].clone() + (reset * hidden.clone()).matmul(update_weight.clone())).tanh();
            hidden = clear(hidden.clone() + take * (new - hidden.clone()));
            hidden.clone()
        })
    }

    /// One pre-norm Transformer layer over padded `x`.
    pub fn encoder(
        &self,
        x: Array<B>,
        sequences: &Sequences,
        heads: usize,
        activation: fn(Array<B>) -> Array<B>,
    ) -> Array<B> {
        let (count, longest, [rows, width]) = (sequences.0.len(), sequences.longest(), x.size());
        let size = width / heads;
        let qkv = self.linear("qkv", x.clone().normalize()).split();
        let [queries, keys, values] = qkv.map(|part| part.reshape([count, longest, heads, size]).swap(1, 2));
        let queries = queries * Array::new(vec![(size as f32).sqrt().recip()], [1; 4]);
        let shares = (queries.matmul(keys.swap(2, 3)) + sequences.mask().reshape([count, 1, 1, longest])).softmax();
        let x = x + self.linear("mix", shares.matmul(values).swap(1, 2).reshape([rows, width]));
        x.clone() + self.linear("down", activation(self.linear("up", x.normalize())))
    }

    /// Each step's share of attention, after a bidirectional GRU has read them all: `[sequences, 1, longest]`.
    pub fn attention(&self, x: Array<B>, sequences: &Sequences) -> Array<B> {
        let states = [Direction::Forward, Direction::Backward].map(|way| self.gru(x.clone(), sequences, way));
        let keys = self.linear("attention", Array::cat(states.into(), 1)).tanh();
        (self.linear("context", keys).reshape([sequences.0.len(), 1, sequences.longest()]) + sequences.mask()).softmax()
    }
}
