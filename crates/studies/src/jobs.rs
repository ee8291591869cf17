//! Progress, and independent jobs on every core.

use std::{
    fmt::Display,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering},
    thread,
};

use indicatif::ProgressBar;
use tala_train::progress;

use crate::Result;

/// Dropping a recurrent network's graph goes as deep as its longest sequence.
const STACK_BYTES: usize = 64 << 20;
const LOG_SECONDS: u64 = 10;

/// A bar on a terminal, and in a log a line now and then.
pub struct Progress {
    bar: ProgressBar,
    /// The stretch of [`LOG_SECONDS`] that the last line was in.
    logged: AtomicU64,
}

impl Progress {
    pub fn new(name: &str, length: usize) -> Self {
        let bar = progress::bar(name, length);
        bar.tick();
        Self { bar, logged: AtomicU64::new(0) }
    }

    pub fn advance(&self, by: usize, done: impl Display) {
        let bar = &self.bar;
        bar.set_message(format!("({done})"));
        bar.inc(by as u64);
        let (length, seconds) = (bar.length().unwrap_or(0), bar.elapsed().as_secs());
        let is_due = self.logged.swap(seconds / LOG_SECONDS, Ordering::Relaxed) != seconds / LOG_SECONDS;
        if bar.is_hidden() && (is_due || bar.position() == length) {
            eprintln!("{}: {} of {length} ({done}), {seconds} s", bar.prefix(), bar.position());
        }
    }
}

/// Each job's result, in order.
///
/// The threads are not rayon's: one of those that waits inside a backward pass would take up another job there.
pub fn run<J: Display + Sync, T: Send>(
    name: &str,
    jobs: &[J],
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (progress, next) = (Progress::new(name, jobs.len()), AtomicUsize::new(0));
    let worker = || {
        let mut done = Vec::new();
        while let at = next.fetch_add(1, Ordering::Relaxed)
            && let Some(job) = jobs.get(at)
        {
            let result = work(job);
            match result {
                Ok(_) => progress.advance(1, job),
                Err(_) => next.store(jobs.len(), Ordering::Relaxed),
            }
            done.push((at, result));
        }
        done
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).expect("a thread");
        let workers: Vec<_> = (0..rayon::current_num_threads().min(jobs.len())).map(spawn).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a job does not panic")).collect()
    });
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
