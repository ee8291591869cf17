//! The page's side of the counselor's worker, `crates/worker/src/bin/review.rs`, which gives the shapes of its messages.
//!
//! Each task starts a worker of its own, which ends with it, so no worker keeps a review or a passphrase.

use js_sys::{Array, Uint32Array};
use leptos::prelude::*;
use tala_core::{
    Symptom,
    findings::SymptomSet,
    review::{Quotes, ReportOptions, Review, SavedError, Trigger},
};
use tala_pool::{Error, Worker, parse};
use wasm_bindgen::prelude::*;

use crate::{
    browser,
    importer::json,
    screener,
    state::{Counselor, Decisions, Earlier, Row, STATE},
    text::language,
};

/// This many take the page a few milliseconds to write.
const POSTS_A_PIECE: usize = 500;

/// A worker that has the review as it stands.
pub struct Task {
    worker: Worker,
    /// In the review's order.
    pub rows: Vec<Row>,
}

impl Task {
    pub async fn start() -> Result<Self, Error> {
        let (worker, rows) = (Worker::spawn(&browser::engine(), "review")?, STATE.reading.oldest_first());
        let task = Self { worker, rows };
        task.call("begin", &json(&untrack(head)), &task.rows.len().into()).await?;
        for (piece, some) in task.rows.chunks(POSTS_A_PIECE).enumerate() {
            task.put(some, piece * POSTS_A_PIECE).await?;
        }
        Ok(task)
    }

    /// The flags that the report may quote, each with the index of its row.
    pub async fn quoted(&self) -> Result<Vec<(usize, Symptom)>, Error> {
        let flat = self.call("quoted", &JsValue::NULL, &JsValue::NULL).await?.unchecked_into::<Uint32Array>().to_vec();
        Ok(flat.chunks_exact(2).map(|pair| (pair[0] as usize, Symptom::ALL[pair[1] as usize])).collect())
    }

    /// The HTML, after working out the words that drove each of `quoted`.
    pub async fn report(&self, quoted: &[(usize, Symptom)]) -> Result<JsValue, Error> {
        let options = options();
        for &(index, symptom) in quoted.iter().filter(|_| options.quotes != Quotes::None) {
            let row = &self.rows[index];
            let evidence = row.result().and_then(|result| result.evidence.iter().find(|one| one.symptom == symptom));
            if let Some(evidence) = evidence.filter(|_| !row.has_trigger(symptom)) {
                row.add_trigger(Trigger::new(symptom, &evidence.passage, &screener::trials(&evidence.passage).await?));
            }
            self.put(&self.rows[index..=index], index).await?;
        }
        let record = STATE.counselor.record;
        let earlier = record.with_untracked(|record| Some(record.as_ref()?.earlier.as_ref()?.packed.clone()));
        self.call("report", &json(&options), &earlier.unwrap_or_default()).await
    }

    /// The bytes of a file. `kind` is `csv` or `json`.
    pub async fn export(&self, kind: &str) -> Result<JsValue, Error> {
        self.call(kind, &json(&options()), &JsValue::NULL).await
    }

    /// The bytes of a file.
    pub async fn save(&self, passphrase: &str) -> Result<Result<JsValue, SavedError>, Error> {
        refusable(self.call("save", &passphrase.into(), &JsValue::NULL).await?)
    }

    /// Carries a saved review's decisions over, and keeps it for the report to compare with. An error changes nothing.
    pub async fn open(&self, passphrase: &str, file: &JsValue) -> Result<Result<(), SavedError>, Error> {
        let reply: Array = match refusable(self.call("open", &passphrase.into(), file).await?)? {
            Ok(reply) => reply.unchecked_into(),
            Err(error) => return Ok(Err(error)),
        };
        let (date, changes): (_, Vec<(usize, [SymptomSet; 3])>) = parse(&reply.get(1))?;
        for &(index, [dismissed, added, confirmed]) in &changes {
            STATE
                .reading
                .correct(&self.rows[index], |decisions| *decisions = Decisions { dismissed, added, confirmed });
        }
        if let Some(record) = &mut *STATE.counselor.record.write() {
            record.earlier = Some(Earlier { packed: reply.get(0), date, carried: changes.len() });
        }
        Ok(Ok(()))
    }

    /// `start` is the index of the first of `rows`.
    async fn put(&self, rows: &[Row], start: usize) -> Result<JsValue, Error> {
        self.call("put", &json(&Vec::from_iter(rows.iter().filter_map(Row::reviewed))), &start.into()).await
    }

    async fn call(&self, export: &str, first: &JsValue, second: &JsValue) -> Result<JsValue, Error> {
        self.worker.call(export, Array::of2(first, second).into()).await
    }
}

/// Saves `content` under the review's neutral name.
pub fn download(ending: &str, kind: &str, content: &JsValue) -> Result<(), Error> {
    browser::download(&format!("{}.{ending}", untrack(head).file_stem()), kind, content)
}

pub fn options() -> ReportOptions {
    let counselor = &STATE.counselor;
    ReportOptions {
        language: language().code().into(),
        country: STATE.settings.country.get(),
        appendix: counselor.appendix.get(),
        quotes: Counselor::QUOTES[counselor.quotes.get()],
    }
}

/// The review without its posts.
fn head() -> Review {
    let mut review = Review::new(browser::today(), STATE.sources.zone.get());
    review.client = STATE.counselor.client.get().trim().into();
    review.dates = STATE.reading.range.get();
    review.phq9 = Some(STATE.phq9.get()).filter(|form| *form != Default::default());
    review.ces_d = Some(STATE.ces_d.get()).filter(|form| *form != Default::default());
    if let Some(record) = &*STATE.counselor.record.read() {
        (review.consent, review.receipts) = (Some(record.consent.clone()), record.receipts.clone());
        if record.is_sample {
            // The same in either language, since a saved review is matched by it.
            review.client.insert_str(0, "SAMPLE ");
        }
    }
    review
}

fn refusable(reply: JsValue) -> Result<Result<JsValue, SavedError>, Error> {
    if reply.is_string() { parse(&reply).map(Err) } else { Ok(Ok(reply)) }
}
