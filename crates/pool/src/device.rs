//! What this browser can run, and how much of it suits the device.

use js_sys::{Function, Promise, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Past this many the main thread cannot feed them.
const MOST_WORKERS: usize = 8;

/// The property at `path` under `value`, or undefined.
fn property(value: &JsValue, path: &[&str]) -> JsValue {
    path.iter().fold(value.clone(), |value, name| Reflect::get(&value, &(*name).into()).unwrap_or_default())
}

fn navigator(name: &str) -> JsValue {
    property(&js_sys::global(), &["navigator", name])
}

pub(crate) fn cpu_module() -> &'static str {
    /// The smallest module with a relaxed SIMD instruction.
    const RELAXED: [u8; 36] = [
        0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 15, 1, 13, 0, 65, 1, 253, 15, 65, 2, 253,
        15, 253, 128, 2, 11,
    ];
    if WebAssembly::validate(&Uint8Array::from(&RELAXED[..])).unwrap_or(false) { "cpu-relaxed" } else { "cpu" }
}

pub(crate) fn is_phone() -> bool {
    navigator("userAgent").unchecked_into::<js_sys::JsString>().includes("Mobi", 0)
}

/// Each worker has its own copy of the weights. A phone has few fast cores, however many it counts.
pub(crate) fn workers() -> usize {
    // Only Chromium tells its memory, in gigabytes.
    let most = match navigator("deviceMemory").as_f64() {
        Some(..=2.0) => 1,
        _ if is_phone() => 2,
        Some(..=4.0) | None => 4,
        Some(_) => MOST_WORKERS,
    };
    navigator("hardwareConcurrency").as_f64().map_or(1, |cores| cores as usize).clamp(1, most)
}

/// A software adapter is right but far slower than our CPU kernels, so it counts only if `software` is allowed.
pub(crate) async fn has_gpu(software: bool) -> bool {
    let gpu = navigator("gpu");
    let request = property(&gpu, &["requestAdapter"]).dyn_into::<Function>().and_then(|request| request.call0(&gpu));
    let Ok(request) = request else { return false };
    let adapter = JsFuture::from(Promise::resolve(&request)).await.unwrap_or_default();
    let fallback = [&["info", "isFallbackAdapter"][..], &["isFallbackAdapter"]];
    adapter.is_object() && (software || !fallback.iter().any(|path| property(&adapter, path).is_truthy()))
}
