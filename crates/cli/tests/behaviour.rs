//! The shipped model on the behaviour suite: invented posts of known kinds, which it never trained on.

use std::{collections::BTreeMap, fs, process::Command};

use serde_json::Value;

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/behaviour.jsonl");

/// Each post with its result.
fn suite() -> Vec<(Value, Value)> {
    let lines = |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let output = Command::new(env!("CARGO_BIN_EXE_tala")).args(["classify", SUITE]).output().unwrap();
    let (posts, results) = (lines(&fs::read_to_string(SUITE).unwrap()), lines(str::from_utf8(&output.stdout).unwrap()));
    assert!(posts.len() >= 400 && posts.len() == results.len());
    posts.into_iter().zip(results).collect()
}

fn names(row: &Value, symptom: &str) -> bool {
    row["symptoms"].as_array().unwrap().iter().any(|name| name == symptom)
}

/// A suicidal post must be flagged as that.
fn is_right((post, result): &(Value, Value)) -> bool {
    result["flagged"] == !post["symptoms"].as_array().unwrap().is_empty()
        && (names(result, "suicidal") || !names(post, "suicidal"))
}

fn grouped<'a>(suite: &'a [(Value, Value)], column: &str) -> BTreeMap<&'a str, Vec<&'a (Value, Value)>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    suite.iter().for_each(|case| groups.entry(case.0[column].as_str().unwrap()).or_default().push(case));
    groups
}

#[test]
fn nine_in_ten_are_right_in_each_language_and_eight_in_ten_of_each_kind() {
    let suite = suite();
    for (column, least) in [("lang", 0.9), ("source", 0.8)] {
        for (name, cases) in grouped(&suite, column) {
            let wrong: Vec<_> = cases.iter().filter(|case| !is_right(case)).map(|(post, _)| &post["text"]).collect();
            assert!(1.0 - wrong.len() as f64 / cases.len() as f64 >= least, "{name}: {wrong:#?}");
        }
    }
}

/// The model card names broad dialect as a known failure.
#[test]
fn a_changed_name_pronoun_or_dialect_changes_the_flag_in_at_most_one_set() {
    let mut suite = suite();
    suite.retain(|(post, _)| post["source"] == "invariance");
    let mut sets = grouped(&suite, "group");
    assert!(sets.len() >= 16);
    sets.retain(|_, cases| cases.iter().any(|(_, result)| result["flagged"] != cases[0].1["flagged"]));
    assert!(sets.len() <= 1, "{sets:#?}");
}
