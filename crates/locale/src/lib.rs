//! English and Filipino: translated strings, names, numbers and dates.
//!
//! Each user of this crate embeds a [`Catalog`] of its own, so that one's strings never weigh on another.

mod catalog;
mod check;
mod language;

pub use catalog::{Arguments, Catalog};
pub use language::Language;
