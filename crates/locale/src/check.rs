//! What a test asks of a catalog.

use std::{collections::BTreeSet, fs, io, path::Path};

use crate::{Catalog, Language, catalog::entries};

impl Catalog {
    /// Where the two languages differ in keys or arguments, and where they differ from the Rust files under `source`.
    ///
    /// A string literal there is taken for a key if it starts as some key does, up to the first dot. One such as
    /// `"month.{n}"` stands for every key that starts with `month.`.
    pub fn problems(&self, source: &Path) -> io::Result<Vec<String>> {
        let mut problems = Vec::new();
        let [english, filipino] = Language::ALL.map(|language| self.strings(language));
        for language in Language::ALL {
            if entries(self.files[language as usize]).count() != self.strings(language).len() {
                problems.push(format!("{} repeats a key, or has a line without \" = \"", language.code()));
            }
        }
        for key in BTreeSet::from_iter(english.keys().chain(filipino.keys())) {
            if english.get(key).map(|text| names(text)) != filipino.get(key).map(|text| names(text)) {
                problems.push(format!("{key} is missing in one language, or has other arguments there"));
            }
        }

        let code = rust_under(source)?;
        let sections = BTreeSet::from_iter(english.keys().filter_map(|key| Some(key.split_once('.')?.0)));
        let is_key = |text: &&str| {
            text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._{}".contains(letter))
                && text.split_once('.').is_some_and(|(section, _)| sections.contains(section))
        };
        let used = BTreeSet::from_iter(code.split('"').filter(is_key));
        let names_key =
            |used: &str, key: &str| used.split_once('{').map_or(used == key, |(start, _)| key.starts_with(start));
        let missing = used.iter().filter(|used| !english.keys().any(|key| names_key(used, key)));
        problems.extend(missing.map(|used| format!("{used} is used, and is not in the catalog")));
        let unused = english.keys().filter(|key| !used.iter().any(|used| names_key(used, key)));
        problems.extend(unused.map(|key| format!("{key} is never used")));
        Ok(problems)
    }
}

fn names(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect()
}

fn rust_under(path: &Path) -> io::Result<String> {
    if path.is_dir() {
        fs::read_dir(path)?.map(|entry| rust_under(&entry?.path())).collect()
    } else if path.extension().is_some_and(|kind| kind == "rs") {
        fs::read_to_string(path)
    } else {
        Ok(String::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_kind_of_problem() {
        let catalog = Catalog::new("own.used = {a}\nown.idle = b", "own.used = {b}\nown.idle = b\nown.idle = c");
        let source = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/check.rs"));
        let problems = catalog.problems(source).unwrap();
        assert_eq!(problems.len(), 4, "{problems:?}");
        for (problem, start) in problems[1..].iter().zip(["own.used", "own.absent"]) {
            assert!(problem.starts_with(start), "{problem}");
        }
    }
}
