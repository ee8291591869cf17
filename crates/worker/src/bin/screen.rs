//! The screening worker.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Array, Uint8Array};
use tala_model::{Model, Screener};
use tala_worker::backend::{self, Tuned};
use wasm_bindgen::prelude::*;

thread_local! {
    static SCREENER: RefCell<Option<Rc<Screener<Tuned>>>> = const { RefCell::new(None) };
}

fn main() {
    backend::start();
}

/// Takes an `ArrayBuffer` for each of the model's files.
#[wasm_bindgen]
pub async fn load(files: Array) -> Result<(), JsError> {
    let model = Model::from_files(std::array::from_fn(|index| Uint8Array::new(&files.get(index as u32)).to_vec()))?;
    let screener = Screener::new(model, backend::open().await?.0)?;
    screener.warm_up().await?;
    SCREENER.set(Some(Rc::new(screener)));
    Ok(())
}

/// Returns JSON, which crosses to the main thread faster than the objects would.
#[wasm_bindgen]
pub async fn classify(texts: Vec<String>) -> Result<String, JsError> {
    let screener = SCREENER.with_borrow(Clone::clone).ok_or_else(|| JsError::new("no model is loaded"))?;
    Ok(serde_json::to_string(&screener.classify(&texts).await?)?)
}
