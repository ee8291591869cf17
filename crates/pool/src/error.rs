use wasm_bindgen::{JsCast, JsValue};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("could not download {file}: {cause}")]
    Download { file: String, cause: String },
    /// The worker ran, and said why it could not do what was asked.
    #[error("{0}")]
    Refused(String),
    #[error("a worker stopped: {0}")]
    Stopped(String),
    #[error("the screener is closed")]
    Closed,
    #[error("item {0} is not a string")]
    NotText(u32),
}

/// What a thrown value says.
pub(crate) fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "unknown cause".into())
}
