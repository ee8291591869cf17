//! Everything that the page knows. It lives only in memory, and [`State::clear`] forgets it.

mod draft;
mod post;
mod reading;
mod settings;
mod sources;

use std::sync::LazyLock;

pub use draft::{Draft, Preview};
use leptos::prelude::*;
pub use post::Row;
pub use reading::{Phase, Reading, Seen};
pub use settings::Settings;
pub use sources::{Batch, Change, Loaded, Origin, Sources};
use tala_core::questionnaire::{CesD, Phq9};

use crate::{browser, importer, screener};

pub static STATE: LazyLock<State> = LazyLock::new(State::default);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Start,
    Summary,
    Timeline,
    Posts,
    Questionnaires,
    Exports,
    About,
}

impl Page {
    pub const ALL: [Self; 7] =
        [Self::Start, Self::Summary, Self::Timeline, Self::Posts, Self::Questionnaires, Self::Exports, Self::About];

    pub fn needs_posts(self) -> bool {
        matches!(self, Self::Summary | Self::Timeline | Self::Posts)
    }
}

/// Why help has been brought forward. Only clearing the page takes it back.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Concern {
    pub posts: bool,
    pub item_9: bool,
}

#[derive(Default)]
pub struct State {
    pub settings: Settings,
    pub page: RwSignal<Page>,
    pub draft: Draft,
    pub sources: Sources,
    pub reading: Reading,
    pub concern: RwSignal<Concern>,
    pub phq9: RwSignal<Phq9>,
    pub ces_d: RwSignal<CesD>,
    /// How often the page was cleared. Views are built anew when it changes, so that they keep nothing either.
    pub clearings: RwSignal<u32>,
}

impl State {
    /// Adds a step to the browser's history, with no change to the address, so that Back stays within Tala.
    pub fn go(&self, page: Page) {
        if self.page.get_untracked() != page {
            let _ = browser::push_history(page as u32, "");
            self.page.set(page);
        }
    }

    pub fn holds_anything(&self) -> bool {
        !self.draft.text.read().is_empty()
            || !self.sources.batches.read().is_empty()
            || !self.sources.waiting.read().is_empty()
            || self.phq9.get() != Phq9::default()
            || self.ces_d.get() != CesD::default()
            || self.concern.get() != Concern::default()
    }

    pub fn clear(&'static self) {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self { settings: _, page: _, draft, sources, reading, concern, phq9, ces_d, clearings } = self;
        draft.clear();
        sources.clear();
        reading.clear();
        importer::end();
        screener::end();
        concern.set(Concern::default());
        phq9.set(Phq9::default());
        ces_d.set(CesD::default());
        *clearings.write() += 1;
        self.go(Page::Start);
    }
}
