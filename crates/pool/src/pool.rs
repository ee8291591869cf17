//! Spreads a job over CPU workers and a GPU worker. Whatever one fails on goes back in the queue.

mod pattern;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    num::NonZeroUsize,
    ops::Range,
    pin::pin,
    rc::Rc,
};

use futures::{
    FutureExt, StreamExt,
    channel::mpsc,
    future::{Either, LocalBoxFuture, Shared, join, select},
};
use js_sys::{Array, Date, JsString};
use serde::Deserialize;
use tala_core::messages::{Backend, MODEL_FILES};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use crate::{
    Engine, Error, Worker, engine,
    queue::{Pace, Queue},
};

/// Work is counted in characters. A CPU worker does this much in about the time that another takes to start.
const WORK_FOR_A_WORKER: usize = 8_000;
/// About two seconds for each CPU worker, which repays fetching the GPU module and compiling its shaders.
const WORK_FOR_THE_GPU: usize = 150_000;
/// A GPU that hangs reports nothing, so it is given up after this many milliseconds, and more for each character.
const GPU_PATIENCE: (f64, f64) = (30_000.0, 5.0);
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
}

/// Some texts' results.
pub struct Results {
    /// The index of the first.
    pub start: usize,
    /// An array of [`tala_core::Classification`].
    pub json: JsString,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seat {
    Cpu(usize),
    Gpu,
}

type Pending<T> = Shared<LocalBoxFuture<'static, Result<T, Error>>>;

/// A worker, and the loading of the model into it.
#[derive(Clone)]
struct Seated {
    worker: Rc<Worker>,
    loaded: Pending<JsValue>,
    pace: Rc<Cell<Pace>>,
}

struct Inner {
    engine: Engine,
    choice: Choice,
    most_workers: usize,
    /// The model's files before its weights, and the weights.
    text_files: Pending<Array>,
    weights: Pending<Array>,
    seats: RefCell<HashMap<Seat, Seated>>,
    gpu_failed: Cell<bool>,
    closed: Cell<bool>,
}

struct Job {
    texts: Array,
    queue: RefCell<Queue>,
    /// How many loops feed each seat now.
    feeders: RefCell<HashMap<Seat, usize>>,
    events: mpsc::UnboundedSender<Event>,
}

enum Event {
    Done(Range<usize>, JsString),
    Failed(Seat, Error),
}

/// Dropping it ends every worker.
pub struct Pool(Rc<Inner>);

impl Pool {
    /// Ready once one worker has the model.
    pub async fn start(engine: Engine, options: Options) -> Result<Self, Error> {
        let (text_files, weights) = MODEL_FILES.split_at(MODEL_FILES.len() - 1);
        let pool = Self(Rc::new(Inner {
            text_files: engine.clone().files(text_files).boxed_local().shared(),
            weights: engine.clone().files(weights).boxed_local().shared(),
            engine,
            choice: options.backend,
            most_workers: options.workers.map_or_else(engine::workers_for_this_device, NonZeroUsize::get),
            seats: RefCell::default(),
            gpu_failed: Cell::new(options.backend == Choice::Cpu),
            closed: Cell::new(false),
        }));
        if options.backend != Choice::WebGpu || pool.0.ready(Seat::Gpu).await.is_err() {
            pool.0.ready(Seat::Cpu(0)).await?;
        }
        Ok(pool)
    }

    /// WebGPU while a GPU worker is at hand.
    pub fn backend(&self) -> Backend {
        let seats = self.0.seats.borrow();
        let running = |gpu: &Seated| !gpu.worker.has_ended() && matches!(gpu.loaded.peek(), Some(Ok(_)));
        if seats.get(&Seat::Gpu).is_some_and(running) { Backend::WebGpu } else { Backend::Cpu }
    }

    /// Gives `each` the results as they come, roughly in order. Dropping the future stops handing texts out.
    pub async fn classify(&self, texts: Array, mut each: impl FnMut(Results)) -> Result<(), Error> {
        let length = |(text, index): (JsValue, u32)| {
            text.dyn_ref::<JsString>().map(|text| text.length() as usize).ok_or(Error::NotText(index))
        };
        let lengths = texts.iter().zip(0..).map(length).collect::<Result<Vec<_>, _>>()?;
        let mut left = lengths.len();
        let (events, mut inbox) = mpsc::unbounded();
        let job = Rc::new(Job { texts, queue: Queue::new(lengths).into(), feeders: RefCell::default(), events });

        let on_gpu = self.backend() == Backend::WebGpu;
        let repays_gpu = job.queue.borrow().work_left() >= WORK_FOR_THE_GPU * self.0.most_workers;
        if !on_gpu || self.0.choice == Choice::Auto {
            self.0.employ_cpu(&job);
        }
        if !self.0.gpu_failed.get() && (on_gpu || repays_gpu) {
            self.0.employ(Seat::Gpu, &job);
        }

        let mut stops = 0;
        while left > 0 {
            match inbox.next().await.expect("the job holds a sender") {
                Event::Done(texts, json) => {
                    left -= texts.len();
                    each(Results { start: texts.start, json });
                }
                Event::Failed(Seat::Gpu, _) => self.0.employ_cpu(&job),
                Event::Failed(seat, Error::Stopped(_)) if stops < RESTARTS * IN_FLIGHT => {
                    stops += 1;
                    self.0.employ(seat, &job);
                }
                Event::Failed(Seat::Cpu(0), error) => return Err(error),
                // A device may have no memory for one more worker, and the first can do it all.
                Event::Failed(..) => self.0.employ(Seat::Cpu(0), &job),
            }
        }
        Ok(())
    }

