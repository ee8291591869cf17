//! The posts, their scoring, and the findings that follow from them.

use std::{collections::HashSet, sync::Arc};

use js_sys::{Array, Date};
use leptos::prelude::*;
use tala_core::{
    Symptom,
    findings::{self, Findings, Observation},
    import::DateRange,
    messages::Backend,
};
use tala_pool::Error;

use super::{Decisions, Row, STATE};
use crate::{
    browser, importer,
    job::{Job, Pauses},
    screener::{self, Progress},
    ui::memo,
};

/// While results come in, findings are made again after this many milliseconds, and more for each post.
const SHOW_EVERY: (f64, f64) = (700.0, 0.02);
/// Long loops look at the clock after this many posts.
const BETWEEN_PAUSES: usize = 500;

#[derive(Clone, Default, PartialEq)]
pub enum Phase {
    #[default]
    Done,
    Loading,
    Scoring,
    /// Some posts wait for the second look to download.
    Fetching,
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
    /// Before or after the user's corrections, so that a post stays in the list where they can be undone.
    pub fn was_ever(&self, test: fn(findings::Reading) -> bool) -> bool {
        test(self.model.reading) || test(self.now.reading)
    }

    /// Dismissed flags too, so that a post stays in its list and the dismissal can be undone there.
    pub fn ever_flagged(&self) -> impl Iterator<Item = Symptom> {
        self.model.symptoms.iter().chain(self.now.symptoms.iter())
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
    /// A post that may mention suicide has waited for the second look, and not every post is scored yet.
    pub worrying: RwSignal<bool>,
    /// Told when the user corrects or removes a post.
    pub corrected: Trigger,
    /// How many posts are within the chosen dates, scored or not.
    pub wanted: Memo<usize>,
    /// These two change together, a moment after what they follow from.
    pub seen: RwSignal<Vec<Seen>>,
    pub findings: RwSignal<Findings>,
    /// How the job ended, until the findings have caught up with it.
    ending: StoredValue<Option<Phase>>,
    job: Job,
    warming: Job,
    refreshing: Job,
}

impl Default for Reading {
    fn default() -> Self {
        let (rows, range) = (RwSignal::<Arc<Vec<Row>>>::default(), RwSignal::<DateRange>::default());
        Self {
            rows,
            range,
            phase: RwSignal::default(),
            progress: RwSignal::default(),
            backend: RwSignal::default(),
            worrying: RwSignal::default(),
            corrected: Trigger::new(),
            wanted: memo(move || within(&rows.read(), range.get()).count()),
            seen: RwSignal::default(),
            findings: RwSignal::new(Findings::new(&[], browser::today())),
            ending: StoredValue::default(),
            job: Job::default(),
            warming: Job::default(),
            refreshing: Job::default(),
        }
    }
}

fn within(rows: &[Row], range: DateRange) -> impl Iterator<Item = &Row> {
    rows.iter().filter(move |row| range.contains(row.time))
}

impl Reading {
    /// Starts the downloads that a first post will need. Whatever fails here is tried again, and told, when one comes.
    pub fn warm_up(&self) {
        let _ = importer::start();
        self.warming.start(async { drop(screener::start().await) });
    }

    pub fn is_busy(&self) -> bool {
        matches!(*self.phase.read(), Phase::Loading | Phase::Scoring | Phase::Fetching)
    }

    /// Whether every post within the chosen dates is scored. After Cancel or a failure, only some are.
    pub fn is_complete(&self) -> bool {
        !self.is_busy() && self.seen.read().len() == self.wanted.get()
    }

    /// The scored posts that pass a test.
    pub fn select(&self, test: impl Fn(&Seen) -> bool) -> Vec<Row> {
        self.seen.read().iter().filter(|seen| test(seen)).map(|seen| seen.row.clone()).collect()
    }

    /// The scored posts as reports and the pattern take them: the oldest first, and the undated last.
    pub fn oldest_first(&self) -> Vec<Row> {
        let mut rows = untrack(|| self.select(|_| true));
        let dated = rows.partition_point(|row| row.time.date().is_some());
        rows[..dated].reverse();
        rows
    }

    /// Marks posts to be dropped at consent, or takes the mark back.
    pub fn remove(&self, rows: &[Row], is_removed: bool) {
        rows.iter().for_each(|row| row.set_removed(is_removed));
        self.corrected.notify();
    }

    /// No finding outlives the posts that it came from, even for a moment.
    pub(super) fn keep_only(&'static self, rows: Vec<Row>) {
        self.warming.stop();
        self.seen.write().retain(|seen| !seen.row.is_removed());
        self.findings.set(Findings::new(&[], browser::today()));
        self.rows.set(Arc::new(rows));
        self.resume();
    }

    pub fn narrow(&'static self, range: DateRange) {
        self.range.set(range);
        self.resume();
    }

