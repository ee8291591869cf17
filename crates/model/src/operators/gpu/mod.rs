//! The operators on burn's wgpu back end, as fused WebGPU shaders. Weights stay quantized in the GPU's memory.

mod kernel;

use burn::{Tensor, tensor::Device};
use cubecl::server::Handle;
use kernel::{Program, Queue, Shader, buffer};

use super::{Activation, Operators, pair};
use crate::{Batch, Values, Weights, names};

/// As in `linear.wgsl`.
const TILE: [usize; 2] = [128, 64];
/// As in the other shaders.
const WORKGROUP: usize = 64;

#[derive(Clone)]
pub struct Gpu(Queue);

impl Gpu {
    pub fn new(device: &Device) -> Self {
        Self(Queue::new(device))
    }

    fn upload_pair(&self, weights: &Weights, name: &str, first: &str) -> Handle {
        let (first, bias) = pair(|name| &weights[name], name, first);
        self.0.upload(&[first.floats(), bias.floats()].concat())
    }
}

pub struct Embedding {
    levels: Handle,
    scales: Handle,
    positions: Handle,
}

pub struct Linear {
    levels: Handle,
    scales_and_bias: Handle,
    outputs: usize,
}

pub struct Norm {
    gain_and_bias: Handle,
    width: usize,
    epsilon: f32,
}

impl Norm {
    fn shader(&self, program: Program) -> Shader {
        program.with(&[("WIDTH", &self.width), ("EPSILON", &format_args!("{:e}", self.epsilon))])
    }
}

pub struct Layout {
    /// For each token: its id, and the first and the past-last token of its passage.
    tokens: Handle,
    offsets: Handle,
    token_count: usize,
    passages: usize,
}

impl Operators for Gpu {
    type Weights = Weights;
    type Embedding = Embedding;
    type Linear = Linear;
    type Norm = Norm;
    type Head = (Handle, usize);
    type Layout = Layout;

    /// The widest activation of the largest supported network stays within WebGPU's 128 MiB for one binding.
    const BATCH_TOKENS: usize = 8000;
    const NEEDS_PROBE: bool = true;

    fn prepare(&self, weights: Weights) -> Weights {
        weights
    }

    fn load_embedding(&self, weights: &Weights) -> Embedding {
        let Values::Int4 { levels, scales } = &weights[names::TOKENS].values else {
            panic!("the table is not quantized")
        };
        let positions = self.0.upload(&weights[names::POSITIONS].floats());
        Embedding { levels: self.0.upload(levels), scales: self.0.upload(scales), positions }
    }

    fn load_linear(&self, weights: &Weights, name: &str) -> Linear {
        let (weight, bias) = pair(|name| &weights[name], name, "weight");
        let Values::Int8 { levels, scales } = &weight.values else { panic!("{name} is not quantized") };
        let mut by_input = Vec::with_capacity(levels.len());
        (0..weight.columns).for_each(|input| by_input.extend(levels[input..].iter().step_by(weight.columns)));
        Linear {
            levels: self.0.upload::<i8>(&by_input),
            scales_and_bias: self.0.upload(&[scales, &*bias.floats()].concat()),
            outputs: weight.rows,
        }
    }

    fn load_norm(&self, weights: &Weights, name: &str, epsilon: f32) -> Norm {
        let width = weights[names::TOKENS].columns;
        Norm { gain_and_bias: self.upload_pair(weights, name, "gain"), width, epsilon }
    }

    fn load_head(&self, weights: &Weights) -> Self::Head {
        (self.upload_pair(weights, names::HEAD, "weight"), crate::Scores::COUNT)
    }

    fn lay_out(&self, batch: &Batch) -> Layout {
        let tokens = batch.offsets().windows(2).flat_map(|bounds| {
            batch.tokens()[bounds[0] as usize..bounds[1] as usize].iter().map(|&id| [id, bounds[0], bounds[1]])
        });
        Layout {
            tokens: self.0.upload(&tokens.collect::<Vec<_>>()),
            offsets: self.0.upload(batch.offsets()),
            token_count: batch.tokens().len(),
            passages: batch.lengths().len(),
        }
    }

    fn embed(&self, layout: &Layout, Embedding { levels, scales, positions }: &Embedding, norm: &Norm) -> Tensor<2> {
        let inputs = [&layout.tokens, levels, scales, positions, &norm.gain_and_bias];
        self.0.run(norm.shader(Program::Embed), &inputs, [layout.token_count, norm.width], [layout.token_count, 1])
    }

    fn linear(&self, x: Tensor<2>, linear: &Linear, activation: Activation) -> Tensor<2> {
        let ([rows, inputs], outputs) = (x.dims(), linear.outputs);
        let gelu = activation == Activation::Gelu;
        let shader = Program::Linear.with(&[("INPUTS", &inputs), ("OUTPUTS", &outputs), ("GELU", &gelu)]);
        let inputs = [&buffer(x), &linear.levels, &linear.scales_and_bias];
        self.0.run(shader, &inputs, [rows, outputs], [outputs / TILE[1], rows.div_ceil(TILE[0])])
    }

    fn add_and_norm(&self, x: Tensor<2>, residual: Tensor<2>, norm: &Norm) -> Tensor<2> {
        let size = x.dims();
        let inputs = [&buffer(x), &buffer(residual), &norm.gain_and_bias];
        self.0.run(norm.shader(Program::AddAndNorm), &inputs, size, [size[0], 1])
    }

    fn attend(&self, qkv: Tensor<2>, layout: &Layout, heads: usize) -> Tensor<2> {
        let (rows, width) = (layout.token_count, qkv.dims()[1] / 3);
        let shader = Program::Attend.with(&[("WIDTH", &width), ("HEADS", &heads)]);
        self.0.run(shader, &[&buffer(qkv), &layout.tokens], [rows, width], [rows.div_ceil(WORKGROUP), heads])
    }

    fn pool(&self, x: Tensor<2>, layout: &Layout) -> Tensor<2> {
        let (rows, [_, width]) = (layout.passages, x.dims());
        let shader = Program::Pool.with(&[("WIDTH", &width)]);
        self.0.run(shader, &[&buffer(x), &layout.offsets], [rows, width], [width / WORKGROUP, rows])
    }

    fn project(&self, x: Tensor<2>, (weights, outputs): &Self::Head) -> Tensor<2> {
        let [rows, width] = x.dims();
        let shader = Program::Project.with(&[("WIDTH", &width), ("OUTPUTS", outputs)]);
        self.0.run(shader, &[&buffer(x), weights], [rows, *outputs], [rows.div_ceil(WORKGROUP), *outputs])
    }
}
