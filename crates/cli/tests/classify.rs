//! `tala classify` with the shipped model.

use std::{
    fs,
    io::Write,
    process::{Command, Output, Stdio},
};

use serde_json::{Value, json};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
    let pipes = command.arg("classify").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = pipes.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn classify(texts: &[&str]) -> Vec<Value> {
    let input: String = texts.iter().map(|text| format!("{}\n", json!({ "text": text }))).collect();
    let output = run(&["-"], &input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let results = lines(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(results.len(), texts.len());
    results
}

#[test]
fn names_the_symptom_in_both_languages() {
    let cases = [
        ("I can't sleep again, third night in a row", json!(["sleep"]), "en"),
        ("exhausted", json!(["fatigue"]), "en"),
        ("Ang sakit ng ulo ko kanina pa", json!(["pain"]), "fil"),
        ("sobrang lungkot ko lately, I keep crying", json!(["sadness"]), "fil"),
        ("I don't want to be alive anymore", json!(["suicidal"]), "en"),
        ("The ferry was on time and lunch was great", json!([]), "en"),
        ("Kumain kami ng halo-halo sa palengke", json!([]), "fil"),
    ];
    for (result, (text, symptoms, language)) in classify(&cases.each_ref().map(|case| case.0)).iter().zip(&cases) {
        assert_eq!((&result["symptoms"], &result["language"]), (symptoms, &json!(language)), "{text}");
        assert_eq!(result["flagged"], *symptoms != json!([]));
        assert_eq!(result["groups"].as_object().unwrap().len(), 6);
    }
}

#[test]
fn what_cannot_be_read_is_never_no_symptom() {
    let no_words = ["", "  \n", "😭😭😭", "https://example.org/so-sad @ana", "123 !!!"];
    let foreign = ["No puedo dormir y estoy muy triste", "今日はとても疲れた", "Kapoy kaayo ko karon, wala koy tulog"];
    for (texts, reason) in [(&no_words[..], "no_words"), (&foreign[..], "language")] {
        let expected = json!({
            "status": "not_read", "flagged": false, "score": null, "groups": null,
            "symptoms": [], "evidence": [], "reason": reason,
        });
        assert_eq!(classify(texts), vec![expected; texts.len()]);
    }
}

#[test]
fn other_languages_are_refused_and_odd_spellings_are_not() {
    let rows = lines(&fs::read_to_string(format!("{ROOT}/data/languages.jsonl")).unwrap());
    let results = classify(&rows.iter().map(|row| row["text"].as_str().unwrap()).collect::<Vec<_>>());
    let share_read = |covered: bool| {
        let results: Vec<_> = results.iter().zip(&rows).filter(|(_, row)| row["covered"] == covered).collect();
        results.iter().filter(|(result, _)| result["status"] != "not_read").count() as f64 / results.len() as f64
    };
    assert!(share_read(true) > 0.93, "{}", share_read(true));
    assert!(share_read(false) < 0.09, "{}", share_read(false));
}

#[test]
fn a_long_post_is_read_to_its_end() {
    let ending = "I have had a terrible headache all day";
    let sentences = format!("{}{ending}", "We walked to the market and bought some mangoes. ".repeat(300));
    let run_on = format!("{}{ending}", "and then we went to the market ".repeat(300));
    let no_spaces = format!("{} {ending}", "mango,market,".repeat(900));
    for result in classify(&[&sentences, &run_on, &no_spaces]) {
        assert_eq!(result["symptoms"], json!(["pain"]));
        let passage = result["evidence"][0]["passage"].as_str().unwrap();
        assert!(passage.contains("headache") && passage.len() < 500, "{passage}");
    }
}

#[test]
fn a_link_hides_nothing() {
    let results = classify(&["cant sleep", "cant sleep https://t.co/abc", "example.com/a cant sleep"]);
    assert_eq!(results[0]["symptoms"], json!(["sleep"]));
    assert!(results.iter().all(|result| result["score"] == results[0]["score"]));
}

#[test]
fn rare_masked_and_foreign_words_for_self_harm_bring_help() {
    let mentions = |result: &Value| {
        let result: tala_core::Classification = serde_json::from_value(result.clone()).unwrap();
        result.may_mention_suicide()
    };
    let texts =
        ["naglaslas ako kagabi", "i want to k*ll myself", "su1c1dal again", "#wanttodie", "mujhe suicide karna hai"];
    for (result, text) in classify(&texts).iter().zip(texts) {
        assert!(mentions(result), "{text}");
    }
    assert!(!classify(&["bigtime sale sa mall ngayon", "k*ll it on stage tonight"]).iter().any(mentions));
}

#[test]
fn a_result_does_not_depend_on_its_neighbours() {
    let text = "pagod na pagod na ako";
    assert_eq!(classify(&[text])[0], classify(&["a first post, which is somewhat longer", text, "hi"])[1]);
}

/// With more threads than two, one that waits inside a matrix product takes up other posts there.
#[test]
fn many_threads_give_the_results_of_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, fs::read(format!("{ROOT}/data/behaviour.jsonl")).unwrap().repeat(3)).unwrap();
    let with = |threads| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
        let output = command.arg("classify").arg(file.path()).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    assert!(with("16") == with("1"));
}

#[test]
fn the_second_look_is_read_only_when_a_post_needs_it() {
    let folder = tempfile::tempdir().unwrap();
    for name in tala_core::messages::MODEL_FILES {
        fs::copy(format!("{ROOT}/models/{name}"), folder.path().join(name)).unwrap();
    }
    let (model, plain) = (folder.path().to_str().unwrap(), "The ferry was on time and lunch was great");
    let output = run(&["-", "--model", model], &json!({ "text": plain }).to_string());
    assert_eq!(lines(str::from_utf8(&output.stdout).unwrap()), classify(&[plain]));

    let output = run(&[&format!("{ROOT}/data/behaviour.jsonl"), "--model", model], "");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("second-look.safetensors"));
}

#[test]
fn no_way_of_typing_hides_a_mention_of_suicide() {
    let typed = [
        "long day at school #IWantToDie",
        "#KillMeNow",
        "I want to die\u{3164}",
        "it’s so late\u{b}I want to die\u{b}goodnight",
        "ɪ ᴡᴀɴᴛ ᴛᴏ ᴋɪʟʟ ᴍʏꜱᴇʟꜰ",
        "i  w a n t  t o  d i e",
        "I want to die...@ana.cruz",
    ];
    for (text, result) in typed.iter().zip(classify(&typed)) {
        let result: tala_core::Classification = serde_json::from_value(result).unwrap();
        assert!(result.may_mention_suicide(), "{text}");
    }
}

#[test]
fn a_bad_line_or_a_damaged_model_is_named() {
    let output = run(&["-"], "{\"text\": \"fine\"}\n{\"body\": \"oops\"}\n");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("ine 2"));
    for no_rows in ["so tired\n", r#"{"text": {"0": "so tired", "1": "fine"}}"#] {
        let output = run(&["-"], no_rows);
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("text"), "{no_rows}");
    }

    let folder = tempfile::tempdir().unwrap();
    for name in tala_core::messages::MODEL_FILES {
        let bytes = fs::read(format!("{ROOT}/models/{name}")).unwrap();
        fs::write(folder.path().join(name), &bytes[..bytes.len().min(1 << 20)]).unwrap();
    }
    let output = run(&["-", "--model", folder.path().to_str().unwrap()], "{\"text\": \"fine\"}");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("symptoms.safetensors is damaged"));
}
