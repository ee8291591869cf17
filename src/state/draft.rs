//! The text in the paste box, and how it would be parted into posts.

use leptos::prelude::*;
use tala_core::import::{Fault, Options, Pasted};
use tala_pool::Error;

use super::{Change, STATE};
use crate::{browser, importer, job::Job};

/// How long typing must pause, in milliseconds, before the preview follows.
const PAUSE: i32 = 200;

#[derive(Clone, Default, PartialEq)]
pub enum Preview {
    #[default]
    Blank,
    /// The user asked to read an empty box.
    Nothing,
    Waiting,
    Ready(Box<Pasted>),
    Refused(Fault),
    Failed(Error),
}

#[derive(Default)]
pub struct Draft {
    pub text: RwSignal<String>,
    /// The way to split, and the answers to questions. The zone is that of the sources.
    pub options: RwSignal<Options>,
    pub preview: RwSignal<Preview>,
    job: Job,
}

impl Draft {
    pub fn edit(&'static self, text: String) {
        if text.is_empty() {
            return self.clear();
        }
        self.text.set(text);
        self.split(PAUSE, false);
    }

    pub fn answer(&'static self, answer: &dyn Fn(&mut Options)) {
        self.options.update(answer);
        self.split(0, false);
    }

    /// Adds the posts to the sources, unless there are none or a question is open. The preview then says so.
    pub fn submit(&'static self) {
        let text = self.text.get_untracked();
        let is_this = |change: &Change| matches!(change, Change::AddPaste(sent, ..) if **sent == text);
        if text.trim().is_empty() {
            self.job.stop();
            self.preview.set(Preview::Nothing);
        } else if STATE.sources.waiting.read_untracked().iter().any(is_this) {
            STATE.sources.resume();
        } else {
            self.split(0, true);
        }
    }

    pub(super) fn clear(&self) {
        self.job.stop();
        self.text.set(String::new());
        self.options.set(Options::default());
        self.preview.set(Preview::Blank);
    }

    fn split(&'static self, pause: i32, submit: bool) {
        if !matches!(*self.preview.read_untracked(), Preview::Ready(_)) {
            self.preview.set(Preview::Waiting);
        }
        self.job.start(async move {
            browser::sleep(pause).await;
            let options = Options { zone: STATE.sources.zone.get_untracked(), ..self.options.get_untracked() };
            let text = self.text.get_untracked();
            self.preview.set(match importer::paste(&text, &options).await {
                Ok((Ok(pasted), packed)) => {
                    if submit && pasted.question.is_some() {
                        request_animation_frame(|| browser::focus("#paste .question button"));
                    } else if submit && pasted.source.receipt.kept > 0 {
                        STATE.sources.change(Change::AddPaste(text.into(), pasted.source.receipt.clone(), packed));
                    }
                    Preview::Ready(Box::new(pasted))
                }
                Ok((Err(fault), _)) => Preview::Refused(fault),
                Err(error) => Preview::Failed(error),
            });
        });
    }
}
