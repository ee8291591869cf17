//! The network, written once: a BERT encoder, mean-pooled, under one head for both stages.

use burn::Tensor;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Scores, Values, Weights,
    operators::{Activation, Operators},
};

/// The names of the weights. A norm has `.gain` and `.bias` after its name, and a linear layer `.weight` and `.bias`.
pub mod names {
    pub const TOKENS: &str = "tokens";
    pub const POSITIONS: &str = "positions";
    pub const EMBEDDING_NORM: &str = "embedding_norm";
    pub const HEAD: &str = "head";

    pub const QKV: &str = "qkv";
    pub const MIX: &str = "mix";
    pub const MIX_NORM: &str = "mix_norm";
    pub const UP: &str = "up";
    pub const DOWN: &str = "down";
    pub const DOWN_NORM: &str = "down_norm";

    pub fn in_layer(layer: usize, part: &str) -> String {
        format!("layers.{layer}.{part}")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub vocabulary: usize,
    /// The most tokens in a passage.
    pub positions: usize,
    pub width: usize,
    pub heads: usize,
    pub feed_forward: usize,
    pub layers: usize,
    pub epsilon: f32,
}

/// What a weight is for, which decides how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The token table, in 4 bits.
    Table,
    /// An encoder layer's matrix, in 8 bits.
    Linear,
    /// Kept as floats.
    Small,
}

impl Shape {
    /// Every weight's name, role and `[rows, columns]`.
    pub fn weights(&self) -> Vec<(String, Role, [usize; 2])> {
        let Self { width, feed_forward, .. } = *self;
        let norm = |name: &str| ["gain", "bias"].map(|part| (format!("{name}.{part}"), Role::Small, [1, width]));
        let linear = |name: &str, role, outputs, inputs| {
            [(format!("{name}.weight"), role, [outputs, inputs]), (format!("{name}.bias"), Role::Small, [1, outputs])]
        };
        let mut all = vec![
            (names::TOKENS.to_owned(), Role::Table, [self.vocabulary, width]),
            (names::POSITIONS.to_owned(), Role::Small, [self.positions, width]),
        ];
        all.extend(norm(names::EMBEDDING_NORM));
        for layer in 0..self.layers {
            let name = |part| names::in_layer(layer, part);
            all.extend(linear(&name(names::QKV), Role::Linear, 3 * width, width));
            all.extend(linear(&name(names::MIX), Role::Linear, width, width));
            all.extend(norm(&name(names::MIX_NORM)));
            all.extend(linear(&name(names::UP), Role::Linear, feed_forward, width));
            all.extend(linear(&name(names::DOWN), Role::Linear, width, feed_forward));
            all.extend(norm(&name(names::DOWN_NORM)));
        }
        all.extend(linear(names::HEAD, Role::Small, Scores::COUNT, width));
        all
    }

    /// Whether the tuned operators can run this shape.
    pub fn check(&self) -> Result<(), Error> {
        let tiles = |size: usize| size > 0 && size.is_multiple_of(64);
        let head_fits = [16, 32, 64].iter().any(|size| self.heads.checked_mul(*size) == Some(self.width));
        if tiles(self.width) && self.width <= 1024 && tiles(self.feed_forward) && head_fits && self.positions >= 32 {
            return Ok(());
        }
        let needs = "widths that are multiples of 64, up to 1,024, heads of 16, 32 or 64 values, and 32 positions";
        Err(Error::Unsupported(format!("it needs {needs}, and has {self:?}")))
    }

    /// The first weight that is missing, has another size or, if `quantized`, is not stored as its role asks.
    pub fn misfit(&self, weights: &Weights, quantized: bool) -> Option<String> {
        let fits = |name: &str, role, size| {
            weights.0.get(name).is_some_and(|matrix| {
                let stored_right = match role {
                    Role::Table => matches!(matrix.values, Values::Int4 { .. }),
                    Role::Linear => matches!(matrix.values, Values::Int8 { .. }),
                    Role::Small => true,
                };
                [matrix.rows, matrix.columns] == size && (stored_right || !quantized)
            })
        };
        self.weights().into_iter().find(|(name, role, size)| !fits(name, *role, *size)).map(|(name, ..)| name)
    }
}

/// Passages packed end to end, so that no work goes to padding.
#[derive(Clone, Debug)]
pub struct Batch {
    tokens: Vec<u32>,
    offsets: Vec<u32>,
}

impl Batch {
    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// Passage `p` holds tokens `offsets[p]..offsets[p + 1]`.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    pub fn lengths(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.offsets.windows(2).map(|bounds| (bounds[1] - bounds[0]) as usize)
    }

    /// Each token's place in its passage.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.lengths().flat_map(|length| 0..length)
    }
}

impl<P: AsRef<[u32]>> FromIterator<P> for Batch {
    fn from_iter<I: IntoIterator<Item = P>>(passages: I) -> Self {
        let mut batch = Self { tokens: Vec::new(), offsets: vec![0] };
        for passage in passages {
            batch.tokens.extend(passage.as_ref());
            batch.offsets.push(batch.tokens.len() as u32);
        }
        batch
    }
}

pub struct Output {
    /// `[passages, width]`
    pub embeddings: Tensor<2>,
    /// `[passages, Scores::COUNT]`
    pub logits: Tensor<2>,
}

pub struct Network<O: Operators> {
    operators: O,
    heads: usize,
    embedding: O::Embedding,
    embedding_norm: O::Norm,
    layers: Vec<Layer<O>>,
    head: O::Head,
}

struct Layer<O: Operators> {
    qkv: O::Linear,
    mix: O::Linear,
    mix_norm: O::Norm,
    up: O::Linear,
    down: O::Linear,
    down_norm: O::Norm,
}

impl<O: Operators> Network<O> {
    /// `weights` must fit `shape`: see [`Shape::misfit`].
    pub fn new(operators: O, shape: &Shape, weights: &O::Weights) -> Self {
        let norm = |name: &str| operators.load_norm(weights, name, shape.epsilon);
        let layer = |layer| {
            let linear = |part| operators.load_linear(weights, &names::in_layer(layer, part));
            Layer {
                qkv: linear(names::QKV),
                mix: linear(names::MIX),
                mix_norm: norm(&names::in_layer(layer, names::MIX_NORM)),
                up: linear(names::UP),
                down: linear(names::DOWN),
                down_norm: norm(&names::in_layer(layer, names::DOWN_NORM)),
            }
        };
        Self {
            heads: shape.heads,
            embedding: operators.load_embedding(weights),
            embedding_norm: norm(names::EMBEDDING_NORM),
            layers: (0..shape.layers).map(layer).collect(),
            head: operators.load_head(weights),
            operators,
        }
    }

    pub fn forward(&self, batch: &Batch) -> Output {
        let ops = &self.operators;
        let layout = ops.lay_out(batch);
        let mut x = ops.embed(&layout, &self.embedding, &self.embedding_norm);
        for layer in &self.layers {
            let attended = ops.attend(ops.linear(x.clone(), &layer.qkv, Activation::None), &layout, self.heads);
            x = ops.add_and_norm(ops.linear(attended, &layer.mix, Activation::None), x, &layer.mix_norm);
            let hidden = ops.linear(x.clone(), &layer.up, Activation::Gelu);
            x = ops.add_and_norm(ops.linear(hidden, &layer.down, Activation::None), x, &layer.down_norm);
        }
        let embeddings = ops.pool(x, &layout);
        Output { logits: ops.project(embeddings.clone(), &self.head), embeddings }
    }
}
