//! Format 1. These types are the format: a change elsewhere in Tala fails to compile here, and alters no file.
//!
//! Every file ever saved must still open, so a field or a name is never changed or removed.

use std::collections::BTreeMap;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};
use tala_core::{
    self as live,
    findings::{Corrections, SymptomSet},
    import::{self, DateRange, Receipt},
    questionnaire::{Answer, CesD, InvalidAnswer, Phq9},
    review::{self, ReviewedPost, Trigger},
};

/// Defines a stored enum, and converts both ways between it and the live one.
macro_rules! stored_enum {
    ($name:ident = $live:ty { $($variant:ident $(($field:ident: $kind:ty))?),+ $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum $name {
            $($variant $(($kind))?),+
        }

        const _: () = {
            type Live = $live;

            impl From<Live> for $name {
                fn from(value: Live) -> Self {
                    match value {
                        $(Live::$variant $(($field))? => Self::$variant $(($field))?),+
                    }
                }
            }

            impl From<$name> for Live {
                fn from(value: $name) -> Self {
                    match value {
                        $($name::$variant $(($field))? => Self::$variant $(($field))?),+
                    }
                }
            }
        };
    };
}

stored_enum!(
    Symptom = live::Symptom {
        Sleep,
        Fatigue,
        Interest,
        Thinking,
        Movement,
        Appetite,
        Substance,
        Suicidal,
        Pain,
        Sadness,
        Worth,
        Social,
        Condition,
    }
);
stored_enum!(Status = live::Status { Symptom, Unsure, None, NotRead });
stored_enum!(Unread = live::Unread { NoWords, Language });
stored_enum!(Written = live::Written { English, Filipino });
stored_enum!(Time = live::Time {
    Instant(at: DateTime<FixedOffset>), WallClock(at: NaiveDateTime), Date(on: NaiveDate), Unknown,
});
stored_enum!(
    Format = import::Format {
        X,
        Facebook,
        Messenger,
        Instagram,
        Threads,
        Reddit,
        Mastodon,
        Bluesky,
        WhatsApp,
        Telegram,
        Discord,
        TikTok,
        DayOne,
        Daylio,
        Table,
        Text,
        XPage,
        FacebookPage,
    }
);
stored_enum!(
    Skip = import::Skip {
        OtherAuthor,
        Repost,
        Quote,
        Forwarded,
        System,
        NoText,
        Deleted,
        EarlierVersion,
        Private,
        Duplicate,
        BadRecord,
    }
);

#[derive(Serialize, Deserialize)]
pub struct Review {
    client: String,
    date: NaiveDate,
    version: String,
    zone: String,
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
    consent: Option<Consent>,
    sources: Vec<Source>,
    phq9: Option<[Option<u8>; 9]>,
    phq9_difficulty: Option<u8>,
    ces_d: Option<[Option<u8>; 20]>,
    posts: Vec<Post>,
}

#[derive(Serialize, Deserialize)]
struct Consent {
    date: NaiveDate,
    taken_by: String,
    guardian: Option<String>,
    removed: usize,
}

#[derive(Serialize, Deserialize)]
struct Source {
    format: Format,
    kept: usize,
    with_hour: usize,
    undated: usize,
    skipped: Vec<(Skip, usize)>,
    dates: Option<(NaiveDate, NaiveDate)>,
}

#[derive(Serialize, Deserialize)]
struct Post {
    text: String,
    time: Time,
    status: Status,
    reason: Option<Unread>,
    language: Option<Written>,
    score: Option<f32>,
    /// mind_sleep, appetite, substance, suicidal, pain, emotion.
    groups: Option<[f32; 6]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    symptoms: Vec<Symptom>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    evidence: Vec<(Symptom, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unsure: Vec<(Symptom, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dismissed: Vec<Symptom>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    added: Vec<Symptom>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    confirmed: Vec<Symptom>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    triggers: Vec<(Symptom, Vec<String>)>,
}

impl From<&review::Review> for Review {
    fn from(review: &review::Review) -> Self {
        let review::Review { client, date, version, consent, receipts, zone, dates, posts, phq9, ces_d } = review;
        let number = |answer: Option<Answer>| answer.map(u8::from);
        let source = |receipt: &Receipt| Source {
            format: receipt.format.into(),
            kept: receipt.kept,
            with_hour: receipt.with_hour,
            undated: receipt.undated,
            skipped: receipt.skipped.iter().map(|(&why, &count)| (why.into(), count)).collect(),
            dates: receipt.dates,
        };
        Self {
            client: client.clone(),
            date: *date,
            version: version.clone(),
            zone: zone.clone(),
            from: dates.from,
            to: dates.to,
            consent: consent.clone().map(|review::Consent { date, taken_by, guardian, removed }| Consent {
                date,
                taken_by,
                guardian,
                removed,
            }),
            sources: receipts.iter().map(source).collect(),
            phq9: phq9.map(|form| form.answers.map(number)),
            phq9_difficulty: phq9.and_then(|form| number(form.difficulty)),
            ces_d: ces_d.map(|form| form.answers.map(number)),
            posts: posts.iter().map(Post::from).collect(),
        }
    }
}

impl TryFrom<Review> for review::Review {
    type Error = InvalidAnswer;

    fn try_from(stored: Review) -> Result<Self, InvalidAnswer> {
        let receipt = |source: Source| Receipt {
            format: source.format.into(),
            files: Vec::new(),
            author: None,
            kept: source.kept,
            with_hour: source.with_hour,
            undated: source.undated,
            skipped: BTreeMap::from_iter(source.skipped.into_iter().map(|(why, count)| (why.into(), count))),
            dates: source.dates,
            zone: stored.zone.clone(),
            notices: Vec::new(),
        };
        let [difficulty] = answers([stored.phq9_difficulty])?;
        Ok(Self {
            client: stored.client,
            date: stored.date,
            version: stored.version,
            consent: stored.consent.map(|Consent { date, taken_by, guardian, removed }| review::Consent {
                date,
                taken_by,
                guardian,
                removed,
            }),
            receipts: stored.sources.into_iter().map(receipt).collect(),
            zone: stored.zone,
            dates: DateRange { from: stored.from, to: stored.to },
            posts: stored.posts.into_iter().map(ReviewedPost::from).collect(),
            phq9: stored.phq9.map(answers).transpose()?.map(|answers| Phq9 { answers, difficulty }),
            ces_d: stored.ces_d.map(answers).transpose()?.map(|answers| CesD { answers }),
        })
    }
}

fn answers<const N: usize>(numbers: [Option<u8>; N]) -> Result<[Option<Answer>; N], InvalidAnswer> {
    let mut answers = [None; N];
    for (answer, number) in answers.iter_mut().zip(numbers) {
        *answer = number.map(Answer::try_from).transpose()?;
    }
    Ok(answers)
}

impl From<&ReviewedPost> for Post {
    fn from(reviewed: &ReviewedPost) -> Self {
        let ReviewedPost { post, classification, corrections, confirmed, triggers, withheld: _ } = reviewed;
        let list = |set: SymptomSet| set.iter().map(Symptom::from).collect();
        let pairs = |all: &[live::Evidence]| all.iter().map(|one| (one.symptom.into(), one.passage.clone())).collect();
        Self {
            text: post.text.clone(),
            time: post.time.into(),
            status: classification.status.into(),
            reason: classification.reason.map(Into::into),
            language: classification.language.map(Into::into),
            score: classification.score,
            groups: classification
                .groups
                .map(|g| [g.mind_sleep, g.appetite, g.substance, g.suicidal, g.pain, g.emotion]),
            symptoms: classification.symptoms.iter().map(|&symptom| symptom.into()).collect(),
            evidence: pairs(&classification.evidence),
            unsure: pairs(&classification.unsure),
            dismissed: list(corrections.dismissed),
            added: list(corrections.added),
            confirmed: list(*confirmed),
            triggers: triggers.iter().map(|trigger| (trigger.symptom.into(), trigger.words.clone())).collect(),
        }
    }
}

impl From<Post> for ReviewedPost {
    fn from(stored: Post) -> Self {
        let set = |list: Vec<Symptom>| list.into_iter().map(live::Symptom::from).collect();
        let evidence = |(symptom, passage): (Symptom, _)| live::Evidence { symptom: symptom.into(), passage };
        let trigger = |(symptom, words): (Symptom, _)| Trigger { symptom: symptom.into(), words };
        let groups = |[mind_sleep, appetite, substance, suicidal, pain, emotion]: [f32; 6]| live::GroupScores {
            mind_sleep,
            appetite,
            substance,
            suicidal,
            pain,
            emotion,
        };
        Self {
            post: live::Post { text: stored.text, time: stored.time.into() },
            classification: live::Classification {
                status: stored.status.into(),
                flagged: stored.status == Status::Symptom,
                score: stored.score,
                groups: stored.groups.map(groups),
                symptoms: stored.symptoms.into_iter().map(Into::into).collect(),
                evidence: stored.evidence.into_iter().map(evidence).collect(),
                unsure: stored.unsure.into_iter().map(evidence).collect(),
                reason: stored.reason.map(Into::into),
                language: stored.language.map(Into::into),
            },
            corrections: Corrections { dismissed: set(stored.dismissed), added: set(stored.added) },
            confirmed: set(stored.confirmed),
            triggers: stored.triggers.into_iter().map(trigger).collect(),
            withheld: false,
        }
    }
}
