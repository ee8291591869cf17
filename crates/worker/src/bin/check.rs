//! Lets the browser tests compare the tuned operators with the plain ones. It is not shipped.

use tala_model::operators::check;
use tala_worker::backend;
use wasm_bindgen::prelude::*;

fn main() {
    backend::start();
}

/// `[operator, error]` for every operator, on each of `shapes` random shapes.
#[wasm_bindgen]
pub async fn errors(shapes: u32) -> Result<JsValue, JsError> {
    let (tuned, device) = backend::open().await?;
    let mut errors = Vec::new();
    for seed in 0..shapes {
        errors.extend(check::errors(&tuned, &device, seed.into()).await?);
    }
    Ok(serde_wasm_bindgen::to_value(&errors)?)
}
