//! The views, and which of them may show.

use super::Stage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Start,
    Summary,
    Timeline,
    Posts,
    Questionnaires,
    Exports,
    About,
    Client,
    Consent,
    Report,
}

impl Page {
    pub const ALL: [Self; 10] = [
        Self::Start,
        Self::Summary,
        Self::Timeline,
        Self::Posts,
        Self::Questionnaires,
        Self::Exports,
        Self::About,
        Self::Client,
        Self::Consent,
        Self::Report,
    ];

    /// This page, or the one that stands in for it. Every way to a view goes through here, the browser's Back too.
    pub fn allowed(self, stage: Stage, has_posts: bool) -> Self {
        let has_findings = matches!(self, Self::Summary | Self::Timeline | Self::Posts);
        match (stage, self) {
            (Stage::Off, Self::Client | Self::Consent | Self::Report) => Self::Start,
            (Stage::Off, _) if has_findings && !has_posts => Self::Start,
            (Stage::Consent, _) if has_findings || self == Self::Report => Self::Consent,
            (Stage::Review, Self::Start | Self::Consent) => Self::Client,
            (Stage::Review, _) if has_findings && !has_posts => Self::Report,
            _ => self,
        }
    }
}
