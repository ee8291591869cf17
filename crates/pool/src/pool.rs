//! Spreads a job over CPU workers and a GPU worker. Whatever one fails on, or needs the second look for, goes back in
//! the queue.

mod pattern;

use std::{cell::RefCell, collections::HashMap, num::NonZeroUsize, pin::pin, rc::Rc};

use futures::{StreamExt, channel::mpsc};
use js_sys::{Array, Date, JsString};
use serde::Deserialize;
use tala_core::messages::{Backend, SECOND_LOOK_FILE};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use crate::{
    Engine, Error, device,
    queue::{Pace, Queue},
    seats::{Busy, Seat, Seats},
    worker::objects,
};

/// Work is counted in characters. A CPU worker does this much in about the time that another takes to start.
const WORK_FOR_A_WORKER: usize = 8_000;
/// About two seconds for each CPU worker, which repays fetching the GPU module and compiling its shaders.
const WORK_FOR_THE_GPU: usize = 150_000;
/// A phone's GPU takes its buffers from the little memory that the page has.
const WORK_FOR_A_PHONES_GPU: usize = 600_000;
/// Shares in flight for each worker, so that it never waits for the main thread.
const IN_FLIGHT: usize = 2;
/// CPU workers that may stop in one job before the job fails.
const RESTARTS: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// The CPU answers at once, and a real GPU joins when there is enough work.
    #[default]
    Auto,
    Cpu,
    /// The GPU, even a software one, and the CPU only if that fails.
    WebGpu,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    pub backend: Choice,
    /// The most CPU workers. By default, as many as suit the device.
    pub workers: Option<NonZeroUsize>,
    /// Fetches the second look whenever a worker answers without it, so that no request depends on what the texts say.
    #[serde(skip)]
    pub discreet: bool,
}

/// Some texts' results, which are final.
pub struct Results {
    /// A text's index, and its [`tala_core::Classification`].
    pub settled: Vec<(usize, JsValue)>,
    /// How many of the job's texts now wait for the second look to download.
    pub waiting: usize,
    /// Whether one of those may mention suicide, by the first look.
    pub worrying: bool,
}

struct Job {
    seats: Rc<Seats>,
    texts: Array,
    queue: RefCell<Queue>,
    /// How many loops feed each seat now.
    feeders: RefCell<HashMap<Seat, usize>>,
    events: mpsc::UnboundedSender<Event>,
    _busy: Busy,
}

enum Event {
    /// For each text a result or, if it needs the second look, whether it may mention suicide.
    Done {
        texts: Vec<usize>,
        results: Array,
        had_second_look: bool,
    },
    Failed(Seat, Error),
    /// The second look's download has ended.
    Fetched(Result<JsValue, Error>),
}

/// Dropping it ends every worker.
pub struct Pool {
    seats: Rc<Seats>,
    most_workers: usize,
    discreet: bool,
}

impl Pool {
    /// Ready once one worker has the model.
    pub async fn start(engine: Engine, options: Options) -> Result<Self, Error> {
        let most_workers = options.workers.map_or_else(device::workers, NonZeroUsize::get);
        let seats = Rc::new(Seats::new(engine, options.backend));
        let pool = Self { seats, most_workers, discreet: options.discreet };
        let _busy = pool.seats.busy();
        if options.backend != Choice::WebGpu || pool.seats.ready(Seat::Gpu).await.is_err() {
            pool.seats.ready(Seat::Cpu(0)).await?;
        }
        Ok(pool)
    }

    /// WebGPU while a GPU worker is at hand.
    pub fn backend(&self) -> Backend {
        if self.seats.is_ready(Seat::Gpu) { Backend::WebGpu } else { Backend::Cpu }
    }

