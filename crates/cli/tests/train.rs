//! `tala train` and `tala evaluate`, on a tiny random encoder and a planted signal.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use serde_json::Value;

const BASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../train/tests/fixtures/tiny-bert");

fn tala(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tala")).current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

fn train(folder: &Path, arguments: &str) -> Output {
    let settings = "--layers 1 --batch-size 16 --learning-rate 0.004 --teacher-learning-rate 0.004";
    train_with(folder, &format!("{settings} {arguments}"))
}

fn train_with(folder: &Path, arguments: &str) -> Output {
    if !folder.join("base").exists() {
        fs::create_dir(folder.join("base")).unwrap();
        for file in ["config.json", "vocab.txt", "model.safetensors"] {
            fs::copy(Path::new(BASE).join(file), folder.join("base").join(file)).unwrap();
        }
    }
    tala(folder, &format!("train --base base {arguments}"))
}

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn failed(output: Output) -> String {
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// A spreadsheet in which one word decides the label.
fn planted(rows: std::ops::Range<usize>) -> String {
    const FILLER: [&str; 7] = ["the", "bus", "was", "late", "again", "today", "we"];
    const KINDS: [(&str, &str); 4] = [("sleepless", "sleep"), ("headache", "pain"), ("lunch", ""), ("concert", "")];
    let row = |row: usize| {
        let (word, symptom) = KINDS[row % 4];
        let [a, b, c] = [4, 28, 196].map(|place| FILLER[row / place % 7]);
        format!("r{row};{a} {word} {b} {c};{symptom}\r\n")
    };
    format!("\u{feff}ID;Text;Symptoms\r\n{}", rows.map(row).collect::<String>())
}

fn folder_with_data() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("train.csv"), planted(0..400)).unwrap();
    fs::write(folder.path().join("test.csv"), planted(400..600)).unwrap();
    folder
}

fn figures(folder: &Path, model: &str) -> Value {
    let report = succeeded(tala(folder, &format!("evaluate test.csv --json --model {model}")));
    serde_json::from_str::<Value>(&report).unwrap()[0].take()
}

#[test]
fn a_student_learns_from_a_teacher_that_it_trained() {
    let folder = folder_with_data();
    succeeded(train(folder.path(), "train.csv --report test.csv"));
    let all = figures(folder.path(), "models");
    assert!(all["rows"][0]["f1"]["value"].as_f64().unwrap() > 0.95, "{all}");
    assert!(all["top_group"]["value"].as_f64().unwrap() > 0.95, "{all}");
    let card = fs::read_to_string(folder.path().join("models/README.md")).unwrap();
    assert!(card.contains("### test.csv") && card.contains("| any symptom |       100 |"), "{card}");
}

#[test]
fn a_file_of_scores_teaches_what_the_labels_do_not() {
    let folder = folder_with_data();
    let labelled: Vec<_> =
        planted(0..400).lines().filter(|line| !line.contains("headache")).map(str::to_owned).collect();
    fs::write(folder.path().join("labelled.csv"), labelled.join("\n")).unwrap();
    let header = "id,any,pain,sleep,fatigue,interest,thinking,movement,appetite,substance,suicidal,sadness,worth,social,condition";
    let scores: String = (1..400).step_by(4).map(|row| format!("\nr{row},1,1{}", ",0".repeat(12))).collect();
    fs::write(folder.path().join("scores.csv"), format!("{header}{scores}")).unwrap();
    succeeded(train(folder.path(), "labelled.csv --unlabelled train.csv --teacher-scores scores.csv --epochs 6"));
    let all = figures(folder.path(), "models");
    let pain = all["rows"].as_array().unwrap().iter().find(|row| row["group"] == "pain").unwrap();
    assert!(pain["f1"]["value"].as_f64().unwrap() > 0.95, "{pain}");
}

#[test]
fn a_second_look_settles_what_the_first_is_unsure_of() {
    let folder = folder_with_data();
    let first_learns_nothing = "train.csv --layers 0 --epochs 1 --learning-rate 1e-9 --batch-size 16";
    let second = "--second-look base --second-look-epochs 5 --second-look-learning-rate 0.004";
    succeeded(train_with(folder.path(), &format!("{first_learns_nothing} {second}")));
    // The n-grams alone know that there is a symptom, but not which.
    let all = figures(folder.path(), "models");
    assert!(all["top_group"]["value"].as_f64().unwrap() > 0.95, "{all}");

    let weights = folder.path().join("models/second-look.safetensors");
    fs::write(&weights, &fs::read(&weights).unwrap()[..1000]).unwrap();
    let error = failed(tala(folder.path(), "evaluate test.csv --model models"));
    assert!(error.contains("second-look.safetensors is damaged"), "{error}");

    succeeded(train(folder.path(), "train.csv"));
    assert!(!weights.exists());
}

#[test]
fn labels_by_id_replace_the_examples_own() {
    let folder = folder_with_data();
    let labels: String = (1..400).step_by(4).map(|row| format!("\nr{row},appetite")).collect();
    fs::write(folder.path().join("labels.csv"), format!("id,symptoms{labels}")).unwrap();
    succeeded(train(folder.path(), "train.csv --labels labels.csv"));
    fs::write(folder.path().join("post.csv"), "text\nthe headache bus was").unwrap();
    let result: Value =
        serde_json::from_str(&succeeded(tala(folder.path(), "classify post.csv --model models"))).unwrap();
    assert_eq!(result["symptoms"], serde_json::json!(["appetite"]));

    fs::write(folder.path().join("labels.csv"), "id,symptoms\nnobody,pain").unwrap();
    assert!(failed(train(folder.path(), "train.csv --labels labels.csv")).contains("labels.csv: no `id` in it"));
    fs::write(folder.path().join("more.csv"), "id,text\nr7,another text").unwrap();
    assert!(failed(train(folder.path(), "train.csv --unlabelled more.csv --labels labels.csv")).contains("`id` r7"));
}

#[test]
fn the_seed_decides_the_weights() {
    let folder = folder_with_data();
    let weights = |name: &str, seed: u8| {
        let short = "train.csv --epochs 1 --teacher-epochs 1";
        succeeded(train(folder.path(), &format!("{short} --seed {seed} --out {name} --work {name}-work")));
        fs::read(folder.path().join(name).join("symptoms.safetensors")).unwrap()
    };
    let first = weights("a", 1);
    assert!(first == weights("b", 1));
    assert!(first != weights("c", 2));
}

#[test]
fn bad_data_gets_a_message_that_names_the_cause() {
    let folder = folder_with_data();
    for (data, message) in [
        ("text,symptoms\nfine,\nawake,slep\n", "bad.csv: line 3: \"slep\" is not a symptom"),
        ("text,symptoms\n,sleep\n", "bad.csv: its `text` column is empty"),
        ("text,mood\nfine,good\n", "no `symptoms` column"),
        ("text,symptoms\nfine,\ngood,\n", "no example to train on is labelled with a symptom"),
    ] {
        fs::write(folder.path().join("bad.csv"), data).unwrap();
        let error = failed(train(folder.path(), "bad.csv"));
        assert!(error.contains(message), "{error}");
    }
    assert!(failed(train(folder.path(), "train.csv --layers 9")).contains("has 0 to 1"));
}
