//! What the wasm entry points in `bin/` share. Cargo features decide which back end a module gets.

#[cfg(feature = "screen")]
pub mod backend;
