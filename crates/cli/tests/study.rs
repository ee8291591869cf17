//! `tala study`, on invented posts: with a planted signal, with shuffled labels, and with faults.

use std::{fs, process::Command};

use fastrand::Rng;
use serde_json::{Value, json};
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../studies/tests/fixtures");

struct Study(TempDir);

impl Study {
    fn on(data: &str) -> Self {
        let study = Self(tempfile::tempdir().unwrap());
        study.put("data", data);
        study
    }

    fn put(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The report, or the message.
    fn run(&self, name: &str, options: &str) -> Result<Value, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tala"));
        command.current_dir(&self.0).args(["study", name, "data", "--out", "."]).args(options.split_whitespace());
        if name == "temporal" {
            command.args(["roberta", "llama"].map(|model| format!("--{model}={FIXTURES}/tiny-{model}")));
        }
        let output = command.env("RAYON_NUM_THREADS", "1").output().unwrap();
        match output.status.code() {
            Some(0) => Ok(serde_json::from_str(&self.get("report.json")).unwrap()),
            code => Err(format!("{code:?} {}", String::from_utf8_lossy(&output.stderr))),
        }
    }
}

/// Each row's leading names, and its value in the column.
fn column(report: &Value, table: &str, column: &str) -> Vec<(String, f64)> {
    let table = report["tables"].as_array().unwrap().iter().find(|found| found["id"] == table).unwrap();
    let at = table["columns"].as_array().unwrap().iter().position(|name| name == column).unwrap();
    let row = |row: &Value| {
        let names: Vec<_> = row.as_array().unwrap().iter().map_while(Value::as_str).collect();
        let [value, low, high] = ["value", "low", "high"].map(|part| row[at][part].as_f64().unwrap());
        assert!(low <= high);
        (names.join(" ").trim().to_owned(), value)
    };
    let rows: Vec<_> = table["rows"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows[0].0, "Majority class");
    rows
}

/// The `count` rows that are `wanted` all have their value in `range`.
#[track_caller]
fn expect(rows: &[(String, f64)], wanted: impl Fn(&str) -> bool, count: usize, range: std::ops::RangeInclusive<f64>) {
    let own: Vec<_> = rows.iter().filter(|row| wanted(&row.0)).collect();
    assert!(own.len() == count && own.iter().all(|row| range.contains(&row.1)), "{rows:#?}");
}

fn figures(report: &Value) -> Vec<&str> {
    report["figures"].as_array().unwrap().iter().map(|figure| figure["id"].as_str().unwrap()).collect()
}

/// Half the labels are 1. Shuffled, they no longer go with the posts.
fn labels(count: usize, shuffled: bool) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..count);
    if shuffled {
        Rng::with_seed(2).shuffle(&mut labels);
    }
    labels
}

/// Four words out of a topic's own thirty.
fn words(topic: usize, rng: &mut Rng) -> String {
    let word = |_| format!("{}{}", ["sun", "rain", "fog"][topic], rng.u8(..30));
    (0..4).map(word).collect::<Vec<_>>().join(" ")
}

fn posts(shuffled: bool) -> String {
    let mut rng = Rng::with_seed(1);
    let row = |(at, label): (usize, usize)| {
        let (text, symptom) = (words([0, 1, 0, 2][at % 4], &mut rng), ["", "sleep", "", "pain; sadness"][label % 4]);
        format!("u{},{text},{symptom},2024-03-05 {:02}:00\n", at / 5, rng.u8(..24))
    };
    "author,text,symptoms,time\n".to_owned()
        + &labels(600, shuffled).into_iter().enumerate().map(row).collect::<String>()
}

fn two_stage(shuffled: bool) -> Value {
    let (study, mut rng) = (Study::on(&posts(shuffled)), Rng::with_seed(3));
    study.put("more", &(0..1500).fold("text".into(), |all: String, at| all + "\n" + &words(at % 3, &mut rng)));
    study.run("two-stage", "--unlabelled more --seeds 1 --epochs 3 --learning-rate 0.01").unwrap()
}

fn is_trained(name: &str) -> bool {
    !name.starts_with("Majority") && !name.starts_with("Tala")
}

