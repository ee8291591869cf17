//! Everything that the page knows. It lives only in memory, and [`State::clear`] forgets it.

mod counselor;
mod draft;
mod page;
mod post;
mod reading;
mod settings;
mod sources;

use std::sync::LazyLock;

pub use counselor::{Counselor, Earlier, Stage};
pub use draft::{Draft, Preview};
use leptos::prelude::*;
pub use page::Page;
pub use post::{Decisions, Row};
pub use reading::{Phase, Reading, Seen};
pub use settings::Settings;
pub use sources::{Batch, Change, Loaded, Origin, Sources};
use tala_core::questionnaire::{CesD, Phq9};

use crate::{browser, importer, screener};

pub static STATE: LazyLock<State> = LazyLock::new(State::default);

/// Why help has been brought forward. Only clearing the page takes it back, or a client's not sharing its cause.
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
    pub counselor: Counselor,
    pub concern: RwSignal<Concern>,
    pub phq9: RwSignal<Phq9>,
    pub ces_d: RwSignal<CesD>,
    /// How often the page was cleared. Views are built anew when it changes, so that they keep nothing either,
    /// and the workers that they started end.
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
            || self.counselor.holds_anything()
    }

    pub fn clear(&'static self) {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self { settings: _, page: _, draft, sources, reading, counselor, concern, phq9, ces_d, clearings } = self;
        draft.clear();
        sources.clear();
        reading.clear();
        counselor.clear();
        importer::end();
        screener::end();
        concern.set(Concern::default());
        phq9.set(Phq9::default());
        ces_d.set(CesD::default());
        *clearings.write() += 1;
        self.go(if counselor.is_on.get_untracked() { Page::Client } else { Page::Start });
    }
}
