//! The page's strings, in the language shown. A change of language builds the views anew, so none of this is reactive.
//!
//! Only the English that the first views need is in the module. The rest is among the engine's files, and is fetched when it
//! is first wanted.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use tala_locale::{Arguments, Catalog, Language};
use tala_pool::Error;

use crate::{browser, state::STATE};

const ENGLISH: &str = concat!(
    include_str!("../www/locales/en/page/sources.txt"),
    include_str!("../www/locales/en/page/questionnaires.txt"),
    include_str!("../www/locales/en/page/general.txt"),
);

/// A file that `xtask/src/engine.rs` writes, and the language that it adds to.
pub type File = (Language, &'static str);

pub const FILIPINO: [File; 1] = [(Language::Fil, "text.fil.txt")];
pub const RESULTS: [File; 2] = [(Language::En, "text.results-en.txt"), (Language::Fil, "text.results-fil.txt")];
pub const COUNSELOR: [File; 2] = [(Language::En, "text.counselor-en.txt"), (Language::Fil, "text.counselor-fil.txt")];
pub const PATTERN: [File; 2] = [(Language::En, "text.pattern-en.txt"), (Language::Fil, "text.pattern-fil.txt")];

static BUILT_IN: Catalog = Catalog::new(ENGLISH, "");

thread_local! {
    static CATALOG: Cell<&'static Catalog> = const { Cell::new(&BUILT_IN) };
    static LOADED: RefCell<([&'static str; 2], Vec<File>)> = const { RefCell::new(([ENGLISH, ""], Vec::new())) };
}

/// Each file is added once and kept for good, which is what lets strings be `'static`.
pub async fn load(files: &'static [File]) -> Result<(), Error> {
    for &file @ (language, name) in files {
        if !LOADED.with_borrow(|(_, loaded)| loaded.contains(&file)) {
            let more = browser::text_file(name).await?;
            LOADED.with_borrow_mut(|(texts, loaded)| {
                loaded.push(file);
                texts[language as usize] = (more + texts[language as usize]).leak();
                CATALOG.set(Box::leak(Box::new(Catalog::new(texts[0], texts[1]))));
            });
        }
    }
    Ok(())
}

pub fn english(key: &str) -> &'static str {
    BUILT_IN.text(Language::En, key)
}

pub fn language() -> Language {
    STATE.settings.language.get_untracked()
}

pub fn t(key: &str) -> &'static str {
    CATALOG.get().text(language(), key)
}

/// With arguments.
pub fn tf(key: &str, arguments: Arguments) -> String {
    CATALOG.get().format(language(), key, arguments)
}

/// With a count, `{n}`, that chooses between singular and plural.
pub fn tn(key: &str, n: usize, arguments: Arguments) -> String {
    CATALOG.get().plural(language(), key, n, arguments)
}
