//! Compares each tuned operator with the plain one. It is here, not in a test, because wasm and WebGPU need a browser.

use burn::{
    Tensor,
    tensor::{Device, TensorData},
};
use fastrand::Rng;

use super::{Activation, Operators, Plain};
use crate::{Batch, Error, Matrix, Network, Role, Shape, Values, Weights, look::read, names};

/// Each operator's name and its largest error, as a share of its largest output, on a shape drawn from `seed`.
pub async fn errors<O: Operators + Clone>(
    tuned: &O,
    device: &Device,
    seed: u64,
) -> Result<Vec<(&'static str, f32)>, Error> {
    let mut rng = Rng::with_seed(seed);
    let width = 64 * rng.usize(1..=3);
    let shape = Shape {
        vocabulary: 50,
        positions: 40,
        width,
        heads: width / (16 << rng.usize(0..3)),
        feed_forward: 64 * rng.usize(1..=4),
        layers: 2,
        epsilon: 1e-3,
    };
    let weights = random_weights(&shape, &mut rng);
    let passage = |rng: &mut Rng| (0..rng.usize(1..=shape.positions)).map(|_| rng.u32(..50)).collect::<Vec<_>>();
    let batch: Batch = (0..rng.usize(1..12)).map(|_| passage(&mut rng)).collect();

    let expected = outputs(Plain::new(Device::flex()), &Device::flex(), &shape, &weights, &batch, rng.clone());
    let mut errors = Vec::new();
    for ((name, expected), (_, got)) in
        expected.into_iter().zip(outputs(tuned.clone(), device, &shape, &weights, &batch, rng))
    {
        let same_size = expected.dims() == got.dims();
        let (expected, got) = (read(expected).await?, read(got).await?);
        let largest =
            |values: &mut dyn Iterator<Item = f32>| values.map(f32::abs).max_by(f32::total_cmp).unwrap_or(f32::NAN);
        let error = largest(&mut expected.iter().zip(got).map(|(a, b)| a - b)) / largest(&mut expected.iter().copied());
        errors.push((name, if same_size { error } else { f32::NAN }));
    }
    Ok(errors)
}

fn outputs<O: Operators>(
    ops: O,
    device: &Device,
    shape: &Shape,
    weights: &Weights,
    batch: &Batch,
    mut rng: Rng,
) -> [(&'static str, Tensor<2>); 8] {
    let weights = ops.prepare(weights.clone());
    let mut input = |columns: usize| {
        let size = [batch.tokens().len(), columns];
        Tensor::from_data(TensorData::new(uniform(&mut rng, size[0] * columns, 2.0), size), device)
    };
    let layout = ops.lay_out(batch);
    let norm = ops.load_norm(&weights, names::EMBEDDING_NORM, shape.epsilon);
    let linear = |part| ops.load_linear(&weights, &names::in_layer(0, part));
    [
        ("embed", ops.embed(&layout, &ops.load_embedding(&weights), &norm)),
        ("linear", ops.linear(input(shape.feed_forward), &linear(names::DOWN), Activation::None)),
        ("linear with GELU", ops.linear(input(shape.width), &linear(names::UP), Activation::Gelu)),
        ("add and norm", ops.add_and_norm(input(shape.width), input(shape.width), &norm)),
        ("attend", ops.attend(input(3 * shape.width), &layout, shape.heads)),
        ("pool", ops.pool(input(shape.width), &layout)),
        ("project", ops.project(input(shape.width), &ops.load_head(&weights))),
        ("network", Network::new(ops, shape, &weights).forward(batch).embeddings),
    ]
}

fn uniform(rng: &mut Rng, count: usize, reach: f32) -> Vec<f32> {
    (0..count).map(|_| (2.0 * rng.f32() - 1.0) * reach).collect()
}

fn random_weights(shape: &Shape, rng: &mut Rng) -> Weights {
    let matrix = |(name, role, [rows, columns]): (String, Role, [usize; 2])| {
        let count = rows * columns;
        let mut scales = |size: f32| (0..rows).map(|_| (0.5 + rng.f32()) * size).collect();
        let values = match role {
            Role::Table => Values::Int4 { scales: scales(0.1), levels: (0..count / 2).map(|_| rng.u8(..)).collect() },
            Role::Linear => Values::Int8 { scales: scales(1e-3), levels: (0..count).map(|_| rng.i8(-127..)).collect() },
            Role::Small => Values::Float(uniform(rng, count, 1.0)),
        };
        (name, Matrix { rows, columns, values })
    };
    shape.weights().into_iter().map(matrix).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operators::Cpu;

    #[test]
    fn the_cpu_operators_match_the_plain_ones() {
        for seed in 0..24 {
            for (name, error) in futures::executor::block_on(errors(&Cpu, &Device::flex(), seed)).unwrap() {
                // Only the linear layers round their inputs.
                let allowed = if name.starts_with("linear") || name == "network" { 0.025 } else { 1e-4 };
                assert!(error < allowed, "{name} is off by {error} with seed {seed}");
            }
        }
    }
}
