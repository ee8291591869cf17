//! A Llama decoder, for the last hidden state of a prompt.
//!
//! A layer is read from disk, run over all the prompts and dropped, so memory holds one layer and not the model.

use std::path::Path;

use burn::{
    Tensor,
    tensor::{Device, TensorData, activation},
};
use serde::Deserialize;
use serde_json::Value;
use tala_model::Matrix;
use tala_train::{InFile, tensors::tensor};

use super::checkpoint::Checkpoint;
use crate::{Result, net::rows};

/// About how many tokens run at once.
const BATCH_TOKENS: usize = 512;

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    rms_norm_eps: f32,
    hidden_act: String,
    rope_theta: Option<f32>,
    /// The name before transformers 5, and since.
    rope_scaling: Option<Value>,
    rope_parameters: Option<Value>,
}

pub struct Llama {
    pub checkpoint: Checkpoint,
    config: Config,
    /// `model.`, unless it was saved without its language head.
    prefix: &'static str,
    /// Heads of keys and values, each shared by several of queries.
    shared_heads: usize,
    head_size: usize,
    theta: f32,
}

struct Layer {
    norms: [Tensor<2>; 2],
    /// These are `[inputs, outputs]`.
    qkv: [Tensor<2>; 3],
    mix: Tensor<2>,
    gate: Tensor<2>,
    up: Tensor<2>,
    down: Tensor<2>,
}

/// Keys and values, `[prompts, shared heads, tokens, head size]`.
type Memory = [Tensor<4>; 2];

impl Llama {
    pub fn open(name: &str, work: &Path) -> Result<Self> {
        let (checkpoint, config): (_, Config) = Checkpoint::open(name, "llama", work)?;
        let rope = config.rope_parameters.clone().or(config.rope_scaling.clone()).unwrap_or_default();
        let scaling = ["rope_type", "type"].iter().find_map(|name| rope[name].as_str()).unwrap_or("default");
        let heads = config.num_attention_heads;
        let shared_heads = config.num_key_value_heads.unwrap_or(heads);
        let head_size = config.head_dim.or(config.hidden_size.checked_div(heads)).unwrap_or(0);
        match () {
            () if scaling != "default" => Err(format!("its positions are scaled ({scaling}), and Llama 2's are not")),
            () if config.hidden_act != "silu" => Err(format!("it uses {}, and Llama uses silu", config.hidden_act)),
            () if checkpoint.names().any(|name| name.ends_with(".bias")) => Err("it has biases, unlike Llama".into()),
            () if heads == 0 || !heads.is_multiple_of(shared_heads) || head_size == 0 || head_size % 2 == 1 => {
                Err("the heads in config.json do not fit together".into())
            }
            () => Ok(()),
        }
        .in_file(&checkpoint.folder)?;
        let theta = rope["rope_theta"].as_f64().map(|theta| theta as f32).or(config.rope_theta).unwrap_or(10_000.0);
        let prefix = if checkpoint.names().any(|name| name.starts_with("model.")) { "model." } else { "" };
        Ok(Self { checkpoint, config, prefix, shared_heads, head_size, theta })
    }

    /// For each prompt, the last hidden state of its last token. Prompts of about one length should be neighbours.
    pub fn embed(&self, prompts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let Some(first) = prompts.first() else { return Ok(Vec::new()) };
        // No token sees a later one, so what all the prompts begin with is run once, and padding needs no mask.
        let common =
            |prompt: &&[u32]| prompt[..prompt.len() - 1].iter().zip(*first).take_while(|(a, b)| a == b).count();
        let shared = prompts.iter().map(common).min().unwrap_or(0);
        let rests: Vec<_> = prompts.iter().map(|prompt| &prompt[shared..]).collect();
        let longest = rests.iter().map(|rest| rest.len()).max().unwrap_or(1);
        let batches: Vec<_> = rests.chunks(BATCH_TOKENS.div_ceil(longest)).collect();

        let table = self.matrix("embed_tokens", None, self.config.hidden_size)?;
        if prompts.iter().copied().flatten().any(|&token| token as usize >= table.rows) {
            return Err("it has fewer tokens than config.json gives").in_file(&self.checkpoint.folder);
        }
        let mut start = (shared > 0).then(|| look_up(&table, &[&first[..shared]]));
        let mut states: Vec<_> = batches.iter().map(|batch| look_up(&table, batch)).collect();
        drop(table);
        for number in 0..self.config.num_hidden_layers {
            let layer = self.layer(number)?;
            let (next, memory) = start.map(|start| self.forward(&layer, start, None)).unzip();
            start = next;
            states = states.into_iter().map(|x| self.forward(&layer, x, memory.as_ref()).0).collect();
        }

        let gain = self.tensor("norm", 1, self.config.hidden_size)?;
        let last = |(batch, x): (&[&[u32]], Tensor<3>)| {
            let of = |(row, rest): (usize, &&[u32])| x.clone().narrow(0, row, 1).narrow(1, rest.len() - 1, 1);
            rows(self.norm(Tensor::cat(batch.iter().enumerate().map(of).collect(), 0).squeeze_dim(1), &gain))
        };
        Ok(batches.into_iter().zip(states).flat_map(last).collect())
    }

