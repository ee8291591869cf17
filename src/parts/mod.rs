//! Pieces that more than one view shows.

mod flags;
pub mod formats;
pub mod help;
pub mod paste;
pub mod phrases;
pub mod post;
pub mod progress;
pub mod question;
pub mod receipt;
pub mod score;
pub mod search;
mod why;
