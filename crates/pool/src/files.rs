//! The model's files: one download of each for all the workers, held only while there is work.

use std::cell::RefCell;

use futures::{
    FutureExt,
    future::{AbortHandle, LocalBoxFuture, Shared, abortable},
};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::{Engine, Error, engine};

pub type Pending = Shared<LocalBoxFuture<'static, Result<JsValue, Error>>>;

struct Held {
    name: &'static str,
    file: Pending,
    download: AbortHandle,
}

pub struct Files {
    pub engine: Engine,
    held: RefCell<Vec<Held>>,
}

impl Files {
    pub fn new(engine: Engine) -> Self {
        Self { engine, held: RefCell::default() }
    }

    /// An `ArrayBuffer`. Its download starts now, unless one is under way or has succeeded.
    pub fn get(&self, name: &'static str) -> Pending {
        self.find(name).unwrap_or_else(|| {
            let engine = self.engine.clone();
            let (file, download) = abortable(async move { engine.file(name).await }.boxed_local());
            let file = file.map(|file| file.unwrap_or(Err(Error::Closed))).boxed_local().shared();
            spawn_local(file.clone().map(drop));
            self.held.borrow_mut().push(Held { name, file: file.clone(), download });
            file
        })
    }

    pub fn arrived(&self, name: &str) -> Option<JsValue> {
        self.find(name)?.peek()?.clone().ok()
    }

    /// For files that a worker refused.
    pub fn distrust(&self, names: &[&'static str]) {
        self.held.borrow_mut().retain(|held| !names.contains(&held.name));
        names.iter().copied().for_each(engine::distrust);
    }

    /// Fails whatever still waits for one. A worker that starts later gets them from the browser's cache.
    pub fn release(&self) {
        self.held.take().iter().for_each(|held| held.download.abort());
    }

    fn find(&self, wanted: &str) -> Option<Pending> {
        let is_wanted = |held: &&Held| held.name == wanted && !matches!(held.file.peek(), Some(Err(_)));
        self.held.borrow().iter().find(is_wanted).map(|held| held.file.clone())
    }
}