#[test]
fn two_stage_models_learn_a_planted_signal() {
    let report = two_stage(false);
    for table in ["stage-1", "stage-1-balanced", "stage-2", "both-stages"] {
        let rows = column(&report, table, "Accuracy");
        expect(&rows, is_trained, 7, 0.9..=1.0);
        expect(&rows, |name| !is_trained(name), 2, 0.0..=0.7);
    }
    assert!(
        report["notes"].to_string().contains("first person singular") && report.to_string().contains("insomnia hour")
    );
    let matrix = report["tables"].as_array().unwrap().last().unwrap();
    assert_eq!(matrix["rows"][8], json!(["pain", 0, 0, 0, 0, 0, 0, 0, 0, 150, 150, 0, 0, 0]));
}

#[test]
fn two_stage_models_are_at_chance_on_shuffled_labels() {
    let report = two_stage(true);
    for table in ["stage-1", "stage-1-balanced", "stage-2"] {
        expect(&column(&report, table, "Accuracy"), is_trained, 7, 0.3..=0.7);
    }
}

/// Each has three posts in a week. A positive's are on another topic, at night, and a month before their anchor.
fn people(count: usize, shuffled: bool) -> Vec<Value> {
    let mut rng = Rng::with_seed(1);
    let person = |(at, label): (usize, usize)| {
        let post = |day| {
            let time = format!("2016-03-0{day}T{:02}:10:00+08:00", rng.usize(..4) + [12, 1][at % 2]);
            json!({"text": format!("{} <b>", words(at % 2, &mut rng)), "time": time})
        };
        let (posts, anchor) = ([1, 2, 4].map(post), (label % 2 == 1).then_some("2016-04-01"));
        json!({"id": format!("p{at}"), "label": label % 2, "anchor": anchor, "posts": posts})
    };
    labels(count, shuffled).into_iter().enumerate().map(person).collect()
}

fn lines(people: &[Value]) -> String {
    people.iter().map(|person| format!("{person}\n")).collect()
}

const TEMPORAL: &str = "--hidden 8 --dropout 0 --learning-rate 0.03 --epochs 6 --tuning-texts 400 --tuning-rate 0.003";

