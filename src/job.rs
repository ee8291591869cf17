//! Work that runs beside the user, and that can be stopped.

use futures::{
    FutureExt,
    future::{AbortHandle, LocalBoxFuture, abortable},
};
use js_sys::Date;
use leptos::prelude::*;

use crate::browser;

/// At most one piece of work at a time.
#[derive(Clone, Copy, Default)]
pub struct Job(StoredValue<Option<Running>>);

struct Running(AbortHandle);

/// So work that a view started ends with the view.
impl Drop for Running {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Job {
    /// Stops whatever was running.
    pub fn start(self, work: impl Future<Output = ()> + 'static) {
        self.start_boxed(work.boxed_local());
    }

    pub fn stop(self) {
        self.0.set_value(None);
    }

    fn start_boxed(self, work: LocalBoxFuture<'static, ()>) {
        let (work, handle) = abortable(work);
        self.0.set_value(Some(Running(handle)));
        wasm_bindgen_futures::spawn_local(work.map(drop));
    }
}

/// Parts a long loop into short tasks, so that the page still answers.
pub struct Pauses {
    last: f64,
}

impl Pauses {
    const EVERY_MILLISECONDS: f64 = 20.0;

    pub fn new() -> Self {
        Self { last: Date::now() }
    }

    pub async fn pause_if_due(&mut self) {
        if Date::now() - self.last > Self::EVERY_MILLISECONDS {
            self.pause().await;
        }
    }

    pub async fn pause(&mut self) {
        browser::sleep(0).await;
        self.last = Date::now();
    }
}