    /// Gives `each` the results as they come, roughly in order. Dropping the future stops handing texts out. If the
    /// second look does not download, the job fails only after every text that does not need it is settled.
    pub async fn classify(&self, texts: Array, each: &mut dyn FnMut(Results)) -> Result<(), Error> {
        let length = |(text, index): (JsValue, u32)| {
            text.dyn_ref::<JsString>().map(|text| text.length() as usize).ok_or(Error::NotText(index))
        };
        let lengths = texts.iter().zip(0..).map(length).collect::<Result<Vec<_>, _>>()?;
        let (mut left, queue) = (lengths.len(), Queue::new(lengths).into());
        let ((events, mut inbox), seats) = (mpsc::unbounded(), self.seats.clone());
        let job = Rc::new(Job { _busy: seats.busy(), seats, texts, queue, feeders: RefCell::default(), events });
        self.employ_all(&job);

        let (mut stops, mut doubtful, mut worrying) = (0, Vec::new(), false);
        let (mut has_asked, mut not_fetched) = (false, None);
        while left > 0 {
            match inbox.next().await.expect("the job holds a sender") {
                Event::Done { texts, results, had_second_look } => {
                    let mut settled = Vec::new();
                    for (text, result) in texts.into_iter().zip(results.iter()) {
                        match result.as_bool() {
                            Some(may_mention_suicide) => {
                                doubtful.push(text);
                                worrying |= may_mention_suicide;
                            }
                            None => settled.push((text, result)),
                        }
                    }
                    if !has_asked && !had_second_look && (self.discreet || !doubtful.is_empty()) {
                        has_asked = true;
                        job.fetch_second_look();
                    }
                    left -= settled.len();
                    let has_arrived = self.seats.files.arrived(SECOND_LOOK_FILE).is_some();
                    let waiting = if has_arrived { 0 } else { doubtful.len() };
                    each(Results { settled, waiting, worrying: worrying && waiting > 0 });
                }
                Event::Fetched(Ok(_)) => {
                    has_asked = false;
                    job.queue.borrow_mut().put_back(&std::mem::take(&mut doubtful));
                    self.employ_all(&job);
                }
                Event::Fetched(Err(error)) => not_fetched = Some(error),
                Event::Failed(Seat::Gpu, _) => self.employ_cpu(&job),
                Event::Failed(seat, Error::Stopped(_)) if stops < RESTARTS * IN_FLIGHT => {
                    stops += 1;
                    job.employ(seat);
                }
                Event::Failed(Seat::Cpu(0), error) => return Err(error),
                // A device may have no memory for one more worker, and the first can do it all.
                Event::Failed(..) => job.employ(Seat::Cpu(0)),
            }
            if let Some(error) = not_fetched.take_if(|_| left > 0 && left == doubtful.len()) {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Ends every worker, and fails every job.
    pub fn close(&self) {
        self.seats.close();
    }

    fn employ_all(&self, job: &Rc<Job>) {
        let on_gpu = self.backend() == Backend::WebGpu;
        let enough = if device::is_phone() { WORK_FOR_A_PHONES_GPU } else { WORK_FOR_THE_GPU };
        let repays_gpu = job.queue.borrow().work_left() / self.most_workers >= enough;
        if !on_gpu || self.seats.choice == Choice::Auto {
            self.employ_cpu(job);
        }
        if !self.seats.gpu_failed.get() && (on_gpu || repays_gpu) {
            job.employ(Seat::Gpu);
        }
    }

    /// As many as the work repays, and any more that are at hand.
    fn employ_cpu(&self, job: &Rc<Job>) {
        let wanted = job.queue.borrow().work_left().div_ceil(WORK_FOR_A_WORKER).clamp(1, self.most_workers);
        let seats = (0..self.most_workers).take_while(|&seat| seat < wanted || self.seats.is_ready(Seat::Cpu(seat)));
        seats.for_each(|seat| job.employ(Seat::Cpu(seat)));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}

impl Job {
    fn employ(self: &Rc<Self>, seat: Seat) {
        let feeding = self.feeders.borrow_mut().insert(seat, IN_FLIGHT).unwrap_or(0);
        (feeding..IN_FLIGHT).for_each(|_| spawn_local(self.clone().feed(seat)));
    }

    /// The download goes on when the job has ended.
    fn fetch_second_look(&self) {
        let (file, busy, events) = (self.seats.files.get(SECOND_LOOK_FILE), self.seats.busy(), self.events.clone());
        spawn_local(async move { drop((events.unbounded_send(Event::Fetched(file.await)), busy)) });
    }

    /// Hands shares to one seat's worker until none is left, the job is dropped, or the worker fails.
    async fn feed(self: Rc<Self>, seat: Seat) {
        let fed = async {
            let seated = self.seats.ready(seat).await?;
            while !self.events.is_closed() && self.queue.borrow().work_left() > 0 {
                let had_second_look = self.seats.update(seat, &seated).await?;
                let Some(share) = self.queue.borrow_mut().take(seated.pace.get().work) else { break };
                let (work, began, texts) = (self.queue.borrow().work(&share), Date::now(), Array::new());
                for &text in &share {
                    texts.push(&self.texts.get(text as u32));
                }
                let reply = pin!(async { objects(&seated.worker.call("classify", texts.into()).await?) });
                let results = self.seats.watch(seat, &seated.worker, work, reply).await;
                let results = results.inspect_err(|_| self.queue.borrow_mut().put_back(&share))?.unchecked_into();
                seated.pace.set(Pace::after(work, Date::now() - began));
                let _ = self.events.unbounded_send(Event::Done { texts: share, results, had_second_look });
            }
            Ok(())
        };
        let fed = fed.await;
        self.feeders.borrow_mut().entry(seat).and_modify(|feeders| *feeders -= 1);
        if let Err(error) = fed {
            let _ = self.events.unbounded_send(Event::Failed(seat, error));
        }
    }
}
