//! `tala train pattern` and `tala screen --people`, on invented people with a planted signal.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use serde_json::{Value, json};
use tala_core::{
    Post, Time,
    pattern::{Band, Pattern, Withheld},
};
use tala_model::{Manifest, Matrix, timeline::excerpts};
use tala_train::{
    runner::{read_first_look, write_model},
    timeline::Encoder,
};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../models");
const PLAIN: [&str; 5] =
    ["the bus was late", "we had noodles for lunch", "great game tonight", "new shoes today", "it rained all day"];
const LOW: [&str; 3] = ["I cried all night again", "I feel so alone and empty", "I hate myself so much"];

/// With more threads than two, one that waits takes up the others' work.
fn tala(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
    command.current_dir(folder).args(arguments.split(' ')).env("RAYON_NUM_THREADS", "8").output().unwrap()
}

/// Every third person is a positive, two of whose six posts are low.
fn person(number: usize) -> Value {
    let label = number.is_multiple_of(3);
    let post = |at: usize| {
        let text = if label && at % 3 == 1 { LOW[(number / 3 + at / 3) % 3] } else { PLAIN[(number + at) % 5] };
        json!({"text": text, "time": format!("2021-03-{:02}", 1 + at * (1 + number % 4))})
    };
    let posts = Vec::from_iter((0..6).map(post));
    json!({"id": format!("p{number}"), "group": number / 3, "label": u8::from(label), "posts": posts})
}

fn write(folder: &Path, people: impl IntoIterator<Item = Value>) {
    fs::write(folder.join("people.jsonl"), people.into_iter().map(|p| p.to_string() + "\n").collect::<String>())
        .unwrap();
}

fn screen(folder: &Path, people: impl IntoIterator<Item = Value>) -> Vec<Value> {
    write(folder, people);
    let output = tala(folder, "screen --people people.jsonl --model models");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// With the shipped model's first look in `models`, and no pattern.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_model(&read_first_look(SHIPPED.as_ref()).unwrap(), &folder.path().join("models")).unwrap();
    folder
}

/// Training takes a few seconds, so the checks share one run.
#[test]
fn a_trained_pattern() {
    let folder = folder();
    let folder = folder.path();
    write(folder, (0..60).map(person));
    let output = tala(folder, "train pattern people.jsonl --model models");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let card = fs::read_to_string(folder.join("models/pattern.md")).unwrap();
    assert!(card.contains("| Networks chosen inside the folds | 1.000 "), "{card}");

    reads_only_what_it_was_measured_on(folder);
    names_the_posts_that_weighed_most(folder);
    refuses_other_weights(folder);
}

fn reads_only_what_it_was_measured_on(folder: &Path) {
    let mut cluttered = person(61);
    cluttered["posts"].as_array_mut().unwrap().extend([
        json!({"text": "my therapist says I cry too much", "time": "2021-09-01"}),
        json!({"text": LOW[0], "time": "2021-09-02", "mentions_condition": true}),
        json!({"text": LOW[1], "time": "2021-09-03", "repost": true}),
        json!({"text": "http://example.com", "time": "2021-09-04"}),
        json!({"text": LOW[2], "time": null}),
    ]);
    let later = person(61).to_string().replace("2021", "2026").parse().unwrap();
    let mut in_unix_time = person(61);
    for (post, at) in in_unix_time["posts"].as_array_mut().unwrap().iter_mut().zip(0i64..) {
        post["time"] = json!(1_614_600_000_000 + at * 2 * 86_400_000);
    }
    let mut short = person(60);
    short["posts"].as_array_mut().unwrap().truncate(4);
    let lines = screen(folder, [person(60), person(61), cluttered, later, short, in_unix_time]);
    assert!(lines[0]["band"] == "more_alike" && lines[1]["band"] != "more_alike", "{lines:?}");
    assert!(lines[0]["pattern_score"].as_f64() > lines[1]["pattern_score"].as_f64());
    assert_eq!([&lines[2], &lines[3], &lines[5]], [&lines[1]; 3]);
    assert_eq!(lines[4], json!({"id": "p60", "pattern_score": null, "reason": "too_few_posts"}));
}

fn names_the_posts_that_weighed_most(folder: &Path) {
    let encoder = Encoder::new(read_first_look(&folder.join("models")).unwrap()).unwrap();
    let bytes = fs::read(folder.join("models/pattern.safetensors")).unwrap();
    let texts = [LOW[0], "off my meds", PLAIN[0], PLAIN[1], LOW[1], PLAIN[2], LOW[2]];
    let post = |(text, day): (&str, _)| Post { text: text.into(), time: Time::Date(day) };
    let days = "2022-05-09".parse::<chrono::NaiveDate>().unwrap().iter_days().rev();
    let posts: Vec<_> = texts.into_iter().zip(days).map(post).collect();
    let pattern = encoder.pattern_model(&bytes).unwrap().pattern(&encoder.read(&excerpts(&posts, &[])).unwrap());
    let Pattern::Scored(mut found) = pattern else { panic!("{pattern:?}") };
    found.weighed_most.sort_unstable();
    assert_eq!((found.band, found.posts, found.weighed_most), (Band::MoreAlike, 6, vec![0, 4, 6]));

    let mut flipped = bytes.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [&flipped, &bytes[..bytes.len() / 2], b"<!doctype html>", b""] {
        assert_eq!(encoder.pattern_model(damaged), Err(Withheld::DamagedWeights));
    }
}

fn refuses_other_weights(folder: &Path) {
    let mut other = read_first_look(&folder.join("models")).unwrap();
    let columns = other.weights["head.bias"].columns;
    other.weights.0.insert("head.bias".into(), Matrix::float(columns, vec![0.0; columns]));
    write_model(&other, &folder.join("models")).unwrap();
    assert_eq!(screen(folder, [person(0)])[0]["reason"], "other_symptom_weights");
}

#[test]
fn the_shipped_pattern_if_any_fits_the_shipped_symptom_weights() {
    let Ok(bytes) = fs::read(Path::new(SHIPPED).join("pattern.safetensors")) else { return };
    let pattern = Encoder::new(read_first_look(SHIPPED.as_ref()).unwrap()).unwrap().pattern_model(&bytes).unwrap();
    let weights = fs::read(Path::new(SHIPPED).join("symptoms.safetensors")).unwrap();
    assert_eq!(pattern.symptom_weights, Manifest::hash(&weights));
}

#[test]
fn without_weights_everyone_gets_the_reason() {
    let lines = screen(folder().path(), [person(0)]);
    assert_eq!(lines, [json!({"id": "p0", "pattern_score": null, "reason": "no_weights"})]);
}

#[test]
fn bad_people_get_a_message_that_names_the_cause() {
    let folder = folder();
    for (command, last, message) in [
        ("screen --people", json!({"id": 1, "posts": [{"text": "hi", "time": "soon"}]}), "line 4: \"soon\" is not a"),
        ("screen --people", json!({"id": 1, "posts": "hi"}), "line 4: in `posts`"),
        ("screen --json --people", person(3), "cannot be used with"),
        ("train pattern", json!({"id": 1, "label": "yes", "posts": []}), "line 4: `label` is not"),
        ("train pattern", person(3), "2 groups have someone with label 1"),
    ] {
        write(folder.path(), (0..3).map(person).chain([last]));
        let output = tala(folder.path(), &format!("{command} people.jsonl"));
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains(message), "{error}");
    }
}
