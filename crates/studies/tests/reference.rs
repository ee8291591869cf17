//! RoBERTa and Llama against vectors from the original implementation. See `fixtures/README.md`.

use std::{fs, path::Path};

use serde::Deserialize;
use tala_studies::temporal::{Examples, Llama, Roberta};

const WORK: &str = env!("CARGO_TARGET_TMPDIR");

#[derive(Deserialize)]
struct Reference {
    text: String,
    #[serde(default)]
    in_context: bool,
    tokens: Vec<u32>,
    embedding: Vec<f32>,
}

fn references(model: &str) -> Vec<Reference> {
    let text = fs::read_to_string(format!("tests/fixtures/{}.jsonl", model.rsplit('/').next().unwrap())).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each text alone, and all in one batch. `tolerance` is for the distance, as a share of the vector's length.
fn compare(references: &[Reference], tolerance: f32, embed: impl Fn(&[&[u32]]) -> Vec<Vec<f32>>) {
    let tokens: Vec<_> = references.iter().map(|reference| &*reference.tokens).collect();
    let found: Vec<_> = tokens.iter().flat_map(|tokens| embed(&[tokens])).chain(embed(&tokens)).collect();
    assert_eq!(found.len(), 2 * references.len());
    for (ours, Reference { text, embedding, .. }) in found.iter().zip(references.iter().cycle()) {
        assert_eq!(ours.len(), embedding.len());
        let distance: f32 = ours.iter().zip(embedding).map(|(ours, theirs)| (ours - theirs).powi(2)).sum();
        let error = (distance / embedding.iter().map(|value| value * value).sum::<f32>()).sqrt();
        println!("{error:e} for {text}");
        assert!(error < tolerance);
    }
}

fn check_roberta(name: &str) {
    let (model, references) = (Roberta::open(name, Path::new(WORK)).unwrap(), references(name));
    for Reference { text, tokens, .. } in &references {
        assert_eq!(&model.tokens(text, 128).unwrap(), tokens);
    }
    let [start, first, .., end] = references[0].tokens[..] else { panic!("a text has tokens") };
    assert_eq!(model.tokens(&references[0].text, 1).unwrap(), [start, first, end]);
    // Its GELU is a polynomial.
    compare(&references, 1e-3, |texts| model.embed(texts));
}

fn check_llama(name: &str) {
    let (model, references) = (Llama::open(name, Path::new(WORK)).unwrap(), references(name));
    for Reference { text, in_context, tokens, .. } in &references {
        let examples = if *in_context { Examples::published() } else { Examples::default() };
        assert_eq!(&examples.prompt(&model, text, 128).unwrap(), tokens);
    }
    let (whole, cut) = (&references[0].tokens, Examples::default().prompt(&model, &references[0].text, 2).unwrap());
    assert!(cut.len() < whole.len() && cut.ends_with(&whole[whole.len() - 5..]));
    compare(&references, 1e-4, |prompts| model.embed(prompts).unwrap());
}

#[test]
fn a_tiny_roberta_gives_the_reference_vectors() {
    check_roberta("tests/fixtures/tiny-roberta");
}

#[test]
fn a_tiny_llama_in_shards_gives_the_reference_vectors() {
    check_llama("tests/fixtures/tiny-llama");
}

#[test]
#[ignore = "downloads 500 MB from Hugging Face"]
fn roberta_base_gives_the_reference_vectors() {
    check_roberta("FacebookAI/roberta-base");
}

#[test]
#[ignore = "downloads 270 MB from Hugging Face"]
fn smollm2_gives_the_reference_vectors() {
    check_llama("HuggingFaceTB/SmolLM2-135M-Instruct");
}

#[test]
fn a_wrong_or_damaged_checkpoint_is_named() {
    let refusal = |name: &str| Llama::open(name, Path::new(WORK)).err().unwrap().to_string();
    assert!(refusal("tests/fixtures/tiny-roberta").contains("this is a roberta, where a llama is needed"));

    let copy = tempfile::tempdir().unwrap();
    for entry in fs::read_dir("tests/fixtures/tiny-llama").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
    }
    let shard = copy.path().join("model-00002-of-00003.safetensors");
    fs::write(&shard, &fs::read(&shard).unwrap()[..5000]).unwrap();
    assert!(refusal(copy.path().to_str().unwrap()).contains("00002-of-00003.safetensors: it is damaged or incomplete"));
}
