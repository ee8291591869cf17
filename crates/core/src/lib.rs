//! The plain data that every part of Tala shares. Nothing here touches a model, a file or a browser.

mod classification;
pub mod crisis;
pub mod figures;
pub mod findings;
pub mod import;
pub mod messages;
pub mod pattern;
mod post;
pub mod questionnaire;
pub mod review;
mod symptom;
mod trigger;

pub use classification::{Classification, Evidence, GroupScores, Status, Unread, Written};
pub use post::{Post, Time, is_link, is_repost};
pub use symptom::{Group, Symptom, UnknownSymptom};
