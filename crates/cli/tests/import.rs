//! `tala import`, as a user runs it.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

struct Run {
    ok: bool,
    out: String,
    err: String,
}

/// Runs in a folder that holds `files`, on a system set to Manila.
fn import(arguments: &str, stdin: &str, files: &[(&str, &str)]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_bytes()).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
    command.arg("import").args(arguments.split(' ')).current_dir(&folder).env("TZ", "Asia/Manila").stdin(input);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { ok: output.status.success(), out: text(output.stdout), err: text(output.stderr) }
}

#[test]
fn writes_each_kind_of_time_and_a_receipt() {
    let pasted = "undated\n2024-03-06 a date\n2024-03-05 03:00 a clock\n2024-03-04T18:15:00Z an instant\n";
    let run = import("-", pasted, &[]);
    let lines = [
        r#"{"text":"an instant","time":"2024-03-05T02:15:00+08:00"}"#,
        r#"{"text":"a clock","time":"2024-03-05T03:00:00+08:00"}"#,
        r#"{"text":"a date","time":"2024-03-06"}"#,
        r#"{"text":"undated","time":null}"#,
    ];
    assert_eq!((run.ok, run.out.lines().collect()), (true, lines.to_vec()));
    assert!(
        run.err.contains("Kept:    4 (2 with an hour, 1 undated)") && run.err.contains("Asia/Manila"),
        "{}",
        run.err
    );

    let run = import("- --zone Europe/Paris --to 2024-03-05", pasted, &[]);
    assert!(run.out.contains("2024-03-04T19:15:00+01:00") && run.out.contains("2024-03-05T03:00:00+01:00"));
    assert_eq!(run.out.lines().count(), 2);
}

#[test]
fn an_ambiguous_file_names_the_option_that_settles_it() {
    let chat = "3/5/24, 02:15 - Ana: awake\n3/5/24, 02:16 - Ben: sleep\n";
    let table = "question,answer\nhow are you,so tired\n";
    for (arguments, option) in
        [("chat.txt", "--author"), ("chat.txt --author Ana", "--date-order"), ("table.csv", "--text-column")]
    {
        let run = import(arguments, "", &[("chat.txt", chat), ("table.csv", table)]);
        assert!(!run.ok && run.out.is_empty() && run.err.contains(option), "{}", run.err);
    }
    let run = import("- --author Ana --date-order mdy", chat, &[]);
    assert_eq!(run.out, "{\"text\":\"awake\",\"time\":\"2024-03-05T02:15:00+08:00\"}\n");
}

#[test]
fn a_folder_and_a_file_merge_without_duplicates() {
    let tweets = r#"window.YTD.tweets.part0 = [{"full_text": "tired", "created_at": "2024-03-04 18:15:00 +0000"}]"#;
    let files = [("export/data/tweets.js", tweets), ("notes.csv", "date,text\n2024-03-05,tired\n2024-03-06,better\n")];
    let run = import("export notes.csv", "", &files);
    assert_eq!(run.out.lines().count(), 2);
    assert!(run.ok && run.err.contains("duplicates: 1"), "{}", run.err);
}

#[test]
fn a_bad_file_fails_the_command_and_costs_no_other() {
    let run = import("good.txt cut.zip", "", &[("good.txt", "tired"), ("cut.zip", "PK\x03\x04")]);
    assert!(!run.ok && run.out.contains("tired") && run.err.contains("cut.zip: the file is cut short"), "{}", run.err);
    assert!(import("missing.zip", "", &[]).err.contains("cannot read missing.zip"));
    assert!(import("- --zone Manila", "tired", &[]).err.contains("not an IANA time zone"));
}
