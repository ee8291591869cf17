//! The screening workers: starting them, giving them the model, and ending those that fail or are idle.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::HashMap,
    pin::{Pin, pin},
    rc::Rc,
};

use futures::{
    FutureExt,
    future::{Either, select},
};
use js_sys::{Array, ArrayBuffer, Function, Promise, Uint8Array};
use tala_core::messages::{MODEL_FILES, SECOND_LOOK_FILE};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::{
    Choice, Engine, Error, Worker, device,
    files::{Files, Pending},
    queue::Pace,
};

/// A GPU that hangs reports nothing, so it is given up after this many milliseconds, and more for each character.
const GPU_PATIENCE: (f64, f64) = (30_000.0, 1.0);
/// The same where WebGPU was asked for by name, which may be a software adapter.
const SOFTWARE_PATIENCE: (f64, f64) = (120_000.0, 50.0);
/// After this many milliseconds without work, one worker is enough.
const IDLE: f64 = 10_000.0;
/// Weights cross to a worker in one buffer of this many bytes, which goes back and forth. A worker seldom collects its
/// garbage, so any buffer that was left with it would stay.
const PIECE: u32 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seat {
    Cpu(usize),
    Gpu,
}

/// A worker, and the loading of each look into it.
pub struct Seated {
    pub worker: Rc<Worker>,
    pub pace: Cell<Pace>,
    first_look: Pending,
    second_look: OnceCell<Pending>,
}

pub struct Seats {
    pub files: Rc<Files>,
    pub choice: Choice,
    pub gpu_failed: Cell<bool>,
    seated: RefCell<HashMap<Seat, Rc<Seated>>>,
    closed: Cell<bool>,
    /// How many [`Busy`]s were made, and how many dropped.
    begun: Cell<u32>,
    ended: Cell<u32>,
}

/// No worker is ended for being idle while one of these lives.
pub struct Busy(Rc<Seats>);

impl Drop for Busy {
    fn drop(&mut self) {
        let seats = self.0.clone();
        let ended = seats.ended.get() + 1;
        seats.ended.set(ended);
        spawn_local(async move {
            let _ = sleep(IDLE).await;
            if seats.begun.get() == ended {
                let asked_for_gpu = seats.choice == Choice::WebGpu;
                seats.keep_only(&|seat| seat == Seat::Cpu(0) || (seat == Seat::Gpu && asked_for_gpu));
            }
        });
    }
}

impl Seats {
    pub fn new(engine: Engine, choice: Choice) -> Self {
        let (seated, closed, begun, ended) = Default::default();
        let (files, gpu_failed) = (Rc::new(Files::new(engine)), Cell::new(choice == Choice::Cpu));
        Self { files, choice, gpu_failed, seated, closed, begun, ended }
    }

    pub fn busy(self: &Rc<Self>) -> Busy {
        self.begun.set(self.begun.get() + 1);
        Busy(self.clone())
    }

    pub fn close(&self) {
        self.closed.set(true);
        self.keep_only(&|_| false);
    }

    /// Whether its worker runs, and has the model.
    pub fn is_ready(&self, seat: Seat) -> bool {
        self.running(seat).is_some_and(|seated| matches!(seated.first_look.peek(), Some(Ok(_))))
    }

    fn running(&self, seat: Seat) -> Option<Rc<Seated>> {
        self.seated.borrow().get(&seat).filter(|seated| !seated.worker.has_ended()).cloned()
    }

    /// The seat's worker with the model loaded. One is started if there is none, or if the last one stopped.
    pub async fn ready(&self, seat: Seat) -> Result<Rc<Seated>, Error> {
        let seated = match self.running(seat) {
            Some(seated) => seated,
            None => self.fill(seat).await?,
        };
        if seat == Seat::Gpu && seated.first_look.peek().is_none() {
            // The download is not the GPU's time.
            self.files.get(MODEL_FILES[MODEL_FILES.len() - 1]).await?;
        }
        self.watch(seat, &seated.worker, 0, pin!(seated.first_look.clone())).await?;
        Ok(seated)
    }

    /// Gives a worker the second look, if that has been downloaded, and says whether it has it now.
    pub async fn update(&self, seat: Seat, seated: &Seated) -> Result<bool, Error> {
        let Some(file) = self.files.arrived(SECOND_LOOK_FILE) else {
            return Ok(seated.second_look.get().is_some_and(|loading| matches!(loading.peek(), Some(Ok(_)))));
        };
        let loading = seated.second_look.get_or_init(|| {
            let loader = Loader { seat, worker: seated.worker.clone(), files: self.files.clone() };
            let load = async move {
                loader.hand(file).await?;
                loader.load("load_second_look", JsValue::UNDEFINED, &[SECOND_LOOK_FILE]).await
            };
            load.boxed_local().shared()
        });
        self.watch(seat, &seated.worker, 0, pin!(loading.clone())).await.map(|_| true)
    }

