//! What all the sources of one import share.

use std::cell::Cell;

use chrono::{DateTime, FixedOffset, Utc};
use tala_core::import::{Options, UnknownZone};

use crate::Zone;
use crate::bytes::Allowance;

pub struct Context<'a> {
    pub options: &'a Options,
    pub zone: Zone,
    pub html_zone: Option<Zone>,
    pub now: DateTime<FixedOffset>,
    pub allowance: Allowance,
    /// How many have been read, by any author.
    pub posts: Cell<usize>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, now: DateTime<Utc>) -> Result<Self, UnknownZone> {
        let zone: Zone = options.zone.parse()?;
        let html_zone = options.html_zone.as_deref().map(str::parse).transpose()?;
        let now = zone.local(now.naive_utc());
        Ok(Self { options, zone, html_zone, now, allowance: Allowance::default(), posts: Cell::new(0) })
    }
}
