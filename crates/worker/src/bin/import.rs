//! The import worker. It keeps nothing between calls, so it can be ended at any time. Its other side is
//! `src/importer.rs`.
//!
//! A source crosses to the page packed as bytes, which the page only holds and hands back to [`merge`].

use std::io::{self, Read, Seek, SeekFrom};

use chrono::{DateTime, Utc};
use js_sys::{Array, Date, Uint8Array};
use tala_core::import::{Options, Source, Timeline};
use tala_import::{Input, PasteError, Zone};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

/// The posts, and the pieces left out, that a preview of pasted text holds.
const PREVIEW: usize = 30;
/// The page parses one piece at a time, and this many take it a few milliseconds.
const POSTS_A_PIECE: usize = 1_000;

fn main() {
    console_error_panic_hook::set_once();
}

/// From `[options as JSON, names, files]` to `[an Outcome with no posts as JSON, ...each source packed]`.
#[wasm_bindgen]
pub fn read(request: Array) -> Result<Array, JsError> {
    let (names, files) = (Array::from(&request.get(1)), Array::from(&request.get(2)));
    let inputs = Vec::from_iter(names.iter().zip(files.iter()).map(|(name, file)| {
        Input::new(text(&name), move || Ok(Slices { blob: file.clone().unchecked_into(), position: 0 }))
    }));
    let mut outcome = tala_import::import(&inputs, &options(&request)?, now())?;
    let reply = Array::of1(&JsValue::NULL);
    for source in &mut outcome.sources {
        reply.push(&pack(source, 0)?);
    }
    reply.set(0, serde_json::to_string(&outcome)?.into());
    Ok(reply)
}

/// From `[options as JSON, text]` to `[a Result of the start of a Pasted, or a Fault, as JSON, the source packed]`.
#[wasm_bindgen]
pub fn paste(request: Array) -> Result<Array, JsError> {
    let (pasted, packed) = match tala_import::paste(&text(&request.get(1)), &options(&request)?, now()) {
        Ok(mut pasted) => {
            pasted.left_out.truncate(PREVIEW);
            let packed = pack(&mut pasted.source, PREVIEW)?;
            (Ok(pasted), packed)
        }
        Err(PasteError::Refused(fault)) => (Err(fault), JsValue::NULL),
        Err(PasteError::Zone(zone)) => return Err(zone.into()),
    };
    Ok(Array::of2(&serde_json::to_string(&pasted)?.into(), &packed))
}

/// From `[zone, ...packed sources]` to `[[receipts, posts, duplicates] as JSON, ...lists of posts as JSON]`. The newest
/// post is first, and the undated are last.
#[wasm_bindgen]
pub fn merge(request: Array) -> Result<Array, JsError> {
    let zone: Zone = text(&request.get(0)).parse()?;
    let unpack = |packed: JsValue| serde_json::from_slice(&packed.unchecked_into::<Uint8Array>().to_vec());
    let mut sources: Vec<Source> = request.iter().skip(1).map(unpack).collect::<Result<_, _>>()?;
    sources.iter_mut().for_each(|source| zone.apply(source));

    let timeline = Timeline::merge(&sources);
    let mut posts = Vec::from_iter(timeline.posts(&sources));
    let dated = posts.partition_point(|post| post.time.date().is_some());
    posts[..dated].reverse();

    let receipts = Vec::from_iter(sources.iter().map(|source| &source.receipt));
    let reply = Array::of1(&serde_json::to_string(&(receipts, posts.len(), timeline.duplicates))?.into());
    for piece in posts.chunks(POSTS_A_PIECE) {
        reply.push(&serde_json::to_string(piece)?.into());
    }
    Ok(reply)
}

/// Packs the whole source, and leaves only `keep` of its posts behind.
fn pack(source: &mut Source, keep: usize) -> Result<JsValue, JsError> {
    let packed = Uint8Array::from(&serde_json::to_vec(source)?[..]);
    source.posts.truncate(keep);
    source.own_zone.clear();
    Ok(packed.into())
}

fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn options(request: &Array) -> serde_json::Result<Options> {
    serde_json::from_str(&text(&request.get(0)))
}

fn now() -> DateTime<Utc> {
    DateTime::from_timestamp_millis(Date::now() as i64).unwrap_or_default()
}

/// A file read a slice at a time, so that the media in an archive never enters memory.
struct Slices {
    blob: Blob,
    position: u64,
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.position as f64;
        let slice = self.blob.slice_with_f64_and_f64(start, start + buffer.len() as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = bytes.map_err(|thrown| io::Error::other(String::from(js_sys::Error::from(thrown).message())))?;
        let bytes = Uint8Array::new(&bytes);
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
