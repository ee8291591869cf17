//! Each post gets a chance of each class, and a person gets the mean of their posts' under attention.

use burn::Tensor;
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use tala_model::{
    Matrix, Weights,
    operators::Tensors,
    timeline::{
        Array,
        layers::{Sequences, attention_layers},
    },
};
use tala_train::{
    learner::{Training, parameters},
    tensors::floats,
};

use crate::{
    net::{Classifier, Dropout, convolution, random, rows, tensor},
    words::Vectors,
};

/// In each direction, as in the hierarchical attention network that the paper follows.
const HIDDEN: usize = 50;
const DROPOUT: f32 = 0.5;

pub struct Network {
    /// Each person's posts, oldest first.
    pub people: Vec<Vec<Vec<u32>>>,
    pub vectors: Vectors,
}

/// What the network made of one person. Chances are of label 1.
#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub chance: f32,
    pub posts: Vec<f32>,
    pub attention: Vec<f32>,
}

impl Network {
    /// The people's chances `[people, 2]`, their posts' `[posts, 2]`, and the attention `[people, 1, longest]`.
    fn forward(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> [Array<Training>; 3] {
        let parameters = parameters(weights);
        let people = Sequences::packed(items.iter().map(|&at| self.people[at].len()));
        let (words, posts) = self.vectors.gather(items.iter().flat_map(|&at| &self.people[at]).map(Vec::as_slice));
        let encoded = dropout.apply(convolution::encode(&parameters, &words, &posts), DROPOUT);
        let chances = parameters.linear("classes", encoded).softmax();
        let attention = parameters.attention(chances.clone(), &people);
        [people.pool(attention.clone(), people.pad(chances.clone())), chances, attention]
    }

    pub fn read(&self, weights: &Tensors, person: usize) -> Reading {
        let [chance, posts, attention] = self.forward(weights, &[person], &mut Dropout::default());
        Reading {
            chance: rows(tensor(chance))[0][1],
            posts: rows(tensor(posts)).iter().map(|chances| chances[1]).collect(),
            attention: floats(tensor::<3>(attention)),
        }
    }
}

impl Classifier for Network {
    fn start(&self, rng: &mut Rng) -> Weights {
        let layers = convolution::layers(self.vectors.width).into_iter().chain(attention_layers(2, HIDDEN));
        let mut weights = random(layers.chain([("classes", [2, convolution::OUTPUTS])]), rng);
        // Pooled filters are all large and positive, so random weights would start every post far into one class.
        let silent = Matrix::float(convolution::OUTPUTS, vec![0.0; 2 * convolution::OUTPUTS]);
        weights.0.insert("classes.weight".into(), silent);
        weights
    }

    /// The chances sum to 1, so their logarithms are logits.
    fn logits(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> Tensor<2> {
        let [chances, ..] = self.forward(weights, items, dropout);
        (tensor::<2>(chances) + 1e-7).log()
    }
}
