//! Where the workers' modules and the model are.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use crate::{Error, error::describe};

#[wasm_bindgen]
extern "C" {
    /// The global function, so that the pool also runs inside a worker.
    fn fetch(url: &str, options: &Object) -> Promise;
}

thread_local! {
    /// Files that came damaged. A cache would give the same bytes again, so their next download passes it by.
    static DISTRUSTED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn distrust(file: &'static str) {
    DISTRUSTED.with_borrow_mut(|files| files.push(file));
}

/// Gives the URL of each of the engine's files, such as `cpu.wasm` or `manifest.json`.
#[derive(Clone)]
pub struct Engine(Rc<dyn Fn(&str) -> String>);

impl Engine {
    pub fn new(url: impl Fn(&str) -> String + 'static) -> Self {
        Self(Rc::new(url))
    }

    pub fn url(&self, file: &str) -> String {
        self.0(file)
    }

    /// An `ArrayBuffer`.
    pub async fn file(&self, file: &str) -> Result<JsValue, Error> {
        let body = self.optional_file(file).await?;
        body.ok_or_else(|| Error::Download { file: file.into(), cause: "the server answered 404".into() })
    }

    /// An `ArrayBuffer`, or None if the site has no such file.
    pub(crate) async fn optional_file(&self, file: &str) -> Result<Option<JsValue>, Error> {
        let body = async {
            let options = Object::new();
            if DISTRUSTED.with_borrow_mut(|files| files.extract_if(.., |name| *name == file).count()) > 0 {
                Reflect::set(&options, &"cache".into(), &"reload".into())?;
            }
            let response: Response = JsFuture::from(fetch(&self.url(file), &options)).await?.unchecked_into();
            match response.status() {
                404 => Ok(None),
                status if !response.ok() => Err(format!("the server answered {status}").into()),
                _ => JsFuture::from(response.array_buffer()?).await.map(Some),
            }
        };
        body.await.map_err(|thrown| Error::Download { file: file.into(), cause: describe(&thrown) })
    }
}
