//! The pattern: small sequence networks over a person's encoded posts.
//!
//! [`excerpts`] picks and cuts the posts, [`Timeline::read`] encodes them, and [`PatternModel`] scores the result.
//! Training, measuring and the product all go through those three.

mod array;
mod condition;
mod course;
mod file;
mod input;
pub mod layers;
mod model;
mod networks;

pub use array::Array;
pub use condition::mentions_condition;
pub use course::{COMPONENTS, Course, INPUTS, POST_INPUTS, Projected, Projection, Step, shrunken_total};
pub use input::{Entry, Excerpt, MOST_WORDS, Timeline, excerpts};
pub use layers::Parameters;
pub use model::{Ensemble, Member, PatternModel};
pub use networks::{Kind, Steps};