    /// Waits for a reply, and ends a worker that fails. A GPU that fails or keeps silent once is never tried again.
    pub async fn watch(
        &self,
        seat: Seat,
        worker: &Worker,
        work: usize,
        reply: Pin<&mut dyn Future<Output = Result<JsValue, Error>>>,
    ) -> Result<JsValue, Error> {
        let reply = if seat == Seat::Gpu {
            let (least, each) = if self.choice == Choice::WebGpu { SOFTWARE_PATIENCE } else { GPU_PATIENCE };
            match select(reply, sleep(least + each * work as f64)).await {
                Either::Left((reply, _)) => reply,
                Either::Right(_) => Err(Error::Stopped("the GPU did not answer".into())),
            }
        } else {
            reply.await
        };
        reply.inspect_err(|error| {
            self.gpu_failed.set(self.gpu_failed.get() || seat == Seat::Gpu);
            worker.end(error.clone());
        })
    }

    async fn fill(&self, seat: Seat) -> Result<Rc<Seated>, Error> {
        if seat == Seat::Gpu && (!device::has_gpu(self.choice == Choice::WebGpu).await || self.gpu_failed.get()) {
            self.gpu_failed.set(true);
            return Err(Error::Refused("there is no usable GPU".into()));
        }
        if self.closed.get() {
            return Err(Error::Closed);
        }
        if let Some(seated) = self.running(seat) {
            return Ok(seated);
        }
        let module = if seat == Seat::Gpu { "webgpu" } else { device::cpu_module() };
        let worker = Rc::new(Worker::spawn(&self.files.engine, module)?);
        let loader = Loader { seat, worker: worker.clone(), files: self.files.clone() };
        let first_look = loader.first_look().boxed_local().shared();
        let seated = Rc::new(Seated { worker, pace: Pace::START.into(), first_look, second_look: OnceCell::new() });
        self.seated.borrow_mut().insert(seat, seated.clone());
        Ok(seated)
    }

    fn keep_only(&self, keeps: &dyn Fn(Seat) -> bool) {
        self.files.release();
        self.seated
            .borrow_mut()
            .extract_if(|&seat, _| !keeps(seat))
            .for_each(|(_, gone)| gone.worker.end(Error::Closed));
    }
}

struct Loader {
    seat: Seat,
    worker: Rc<Worker>,
    files: Rc<Files>,
}

impl Loader {
    /// The worker builds its tokenizer while the weights are still on their way.
    async fn first_look(self) -> Result<JsValue, Error> {
        let ([downloads @ .., weights], texts) = (MODEL_FILES.map(|name| self.files.get(name)), Array::new());
        for text in downloads {
            texts.push(&text.await?);
        }
        self.load("prepare", texts.clone().into(), &MODEL_FILES[..MODEL_FILES.len() - 1]).await?;
        self.hand(weights.await?).await?;
        self.load("load", texts.into(), &MODEL_FILES).await
    }

    async fn hand(&self, weights: JsValue) -> Result<(), Error> {
        let (weights, mut carrier) = (Uint8Array::new(&weights), ArrayBuffer::new(PIECE).into());
        self.worker.call("make_room", weights.length().into()).await?;
        for start in (0..weights.length()).step_by(PIECE as usize) {
            Uint8Array::new(&carrier).set(&weights.subarray(start, start + PIECE), 0);
            carrier = self.worker.call("receive", carrier).await?;
        }
        Ok(())
    }

    /// A GPU has reasons of its own to refuse, but a CPU refuses only for a fault in the files called `names`.
    async fn load(&self, export: &str, argument: JsValue, names: &[&'static str]) -> Result<JsValue, Error> {
        let reply = self.worker.call(export, argument).await;
        if self.seat != Seat::Gpu && matches!(reply, Err(Error::Refused(_))) {
            self.files.distrust(names);
        }
        reply
    }
}

#[wasm_bindgen]
extern "C" {
    /// The global function, so that the pool also runs inside a worker.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: f64);
}

fn sleep(milliseconds: f64) -> JsFuture {
    JsFuture::from(Promise::new(&mut |wake, _| set_timeout(&wake, milliseconds)))
}
