//! The posts, their scoring, and the findings that follow from them.

use std::{collections::HashSet, sync::Arc};

use js_sys::{Array, Date};
use leptos::prelude::*;
use tala_core::{
    Post, Symptom,
    findings::{Corrections, Findings, Observation, SymptomSet},
    import::DateRange,
    messages::Backend,
};
use tala_pool::Error;

use super::{Row, STATE};
use crate::{
    browser, importer,
    job::{Job, Pauses},
    screener,
};

/// Findings are made again this often, in milliseconds, while results come in.
const SHOW_EVERY: f64 = 1_000.0;

#[derive(Clone, Default, PartialEq)]
pub enum Phase {
    #[default]
    Done,
    Loading,
    Scoring,
    Stopped,
    Failed(Error),
}

/// A scored post within the chosen dates.
pub struct Seen {
    pub row: Row,
    /// As the model gave it.
    pub model: Observation,
    /// With the user's corrections. Its index is its place among the others.
    pub now: Observation,
}

impl Seen {
    /// Dismissed flags too, so that a post stays in its list and the dismissal can be undone there.
    pub fn ever_flagged(&self) -> impl Iterator<Item = Symptom> {
        self.model.symptoms.iter().chain(self.now.symptoms.iter()).collect::<SymptomSet>().iter()
    }
}

pub struct Reading {
    /// Every loaded post. The newest is first, and the undated are last.
    pub rows: RwSignal<Arc<Vec<Row>>>,
    pub range: RwSignal<DateRange>,
    pub phase: RwSignal<Phase>,
    /// The part of the present job that is done, from 0 to 1.
    pub progress: RwSignal<f64>,
    pub backend: RwSignal<Option<Backend>>,
    /// Told when the user corrects a post.
    pub corrected: Trigger,
    /// How many posts are within the chosen dates, scored or not.
    pub wanted: Memo<usize>,
    pub seen: Memo<Vec<Seen>>,
    pub findings: Memo<Findings>,
    scored: Trigger,
    job: Job,
    warming: Job,
}

impl Default for Reading {
    fn default() -> Self {
        let (rows, range) = (RwSignal::<Arc<Vec<Row>>>::default(), RwSignal::<DateRange>::default());
        let (scored, corrected) = (Trigger::new(), Trigger::new());
        let observe = move |_: Option<&Vec<Seen>>| {
            scored.track();
            corrected.track();
            observe(&rows.read(), range.get())
        };
        let seen = Memo::new_with_compare(observe, |_, _| true);
        Self {
            wanted: Memo::new(move |_| within(&rows.read(), range.get()).count()),
            findings: Memo::new(move |_| {
                Findings::new(&Vec::from_iter(seen.read().iter().map(|seen| seen.now)), browser::today())
            }),
            rows,
            range,
            scored,
            corrected,
            seen,
            phase: RwSignal::default(),
            progress: RwSignal::default(),
            backend: RwSignal::default(),
            job: Job::default(),
            warming: Job::default(),
        }
    }
}

fn within(rows: &[Row], range: DateRange) -> impl Iterator<Item = &Row> {
    rows.iter().filter(move |row| range.contains(row.time))
}

fn observe(rows: &[Row], range: DateRange) -> Vec<Seen> {
    let scored = within(rows, range).filter_map(|row| Some((row, row.result()?)));
    Vec::from_iter(scored.enumerate().map(|(index, (row, result))| {
        let model = Observation::new(index, &Post { text: String::new(), time: row.time }, result);
        Seen { row: row.clone(), model, now: model.corrected(row.corrections()) }
    }))
}

impl Reading {
    /// Starts the downloads that a first post will need. Whatever fails here is tried again, and told, when one comes.
    pub fn warm_up(&self) {
        let _ = importer::start();
        self.warming.start(async { drop(screener::start().await) });
    }

    pub fn is_busy(&self) -> bool {
        matches!(*self.phase.read(), Phase::Loading | Phase::Scoring)
    }

    /// The scored posts that pass a test.
    pub fn select(&self, test: impl Fn(&Seen) -> bool) -> Vec<Row> {
        self.seen.read().iter().filter(|seen| test(seen)).map(|seen| seen.row.clone()).collect()
    }

    pub fn narrow(&'static self, range: DateRange) {
        self.range.set(range);
        self.resume();
    }

    pub fn correct(&self, row: &Row, change: impl FnOnce(&mut Corrections)) {
        let mut corrections = row.corrections();
        change(&mut corrections);
        row.set_corrections(corrections);
        note_concern(row);
        self.corrected.notify();
    }

    /// Scores the posts within the chosen dates that have no score yet.
    pub fn resume(&'static self) {
        self.phase.set(Phase::Loading);
        self.progress.set(0.0);
        self.job.start(async {
            let outcome = loop {
                let rows = self.rows.get_untracked();
                let outcome = self.score(&rows).await;
                if outcome.is_err() || Arc::ptr_eq(&rows, &self.rows.read_untracked()) {
                    break outcome;
                }
            };
            self.scored.notify();
            self.phase.set(outcome.map_or_else(Phase::Failed, |()| Phase::Done));
        });
    }

    /// For when posts were added. A job that is running goes on, so that nothing it handed out is scored again.
    pub(super) fn catch_up(&'static self) {
        if !untrack(|| self.is_busy()) {
            self.resume();
        }
    }

    /// Ends the workers, and keeps what they had scored.
    pub fn stop(&self) {
        self.job.stop();
        self.warming.stop();
        screener::end();
        self.scored.notify();
        self.phase.set(Phase::Stopped);
    }

    pub(super) fn clear(&self) {
        self.stop();
        self.rows.set(Arc::default());
        self.range.set(DateRange::default());
        self.phase.set(Phase::Done);
        self.backend.set(None);
        // Memos are lazy, and would hold the posts until something read them.
        self.findings.with_untracked(|_| ());
    }

    async fn score(&self, rows: &[Row]) -> Result<(), Error> {
        let range = self.range.get_untracked();
        let (texts, mut queue, mut queued, mut pauses) = (Array::new(), Vec::new(), HashSet::new(), Pauses::new());
        for some in rows.chunks(500) {
            for row in within(some, range).filter(|row| row.result().is_none() && queued.insert(row.words_id())) {
                texts.push(&row.text().into());
                queue.push(row);
            }
            pauses.pause_if_due().await;
        }
        if queue.is_empty() {
            return Ok(());
        }
        let (mut done, mut shown) = (0, 0.0);
        screener::classify(texts, &mut |start, results, backend| {
            done += results.len();
            for (row, result) in queue[start..].iter().zip(results) {
                row.set_result(result);
                note_concern(row);
            }
            self.progress.set(done as f64 / queue.len() as f64);
            self.backend.set(Some(backend));
            if Date::now() - shown > SHOW_EVERY {
                shown = Date::now();
                self.phase.set(Phase::Scoring);
                self.scored.notify();
            }
        })
        .await
    }
}

fn note_concern(row: &Row) {
    if row.is_sensitive() && !STATE.concern.get_untracked().posts {
        STATE.concern.write().posts = true;
    }
}
