//! The exact integer matrix product under [`crate::Linear`].
//!
//! `Product::new` packs `[outputs, inputs]` weights, and `multiply` takes `[rows, inputs]` levels of 0 to 127 to
//! `[rows, outputs]` sums.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use native::{Level, Product};
#[cfg(target_arch = "wasm32")]
pub(crate) use wasm::{Level, Product};
