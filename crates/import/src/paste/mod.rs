//! Pasted text: plain, or copied off a page or out of a chat.

mod facebook_page;
mod page;
mod plain;
mod x_page;

use chrono::{DateTime, Utc};
use tala_core::import::{Fault, Format, MAX_POSTS, Options, Pasted, Split, UnknownZone};

use crate::collector::Collector;
use crate::context::Context;
use crate::platforms::whatsapp;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteError {
    #[error(transparent)]
    Zone(#[from] UnknownZone),
    /// The text is past a limit.
    #[error(transparent)]
    Refused(#[from] Fault),
}

/// Parts pasted text into posts. It is quick enough to call on every edit.
///
/// Apart from the dates, and the names in a chat, that label posts, every word comes back, in a post or in
/// [`Pasted::left_out`]. Any [`Split`] but `Auto` reads the text as plain, with no page or chat in it.
///
/// `now` dates the "3h" and "Mar 5" of a copied page.
pub fn paste(text: &str, options: &Options, now: DateTime<Utc>) -> Result<Pasted, PasteError> {
    let context = Context::new(options, now)?;
    context.allowance.spend(text.len() as u64)?;
    let mut out = Collector::new(&context, Format::Text);
    read(text.trim_start_matches('\u{feff}'), &mut out)?;
    out.at_line(0)?;
    Ok(out.finish())
}

pub(crate) fn read(text: &str, out: &mut Collector) -> Result<(), Fault> {
    let split = out.context.options.split;
    if split == Split::Auto && whatsapp::is_chat(text) {
        out.format = Format::WhatsApp;
        return whatsapp::read(text, out);
    }
    if split == Split::Auto {
        // No page has so many lines, and plain text is read without listing them.
        let lines: Vec<_> = text::lines(text).take(MAX_POSTS + 1).map(|line| line.replace('\u{a0}', " ")).collect();
        let lines: Vec<_> = lines.iter().map(String::as_str).collect();
        if lines.len() <= MAX_POSTS && (x_page::read(&lines, out) || facebook_page::read(&lines, out)) {
            return Ok(());
        }
    }
    out.format = Format::Text;
    plain::read(text, split, out)
}
