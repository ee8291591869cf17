//! Independent jobs that train, on every core.

use std::{
    fmt::Display,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use crate::{Error, progress::Progress};

/// Dropping a recurrent network's graph goes as deep as its longest sequence.
const STACK_BYTES: usize = 64 << 20;

/// Each job's result, in order.
///
/// The threads are not rayon's: one of those that waits inside a backward pass would take up another job there.
pub fn run<J: Display + Sync, T: Send>(
    name: &str,
    jobs: &[J],
    work: impl Fn(&J) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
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
