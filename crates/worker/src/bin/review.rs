//! The counselor's worker: the report, exports and saved reviews. It is handed one review, a few posts at a time, and
//! ends with its task. Its other side is `src/reviewer.rs`.

use std::cell::RefCell;

use js_sys::{Array, Uint8Array};
use serde::de::DeserializeOwned;
use tala_core::{
    findings::SymptomSet,
    review::{MAX_SAVED_BYTES, ReportOptions, Review, ReviewedPost, SavedError},
};
use tala_report::{export, html, saved, visits};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

thread_local! {
    static REVIEW: RefCell<Option<Review>> = const { RefCell::new(None) };
}

fn main() {
    console_error_panic_hook::set_once();
}

/// Takes `[a Review with no posts as JSON, how many it will have]`.
#[wasm_bindgen]
pub fn begin(request: Array) -> Result<(), JsError> {
    let mut review: Review = parse(&request.get(0))?;
    review.posts.reserve_exact(number(&request.get(1)));
    REVIEW.set(Some(review));
    Ok(())
}

/// Takes `[a list of posts as JSON, the index of the first]`. They follow those that it has, or replace some.
#[wasm_bindgen]
pub fn put(request: Array) -> Result<(), JsError> {
    let (posts, start): (Vec<ReviewedPost>, _) = (parse(&request.get(0))?, number(&request.get(1)));
    with_review(|review| {
        review.posts.splice(start..review.posts.len().min(start + posts.len()), posts);
        Ok(())
    })
}

/// The flags that the report may quote: a post's index, then a symptom's, and so on.
#[wasm_bindgen]
pub fn quoted() -> Result<Vec<usize>, JsError> {
    let quoted = with_review(|review| Ok(html::quoted(review, &review.findings())))?;
    Ok(quoted.into_iter().flat_map(|(symptom, index)| [index, symptom as usize]).collect())
}

/// From `[options as JSON, an earlier review as packed by open, or undefined]` to HTML.
#[wasm_bindgen]
pub fn report(request: Array) -> Result<String, JsError> {
    let packed = request.get(1).dyn_into::<Uint8Array>().ok();
    let earlier: Option<Review> = packed.map(|packed| serde_json::from_slice(&packed.to_vec())).transpose()?;
    with_review(|review| {
        let visits = earlier.map(|earlier| visits::compare(&earlier, review)).transpose()?;
        Ok(html::report(review, visits.as_ref(), &parse(&request.get(0))?))
    })
}

/// From `[options as JSON]` to a file's bytes.
#[wasm_bindgen]
pub fn csv(request: Array) -> Result<Vec<u8>, JsError> {
    let (options, mut file): (ReportOptions, _) = (parse(&request.get(0))?, Vec::new());
    with_review(|review| Ok(export::csv(review, options.quotes, &mut file)?))?;
    Ok(file)
}

/// From `[options as JSON]` to a file's bytes.
#[wasm_bindgen]
pub fn json(request: Array) -> Result<Vec<u8>, JsError> {
    let (options, mut file): (ReportOptions, _) = (parse(&request.get(0))?, Vec::new());
    with_review(|review| Ok(export::json(review, options.quotes, &mut file)?))?;
    Ok(file)
}

/// From `[passphrase]` to a file's bytes, or a `SavedError` as JSON.
#[wasm_bindgen]
pub fn save(request: Array) -> Result<JsValue, JsError> {
    match with_review(|review| Ok(saved::save(review, &text(&request.get(0)))))? {
        Ok(file) => Ok(Uint8Array::from(&file[..]).into()),
        Err(error) => refusal(&error),
    }
}

/// From `[passphrase, file]` to `[the earlier review packed, [its date, changes] as JSON]`, or a `SavedError` as
/// JSON. A change is a post's index, with what is now dismissed, added and confirmed for it.
#[wasm_bindgen]
pub fn open(request: Array) -> Result<JsValue, JsValue> {
    let file: Blob = request.get(1).unchecked_into();
    // One byte past the limit is enough for a refusal.
    let start = file.slice_with_f64_and_f64(0.0, (MAX_SAVED_BYTES + 1) as f64)?;
    let file = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&start)?.into()).to_vec();
    Ok(with_review(|review| carry_over(&file, &text(&request.get(0)), review))?)
}

fn carry_over(file: &[u8], passphrase: &str, present: &mut Review) -> Result<JsValue, JsError> {
    let decided = |post: &ReviewedPost| [post.corrections.dismissed, post.corrections.added, post.confirmed];
    let before: Vec<[SymptomSet; 3]> = present.posts.iter().map(decided).collect();
    let opened = saved::open(file, passphrase);
    let earlier = match opened.and_then(|earlier| visits::carry_over(&earlier, present).map(|_| earlier)) {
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

fn with_review<T>(act: impl FnOnce(&mut Review) -> Result<T, JsError>) -> Result<T, JsError> {
    REVIEW.with_borrow_mut(|review| act(review.as_mut().ok_or_else(|| JsError::new("no review was begun"))?))
}

fn number(value: &JsValue) -> usize {
    value.as_f64().unwrap_or_default() as usize
}

fn parse<T: DeserializeOwned>(json: &JsValue) -> serde_json::Result<T> {
    serde_json::from_str(&text(json))
}

fn text(value: &JsValue) -> String {
    value.as_string().unwrap_or_default()
}
