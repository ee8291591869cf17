//! What a counselor takes away from a review: a printable report, exports, and an encrypted file for the next visit.
//!
//! What goes in and what comes out is in [`tala_core::review`]. Nothing here reads a clock, a file or a browser.

pub mod export;
pub mod html;
#[cfg(feature = "saved")]
pub mod saved;
pub mod visits;
