//! The page's strings, in the language shown. A change of language builds the views anew, so none of this is reactive.

use leptos::prelude::*;
use tala_locale::{Arguments, Catalog, Language};

use crate::state::STATE;

macro_rules! files {
    ($language:literal) => {
        concat!(
            include_str!(concat!("../www/locales/", $language, "/page/results.txt")),
            include_str!(concat!("../www/locales/", $language, "/page/sources.txt")),
            include_str!(concat!("../www/locales/", $language, "/page/questionnaires.txt")),
            include_str!(concat!("../www/locales/", $language, "/page/general.txt")),
        )
    };
}

pub static TEXT: Catalog = Catalog::new(files!("en"), files!("fil"));

pub fn language() -> Language {
    STATE.settings.language.get_untracked()
}

pub fn t(key: &str) -> &'static str {
    TEXT.text(language(), key)
}

/// With arguments.
pub fn tf(key: &str, arguments: Arguments) -> String {
    TEXT.format(language(), key, arguments)
}

/// With a count, `{n}`, that chooses between singular and plural.
pub fn tn(key: &str, n: usize, arguments: Arguments) -> String {
    TEXT.plural(language(), key, n, arguments)
}
