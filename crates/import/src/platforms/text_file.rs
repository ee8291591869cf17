//! A file of plain text, read as if it had been pasted.

use std::io::Read;

use tala_core::import::{Fault, Format};

use super::{Claim, Platform};
use crate::collector::Collector;
use crate::probe::{self, Probe};
use crate::{bytes, paste};

pub struct TextFile;

impl Platform for TextFile {
    fn format(&self) -> Format {
        Format::Text
    }

    fn stands_alone(&self) -> bool {
        true
    }

    fn is_fallback(&self) -> bool {
        true
    }

    fn claim(&self, file: &Probe) -> Option<Claim> {
        let is_named = matches!(probe::extension(&file.path), "txt" | "text" | "md" | "");
        (is_named && file.is_prose()).then_some(Claim::Posts)
    }

    fn read(&mut self, _: &Probe, reader: &mut dyn Read, out: &mut Collector) -> Result<(), Fault> {
        paste::read(&bytes::decode(bytes::read_all(reader)?), out)
    }
}
