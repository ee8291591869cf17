//! The page's side of the import worker, `crates/worker/src/bin/import.rs`, which gives the shapes of its messages.

use std::{cell::RefCell, rc::Rc};

use js_sys::Array;
use serde::Serialize;
use tala_core::{
    Post,
    import::{Fault, Options, Outcome, Pasted, Receipt},
};
use tala_pool::{Error, Worker, parse};
use wasm_bindgen::prelude::*;

use crate::{browser, files::Files};

thread_local! {
    static WORKER: RefCell<Option<Rc<Worker>>> = const { RefCell::new(None) };
}

/// A source with all its posts, which only the worker opens.
#[derive(Clone)]
pub struct Packed(JsValue);

pub struct Merged {
    pub receipts: Vec<Receipt>,
    pub posts: usize,
    pub duplicates: usize,
    reply: Array,
}

impl Merged {
    /// Newest first, and the undated last. Each piece is parsed when it is asked for.
    pub fn pieces(&self) -> impl Iterator<Item = Result<Vec<Post>, Error>> {
        self.reply.iter().skip(1).map(|piece| parse(&piece))
    }
}

/// Starts the worker, and so its download, unless it runs already.
pub fn start() -> Result<Rc<Worker>, Error> {
    WORKER.with_borrow_mut(|slot| match slot {
        Some(worker) if !worker.has_ended() => Ok(worker.clone()),
        _ => Ok(slot.insert(Rc::new(Worker::spawn(&browser::engine(), "import")?)).clone()),
    })
}

pub fn end() {
    if let Some(worker) = WORKER.take() {
        worker.end(Error::Closed);
    }
}

/// The worker's memory has grown to hold a whole archive, and only its end gives that back.
pub fn end_if_idle() {
    WORKER.with_borrow_mut(|slot| slot.take_if(|worker| Rc::strong_count(worker) == 1));
}

/// The outcome's sources have receipts and no posts.
pub async fn read(files: &Files, options: &Options) -> Result<(Outcome, Vec<Packed>), Error> {
    let reply = call("read", Array::of3(&json(options), &files.names, &files.files)).await?;
    Ok((parse(&reply.get(0))?, reply.iter().skip(1).map(Packed).collect()))
}

/// The `Pasted` holds only the first few posts.
pub async fn paste(text: &str, options: &Options) -> Result<(Result<Pasted, Fault>, Packed), Error> {
    let reply = call("paste", Array::of2(&json(options), &text.into())).await?;
    Ok((parse(&reply.get(0))?, Packed(reply.get(1))))
}

pub async fn merge(sources: impl Iterator<Item = &Packed>, zone: &str) -> Result<Merged, Error> {
    let mut request = Array::of1(&zone.into());
    request.extend(sources.map(|packed| &packed.0));
    let reply = call("merge", request).await?;
    let (receipts, posts, duplicates) = parse(&reply.get(0))?;
    Ok(Merged { receipts, posts, duplicates, reply })
}

async fn call(export: &str, request: Array) -> Result<Array, Error> {
    let worker = start()?;
    let reply = worker.call(export, request.into()).await;
    // A worker whose module did not download refuses every call, so a retry needs a new one.
    Ok(reply.inspect_err(|error| worker.end(error.clone()))?.unchecked_into())
}

/// A request in JSON.
pub fn json(value: &impl Serialize) -> JsValue {
    serde_json::to_string(value).unwrap_or_default().into()
}
