//! The port of BERT against vectors from the original implementation. See `fixtures/README.md`.

use std::{fs, path::Path};

use burn::tensor::Device;
use serde::Deserialize;
use tala_model::{
    Batch, Network,
    operators::{Cpu, Operators, Plain},
    text::{Tokenizer, normalize},
};
use tala_train::{base::Encoder, quantize};

#[derive(Deserialize)]
struct Reference {
    text: String,
    tokens: Vec<u32>,
    embedding: Vec<f32>,
}

fn embed<O: Operators>(operators: O, encoder: &Encoder, batch: &Batch) -> Vec<f32> {
    let weights = operators.prepare(encoder.weights.clone());
    Network::new(operators, &encoder.shape, &weights).forward(batch).embeddings.into_data().iter().collect()
}

fn check(name: &str, vectors: &str) {
    let mut encoder = Encoder::load(name, Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let vectors = fs::read_to_string(vectors).unwrap();
    let references: Vec<Reference> = vectors.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let tokenizer = Tokenizer::new(encoder.pieces.iter().map(String::as_str)).unwrap();
    for reference in &references {
        assert_eq!(tokenizer.encode(&normalize(&reference.text)).unwrap(), reference.tokens);
    }
    let batch = references.iter().map(|reference| &reference.tokens).collect();
    let expected: Vec<f32> = references.iter().flat_map(|reference| reference.embedding.clone()).collect();

    let plain = embed(Plain::new(Device::flex()), &encoder, &batch);
    assert_eq!(plain.len(), expected.len());
    assert!(plain.iter().zip(&expected).all(|(got, expected)| (got - expected).abs() < 5e-5));

    encoder.weights = quantize::weights(&encoder.shape, &encoder.weights);
    let tuned = embed(Cpu, &encoder, &batch);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let cosine = dot(&tuned, &expected) / (dot(&tuned, &tuned) * dot(&expected, &expected)).sqrt();
    assert!(cosine > 0.985, "cosine {cosine}");
}

#[test]
fn a_tiny_bert_gives_the_reference_vectors() {
    check("tests/fixtures/tiny-bert", "tests/fixtures/tiny-bert.jsonl");
}

#[test]
#[ignore = "downloads 90 MB from Hugging Face"]
fn minilm_gives_the_reference_vectors() {
    check("sentence-transformers/all-MiniLM-L6-v2", "tests/fixtures/all-MiniLM-L6-v2.jsonl");
}
