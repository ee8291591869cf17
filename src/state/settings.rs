//! The choices that outlast Clear. They start from the page's address and the browser, and are stored nowhere.

use leptos::prelude::*;
use tala_core::crisis::Country;
use tala_locale::Language;
use tala_pool::Error;

use super::STATE;
use crate::{browser, crisis_lines, job::Job, text};

pub struct Settings {
    pub language: RwSignal<Language>,
    pub country: RwSignal<Country>,
    /// Why some words did not download.
    pub error: RwSignal<Option<Error>>,
    switching: Job,
}

impl Default for Settings {
    fn default() -> Self {
        let country = match browser::option("country") {
            Some(code) => code.parse().unwrap_or(Country::Other),
            None => crisis_lines::country_of(&browser::zone()),
        };
        let (language, error, switching) = Default::default();
        Self { language, country: RwSignal::new(country), error, switching }
    }
}

impl Settings {
    /// Takes the language that the address or the browser asks for. English stands in if it does not download.
    pub async fn start(&self) {
        let tags = [browser::option("lang"), window().navigator().language()];
        if tags.iter().flatten().find_map(|tag| Language::from_tag(tag)) == Some(Language::Fil)
            && self.load(&text::FILIPINO).await
        {
            self.language.set(Language::Fil);
        }
    }

    pub fn switch_language(&'static self) {
        match self.language.get_untracked() {
            Language::Fil => self.language.set(Language::En),
            Language::En => {
                self.once_loaded(self.switching, &text::FILIPINO, || STATE.settings.language.set(Language::Fil))
            }
        }
    }

    /// Each button has a `job` of its own, so that a press on one does not cancel a press on another.
    pub(super) fn once_loaded(&'static self, job: Job, files: &'static [text::File], then: fn()) {
        job.start(async move {
            if self.load(files).await {
                then();
            }
        });
    }

    async fn load(&self, files: &'static [text::File]) -> bool {
        self.error.set(None);
        text::load(files).await.map_err(|error| self.error.set(Some(error))).is_ok()
    }
}
