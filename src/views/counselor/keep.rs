//! What a counselor keeps beside the report: exports, and a saved review to open at the next visit.

use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;
use tala_core::review::{MAX_SAVED_BYTES, MIN_PASSPHRASE, SavedError};
use tala_pool::Error;
use web_sys::{File, FileList};

use crate::{
    job::Job,
    parts::progress,
    reviewer::{Task, download},
    state::STATE,
    text::{language, t, tf, tn},
    ui::*,
};

/// What became of a section's latest task.
#[derive(Clone, Copy, Default)]
struct Outcome {
    said: RwSignal<String>,
    is_problem: RwSignal<bool>,
    error: RwSignal<Option<Error>>,
    job: Job,
}

/// The key of what to say when it is done.
type Work = LocalBoxFuture<'static, Result<Result<&'static str, SavedError>, Error>>;

impl Outcome {
    fn say(self, text: impl Into<String>, is_problem: bool) {
        self.said.set(text.into());
        self.is_problem.set(is_problem);
        self.error.set(None);
    }

    fn start(self, work: Work) {
        self.say(t("keep.working"), false);
        self.job.start(async move {
            match work.await {
                Ok(Ok(done)) => self.say(t(done), false),
                Ok(Err(refusal)) => self.say(explained(&refusal), true),
                Err(error) => self.error.set(Some(error)),
            }
        });
    }

    fn view(self) -> AnyView {
        let shown = move || match (self.error.get(), self.said.get()) {
            (Some(error), _) => progress::failure(&error, vec![]),
            (None, said) => when(!said.is_empty(), || p(if self.is_problem.get() { "note" } else { "strong" }, said)),
        };
        announced("status", live(shown))
    }
}

pub fn exports() -> AnyView {
    let outcome = Outcome::default();
    let export = move |label, ending, kind, job| {
        let outcome = Outcome { job, ..outcome };
        let work = move || async move {
            download(ending, kind, &Task::start().await?.export(ending).await?)?;
            Ok(Ok("keep.exported"))
        };
        button("secondary", t(label), move || outcome.start(work().boxed_local()))
    };
    let [csv, json, _] = STATE.counselor.downloads;
    let buttons =
        vec![export("keep.csv", "csv", "text/csv", csv), export("keep.json", "json", "application/json", json)];
    section(
        "card",
        t("keep.exports"),
        vec![p("muted", t("keep.exports_note")), block("actions", buttons), outcome.view()],
    )
}

pub fn save() -> AnyView {
    let [.., job] = STATE.counselor.downloads;
    let outcome = Outcome { job, ..Outcome::default() };
    let [passphrase, again] = [(); 2].map(|()| RwSignal::<String>::default());
    let work = move |typed: String| async move {
        let file = match Task::start().await?.save(&typed).await? {
            Ok(file) => file,
            Err(refusal) => return Ok(Err(refusal)),
        };
        download("age", "application/octet-stream", &file)?;
        [passphrase, again].iter().for_each(|typed| typed.set(String::new()));
        Ok(Ok("keep.saved"))
    };
    let save = move || match passphrase.get_untracked() == again.get_untracked() {
        true => outcome.start(work(passphrase.get_untracked()).boxed_local()),
        false => outcome.say(t("keep.differ"), true),
    };
    let fields =
        vec![input(t("keep.new_passphrase"), "password", passphrase), input(t("keep.again"), "password", again)];
    section(
        "card",
        t("keep.save"),
        vec![
            p("muted", tn("keep.save_note", MIN_PASSPHRASE, &[])),
            p("strong", t("keep.lost")),
            block("fields", fields),
            block("actions", vec![button("secondary", t("keep.save_it"), save)]),
            outcome.view(),
        ],
    )
}

pub fn open() -> AnyView {
    let (outcome, passphrase) = (Outcome::default(), RwSignal::<String>::default());
    let file = RwSignal::new_local(None::<File>);
    let work = move |file: File| async move {
        let opened = Task::start().await?.open(&passphrase.get_untracked(), &file).await?;
        Ok(opened.inspect(|()| passphrase.set(String::new())).map(|()| "keep.opened"))
    };
    let open = move || match file.get_untracked() {
        Some(file) => outcome.start(work(file).boxed_local()),
        None => outcome.say(t("keep.no_file"), true),
    };
    let pick = picker(t("keep.pick"), ("name", "saved"), Box::new(move |files: FileList| file.set(files.get(0))));
    let name = live(move || all(file.read().as_ref().map(|file| words("muted", vec![plain(file.name())]))));
    let compared = || {
        let record = STATE.counselor.record.read();
        all(record
            .as_ref()
            .and_then(|record| record.earlier.as_ref())
            .map(|earlier| p("", tn("keep.compared", earlier.carried, &[("date", &language().date(earlier.date))]))))
    };
    section(
        "card",
        t("keep.open"),
        vec![
            p("muted", t("keep.open_note")),
            block("actions", vec![pick, name]),
            block("fields", vec![input(t("keep.passphrase"), "password", passphrase)]),
            block("actions", vec![button("secondary", t("keep.open_it"), open)]),
            outcome.view(),
            live(compared),
        ],
    )
}

fn explained(error: &SavedError) -> String {
    let cause = match error {
        SavedError::NoClientCode => t("saved.no_code").into(),
        SavedError::ShortPassphrase => tn("saved.short", MIN_PASSPHRASE, &[]),
        SavedError::TooLarge => tn("saved.too_large", MAX_SAVED_BYTES >> 20, &[]),
        SavedError::NotAReview => t("saved.not_a_review").into(),
        SavedError::WrongPassphrase => t("saved.wrong_passphrase").into(),
        SavedError::Damaged => t("saved.damaged").into(),
        SavedError::TooCostly => t("saved.too_costly").into(),
        SavedError::Newer { .. } => t("saved.newer").into(),
        SavedError::OtherClient { saved, present } => {
            tf("saved.other_client", &[("saved", saved), ("present", present)])
        }
        SavedError::NotEarlier { saved } => tf("saved.not_earlier", &[("date", &language().date(*saved))]),
    };
    format!("{cause} {}", t("saved.unchanged"))
}
