//! The progress of every long job, on standard error: a bar on a terminal, and in a log a line now and then.

use std::{
    fmt::Display,
    sync::atomic::{AtomicU64, Ordering},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const LOG_SECONDS: u64 = 10;

/// It shows only on a terminal.
pub(crate) fn bar(name: &str, length: usize) -> ProgressBar {
    let template = "{prefix:>10} {wide_bar} {pos}/{len}, {eta} left {msg}";
    let style = ProgressStyle::with_template(template).expect("a valid template");
    ProgressBar::new(length as u64).with_style(style).with_prefix(name.to_owned())
}

pub struct Progress {
    bar: ProgressBar,
    /// The stretch of [`LOG_SECONDS`] that the last line was in.
    logged: AtomicU64,
}

impl Progress {
    pub fn new(name: &str, length: usize) -> Self {
        Self::resumed(name, 0, length)
    }

    pub fn resumed(name: &str, done: usize, length: usize) -> Self {
        let bar = bar(name, length).with_position(done as u64).with_finish(ProgressFinish::Abandon);
        bar.reset_eta();
        bar.tick();
        Self { bar, logged: AtomicU64::new(0) }
    }

    pub fn advance(&self, by: usize, remark: impl Display) {
        let bar = &self.bar;
        bar.set_message(format!("({remark})"));
        bar.inc(by as u64);
        let (length, seconds) = (bar.length().unwrap_or(0), bar.elapsed().as_secs());
        let is_due = self.logged.swap(seconds / LOG_SECONDS, Ordering::Relaxed) != seconds / LOG_SECONDS;
        if bar.is_hidden() && (is_due || bar.position() == length) {
            eprintln!("{}: {} of {length} ({remark}), {seconds} s", bar.prefix(), bar.position());
        }
    }
}
