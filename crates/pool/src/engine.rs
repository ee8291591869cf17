//! Where the workers' modules and the model are, and what this browser can run.

use std::rc::Rc;

use js_sys::{Array, Function, Promise, Reflect, Uint8Array, WebAssembly};

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use crate::{Error, error::describe};

/// A worker holds about 40 MB, and past this many the main thread cannot feed them.
const MOST_WORKERS: usize = 8;
const MOST_WORKERS_ON_A_PHONE: usize = 4;

#[wasm_bindgen]
extern "C" {
    /// The global functions, so that the pool also runs inside a worker.
    fn fetch(url: &str) -> Promise;
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64);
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

    /// An `ArrayBuffer` for each.
    pub(crate) async fn files(self, names: &[&str]) -> Result<Array, Error> {
        let files = Array::new();
        for body in Vec::from_iter(names.iter().map(|file| self.file(file))) {
            files.push(&body.await?);
        }
        Ok(files)
    }

    /// An `ArrayBuffer`. The download starts at once.
    pub fn file(&self, file: &str) -> impl Future<Output = Result<JsValue, Error>> {
        let body = self.optional_file(file);
        async {
            body.await?.ok_or_else(|| Error::Download { file: file.into(), cause: "the server answered 404".into() })
        }
    }

    /// An `ArrayBuffer`, or None if the site has no such file. The download starts at once.
    pub(crate) fn optional_file(&self, file: &str) -> impl Future<Output = Result<Option<JsValue>, Error>> {
        let response = JsFuture::from(fetch(&self.url(file)));
        let body = async {
            let response: Response = response.await?.unchecked_into();
            match response.status() {
                404 => Ok(None),
                status if !response.ok() => Err(format!("the server answered {status}").into()),
                _ => JsFuture::from(response.array_buffer()?).await.map(Some),
            }
        };
        async { body.await.map_err(|thrown| Error::Download { file: file.into(), cause: describe(&thrown) }) }
    }
}

/// The property at `path` under `value`, or undefined.
fn property(value: &JsValue, path: &[&str]) -> JsValue {
    path.iter().fold(value.clone(), |value, name| Reflect::get(&value, &(*name).into()).unwrap_or_default())
}

pub(crate) fn cpu_module() -> &'static str {
    /// The smallest module with a relaxed SIMD instruction.
    const RELAXED: [u8; 36] = [
        0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 1, 253, 15, 65, 2, 253,
        15, 253, 128, 2, 11,
    ];
    if WebAssembly::validate(&Uint8Array::from(&RELAXED[..])).unwrap_or(false) { "cpu-relaxed" } else { "cpu" }
}

pub(crate) fn workers_for_this_device() -> usize {
    let number = |name| property(&js_sys::global(), &["navigator", name]).as_f64();
    // Only Chromium tells its memory, in gigabytes.
    let most =
        if number("deviceMemory").is_some_and(|memory| memory > 4.0) { MOST_WORKERS } else { MOST_WORKERS_ON_A_PHONE };
    number("hardwareConcurrency").map_or(1, |cores| cores as usize).clamp(1, most)
}

/// A software adapter is right but far slower than our CPU kernels, so it counts only if `software` is allowed.
pub(crate) async fn has_gpu(software: bool) -> bool {
    let gpu = property(&js_sys::global(), &["navigator", "gpu"]);
    let request = property(&gpu, &["requestAdapter"]).dyn_into::<Function>().and_then(|request| request.call0(&gpu));
    let Ok(request) = request else { return false };
    let adapter = JsFuture::from(Promise::resolve(&request)).await.unwrap_or_default();
    let fallback = [&["info", "isFallbackAdapter"][..], &["isFallbackAdapter"]];
    adapter.is_object() && (software || !fallback.iter().any(|path| property(&adapter, path).is_truthy()))
}

pub(crate) async fn sleep(milliseconds: f64) {
    let _ = JsFuture::from(Promise::new(&mut |wake, _| set_timeout(&wake, milliseconds))).await;
}
