//! The page's one pool of screening workers, started when it is first needed.

use std::{cell::RefCell, rc::Rc};

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use js_sys::Array;
use tala_core::{Classification, Unread, messages::Backend, review::Trigger};
use tala_pool::{Choice, Error, Options, Pool, Results, typed};

use crate::browser;

type Starting = Shared<LocalBoxFuture<'static, Result<Rc<Pool>, Error>>>;

thread_local! {
    static POOL: RefCell<Option<Starting>> = const { RefCell::new(None) };
}

pub async fn start() -> Result<Rc<Pool>, Error> {
    let starting = POOL.with_borrow_mut(|slot| {
        let backend = match browser::option("backend").as_deref() {
            Some("cpu") => Choice::Cpu,
            Some("webgpu") => Choice::WebGpu,
            _ => Choice::Auto,
        };
        let start = || Pool::start(browser::engine(), Options { backend, workers: None, discreet: true });
        slot.get_or_insert_with(|| start().map(|pool| pool.map(Rc::new)).boxed_local().shared()).clone()
    });
    starting.await.inspect_err(|_| end())
}

/// Ends the workers, and with them whatever text they held.
pub fn end() {
    if let Some(Ok(pool)) = POOL.take().as_ref().and_then(Shared::peek) {
        pool.close();
    }
}

pub struct Progress {
    pub backend: Backend,
    pub done: usize,
    /// How many texts wait for the second look to download, and whether one of those may mention suicide.
    pub waiting: usize,
    pub worrying: bool,
}

/// Gives `each` every text's index and result as they come, and calls `then` after each few.
pub async fn classify(
    texts: Array,
    each: &mut dyn FnMut(usize, Classification),
    then: &mut dyn FnMut(Progress),
) -> Result<(), Error> {
    let pool = start().await?;
    let (mut garbled, mut done) = (Ok(()), 0);
    let mut take = |Results { settled, waiting, worrying }| {
        done += settled.len();
        for (index, result) in settled {
            typed(result).map_or_else(|error| garbled = Err(error), |result| each(index, result));
        }
        then(Progress { backend: pool.backend(), done, waiting, worrying });
    };
    match pool.classify(texts, &mut take).await {
        Err(Error::Closed) => Err(Error::Closed),
        finished => finished.and(garbled).inspect_err(|_| end()),
    }
}

/// The results of [`Trigger::trials`], in order.
pub async fn trials(passage: &str) -> Result<Vec<Classification>, Error> {
    let texts = Array::new();
    for trial in Trigger::trials(passage) {
        texts.push(&trial.into());
    }
    let mut all = vec![Classification::not_read(Unread::Language); texts.length() as usize];
    classify(texts, &mut |index, result| all[index] = result, &mut drop).await?;
    Ok(all)
}
