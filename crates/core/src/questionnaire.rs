//! Scoring of the PHQ-9 (Spitzer, Williams, Kroenke and colleagues) and the CES-D (Radloff, 1977).
//!
//! A skipped item is never taken as zero, and never guessed: it widens the total to a range.

use serde::{Deserialize, Serialize};

/// The box ticked, from 0 to 3 as the form prints them, before any reversal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Answer(u8);

impl Answer {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];
    const HIGHEST: u8 = 3;
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0} is not an answer; answers run from 0 to 3")]
pub struct InvalidAnswer(pub u8);

impl TryFrom<u8> for Answer {
    type Error = InvalidAnswer;

    fn try_from(value: u8) -> Result<Self, InvalidAnswer> {
        if value <= Self::HIGHEST { Ok(Self(value)) } else { Err(InvalidAnswer(value)) }
    }
}

impl From<Answer> for u8 {
    fn from(answer: Answer) -> Self {
        answer.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Total {
    Exact(u8),
    /// Whatever the skipped items would have been, the total lies from `lowest` to `highest`.
    Between {
        lowest: u8,
        highest: u8,
        skipped: u8,
    },
    /// Too many items were skipped for any score.
    NotEnough {
        skipped: u8,
    },
}

impl Total {
    fn new(points: &[Option<u8>], most_skipped: u8) -> Self {
        let lowest = points.iter().flatten().sum();
        match points.iter().filter(|points| points.is_none()).count() as u8 {
            0 => Self::Exact(lowest),
            skipped if skipped > most_skipped => Self::NotEnough { skipped },
            skipped => Self::Between { lowest, highest: lowest + skipped * Answer::HIGHEST, skipped },
        }
    }

    /// Whether the total is `cut_off` or more. None where the skipped items could decide it.
    pub fn reaches(self, cut_off: u8) -> Option<bool> {
        self.settled(|total| total >= cut_off)
    }

    /// What `class`, which never falls as the total rises, gives for every total that is possible.
    fn settled<T: PartialEq>(self, class: impl Fn(u8) -> T) -> Option<T> {
        match self {
            Self::Exact(total) => Some(class(total)),
            Self::Between { lowest, highest, .. } => Some(class(lowest)).filter(|low| *low == class(highest)),
            Self::NotEnough { .. } => None,
        }
    }
}

/// The PHQ-9's published bands of symptom severity. They are not levels of risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Minimal,
    Mild,
    Moderate,
    ModeratelySevere,
    Severe,
}

/// Thoughts of being better off dead, or of self-harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item9 {
    /// Not the same as "not at all": a counselor should ask.
    Skipped,
    NotAtAll,
    /// Brings help forward, whatever the total and however much else was skipped.
    AboveZero,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phq9 {
    /// Item 1 first. None is skipped.
    pub answers: [Option<Answer>; 9],
    /// How difficult the problems made life. It is not scored.
    pub difficulty: Option<Answer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phq9Score {
    pub total: Total,
    /// None where the skipped items could change it.
    pub band: Option<Band>,
    /// None where the skipped items could change it.
    pub reaches_cut_off: Option<bool>,
    pub item_9: Item9,
}

impl Phq9 {
    pub const MAX: u8 = 27;
    pub const CUT_OFF: u8 = 10;
    /// Only a blank form has no score: four answers can already reach the cut-off, and that must show.
    const MOST_SKIPPED: u8 = 8;

    pub fn score(&self) -> Phq9Score {
        let points = self.answers.map(|answer| answer.map(u8::from));
        let total = Total::new(&points, Self::MOST_SKIPPED);
        let band = total.settled(|total| match total {
            0..=4 => Band::Minimal,
            5..=9 => Band::Mild,
            10..=14 => Band::Moderate,
            15..=19 => Band::ModeratelySevere,
            20.. => Band::Severe,
        });
        let item_9 = match points[8] {
            None => Item9::Skipped,
            Some(0) => Item9::NotAtAll,
            Some(_) => Item9::AboveZero,
        };
        Phq9Score { total, band, reaches_cut_off: total.reaches(Self::CUT_OFF), item_9 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CesD {
    /// Item 1 first. None is skipped.
    pub answers: [Option<Answer>; 20],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CesDScore {
    pub total: Total,
    /// None where the skipped items could change it.
    pub reaches_cut_off: Option<bool>,
}

impl CesD {
    pub const MAX: u8 = 60;
    pub const CUT_OFF: u8 = 16;
    pub const MOST_SKIPPED: u8 = 4;
    /// The items worded positively, numbered from 1.
    const REVERSED: [usize; 4] = [4, 8, 12, 16];

    pub fn score(&self) -> CesDScore {
        let mut points = self.answers.map(|answer| answer.map(u8::from));
        for item in Self::REVERSED {
            points[item - 1] = points[item - 1].map(|answer| Answer::HIGHEST - answer);
        }
        let total = Total::new(&points, Self::MOST_SKIPPED);
        CesDScore { total, reaches_cut_off: total.reaches(Self::CUT_OFF) }
    }
}
