//! The choices that outlast Clear. They start from the page's address and the browser, and are stored nowhere.

use leptos::prelude::*;
use tala_locale::Language;

use crate::{browser, parts::help};

pub struct Settings {
    pub language: RwSignal<Language>,
    /// The code of a country in the page's list of crisis lines, or empty.
    pub country: RwSignal<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let tags = [browser::option("lang"), window().navigator().language()];
        let language = tags.iter().flatten().find_map(|tag| Language::from_tag(tag)).unwrap_or_default();
        let (countries, zone) = (help::countries(), browser::zone());
        let country = match browser::option("country") {
            Some(code) => countries.iter().find(|country| country.code.eq_ignore_ascii_case(&code)),
            None => countries.iter().find(|country| country.zones.split(' ').any(|start| zone.starts_with(start))),
        };
        let country = country.map(|country| country.code.clone()).unwrap_or_default();
        Self { language: RwSignal::new(language), country: RwSignal::new(country) }
    }
}
