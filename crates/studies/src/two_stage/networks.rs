//! The paper's networks, over fixed word vectors.

use burn::Tensor;
use fastrand::Rng;
use tala_model::{
    Weights,
    operators::Tensors,
    timeline::{
        Array,
        layers::{Direction, gru_layers, lstm_layer},
    },
};
use tala_train::learner::parameters;

use super::Inputs;
use crate::net::{Classifier, Dropout, convolution, random, stack, tensor};

const HIDDEN: usize = 64;
/// Of the word vectors, and of the post's.
const DROPOUT: [f32; 2] = [0.2, 0.3];
const LSTMS: [(&str, Direction); 2] = [("forward", Direction::Forward), ("backward", Direction::Backward)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Architecture {
    Cnn,
    BiLstm,
    BiLstmWithDropout,
    Gru,
    /// With dropout, and the features beside its last states.
    BiLstmWithFeatures,
}

impl Architecture {
    pub const ALL: [Self; 5] = [Self::Cnn, Self::BiLstm, Self::BiLstmWithDropout, Self::Gru, Self::BiLstmWithFeatures];

    pub fn name(self) -> &'static str {
        ["CNN", "BiLSTM", "BiLSTM with dropout", "GRU", "BiLSTM with dropout and features"][self as usize]
    }
}

pub struct Network<'a> {
    pub architecture: Architecture,
    pub inputs: &'a Inputs,
    pub classes: usize,
}

impl Classifier for Network<'_> {
    fn start(&self, rng: &mut Rng) -> Weights {
        let width = self.inputs.vectors.width;
        let lstms = LSTMS.map(|(name, _)| lstm_layer(name, width, HIDDEN)).to_vec();
        let (layers, outputs) = match self.architecture {
            Architecture::Cnn => (convolution::layers(width).to_vec(), convolution::OUTPUTS),
            Architecture::Gru => (gru_layers(Direction::Forward, width, HIDDEN).to_vec(), HIDDEN),
            Architecture::BiLstm | Architecture::BiLstmWithDropout => (lstms, 2 * HIDDEN),
            Architecture::BiLstmWithFeatures => (lstms, 2 * HIDDEN + self.inputs.features[0].len()),
        };
        random(layers.into_iter().chain([("head", [self.classes, outputs])]), rng)
    }

    fn logits(&self, weights: &Tensors, items: &[usize], dropout: &mut Dropout) -> Tensor<2> {
        let parameters = parameters(weights);
        let drops = matches!(self.architecture, Architecture::BiLstmWithDropout | Architecture::BiLstmWithFeatures);
        let [of_words, of_posts] = if drops { DROPOUT } else { [0.0; 2] };
        let (words, posts) = self.inputs.vectors.gather(items.iter().map(|&at| &*self.inputs.texts[at]));
        let words = dropout.apply(words, of_words);
        let summary = match self.architecture {
            Architecture::Cnn => convolution::encode(&parameters, &words, &posts),
            Architecture::Gru => posts.last(parameters.gru(words, &posts, Direction::Forward), Direction::Forward),
            _ => {
                let ends = LSTMS.map(|(name, way)| posts.last(parameters.lstm(name, words.clone(), &posts, way), way));
                Array::cat(ends.into(), 1)
            }
        };
        let mut summary = dropout.apply(summary, of_posts);
        if self.architecture == Architecture::BiLstmWithFeatures {
            summary = Array::cat(vec![summary, stack(items.iter().map(|&at| &self.inputs.features[at]))], 1);
        }
        tensor(parameters.linear("head", summary))
    }

    fn length(&self, item: usize) -> usize {
        self.inputs.texts[item].len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{net::assert_batches_change_nothing, words::Vectors};

    #[test]
    fn a_post_gets_the_same_answer_alone_and_padded() {
        let vectors = Vectors { width: 4, values: (0..24).map(|at| (at / 4 * at) as f32 % 1.7).collect() };
        let texts = vec![vec![1, 2], vec![], vec![5, 4, 3, 2, 1, 0, 3], vec![3, 3, 4]];
        let inputs = Inputs { texts, vectors, features: (0..4).map(|at| vec![at as f32]).collect() };
        for architecture in Architecture::ALL {
            assert_batches_change_nothing(&Network { architecture, inputs: &inputs, classes: 2 }, 4);
        }
    }
}
