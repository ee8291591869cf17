//! Reads pasted text and exports into posts.
//!
//! [`import`] reads files, [`paste`] reads pasted text, and [`table`] reads rows of any kind. What they take and give
//! is in [`tala_core::import`].
//!
//! ```
//! use tala_core::import::Options;
//!
//! let file = tala_import::Input::bytes("posts.csv", "time,text\n2024-03-04T18:15:00Z,still awake\n");
//! let options = Options { zone: "Asia/Manila".into(), ..Options::default() };
//! let outcome = tala_import::import(&[file], &options, chrono::DateTime::UNIX_EPOCH)?;
//! let clock = outcome.sources[0].posts[0].time.clock();
//! assert_eq!(clock.unwrap().to_string(), "2024-03-05 02:15:00");
//! # Ok::<(), tala_core::import::UnknownZone>(())
//! ```

mod archive;
mod bytes;
mod collector;
mod context;
mod html;
mod input;
mod json;
mod paste;
mod platforms;
mod probe;
mod run;
mod stamp;
pub mod table;
mod text;
mod unread;
mod zone;

pub use bytes::decode;
pub use input::Input;
pub use paste::{PasteError, paste};
pub use run::import;
pub use stamp::{Stamp, possible_orders};
pub use text::unescape_entities;
pub use zone::Zone;
