//! The thirteen symptoms and their six groups (Tumaliuan, Grepo and Jalao, 2024).

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// What a text can mention. The order is that of the network's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symptom {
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

impl Symptom {
    pub const ALL: [Self; 13] = [
        Self::Sleep,
        Self::Fatigue,
        Self::Interest,
        Self::Thinking,
        Self::Movement,
        Self::Appetite,
        Self::Substance,
        Self::Suicidal,
        Self::Pain,
        Self::Sadness,
        Self::Worth,
        Self::Social,
        Self::Condition,
    ];

    pub fn group(self) -> Group {
        match self {
            Self::Sleep | Self::Fatigue | Self::Interest | Self::Thinking | Self::Movement => Group::MindSleep,
            Self::Appetite => Group::Appetite,
            Self::Substance => Group::Substance,
            Self::Suicidal => Group::Suicidal,
            Self::Pain => Group::Pain,
            Self::Sadness | Self::Worth | Self::Social | Self::Condition => Group::Emotion,
        }
    }

    /// Naming one's own condition is context, and stays out of symptom counts.
    pub fn is_counted(self) -> bool {
        self != Self::Condition
    }

    /// The name in data sets and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sleep => "sleep",
            Self::Fatigue => "fatigue",
            Self::Interest => "interest",
            Self::Thinking => "thinking",
            Self::Movement => "movement",
            Self::Appetite => "appetite",
            Self::Substance => "substance",
            Self::Suicidal => "suicidal",
            Self::Pain => "pain",
            Self::Sadness => "sadness",
            Self::Worth => "worth",
            Self::Social => "social",
            Self::Condition => "condition",
        }
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("\"{0}\" is not a symptom; the names are {names}", names = Symptom::ALL.map(Symptom::name).join(", "))]
pub struct UnknownSymptom(pub String);

impl FromStr for Symptom {
    type Err = UnknownSymptom;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|symptom| symptom.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownSymptom(name.to_owned()))
    }
}

/// Symptoms that tend to occur together. They are not the items of the PHQ-9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    MindSleep,
    Appetite,
    Substance,
    Suicidal,
    Pain,
    Emotion,
}

impl Group {
    pub const ALL: [Self; 6] =
        [Self::MindSleep, Self::Appetite, Self::Substance, Self::Suicidal, Self::Pain, Self::Emotion];

    pub fn symptoms(self) -> impl Iterator<Item = Symptom> {
        Symptom::ALL.into_iter().filter(move |symptom| symptom.group() == self)
    }

    /// The name in data sets and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::MindSleep => "mind_sleep",
            Self::Appetite => "appetite",
            Self::Substance => "substance",
            Self::Suicidal => "suicidal",
            Self::Pain => "pain",
            Self::Emotion => "emotion",
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_order_agree_with_json() {
        for (index, symptom) in Symptom::ALL.into_iter().enumerate() {
            assert_eq!(symptom as usize, index);
            assert_eq!(serde_json::to_value(symptom).unwrap(), symptom.name());
            assert_eq!(symptom.name().to_uppercase().parse(), Ok(symptom));
        }
        for (index, group) in Group::ALL.into_iter().enumerate() {
            assert_eq!(group as usize, index);
            assert_eq!(serde_json::to_value(group).unwrap(), group.name());
        }
    }
}