    pub fn correct(&'static self, row: &Row, change: impl FnOnce(&mut Decisions)) {
        let mut decisions = row.decisions();
        change(&mut decisions);
        row.set_decisions(decisions);
        note_concern(row);
        self.corrected.notify();
        self.refresh();
    }

    /// Scores the posts within the chosen dates that have no score yet.
    pub fn resume(&'static self) {
        self.phase.set(Phase::Loading);
        self.progress.set(0.0);
        self.ending.set_value(None);
        self.refresh();
        self.job.start(async {
            let outcome = loop {
                let rows = self.rows.get_untracked();
                let outcome = self.score(&rows).await;
                if outcome.is_err() || Arc::ptr_eq(&rows, &self.rows.read_untracked()) {
                    break outcome;
                }
            };
            self.end(outcome.map_or_else(Phase::Failed, |()| Phase::Done));
        });
    }

    /// For when posts were added. A job that is running goes on, so that nothing it handed out is scored again.
    pub(super) fn catch_up(&'static self) {
        if untrack(|| self.is_busy()) && self.ending.read_value().is_none() { self.refresh() } else { self.resume() }
    }

    /// Ends the workers, and keeps what they had scored.
    pub fn stop(&'static self) {
        self.job.stop();
        self.warming.stop();
        screener::end();
        self.end(Phase::Stopped);
    }

    pub(super) fn clear(&'static self) {
        self.stop();
        self.rows.set(Arc::default());
        self.seen.set(Vec::new());
        self.range.set(DateRange::default());
        self.backend.set(None);
        self.phase.set(Phase::Done);
        self.end(Phase::Done);
    }

    fn end(&'static self, phase: Phase) {
        if matches!(phase, Phase::Done) {
            self.worrying.set(false);
        }
        self.ending.set_value(Some(phase));
        self.refresh();
    }

    /// Makes the findings again. With many posts, gathering, counting and showing each take a task of their own.
    fn refresh(&'static self) {
        self.refreshing.start(async {
            let (rows, range) = (self.rows.get_untracked(), self.range.get_untracked());
            // The heap never shrinks. Lists of one size reuse each other's room, where growing ones would leave holes.
            let (mut seen, mut observations) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
            let mut pauses = Pauses::new();
            for some in rows.chunks(BETWEEN_PAUSES) {
                for (row, result) in within(some, range).filter_map(|row| Some((row, row.result()?))) {
                    let model = Observation::new(seen.len(), row.time, row.text(), result);
                    let now = model.corrected(row.corrections());
                    observations.push(now);
                    seen.push(Seen { row: row.clone(), model, now });
                }
                pauses.pause_if_due().await;
            }
            if seen.len() > BETWEEN_PAUSES {
                pauses.pause().await;
            }
            let is_all = seen.len() == self.wanted.get_untracked();
            let findings =
                if is_all { Findings::new } else { Findings::without_changes }(&observations, browser::today());
            pauses.pause_if_due().await;
            self.seen.set(seen);
            self.findings.set(findings);
            if let Some(phase) = self.ending.write_value().take() {
                self.phase.set(phase);
            }
        });
    }

    async fn score(&'static self, rows: &[Row]) -> Result<(), Error> {
        let range = self.range.get_untracked();
        let (texts, mut queue, mut queued, mut pauses) = (Array::new(), Vec::new(), HashSet::new(), Pauses::new());
        for some in rows.chunks(BETWEEN_PAUSES) {
            for row in within(some, range).filter(|row| row.result().is_none() && queued.insert(row.words_id())) {
                texts.push(&row.text().into());
                queue.push(row);
            }
            pauses.pause_if_due().await;
        }
        if queue.is_empty() {
            return Ok(());
        }
        screener::start().await?;
        self.phase.set(Phase::Scoring);
        let mut keep = |index: usize, result| {
            queue[index].set_result(result);
            note_concern(queue[index]);
        };
        let mut shown = 0.0;
        let mut show = |Progress { backend, done, waiting, worrying }| {
            if worrying && !self.worrying.get_untracked() {
                self.worrying.set(true);
            }
            self.progress.set(done as f64 / queue.len() as f64);
            self.backend.set(Some(backend));
            let phase = if waiting > 0 { Phase::Fetching } else { Phase::Scoring };
            if *self.phase.read_untracked() != phase {
                self.phase.set(phase);
            }
            let only_waits = waiting > 0 && done + waiting == queue.len();
            if only_waits || Date::now() - shown > SHOW_EVERY.0 + SHOW_EVERY.1 * rows.len() as f64 {
                shown = Date::now();
                self.refresh();
            }
        };
        screener::classify(texts, &mut keep, &mut show).await
    }
}

fn note_concern(row: &Row) {
    if row.is_sensitive() && !STATE.concern.get_untracked().posts {
        STATE.concern.write().posts = true;
    }
}
