//! Translated strings, looked up by key.

use std::{collections::BTreeMap, fmt::Display, sync::OnceLock};

use crate::Language;

/// Values for the `{name}`s in a string.
pub type Arguments<'a> = &'a [(&'a str, &'a dyn Display)];

/// One file for each language, of lines like these. `#` starts a comment line.
///
/// ```
/// use tala_locale::{Catalog, Language};
///
/// static TEXT: Catalog = Catalog::new(
///     "files.read = Read {n} post from {file}. | Read {n} posts from {file}.",
///     "files.read = Nabasa ang {n} post mula sa {file}.",
/// );
/// assert_eq!(TEXT.plural(Language::En, "files.read", 1200, &[("file", &"a.zip")]), "Read 1,200 posts from a.zip.");
/// ```
pub struct Catalog {
    pub(crate) files: [&'static str; 2],
    parsed: [OnceLock<BTreeMap<&'static str, &'static str>>; 2],
}

impl Catalog {
    pub const fn new(english: &'static str, filipino: &'static str) -> Self {
        Self { files: [english, filipino], parsed: [OnceLock::new(), OnceLock::new()] }
    }

    /// A string as it stands. A key that is missing gives "?", which [`Self::problems`] is there to prevent.
    pub fn text(&self, language: Language, key: &str) -> &'static str {
        self.strings(language).get(key).copied().unwrap_or("?")
    }

    pub fn format(&self, language: Language, key: &str, arguments: Arguments) -> String {
        fill(self.text(language, key), arguments)
    }

    /// Chooses between the forms of `one | other`, where there are two, and gives `n` as `{n}`.
    pub fn plural(&self, language: Language, key: &str, n: usize, arguments: Arguments) -> String {
        let text = self.text(language, key);
        let form = text.split_once(" | ").map_or(text, |(one, other)| if n == 1 { one } else { other });
        fill(form, &[&[("n", &language.number(n) as &dyn Display)], arguments].concat())
    }

    pub(crate) fn strings(&self, language: Language) -> &BTreeMap<&'static str, &'static str> {
        self.parsed[language as usize].get_or_init(|| {
            let mut strings = BTreeMap::new();
            strings.extend(entries(self.files[language as usize]).filter_map(|line| line.split_once(" = ")));
            strings
        })
    }
}

pub(crate) fn entries(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// In one pass, so that braces in a value, which may be the user's, are never filled in themselves.
fn fill(text: &str, arguments: Arguments) -> String {
    let mut parts = text.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or(("", part));
        filled +=
            &arguments.iter().find(|(given, _)| *given == name).map_or("?".into(), |(_, value)| value.to_string());
        filled += rest;
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_each_argument_once_and_chooses_the_form() {
        let catalog = Catalog::new("a.b = {x} has {n} post | {x} has {n} posts", "a.b = May {n} post si {x}");
        assert_eq!(catalog.plural(Language::En, "a.b", 1, &[("x", &"{n}")]), "{n} has 1 post");
        assert_eq!(catalog.plural(Language::En, "a.b", 0, &[("x", &"Ana")]), "Ana has 0 posts");
        assert_eq!(catalog.plural(Language::Fil, "a.b", 2, &[("x", &"Ana")]), "May 2 post si Ana");
    }
}
