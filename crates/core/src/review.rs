//! A counselor's review of one client's posts: what goes into `tala-report` and what comes out, for code that does not
//! link it.

use std::collections::HashSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub use crate::trigger::Trigger;
use crate::{
    Classification, Post, Symptom, Unread,
    crisis::Country,
    findings::{Corrections, Findings, Observation, SymptomSet},
    import::{DateRange, Receipt},
    questionnaire::{CesD, Item9, Phq9},
};

/// The fewest characters in the passphrase of a saved review.
pub const MIN_PASSPHRASE: usize = 10;
/// The largest saved review.
pub const MAX_SAVED_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// A code, never a name. Empty if there is none.
    pub client: String,
    /// The day of the visit, in `zone`.
    pub date: NaiveDate,
    /// The version of Tala that scored the posts.
    pub version: String,
    pub consent: Option<Consent>,
    /// Their names of files and authors, and their notices, go into no report, export or saved review.
    pub receipts: Vec<Receipt>,
    pub zone: String,
    /// The days that the posts were narrowed to.
    pub dates: DateRange,
    /// Without those that the client removed.
    pub posts: Vec<ReviewedPost>,
    pub phq9: Option<Phq9>,
    pub ces_d: Option<CesD>,
}

/// The client agreed to a review of the sources in [`Review::receipts`], for [`Review::dates`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    pub date: NaiveDate,
    /// The counselor who took it. Empty if not given.
    pub taken_by: String,
    /// For a minor, who agreed as well, such as "mother".
    pub guardian: Option<String>,
    /// How many posts the client removed before the counselor saw any.
    pub removed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewedPost {
    pub post: Post,
    pub classification: Classification,
    #[serde(default)]
    pub corrections: Corrections,
    /// The model's flags that someone checked and agreed with. They count no more than the others.
    #[serde(default)]
    pub confirmed: SymptomSet,
    /// The words that drove a flag, as they stand in its passage, where they have been worked out.
    #[serde(default)]
    pub triggers: Vec<Trigger>,
    /// The same words are known to be sensitive, perhaps from a post that is not in the review. It is never saved.
    #[serde(default)]
    pub withheld: bool,
}

impl Review {
    /// A review with nothing in it.
    pub fn new(date: NaiveDate, zone: impl Into<String>) -> Self {
        Self {
            client: String::new(),
            date,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            consent: None,
            receipts: Vec::new(),
            zone: zone.into(),
            dates: DateRange::default(),
            posts: Vec::new(),
            phq9: None,
            ces_d: None,
        }
    }

    /// A name for the review's files, without its ending. It says nothing of the client or the subject.
    pub fn file_stem(&self) -> String {
        format!("review-{}", self.date)
    }

    /// One for each post, with its corrections.
    pub fn observations(&self) -> impl Iterator<Item = Observation> {
        self.posts.iter().enumerate().map(|(index, reviewed)| {
            let Post { time, text } = &reviewed.post;
            Observation::new(index, *time, text, &reviewed.classification).corrected(reviewed.corrections)
        })
    }

    pub fn findings(&self) -> Findings {
        Findings::new(&Vec::from_iter(self.observations()), self.date)
    }

    /// Whether a post, even a dismissed one, or PHQ-9 item 9 brings help forward.
    pub fn brings_help_forward(&self) -> bool {
        self.posts.iter().any(ReviewedPost::may_mention_suicide)
            || self.phq9.is_some_and(|form| form.score().item_9 == Item9::AboveZero)
    }

    /// For each post, why a report or an export may not hold its words, if it may not.
    pub fn left_out(&self, quotes: Quotes) -> Vec<Option<LeftOut>> {
        // The model says the same of the same words, but a user marks only one of the posts that have them.
        let marked = self.posts.iter().filter(|post| post.corrections.added.contains(Symptom::Suicidal));
        let marked: HashSet<&str> = marked.map(|post| post.post.text.as_str()).collect();
        let why = |post: &ReviewedPost| match quotes {
            Quotes::None => Some(LeftOut::OnRequest),
            Quotes::All => None,
            _ if post.withheld || post.may_mention_suicide() || marked.contains(post.post.text.as_str()) => {
                Some(LeftOut::Sensitive)
            }
            _ => (post.classification.reason == Some(Unread::Language)).then_some(LeftOut::Unchecked),
        };
        self.posts.iter().map(why).collect()
    }
}

impl ReviewedPost {
    pub fn new(post: Post, classification: Classification) -> Self {
        let (corrections, confirmed, triggers, withheld) = Default::default();
        Self { post, classification, corrections, confirmed, triggers, withheld }
    }

    /// Whether the model or the user marked this very post so, dismissed or not.
    pub fn may_mention_suicide(&self) -> bool {
        self.classification.may_mention_suicide() || self.corrections.added.contains(Symptom::Suicidal)
    }
}

/// Whose words a report or an export may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quotes {
    None,
    /// Every post but those that may mention death or self-harm, or whose language was not read.
    #[default]
    ExceptSuicidal,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    OnRequest,
    /// The words may mention death or self-harm. Dismissing the flag does not make them fit to print.
    Sensitive,
    /// In a language that the model does not read, so nothing has checked what they mention.
    Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReportOptions {
    /// A BCP 47 tag. Any but Filipino gives English.
    pub language: String,
    pub country: Country,
    pub appendix: bool,
    pub quotes: Quotes,
}

/// Why a review could not be saved, opened or compared. `Display` is the English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum SavedError {
    #[error("give a client code first, so that one client's review is never taken for another's")]
    NoClientCode,
    #[error("the passphrase needs at least {MIN_PASSPHRASE} characters")]
    ShortPassphrase,
    #[error("a saved review cannot be larger than 256 MiB; review a shorter range of dates")]
    TooLarge,
    #[error("this is not a review that Tala saved")]
    NotAReview,
    #[error("the passphrase is not the one that this file was saved with; a lost one cannot be recovered")]
    WrongPassphrase,
    #[error("the file is damaged or cut short; try another copy of it")]
    Damaged,
    #[error("the file asks for more memory to unlock than any review that Tala saves")]
    TooCostly,
    #[error("a newer version of Tala saved this file (format {format}); open it with that version")]
    Newer { format: u32 },
    #[error("this review was saved for client {saved:?}, not {present:?}")]
    OtherClient { saved: String, present: String },
    #[error("this review was saved on {saved}, which is after the present one; check this device's date")]
    NotEarlier { saved: NaiveDate },
}