#[test]
fn temporal_networks_learn_planted_signals_and_a_second_run_takes_them_from_the_cache() {
    let (study, mut rng) = (Study::on(&lines(&people(60, false))), Rng::with_seed(3));
    let row = |at: usize| format!("{},{}\n", words(at % 2, &mut rng), ["Positive", "negative"][at % 2]);
    study.put("moods", &("text,sentiment\n".to_owned() + &(0..400).map(row).collect::<String>()));
    let options = format!("{TEMPORAL} --sentiment moods --tuning-epochs 4 --in-context");
    let report = study.run("temporal", &options).unwrap();
    let is_blind = |name: &str| name.contains("no text") && (name.starts_with("A ") || name.contains("matched"));
    for table in ["hourly", "daily"] {
        let rows = column(&report, table, "AUC");
        expect(&rows, |name| is_trained(name) && !is_blind(name), 26, 0.8..=1.0);
        expect(&rows, is_blind, 4, 0.15..=0.85);
    }
    expect(&column(&report, "sentiment", "Accuracy"), is_trained, 1, 0.9..=1.0);
    assert_eq!(figures(&report), ["sentiment-trends", "activity", "embeddings", "accuracy"]);

    let written = || {
        let files = walkdir::WalkDir::new(study.0.path().join("runs")).sort_by_file_name().into_iter();
        files.map(|file| file.unwrap().metadata().unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    let before = written();
    assert_eq!(study.run("temporal", &options).unwrap(), report);
    assert_eq!(written(), before);
}

#[test]
fn temporal_networks_are_at_chance_on_shuffled_labels_unless_only_positives_have_an_anchor() {
    let report = Study::on(&lines(&people(160, true))).run("temporal", &format!("{TEMPORAL} --windows daily")).unwrap();
    let rows = column(&report, "daily", "AUC");
    expect(&rows, |name| name.starts_with("D "), 6, 0.95..=1.0);
    expect(&rows, |name| !name.starts_with("D "), 25, 0.25..=0.75);
}

fn multiple_instance(data: &str) -> (Study, Value) {
    let (study, mut rng) = (Study::on(data), Rng::with_seed(3));
    let mut vector = |at: usize| format!("{}{} {} {}\n", ["sun", "rain"][at / 30], at % 30, at / 30, rng.f32() - 0.5);
    study.put("glove", &(0..60).map(&mut vector).collect::<String>());
    study.put("words.dic", "%\n1\twet\n%\nrain*\t1\n");
    let options = "--glove glove --lexicon words.dic --topics 4 --epochs 4 --learning-rate 0.01";
    let report = study.run("multiple-instance", options).unwrap();
    (study, report)
}

#[test]
fn the_multiple_instance_network_learns_a_planted_signal_and_a_spreadsheet_gives_the_same() {
    let people = people(60, false);
    let (study, report) = multiple_instance(&lines(&people));
    expect(&column(&report, "results", "AUC"), is_trained, 8, 0.95..=1.0);
    assert_eq!(figures(&report), ["roc", "profiles"]);
    let page = study.get("report.html");
    assert!(page.contains("&#60;b&#62;") && !page.contains("<b>"));

    let mut sheet = "\u{feff}ID;User ID;Text;Date;CES-D\r\n".to_owned();
    for person in &people {
        for (post, day) in person["posts"].as_array().unwrap().iter().zip([13, 14, 16]).rev() {
            let total = if day == 14 { (21 + person["label"].as_u64().unwrap()).to_string() } else { String::new() };
            sheet += &format!("{};{};{};{day}/03/2016 10:00;{total}\r\n", sheet.len(), person["id"], post["text"]);
        }
    }
    assert_eq!(multiple_instance(&sheet).1["tables"], report["tables"]);
}

#[test]
fn the_multiple_instance_network_is_at_chance_on_shuffled_labels() {
    let (_, report) = multiple_instance(&lines(&people(160, true)));
    expect(&column(&report, "results", "AUC"), |name| !name.starts_with("Fold"), 4, 0.35..=0.65);
}

#[test]
fn a_fault_in_the_data_is_named() {
    let everyone = lines(&people(40, false));
    let few_authors: String = posts(false).split_inclusive('\n').take(30).collect();
    let faults = [
        ("two-stage", "author,text\nana,rain\n".into(), "symptoms"),
        ("two-stage", "text,symptoms\nrain,sleep\n".into(), "line 2: there is no `group` or `author`"),
        ("two-stage", "author,text,symptoms\nana,rain,\n".into(), "no post has a symptom"),
        ("two-stage", "author,text,symptoms\nana,rain,sleep\nTotal,,\n".into(), "every post has a symptom"),
        ("two-stage", few_authors, "too few authors: 6"),
        ("temporal", "id,text,label\nana,rain,1\n".into(), "no post has a `time`"),
        ("temporal", "id,text,label,time\nana,rain,1,3/4/2016\n".into(), "the day or the month first"),
        ("temporal", everyone.replace("\"label\":0", "\"label\":1"), "everyone has label 1"),
        ("temporal", lines(&people(12, false)), "too few people: 6 with label 1 and 6 with label 0"),
        (
            "temporal",
            "id,text,label,time\nana,rain,1,2016-03-04\nana,sun,1,soon\n".into(),
            "line 3: \"soon\" is not a date",
        ),
        ("multiple-instance", "text,label\nrain,1\n".into(), "no `id`, `author` or `user_id` column"),
        ("multiple-instance", "id,label\nana,1\n".into(), "no `text` column"),
        ("multiple-instance", everyone.replace("label", "mood"), "nobody in it has a `label` or a `cesd` total"),
        ("multiple-instance", "id,text,cesd\nana,rain,61\n".into(), "line 2: `cesd` is not a total from 0 to 60"),
        ("multiple-instance", "id,text,label\nana,rain,1\nana,sun,0\n".into(), "line 3: `label` differs"),
        ("multiple-instance", "id,text,group\nana,rain,a\nana,sun,b\n".into(), "line 3: `group` differs"),
    ];
    for (name, data, cause) in faults {
        let message = Study::on(&data).run(name, "").unwrap_err();
        assert!(
            message.starts_with("Some(1)") && message.contains("tala: data") && message.contains(cause),
            "{message}"
        );
    }
}
