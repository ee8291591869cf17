//! Reads pasted text and exports into posts.

mod bytes;
mod json;
pub mod table;
