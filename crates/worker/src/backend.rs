//! This module's tuned operators, and their device.

use burn::tensor::Device;
#[cfg(not(feature = "webgpu"))]
pub use tala_model::operators::Cpu as Tuned;
#[cfg(feature = "webgpu")]
pub use tala_model::operators::Gpu as Tuned;
use wasm_bindgen::JsError;

#[cfg(not(feature = "webgpu"))]
pub async fn open() -> Result<(Tuned, Device), JsError> {
    Ok((Tuned, Device::flex()))
}

#[cfg(feature = "webgpu")]
pub async fn open() -> Result<(Tuned, Device), JsError> {
    let device = Device::wgpu_options().init_async().await?;
    Ok((Tuned::new(&device), device))
}

/// To be called once, by `main`.
#[allow(unsafe_code, reason = "the linker's own function")]
pub fn start() {
    // Unless something names this function, the linker calls it before every export, and with wgpu linked it is slow.
    #[cfg(feature = "webgpu")]
    {
        unsafe extern "C" {
            fn __wasm_call_ctors();
        }
        // SAFETY: it runs the static constructors, and nothing else has run them.
        unsafe { __wasm_call_ctors() };
    }
    console_error_panic_hook::set_once();
}
