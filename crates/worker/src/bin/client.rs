//! The main thread's side of `tala.js`.

use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use tala_pool::{Engine, Pool, Results};
use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen]
pub struct Client(Rc<Pool>);

#[wasm_bindgen]
impl Client {
    /// `locate` gives the URL of one of the engine's files.
    pub async fn start(locate: Function, options: JsValue) -> Result<Client, JsError> {
        let options = serde_wasm_bindgen::from_value(options).map_err(|_| {
            JsError::new(r#"`backend` is "auto", "cpu" or "webgpu", and `workers` is a whole number from 1"#)
        })?;
        let url = move |file: &str| locate.call1(&JsValue::NULL, &file.into()).ok()?.as_string();
        let engine = Engine::new(move |file| url(file).unwrap_or_default());
        Ok(Self(Rc::new(Pool::start(engine, options).await?)))
    }

    pub fn backend(&self) -> Result<JsValue, JsError> {
        Ok(serde_wasm_bindgen::to_value(&self.0.backend())?)
    }

    pub fn classify(&self, texts: Array) -> Promise {
        let pool = self.0.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let all = Array::new_with_length(texts.length());
            let mut keep = |Results { settled, .. }| {
                settled.into_iter().for_each(|(index, result)| all.set(index as u32, result));
            };
            pool.classify(texts, &mut keep).await.map_err(JsError::from)?;
            Ok(all.into())
        })
    }

    pub fn close(&self) {
        self.0.close();
    }
}
