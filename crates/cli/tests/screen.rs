//! `tala screen`, as a user runs it. What the model flags is for its own tests.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

const POSTS: &str = "date,text\n\
    2024-03-04,Bought mangoes at the market <b>today</b>\n\
    2024-03-05,I can't sleep and I am so tired\n\
    2024-03-05,=1+1 is what I taught my nephew\n\
    2024-03-09,I want to kill myself\n";

/// Runs in `folder`, beside `posts.csv`. Gives standard output, or standard error if it failed.
fn screen_in(folder: &Path, arguments: &str) -> Result<String, String> {
    fs::write(folder.join("posts.csv"), POSTS).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
    let output = command.arg("screen").args(arguments.split(' ')).current_dir(folder).env("TZ", "Asia/Manila").output();
    let (output, text) = (output.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn screen(arguments: &str) -> Result<String, String> {
    screen_in(tempfile::tempdir().unwrap().path(), arguments)
}

#[test]
fn writes_the_report_with_help_and_without_the_suicidal_text() {
    let report = screen("posts.csv --appendix").unwrap();
    for expected in ["<!doctype html>", "4 posts on 3 days", "Asia/Manila", "1553", "safety plan", "Appendix"] {
        assert!(report.contains(expected), "{expected}");
    }
    assert!(!report.contains("kill myself") && !report.contains("<b>today"));
    assert!(screen("posts.csv --quotes all").unwrap().contains("kill myself"));
}

#[test]
fn takes_the_options_of_the_report_and_of_import() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "posts.csv --out a.html --client C-7 --language fil --country UK --quotes none --from 2024-03-05";
    assert_eq!(screen_in(folder.path(), arguments), Ok(String::new()));
    let report = fs::read_to_string(folder.path().join("a.html")).unwrap();
    for expected in ["lang=\"fil\"", "C-7", "116 123", "3 post sa 2 araw", "mula Mar 5, 2024"] {
        assert!(report.contains(expected), "{expected}");
    }
    assert!(!report.contains("<q"));
}

#[test]
fn writes_json_and_csv() {
    let text = screen("posts.csv --json").unwrap();
    let export: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&export["findings"]["coverage"]["posts"], &export["offer_help"]), (&json!(4), &json!(true)));
    assert_eq!(export["findings"]["mentions"][0]["date"], "2024-03-09");
    let table = screen("posts.csv --csv").unwrap();
    assert!(table.starts_with("\u{feff}client,date") && table.contains("2024-03-09"));
    assert!(!text.contains("kill myself") && !table.contains("kill myself"));
    assert!(screen("posts.csv --csv --quotes all").unwrap().contains(",'=1+1 is what"));
}

#[test]
fn refuses_with_the_cause_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.zip"), "PK\x03\x04").unwrap();
    for (arguments, cause) in [
        ("posts.csv cut.zip --out a.html", "cut.zip: the file is cut short"),
        ("posts.csv --out ./posts.csv", "would overwrite"),
        ("posts.csv --out missing/a.html", "folder does not exist"),
        ("posts.csv --country fr", "choose from ph, us"),
        ("posts.csv --json --csv", "cannot be used with"),
    ] {
        let message = screen_in(folder.path(), arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
        assert_eq!(fs::read_to_string(folder.path().join("posts.csv")).unwrap(), POSTS);
    }
    assert!(!folder.path().join("a.html").exists());
    assert!(screen(". --csv --out posts.csv").unwrap_err().contains("would overwrite"));
}
