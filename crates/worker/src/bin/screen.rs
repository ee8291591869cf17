//! The screening worker.

use std::{cell::RefCell, rc::Rc};

use js_sys::{Array, ArrayBuffer, Uint8Array};
use tala_core::{Post, pattern::Pattern};
use tala_model::{
    Model, Screener,
    text::Reader,
    timeline::{PatternModel, Timeline, excerpts},
};
use tala_worker::backend::{self, Tuned};
use wasm_bindgen::prelude::*;

struct Loaded {
    screener: Screener<Tuned>,
    /// The weights' hash and the embeddings' width, which the pattern's weights must fit.
    hash: String,
    width: usize,
}

thread_local! {
    static READER: RefCell<Option<Reader>> = const { RefCell::new(None) };
    /// A file of weights, as far as it has come.
    static RECEIVED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static LOADED: RefCell<Option<Rc<Loaded>>> = const { RefCell::new(None) };
}

fn loaded() -> Result<Rc<Loaded>, JsError> {
    LOADED.with_borrow(Clone::clone).ok_or_else(|| JsError::new("no model is loaded"))
}

fn main() {
    backend::start();
}

fn bytes<const N: usize>(buffers: &Array) -> [Vec<u8>; N] {
    std::array::from_fn(|index| Uint8Array::new(&buffers.get(index as u32)).to_vec())
}

/// Does what it can of `load` while the weights download. Takes an `ArrayBuffer` for each file before them.
#[wasm_bindgen]
pub fn prepare(files: Array) -> Result<(), JsError> {
    READER.set(Some(Model::reader_from_files(bytes(&files))?));
    Ok(())
}

/// Starts a file of weights, of `size` bytes.
#[wasm_bindgen]
pub fn make_room(size: usize) {
    RECEIVED.set(Vec::with_capacity(size));
}

/// Takes as much of `carrier` as the file still lacks, and gives it back for the next piece.
#[wasm_bindgen]
pub fn receive(carrier: ArrayBuffer) -> ArrayBuffer {
    RECEIVED.with_borrow_mut(|file| {
        let (start, piece) = (file.len(), Uint8Array::new(&carrier).subarray(0, (file.capacity() - file.len()) as u32));
        file.resize(start + piece.length() as usize, 0);
        piece.copy_to(&mut file[start..]);
    });
    carrier
}

/// Takes the files of [`prepare`], and the weights that were received.
#[wasm_bindgen]
pub async fn load(files: Array) -> Result<(), JsError> {
    let [manifest, vocabulary, words] = bytes(&files);
    let model = Model::from_files([manifest, vocabulary, words, RECEIVED.take()])?;
    let reader = READER.take().map_or_else(|| model.reader(), Ok)?;
    let (hash, width) = (model.hash.clone(), model.shape.width);

    let screener = Screener::with_reader(reader, model, backend::open().await?.0)?;
    screener.warm_up().await?;
    LOADED.set(Some(Rc::new(Loaded { screener, hash, width })));
    Ok(())
}

/// Takes the weights that were received.
#[wasm_bindgen]
pub async fn load_second_look() -> Result<(), JsError> {
    Ok(loaded()?.screener.load_second_look(RECEIVED.take()).await?)
}

/// Returns each text's [`tala_model::Answer`] as JSON, which crosses to the main thread faster than the objects would.
#[wasm_bindgen]
pub async fn classify(texts: Vec<String>) -> Result<String, JsError> {
    Ok(serde_json::to_string(&loaded()?.screener.classify(&texts).await?)?)
}

/// Takes an `ArrayBuffer` of the pattern's weights and one person's [`Post`]s as JSON, and returns a [`Pattern`] as JSON.
#[wasm_bindgen]
pub async fn pattern(argument: Array) -> Result<String, JsError> {
    let loaded = loaded()?;
    let posts: Vec<Post> = serde_json::from_slice(argument.get(1).as_string().unwrap_or_default().as_bytes())?;
    let weights = Uint8Array::new(&argument.get(0)).to_vec();
    let pattern = match PatternModel::from_bytes(&weights, &loaded.hash, loaded.width) {
        Ok(model) => model.pattern(&Timeline::read(&loaded.screener, &excerpts(&posts, &[])).await?),
        Err(reason) => Pattern::Withheld(reason),
    };
    Ok(serde_json::to_string(&pattern)?)
}
