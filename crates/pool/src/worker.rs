//! One browser worker, whose wasm exports are called by name. Its other side is `crates/worker/worker.js`.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use futures::channel::oneshot;
use js_sys::{Array, ArrayBuffer, Promise};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ErrorEvent, MessageEvent};

use crate::{Engine, Error, error::describe};

#[derive(Serialize)]
struct Request<'a> {
    id: u32,
    module: &'a str,
    export: &'a str,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    argument: JsValue,
}

#[derive(Deserialize)]
struct Reply {
    id: u32,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    value: JsValue,
    /// Whether `value` is why the export refused.
    refused: bool,
}

#[derive(Default)]
struct Calls {
    waiting: HashMap<u32, oneshot::Sender<Result<JsValue, Error>>>,
    ended: Option<Error>,
}

impl Calls {
    fn end(&mut self, worker: &web_sys::Worker, why: Error) {
        worker.terminate();
        let why = self.ended.get_or_insert(why);
        self.waiting.drain().for_each(|(_, caller)| drop(caller.send(Err(why.clone()))));
    }
}

/// Dropping it ends the worker, and with it whatever text it held.
pub struct Worker {
    worker: web_sys::Worker,
    module: String,
    calls: Rc<RefCell<Calls>>,
    last_id: Cell<u32>,
    _listeners: [Closure<dyn FnMut(JsValue)>; 2],
}

impl Worker {
    /// Runs the engine's `{name}.js` with `{name}.wasm`.
    pub fn spawn(engine: &Engine, name: &str) -> Result<Self, Error> {
        let script = format!("{name}.js");
        let worker = web_sys::Worker::new(&engine.url(&script)).map_err(|thrown| Error::Stopped(describe(&thrown)))?;
        let calls = Rc::<RefCell<Calls>>::default();
        let on_message = Closure::<dyn FnMut(JsValue)>::new({
            let (calls, worker) = (calls.clone(), worker.clone());
            move |event: JsValue| {
                let Ok(reply) = serde_wasm_bindgen::from_value(event.unchecked_into::<MessageEvent>().data()) else {
                    return;
                };
                let Reply { id, value, refused } = reply;
                if id == 0 {
                    // A worker that is killed says nothing, but the browser frees the lock that it named here.
                    let (calls, worker) = (calls.clone(), worker.clone());
                    let end = move |_| calls.borrow_mut().end(&worker, Error::Stopped("the browser ended it".into()));
                    let granted = Closure::<dyn FnMut(JsValue)>::new(end).into_js_value();
                    // As a future, a refusal does not reach the host page as an uncaught error.
                    drop(JsFuture::from(request_lock(&value, &granted)));
                } else if let Some(caller) = calls.borrow_mut().waiting.remove(&id) {
                    let _ = caller.send(if refused { Err(Error::Refused(describe(&value))) } else { Ok(value) });
                }
            }
        });
        let on_error = Closure::<dyn FnMut(JsValue)>::new({
            let (calls, worker) = (calls.clone(), worker.clone());
            move |event: JsValue| {
                // Handled here, so that it does not reach the host page as an uncaught error.
                event.unchecked_ref::<web_sys::Event>().prevent_default();
                let why = match event.dyn_ref::<ErrorEvent>() {
                    Some(error) => Error::Stopped(error.message()),
                    None => Error::Download { file: script.clone(), cause: "the browser could not load it".into() },
                };
                calls.borrow_mut().end(&worker, why);
            }
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        let module = engine.url(&format!("{name}.wasm"));
        let this = Self { worker, module, calls, last_id: Cell::new(0), _listeners: [on_message, on_error] };
        // Any first message starts the module's download.
        this.post(0, "", JsValue::UNDEFINED)?;
        Ok(this)
    }

    /// `argument` and the result cross by structured clone, but one that is an `ArrayBuffer` is moved.
    pub async fn call(&self, export: &str, argument: JsValue) -> Result<JsValue, Error> {
        if let Some(why) = &self.calls.borrow().ended {
            return Err(why.clone());
        }
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        self.post(id, export, argument)?;
        let (caller, reply) = oneshot::channel();
        self.calls.borrow_mut().waiting.insert(id, caller);
        reply.await.unwrap_or(Err(Error::Closed))
    }

    /// Ends the worker now. Its calls fail with `why`.
    pub fn end(&self, why: Error) {
        self.calls.borrow_mut().end(&self.worker, why);
    }

    pub fn has_ended(&self) -> bool {
        self.calls.borrow().ended.is_some()
    }

    fn post(&self, id: u32, export: &str, argument: JsValue) -> Result<(), Error> {
        let moved = if argument.is_instance_of::<ArrayBuffer>() { Array::of1(&argument) } else { Array::new() };
        let request = serde_wasm_bindgen::to_value(&Request { id, module: &self.module, export, argument });
        let posted =
            request.map_err(JsValue::from).and_then(|request| self.worker.post_message_with_transfer(&request, &moved));
        posted.map_err(|thrown| Error::Stopped(describe(&thrown)))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// A worker's reply in JSON. The browser's parser reads it, which keeps a second one out of the page's module.
pub fn parse<T: DeserializeOwned>(json: &JsValue) -> Result<T, Error> {
    typed(objects(json)?)
}

pub(crate) fn objects(json: &JsValue) -> Result<JsValue, Error> {
    parse_json(json).map_err(|thrown| Error::Refused(describe(&thrown)))
}

pub fn typed<T: DeserializeOwned>(value: JsValue) -> Result<T, Error> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| Error::Refused(describe(&cause.into())))
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON, js_name = parse)]
    fn parse_json(json: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &JsValue, granted: &JsValue) -> Promise;
}
