//! A counselor's visit with one client. Findings wait for consent, and consent fixes the posts.

use chrono::NaiveDate;
use leptos::prelude::*;
use tala_core::{
    import::Receipt,
    questionnaire::Item9,
    review::{Consent, Quotes},
};
use wasm_bindgen::JsValue;

use super::{Concern, Page, Row, STATE};
use crate::{browser, job::Job, screener, text};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    /// The page is a person's own.
    #[default]
    Off,
    Consent,
    Review,
}

/// What the client agreed to, and the visit that it is compared with.
pub struct Record {
    pub consent: Consent,
    pub receipts: Vec<Receipt>,
    pub is_sample: bool,
    pub earlier: Option<Earlier>,
}

pub struct Earlier {
    /// The whole review, which only the worker opens.
    pub packed: JsValue,
    pub date: NaiveDate,
    /// How many posts took its decisions.
    pub carried: usize,
}

pub struct Counselor {
    /// Outlasts clearing, so that the next client too is asked for consent.
    pub is_on: RwSignal<bool>,
    /// The page held something on entering, and the counselor has yet to say whether it is this client's.
    pub has_leftovers: RwSignal<bool>,
    pub client: RwSignal<String>,
    pub taken_by: RwSignal<String>,
    pub is_minor: RwSignal<bool>,
    pub guardian: RwSignal<String>,
    pub appendix: RwSignal<bool>,
    /// An index into [`Self::QUOTES`].
    pub quotes: RwSignal<usize>,
    pub record: RwSignal<Option<Record>, LocalStorage>,
    /// Making the CSV, the JSON and the saved review, which goes on when the view changes.
    pub downloads: [Job; 3],
    entering: Job,
}

impl Default for Counselor {
    fn default() -> Self {
        let (is_on, has_leftovers, client, taken_by, is_minor, guardian, appendix, quotes, downloads, entering) =
            Default::default();
        Self {
            is_on,
            has_leftovers,
            downloads,
            client,
            taken_by,
            is_minor,
            guardian,
            appendix,
            quotes,
            record: RwSignal::new_local(None),
            entering,
        }
    }
}

impl Counselor {
    pub const QUOTES: [Quotes; 3] = [Quotes::ExceptSuicidal, Quotes::None, Quotes::All];

    pub fn stage(&self) -> Stage {
        match self.is_on.get() {
            false => Stage::Off,
            true if self.record.read().is_none() => Stage::Consent,
            true => Stage::Review,
        }
    }

    pub fn enter(&'static self) {
        STATE.settings.once_loaded(self.entering, &text::COUNSELOR, || {
            STATE.counselor.has_leftovers.set(untrack(|| STATE.holds_anything()));
            STATE.counselor.is_on.set(true);
            STATE.go(Page::Client);
        });
    }

    /// Clears the page too, since its findings would otherwise show without consent.
    pub fn leave(&self) {
        self.is_on.set(false);
        STATE.clear();
    }

    /// Keeps the posts that the client left within the chosen dates, and lets go of every copy of the others: the
    /// files, the packed sources and the workers that read them.
    pub fn agree(&self) {
        let (reading, sources) = (&STATE.reading, &STATE.sources);
        let kept = reading.select(|seen| !seen.row.is_removed());
        let consent = Consent {
            date: browser::today(),
            taken_by: self.taken_by.get().trim().into(),
            guardian: self.is_minor.get().then(|| self.guardian.get().trim().into()),
            removed: reading.wanted.get() - kept.len(),
        };
        let is_sample = sources.is_sample();
        STATE.draft.clear();
        let mut receipts = sources.take_receipts();
        if kept.len() < reading.rows.read().len() {
            // A source's first or last day may be that of a post that is not shared.
            receipts.iter_mut().for_each(|receipt| receipt.dates = None);
        }
        screener::end();
        let item_9 = STATE.phq9.get().score().item_9 == Item9::AboveZero;
        STATE.concern.set(Concern { posts: kept.iter().any(Row::is_sensitive), item_9 });
        reading.keep_only(kept);
        self.record.set(Some(Record { consent, receipts, is_sample, earlier: None }));
        STATE.go(Page::Summary);
    }

    pub(super) fn holds_anything(&self) -> bool {
        let is_typed = [self.client, self.taken_by, self.guardian].iter().any(|text| !text.read().is_empty());
        is_typed || self.is_minor.get() || self.record.read().is_some()
    }

    pub(super) fn clear(&self) {
        let Self {
            is_on: _,
            has_leftovers,
            downloads,
            client,
            taken_by,
            is_minor,
            guardian,
            appendix,
            quotes,
            record,
            entering: _,
        } = self;
        [client, taken_by, guardian].iter().for_each(|text| text.set(String::new()));
        downloads.iter().for_each(|job| job.stop());
        [has_leftovers, is_minor, appendix].iter().for_each(|choice| choice.set(false));
        quotes.set(0);
        record.set(None);
    }
}