    fn matrix(&self, name: &str, rows: Option<usize>, columns: usize) -> Result<Matrix> {
        let matrix = self.checkpoint.matrix(&format!("{}{name}.weight", self.prefix))?;
        match matrix.columns == columns && rows.is_none_or(|rows| rows == matrix.rows) {
            true => Ok(matrix),
            false => {
                Err(format!("{name} does not have the size that config.json gives")).in_file(&self.checkpoint.folder)
            }
        }
    }

    fn tensor(&self, name: &str, rows: usize, columns: usize) -> Result<Tensor<2>> {
        Ok(tensor(self.matrix(name, Some(rows), columns)?.floats().into_owned(), rows))
    }

    fn layer(&self, number: usize) -> Result<Layer> {
        let Config { hidden_size: width, intermediate_size: inner, num_attention_heads: heads, .. } = self.config;
        let part = |name: &str, rows, columns| self.tensor(&format!("layers.{number}.{name}"), rows, columns);
        let linear = |name: &str, outputs, inputs| part(name, outputs, inputs).map(Tensor::transpose);
        let [all, shared] = [heads, self.shared_heads].map(|heads| heads * self.head_size);
        Ok(Layer {
            norms: [part("input_layernorm", 1, width)?, part("post_attention_layernorm", 1, width)?],
            qkv: [
                linear("self_attn.q_proj", all, width)?,
                linear("self_attn.k_proj", shared, width)?,
                linear("self_attn.v_proj", shared, width)?,
            ],
            mix: linear("self_attn.o_proj", width, all)?,
            gate: linear("mlp.gate_proj", inner, width)?,
            up: linear("mlp.up_proj", inner, width)?,
            down: linear("mlp.down_proj", width, inner)?,
        })
    }

    fn norm(&self, x: Tensor<2>, gain: &Tensor<2>) -> Tensor<2> {
        x.clone() * (x.square().mean_dim(1) + self.config.rms_norm_eps).sqrt().recip() * gain.clone()
    }

    /// `x` is `[prompts, tokens, width]`, and follows the one prompt that `earlier` remembers.
    fn forward(&self, layer: &Layer, x: Tensor<3>, earlier: Option<&Memory>) -> (Tensor<3>, Memory) {
        let ([count, tokens, width], size) = (x.dims(), self.head_size);
        let (heads, from) = (self.config.num_attention_heads, earlier.map_or(0, |[keys, _]| keys.dims()[2]));
        let x = x.reshape([count * tokens, width]);
        let normal = self.norm(x.clone(), &layer.norms[0]);
        let [queries, keys, values] = layer.qkv.clone().map(|weight| {
            let heads = weight.dims()[1] / size;
            normal.clone().matmul(weight).reshape([count, tokens, heads, size]).swap_dims(1, 2)
        });
        let mut memory = [self.rotate(keys, from), values];
        for (own, earlier) in memory.iter_mut().zip(earlier.into_iter().flatten()) {
            *own = Tensor::cat(vec![earlier.clone().repeat_dim(0, count), own.clone()], 2);
        }

        // The queries that share a head of keys go through it as one long matrix.
        let rows = heads / self.shared_heads * tokens;
        let queries = self.rotate(queries, from).reshape([count, self.shared_heads, rows, size]);
        let is_later =
            |row: usize| (0..from + tokens).map(move |key| if key > from + row % tokens { -1e30 } else { 0.0 });
        let mask = tensor((0..rows).flat_map(is_later), rows).reshape([1, 1, rows, from + tokens]);
        let scores = queries.matmul(memory[0].clone().transpose()) / (size as f32).sqrt() + mask;
        let mixed = activation::softmax(scores, 3).matmul(memory[1].clone()).reshape([count, heads, tokens, size]);
        let x = x + mixed.swap_dims(1, 2).reshape([count * tokens, heads * size]).matmul(layer.mix.clone());

        let normal = self.norm(x.clone(), &layer.norms[1]);
        let hidden = activation::silu(normal.clone().matmul(layer.gate.clone())) * normal.matmul(layer.up.clone());
        ((x + hidden.matmul(layer.down.clone())).reshape([count, tokens, width]), memory)
    }

    /// Rotary positions, where value `n` of a head turns with value `n + size / 2`.
    fn rotate(&self, x: Tensor<4>, from: usize) -> Tensor<4> {
        let ([_, _, tokens, size], half) = (x.dims(), self.head_size / 2);
        let speeds: Vec<_> = (0..half).map(|pair| self.theta.powf(-(pair as f32) / half as f32)).collect();
        let angles = (from..from + tokens).flat_map(|at| speeds.iter().map(move |speed| at as f32 * speed));
        let angles = tensor(angles, tokens).reshape([1, 1, tokens, size / 2]);
        let (cos, sin) = (angles.clone().cos(), angles.sin());
        let [a, b] = [0, half].map(|start| x.clone().narrow(3, start, half));
        Tensor::cat(vec![a.clone() * cos.clone() - b.clone() * sin.clone(), b * cos + a * sin], 3)
    }
}

/// `[prompts, longest, width]`, padded at the end.
fn look_up(table: &Matrix, prompts: &[&[u32]]) -> Tensor<3> {
    let (longest, mut values) = (prompts.iter().map(|prompt| prompt.len()).max().unwrap_or(0), Vec::new());
    for prompt in prompts {
        (0..longest).for_each(|at| table.push_row(prompt[at.min(prompt.len() - 1)] as usize, &mut values));
    }
    Tensor::from_data(TensorData::new(values, [prompts.len(), longest, table.columns]), &Device::flex())
}
