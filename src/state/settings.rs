//! The choices that outlast Clear. They start from the page's address and the browser, and are stored nowhere.

use leptos::prelude::*;
use tala_core::crisis::Country;
use tala_locale::Language;

use crate::{browser, parts::help};

pub struct Settings {
    pub language: RwSignal<Language>,
    pub country: RwSignal<Country>,
}

impl Default for Settings {
    fn default() -> Self {
        let tags = [browser::option("lang"), window().navigator().language()];
        let language = tags.iter().flatten().find_map(|tag| Language::from_tag(tag)).unwrap_or_default();
        let country = match browser::option("country") {
            Some(code) => code.parse().unwrap_or(Country::Other),
            None => help::country_of(&browser::zone()),
        };
        Self { language: RwSignal::new(language), country: RwSignal::new(country) }
    }
}