    /// Ends every worker, and fails every job.
    pub fn close(&self) {
        self.0.closed.set(true);
        self.0.seats.take().values().for_each(|seated| seated.worker.end(Error::Closed));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.close();
    }
}

/// The worker builds its tokenizer while the weights are still on their way.
async fn load(worker: Rc<Worker>, text_files: Pending<Array>, weights: Pending<Array>) -> Result<JsValue, Error> {
    let prepared = async { worker.call("prepare", text_files.clone().await?.into()).await };
    let loaded = async {
        let weights = weights.await;
        worker.call("load", text_files.clone().await?.concat(&weights?).into()).await
    };
    let (prepared, loaded) = join(prepared, loaded).await;
    prepared.and(loaded)
}

impl Inner {
    fn employ_cpu(self: &Rc<Self>, job: &Rc<Job>) {
        let wanted = job.queue.borrow().work_left().div_ceil(WORK_FOR_A_WORKER).clamp(1, self.most_workers);
        let started = (0..self.most_workers).take_while(|&seat| self.seats.borrow().contains_key(&Seat::Cpu(seat)));
        (0..wanted.max(started.count())).for_each(|seat| self.employ(Seat::Cpu(seat), job));
    }

    fn employ(self: &Rc<Self>, seat: Seat, job: &Rc<Job>) {
        let feeding = job.feeders.borrow_mut().insert(seat, IN_FLIGHT).unwrap_or(0);
        (feeding..IN_FLIGHT).for_each(|_| spawn_local(self.clone().feed(seat, job.clone())));
    }

    /// Hands shares to one seat's worker until none is left, the job is dropped, or the worker fails.
    async fn feed(self: Rc<Self>, seat: Seat, job: Rc<Job>) {
        let fed = async {
            let Seated { worker, pace, .. } = self.ready(seat).await?;
            while !job.events.is_closed() {
                let Some(share) = job.queue.borrow_mut().take(pace.get().work) else { break };
                let (work, began) = (job.queue.borrow().work(&share), Date::now());
                let reply = worker.call("classify", job.texts.slice(share.start as u32, share.end as u32).into());
                let json = self.watch(seat, &worker, work, reply).await;
                let json = json.inspect_err(|_| job.queue.borrow_mut().put_back(share.clone()))?;
                pace.set(Pace::after(work, Date::now() - began));
                let _ = job.events.unbounded_send(Event::Done(share, json.unchecked_into()));
            }
            Ok(())
        };
        let fed = fed.await;
        job.feeders.borrow_mut().entry(seat).and_modify(|feeders| *feeders -= 1);
        if let Err(error) = fed {
            let _ = job.events.unbounded_send(Event::Failed(seat, error));
        }
    }

    /// The seat's worker with the model loaded. One is started if there is none, or if the last one stopped.
    async fn ready(&self, seat: Seat) -> Result<Seated, Error> {
        let seated = self.seats.borrow().get(&seat).filter(|seated| !seated.worker.has_ended()).cloned();
        let seated = match seated {
            Some(seated) => seated,
            None => self.fill(seat).await?,
        };
        if seat == Seat::Gpu {
            // The download is not the GPU's time.
            self.weights.clone().await?;
        }
        self.watch(seat, &seated.worker, 0, seated.loaded.clone()).await?;
        Ok(seated)
    }

    async fn fill(&self, seat: Seat) -> Result<Seated, Error> {
        if seat == Seat::Gpu && (!engine::has_gpu(self.choice == Choice::WebGpu).await || self.gpu_failed.get()) {
            self.gpu_failed.set(true);
            return Err(Error::Refused("there is no usable GPU".into()));
        }
        if self.closed.get() {
            return Err(Error::Closed);
        }
        let mut seats = self.seats.borrow_mut();
        if let Some(seated) = seats.get(&seat).filter(|seated| !seated.worker.has_ended()) {
            return Ok(seated.clone());
        }
        let worker =
            Rc::new(Worker::spawn(&self.engine, if seat == Seat::Gpu { "webgpu" } else { engine::cpu_module() })?);
        let loaded = load(worker.clone(), self.text_files.clone(), self.weights.clone()).boxed_local().shared();
        Ok(seats.entry(seat).insert_entry(Seated { worker, loaded, pace: Rc::new(Pace::START.into()) }).get().clone())
    }

    /// Waits for a reply. A GPU that fails or keeps silent once is ended, and never tried again.
    async fn watch(
        &self,
        seat: Seat,
        worker: &Worker,
        work: usize,
        reply: impl Future<Output = Result<JsValue, Error>>,
    ) -> Result<JsValue, Error> {
        if seat != Seat::Gpu {
            return reply.await;
        }
        let patience = engine::sleep(GPU_PATIENCE.0 + GPU_PATIENCE.1 * work as f64);
        let reply = match select(pin!(reply), pin!(patience)).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => Err(Error::Stopped("the GPU did not answer".into())),
        };
        reply.inspect_err(|error| {
            self.gpu_failed.set(true);
            worker.end(error.clone());
        })
    }
}
