//! Labelled and unlabelled examples, and a teacher's scores, from anyone's tables.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use tala_core::{Group, Symptom};
use tala_import::table::Row;
use tala_model::{
    Scores,
    text::{normalize, words},
};

use crate::{
    Error,
    error::InFile,
    table::{self, Groups, at_line, first_of, flag, rows},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    /// Every symptom of the text.
    Symptoms(Vec<Symptom>),
    /// Whether one group holds. It says nothing of the others, so it serves only for measuring.
    Group {
        target: Group,
        holds: bool,
    },
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub id: String,
    pub text: String,
    pub truth: Truth,
    pub language: String,
    pub source: String,
    /// The author or document, never split. Without one, the text itself.
    pub group: String,
    /// How many posts this one stands for when measuring.
    pub weight: f64,
}

impl Example {
    /// The scores of a perfect model.
    pub fn label(&self) -> Option<Scores> {
        let Truth::Symptoms(symptoms) = &self.truth else { return None };
        let mut scores = Scores::default();
        scores.0[0] = f32::from(!symptoms.is_empty());
        symptoms.iter().for_each(|&symptom| scores.0[1 + symptom as usize] = 1.0);
        Some(scores)
    }
}

impl AsRef<str> for Example {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

pub fn labelled(paths: &[PathBuf]) -> Result<Vec<Example>, Error> {
    examples(paths, truth)
}

pub fn unlabelled(paths: &[PathBuf]) -> Result<Vec<Example>, Error> {
    examples(paths, |_| Ok(Truth::Unknown))
}

/// An `id` that stands for two texts would give one of them the other's label.
pub fn check_ids(examples: &[Example]) -> Result<(), Error> {
    let mut texts = HashMap::new();
    let mut named = examples.iter().filter(|example| !example.id.is_empty());
    match named.find(|example| *texts.entry(&example.id).or_insert(&example.text) != &example.text) {
        Some(example) => Err(Error::Settings(format!("two different texts have the `id` {}", example.id))),
        None => Ok(()),
    }
}

/// Gives each example the label that a table of `id` and `symptoms` has for it, in place of any that it had.
pub fn relabel(examples: &mut [Example], path: &Path) -> Result<(), Error> {
    let labels: HashMap<_, _> =
        read(path, &["id", "symptoms"], |row| Ok((row.text("id").trim().to_owned(), truth(row)?)))?;
    let named = examples.iter_mut().filter(|example| !example.id.is_empty());
    let relabelled = named.filter_map(|example| labels.get(&example.id).map(|label| example.truth = label.clone()));
    match relabelled.count() {
        0 => Err("no `id` in it is that of an example").in_file(path),
        _ => Ok(()),
    }
}

/// Each word's English meaning, from a table in which a row has one `meaning` and any number of `words`.
pub fn glosses(path: &Path) -> Result<BTreeMap<String, String>, Error> {
    let rows: Vec<Vec<_>> = read(path, &["meaning", "words"], |row| {
        let (meaning, listed) = (normalize(&row.text("meaning")), normalize(&row.list("words").join(" ")));
        words(&meaning).next().ok_or("`meaning` has no word")?;
        Ok(words(&listed).map(|word| (word.to_owned(), meaning.clone())).collect())
    })?;
    Ok(rows.into_iter().flatten().collect())
}

/// A table with `id`, `any`, and a column for each symptom.
pub fn teacher_scores(path: &Path) -> Result<HashMap<String, Scores>, Error> {
    let columns: Vec<_> = ["id", "any"].into_iter().chain(Symptom::ALL.map(Symptom::name)).collect();
    read(path, &columns, |row| {
        let mut scores = Scores::default();
        for (score, column) in scores.0.iter_mut().zip(&columns[1..]) {
            let number = row.number(column).filter(|number| (0.0..=1.0).contains(number));
            *score = number.ok_or_else(|| format!("`{column}` is not a number from 0 to 1"))? as f32;
        }
        Ok((row.text("id").trim().to_owned(), scores))
    })
}

fn read<T, C: FromIterator<T>>(
    path: &Path,
    columns: &[&str],
    parse: impl Fn(&Row) -> Result<T, String>,
) -> Result<C, Error> {
    rows(path, columns)?.iter().map(|row| at_line(parse(row), row, path)).collect()
}

fn examples(paths: &[PathBuf], truth: fn(&Row) -> Result<Truth, String>) -> Result<Vec<Example>, Error> {
    let files = paths.iter().map(|path| table::texts(path, &[])).collect::<Result<Vec<_>, _>>()?;
    let groups = Groups::new(files.iter().flatten());
    let rows = files.iter().zip(paths).flat_map(|(rows, path)| rows.iter().map(move |row| (row, path)));
    rows.map(|(row, path)| at_line(truth(row).and_then(|truth| example(row, truth, &groups)), row, path)).collect()
}

fn example(row: &Row, truth: Truth, groups: &Groups) -> Result<Example, String> {
    let category =
        |columns: &[&str]| first_of(row, columns).map_or_else(|| "unknown".into(), |name| name.to_lowercase());
    let weight = match first_of(row, &["weight"]) {
        Some(_) => row.number("weight").filter(|weight| *weight > 0.0).ok_or("`weight` is not a number above 0")?,
        None => 1.0,
    };
    Ok(Example {
        id: first_of(row, &["id"]).unwrap_or_default(),
        text: row.text("text").into_owned(),
        truth,
        language: category(&["lang", "language"]),
        source: category(&["source"]),
        group: groups.of(row).unwrap_or_else(|| row.text("text").trim().to_owned()),
        weight,
    })
}

pub fn truth(row: &Row) -> Result<Truth, String> {
    if row.get("symptoms").is_some() {
        let names = row.list("symptoms");
        let names = names.iter().flat_map(|names| names.split_whitespace());
        return names
            .filter(|&name| !name.eq_ignore_ascii_case("none") && name != "NA")
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map(Truth::Symptoms)
            .map_err(|e: tala_core::UnknownSymptom| e.to_string());
    }
    if row.get("target").is_none() {
        return Err("there is no `symptoms` column".into());
    }
    let target = Group::ALL.into_iter().find(|group| group.name().eq_ignore_ascii_case(row.text("target").trim()));
    let target = target.ok_or_else(|| format!("`target` is none of {}", Group::ALL.map(Group::name).join(", ")))?;
    Ok(Truth::Group { target, holds: flag(row, "label")?.ok_or("`label` is neither 0 nor 1")? })
}
