//! The counselor's worker: the report, exports and saved reviews. It keeps nothing between calls. Its other side is
//! `src/reviewer.rs`.
//!
//! Every request starts with a review, as `[a Review with no posts as JSON, ...lists of its posts as JSON]`.

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use tala_core::{
    findings::SymptomSet,
    review::{MAX_SAVED_BYTES, ReportOptions, Review, ReviewedPost, SavedError},
};
use tala_report::{export, html, saved, visits};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

fn main() {
    console_error_panic_hook::set_once();
}

/// From `[review]` to the flags that the report may quote: a post's index, then a symptom's, and so on.
#[wasm_bindgen]
pub fn quoted(request: Array) -> Result<Vec<usize>, JsError> {
    let review = review(&request)?;
    let quoted = html::quoted(&review, &review.findings());
    Ok(quoted.into_iter().flat_map(|(symptom, index)| [index, symptom as usize]).collect())
}

/// From `[review, options as JSON, an earlier review as packed by open, or undefined]` to HTML.
#[wasm_bindgen]
pub fn report(request: Array) -> Result<String, JsError> {
    let (review, packed) = (review(&request)?, request.get(2).dyn_into::<Uint8Array>().ok());
    let earlier: Option<Review> = packed.map(|packed| serde_json::from_slice(&packed.to_vec())).transpose()?;
    let visits = earlier.map(|earlier| visits::compare(&earlier, &review)).transpose()?;
    Ok(html::report(&review, visits.as_ref(), &parse(&request.get(1))?))
}

/// From `[review, options as JSON]` to a file's bytes.
#[wasm_bindgen]
pub fn csv(request: Array) -> Result<Vec<u8>, JsError> {
    let (options, mut file): (ReportOptions, _) = (parse(&request.get(1))?, Vec::new());
    export::csv(&review(&request)?, options.quotes, &mut file)?;
    Ok(file)
}

/// From `[review, options as JSON]` to a file's bytes.
#[wasm_bindgen]
pub fn json(request: Array) -> Result<Vec<u8>, JsError> {
    let (options, mut file): (ReportOptions, _) = (parse(&request.get(1))?, Vec::new());
    export::json(&review(&request)?, options.quotes, &mut file)?;
    Ok(file)
}

/// From `[review, passphrase]` to a file's bytes, or a `SavedError` as JSON.
#[wasm_bindgen]
pub fn save(request: Array) -> Result<JsValue, JsError> {
    match saved::save(&review(&request)?, &text(&request.get(1))) {
        Ok(file) => Ok(Uint8Array::from(&file[..]).into()),
        Err(error) => refusal(&error),
    }
}

/// From `[review, passphrase, file]` to `[the earlier review packed, [its date, changes] as JSON]`, or a `SavedError` as
/// JSON. A change is a post's index, with what is now dismissed, added and confirmed for it.
#[wasm_bindgen]
pub fn open(request: Array) -> Result<JsValue, JsValue> {
    let file: Blob = request.get(2).unchecked_into();
    // One byte past the limit is enough for a refusal.
    let start = file.slice_with_f64_and_f64(0.0, (MAX_SAVED_BYTES + 1) as f64)?;
    let file = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&start)?.into()).to_vec();
    Ok(carry_over(&file, &text(&request.get(1)), review(&request)?)?)
}

fn carry_over(file: &[u8], passphrase: &str, mut present: Review) -> Result<JsValue, JsError> {
    let decided = |post: &ReviewedPost| [post.corrections.dismissed, post.corrections.added, post.confirmed];
    let before: Vec<[SymptomSet; 3]> = present.posts.iter().map(decided).collect();
    let opened = saved::open(file, passphrase);
    let earlier = match opened.and_then(|earlier| visits::carry_over(&earlier, &mut present).map(|_| earlier)) {
        Ok(earlier) => earlier,
        Err(error) => return refusal(&error),
    };
    let changes = present.posts.iter().map(decided).enumerate().filter(|&(index, now)| now != before[index]);
    let changes = serde_json::to_string(&(earlier.date, Vec::from_iter(changes)))?;
    let packed = Uint8Array::from(&serde_json::to_vec(&earlier)?[..]);
    Ok(Array::of2(&packed, &changes.into()).into())
}

fn refusal(error: &SavedError) -> Result<JsValue, JsError> {
    Ok(serde_json::to_string(error)?.into())
}

fn review(request: &Array) -> Result<Review, JsError> {
    let pieces = Array::from(&request.get(0));
    let mut review: Review = parse(&pieces.get(0))?;
    for piece in pieces.iter().skip(1) {
        review.posts.extend(parse::<Vec<ReviewedPost>>(&piece)?);
    }
    Ok(review)
}

fn parse<T: DeserializeOwned>(json: &JsValue) -> serde_json::Result<T> {
    serde_json::from_str(&text(json))
}

fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}
