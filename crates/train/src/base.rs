//! The pretrained BERT encoder that training starts from.

use std::{fs, path::Path};

use serde::Deserialize;
use tala_model::{Matrix, Scores, Shape, Weights, names};

use crate::{Error, error::InFile, hub};

/// No passage is longer, so the rest of the position table is dropped.
const MOST_POSITIONS: usize = 128;

/// Our name for each part of a layer, its name in the checkpoint, and our name for its first weight.
const LAYER_PARTS: [(&str, &str, &str); 5] = [
    (names::MIX, "attention.output.dense", "weight"),
    (names::MIX_NORM, "attention.output.LayerNorm", "gain"),
    (names::UP, "intermediate.dense", "weight"),
    (names::DOWN, "output.dense", "weight"),
    (names::DOWN_NORM, "output.LayerNorm", "gain"),
];

/// A network in floats, with its vocabulary.
#[derive(Clone)]
pub struct Encoder {
    pub shape: Shape,
    pub pieces: Vec<String>,
    pub weights: Weights,
}

/// `config.json`
#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    pub hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f32,
    max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
}

impl Config {
    pub fn shape(&self, vocabulary: usize) -> Shape {
        Shape {
            vocabulary,
            positions: self.max_position_embeddings.min(MOST_POSITIONS),
            width: self.hidden_size,
            heads: self.num_attention_heads,
            feed_forward: self.intermediate_size,
            layers: self.num_hidden_layers,
            epsilon: self.layer_norm_eps,
        }
    }
}

impl Encoder {
    /// `name` is a folder with `config.json`, `vocab.txt` and `model.safetensors`, or a model on Hugging Face, which
    /// is kept under `cache`. The head starts at zero.
    pub fn load(name: &str, cache: &Path) -> Result<Self, Error> {
        let locate = |file| hub::locate(name, file, cache);
        let path = locate("config.json")?;
        let config: Config = serde_json::from_slice(&fs::read(&path).in_file(&path)?).in_file(&path)?;
        if (config.model_type.as_str(), config.hidden_act.as_str()) != ("bert", "gelu") {
            let cause =
                format!("this is a {} with {}; Tala takes a bert with gelu", config.model_type, config.hidden_act);
            return Err(cause).in_file(&path);
        }
        let path = locate("vocab.txt")?;
        let pieces: Vec<_> = fs::read_to_string(&path).in_file(&path)?.lines().map(str::to_owned).collect();
        let shape = config.shape(pieces.len());
        shape.check()?;
        let path = locate("model.safetensors")?;
        let checkpoint = Weights::from_bytes(&fs::read(&path).in_file(&path)?).in_file(&path)?;
        let weights = rename(&checkpoint, &shape).in_file(&path)?;
        match shape.misfit(&weights, false) {
            Some(name) => {
                Err(format!("{name} does not have the size that config.json and vocab.txt give")).in_file(&path)
            }
            None => Ok(Self { shape, pieces, weights }),
        }
    }

    /// A shallower network of the given layers, in that order.
    pub fn keep_layers(&self, layers: &[usize]) -> Self {
        let shared = self.weights.0.iter().filter(|(name, _)| !name.starts_with("layers."));
        let mut weights: Weights = shared.map(|(name, matrix)| (name.clone(), matrix.clone())).collect();
        for (new, &old) in layers.iter().enumerate() {
            let prefix = names::in_layer(old, "");
            let renamed =
                self.weights.0.iter().filter_map(|(name, matrix)| {
                    Some((names::in_layer(new, name.strip_prefix(&prefix)?), matrix.clone()))
                });
            weights.0.extend(renamed);
        }
        Self { shape: Shape { layers: layers.len(), ..self.shape.clone() }, pieces: self.pieces.clone(), weights }
    }
}

/// From the names of transformers' BERT to the network's own.
pub fn rename(checkpoint: &Weights, shape: &Shape) -> Result<Weights, String> {
    let get = |name: &str| {
        let old_style = name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let spellings = [name.to_owned(), format!("bert.{name}"), format!("bert.{old_style}")];
        spellings.iter().find_map(|name| checkpoint.0.get(name)).ok_or_else(|| format!("it has no f32 tensor {name}"))
    };
    let width = shape.width;
    let mut weights = Weights::default();
    let mut put = |name: String, matrix: Matrix| weights.0.insert(name, matrix);

    put(names::TOKENS.into(), get("embeddings.word_embeddings.weight")?.clone());
    // A passage is always the first segment, so that segment's vector is folded into the positions.
    let segments = get("embeddings.token_type_embeddings.weight")?.floats();
    let positions = get("embeddings.position_embeddings.weight")?.floats();
    let folded =
        positions.iter().zip(segments.iter().take(width).cycle()).map(|(position, segment)| position + segment);
    put(names::POSITIONS.into(), Matrix::float(width, folded.take(shape.positions * width).collect()));

    let mut pairs = vec![(names::EMBEDDING_NORM.to_owned(), "embeddings.LayerNorm".to_owned(), "gain")];
    for layer in 0..shape.layers {
        let theirs = |part: &str| format!("encoder.layer.{layer}.{part}");
        pairs.extend(LAYER_PARTS.map(|(ours, part, first)| (names::in_layer(layer, ours), theirs(part), first)));
        for (part, columns) in [("weight", width), ("bias", 3 * width)] {
            let mut joined = Vec::new();
            for which in ["query", "key", "value"] {
                joined.extend_from_slice(&get(&theirs(&format!("attention.self.{which}.{part}")))?.floats());
            }
            put(format!("{}.{part}", names::in_layer(layer, names::QKV)), Matrix::float(columns, joined));
        }
    }
    for (ours, theirs, first) in pairs {
        put(format!("{ours}.{first}"), get(&format!("{theirs}.weight"))?.clone());
        put(format!("{ours}.bias"), get(&format!("{theirs}.bias"))?.clone());
    }

    put(format!("{}.weight", names::HEAD), Matrix::float(width, vec![0.0; Scores::COUNT * width]));
    // Symptoms are rare, so the head starts by saying so.
    let bias = (0..Scores::COUNT).map(|output| if output == 0 { -1.0 } else { -3.0 });
    put(format!("{}.bias", names::HEAD), Matrix::float(Scores::COUNT, bias.collect()));
    Ok(weights)
}
