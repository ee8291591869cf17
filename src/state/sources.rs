//! What was brought, and the changes to it. A change takes effect whole or not at all, so a failure loses nothing.

use std::{
    collections::VecDeque,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use tala_core::import::{Ask, DateRange, Failure, Fault, Options, Receipt};
use tala_pool::Error;

use super::{Page, STATE, post::Texts};
use crate::{
    browser,
    files::Files,
    importer::{self, Packed},
    job::{Job, Pauses},
    samples::Sample,
    text,
};

#[derive(Clone)]
pub enum Origin {
    Files(Files),
    Paste,
    Sample,
}

/// What one drop, pick or paste gave.
#[derive(Clone)]
pub struct Batch {
    pub id: usize,
    pub origin: Origin,
    pub sources: Vec<Loaded>,
    pub questions: Vec<Ask>,
    pub failures: Vec<Failure>,
    options: Options,
    /// Reading the files again, to answer a question, must not bring these back.
    removed: Vec<Receipt>,
}

#[derive(Clone)]
pub struct Loaded {
    pub id: usize,
    pub receipt: Receipt,
    packed: Packed,
}

#[derive(Clone)]
pub enum Change {
    /// A dropped folder takes a while to list.
    AddFiles(Shared<LocalBoxFuture<'static, Result<Files, Error>>>),
    /// With the text that was in the box.
    AddPaste(Rc<str>, Receipt, Packed),
    AddSample(Sample),
    /// Reads a batch's files again with other options.
    Answer(usize, Rc<dyn Fn(&mut Options)>),
    Remove(usize),
    /// Lets go of a batch's questions and failures.
    Forget(usize),
    Zone(String),
}

pub struct Sources {
    pub batches: RwSignal<Vec<Batch>, LocalStorage>,
    pub zone: RwSignal<String>,
    pub duplicates: RwSignal<usize>,
    /// The first is being made, or has failed with `error`.
    pub waiting: RwSignal<VecDeque<Change>, LocalStorage>,
    pub error: RwSignal<Option<Error>>,
    texts: StoredValue<Arc<Texts>>,
    noted: StoredValue<Arc<Texts>>,
    job: Job,
}

impl Default for Sources {
    fn default() -> Self {
        Self {
            batches: RwSignal::new_local(Vec::new()),
            zone: RwSignal::new(browser::zone()),
            duplicates: RwSignal::default(),
            waiting: RwSignal::new_local(VecDeque::new()),
            error: RwSignal::default(),
            texts: StoredValue::default(),
            noted: StoredValue::default(),
            job: Job::default(),
        }
    }
}

fn new_id() -> usize {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Batch {
    fn new(origin: Origin, options: Options, source: Option<(Receipt, Packed)>) -> Self {
        let sources = Vec::from_iter(source.map(|(receipt, packed)| Loaded { id: new_id(), receipt, packed }));
        Self { id: new_id(), origin, options, sources, questions: vec![], failures: vec![], removed: vec![] }
    }

    async fn read(&mut self, zone: &str) -> Result<(), Error> {
        let Origin::Files(files) = &self.origin else { return Ok(()) };
        zone.clone_into(&mut self.options.zone);
        let (outcome, packed) = importer::read(files, &self.options).await?;
        // Files that were read before may since have been moved, or their stick pulled out.
        if !self.sources.is_empty() && outcome.failures.iter().any(|it| matches!(it.fault, Fault::Unreadable(_))) {
            self.failures = outcome.failures;
            return Ok(());
        }
        let loaded = outcome.sources.into_iter().zip(packed);
        self.sources =
            loaded.map(|(source, packed)| Loaded { id: new_id(), receipt: source.receipt, packed }).collect();
        for gone in &self.removed {
            let is_gone =
                |kept: &Receipt| kept.format == gone.format && gone.files.iter().all(|f| kept.files.contains(f));
            self.sources.retain(|source| !is_gone(&source.receipt));
        }
        (self.questions, self.failures) = (outcome.questions, outcome.failures);
        Ok(())
    }
}

impl Sources {
    pub fn options(&self) -> Options {
        Options { zone: self.zone.get_untracked(), ..Options::default() }
    }

    pub fn is_sample(&self) -> bool {
        self.batches.read().iter().any(|batch| matches!(batch.origin, Origin::Sample))
            || STATE.counselor.record.read().as_ref().is_some_and(|record| record.is_sample)
    }

    /// Does nothing once a client has consented, since that covers only the sources that they saw.
    pub fn change(&'static self, change: Change) {
        if STATE.counselor.record.read_untracked().is_some() {
            return;
        }
        let failed = self.error.read_untracked().is_some();
        // The zone may be the reason for the failure, so a new one goes first.
        if failed && matches!(change, Change::Zone(_)) {
            self.waiting.write().push_front(change);
        } else {
            self.waiting.write().push_back(change);
        }
        if failed || self.waiting.read_untracked().len() == 1 {
            self.resume();
        }
    }

    pub fn resume(&'static self) {
        self.error.set(None);
        self.job.start(async {
            while let Some(change) = self.waiting.with_untracked(|waiting| waiting.front().cloned()) {
                if let Err(error) = self.make(change).await {
                    return self.error.set(Some(error));
                }
                self.waiting.write().pop_front();
            }
            importer::end_if_idle();
        });
    }

    pub fn cancel(&self) {
        self.job.stop();
        importer::end();
        self.waiting.write().clear();
        self.error.set(None);
        // The picker may show a zone that was never applied.
        self.zone.notify();
    }

    /// Lets go of the files and their posts, and of whatever a receipt quotes from them.
    pub(super) fn take_receipts(&self) -> Vec<Receipt> {
        self.cancel();
        self.duplicates.set(0);
        [self.texts, self.noted].iter().for_each(|texts| texts.set_value(Arc::default()));
        let mut receipts = Vec::new();
        for batch in std::mem::take(&mut *self.batches.write()) {
            for Loaded { receipt, .. } in batch.sources {
                receipts.push(Receipt { files: vec![], author: None, notices: vec![], ..receipt });
            }
        }
        receipts
    }

    pub(super) fn clear(&self) {
        self.take_receipts();
        self.zone.set(browser::zone());
    }

    async fn make(&self, change: Change) -> Result<(), Error> {
        text::load(&text::RESULTS).await?;
        let (mut batches, mut zone) = (self.batches.get_untracked(), self.zone.get_untracked());
        let is_text = matches!(change, Change::AddPaste(..) | Change::AddSample(_));
        let is_new = is_text || matches!(change, Change::AddFiles(_));
        if is_new {
            // Invented posts never mix with real ones.
            batches.retain(|batch| !matches!(batch.origin, Origin::Sample));
        }
        let count = |batches: &[Batch]| batches.iter().map(|batch| batch.sources.len()).sum::<usize>();
        let before = count(&batches);
        let is_first = is_new && before == 0;
        let (is_removal, mut pasted) = (matches!(change, Change::Remove(_)), None);
        match change {
            Change::AddFiles(files) => {
                let mut batch = Batch::new(Origin::Files(files.await?), self.options(), None);
                batch.read(&zone).await?;
                batches.push(batch);
            }
            Change::AddPaste(text, receipt, packed) => {
                pasted = Some(text);
                batches.push(Batch::new(Origin::Paste, self.options(), Some((receipt, packed))));
            }
            Change::AddSample(sample) => {
                let text = sample.text().await?;
                let (pasted, packed) = importer::paste(&text, &self.options()).await?;
                let receipt = pasted.map_err(|fault| Error::Refused(fault.to_string()))?.source.receipt;
                batches.push(Batch::new(Origin::Sample, self.options(), Some((receipt, packed))));
            }
            Change::Answer(id, answer) => {
                for batch in batches.iter_mut().filter(|batch| batch.id == id) {
                    answer(&mut batch.options);
                    batch.read(&zone).await?;
                }
            }
            Change::Remove(id) => batches.iter_mut().for_each(|batch| {
                batch.removed.extend(batch.sources.extract_if(.., |source| source.id == id).map(|gone| gone.receipt));
            }),
            Change::Forget(id) => batches.iter_mut().filter(|batch| batch.id == id).for_each(|batch| {
                (batch.questions, batch.failures) = (vec![], vec![]);
            }),
            Change::Zone(new) => zone = new,
        }
        batches.retain(|batch| batch.sources.len() + batch.questions.len() + batch.failures.len() > 0);
        let has_grown = count(&batches) > before;
        self.merge(batches, zone).await?;

        // Dates would hide what was just added, and its need for help. A client's are part of what they agree to.
        let is_narrowed = STATE.reading.range.get_untracked() != DateRange::default();
        let widens = is_narrowed && has_grown && !STATE.counselor.is_on.get_untracked();
        if widens {
            STATE.reading.range.set(DateRange::default());
        }
        if is_first || is_removal || widens {
            STATE.reading.resume()
        } else {
            STATE.reading.catch_up()
        }
        // Whatever was typed in the meantime stays in the box.
        if pasted.is_some_and(|text| *text == **STATE.draft.text.read_untracked()) {
            STATE.draft.clear();
        }
        if is_text {
            STATE.go(Page::Summary);
        }
        Ok(())
    }

    async fn merge(&self, mut batches: Vec<Batch>, zone: String) -> Result<(), Error> {
        let packed = batches.iter().flat_map(|batch| &batch.sources).map(|source| &source.packed);
        let merged = importer::merge(packed, &zone).await?;
        let (earlier, mut texts) = (self.texts.get_value(), Texts::with_capacity(merged.posts));
        let (mut rows, mut pauses) = (Vec::with_capacity(merged.posts), Pauses::new());
        let noted = earlier.noted(&self.noted.read_value());
        for piece in merged.pieces() {
            rows.extend(piece?.into_iter().map(|post| texts.row(new_id(), post, &earlier, &noted)));
            pauses.pause_if_due().await;
        }
        for (source, receipt) in batches.iter_mut().flat_map(|batch| &mut batch.sources).zip(merged.receipts) {
            source.receipt = receipt;
        }
        self.batches.set(batches);
        self.zone.set(zone);
        self.duplicates.set(merged.duplicates);
        self.texts.set_value(Arc::new(texts));
        self.noted.set_value(Arc::new(noted));
        STATE.reading.rows.set(Arc::new(rows));
        Ok(())
    }
}
