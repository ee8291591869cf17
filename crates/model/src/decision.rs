//! From the scores of a post's passages to what is said about the post.

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};
use tala_core::{Classification, Evidence, GroupScores, Status, Symptom, Unread, Written};

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// From 0 to 1: stage 1, symptom or not, and then stage 2, each of [`Symptom::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores(pub [f32; Self::COUNT]);

impl Scores {
    pub const COUNT: usize = 1 + Symptom::ALL.len();

    pub fn from_logits(logits: [f32; Self::COUNT]) -> Self {
        Self(logits.map(sigmoid))
    }

    pub fn any(&self) -> f32 {
        self.0[0]
    }

    /// The higher of each pair of scores.
    pub fn max(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].max(other.0[index])))
    }
}

impl Index<Symptom> for Scores {
    type Output = f32;

    fn index(&self, symptom: Symptom) -> &f32 {
        &self.0[1 + symptom as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// Stage 1 flags a passage from here up, and the passage's top symptom is named.
    pub symptom: f32,
    /// From here up to `symptom`, a passage is unsure.
    pub unsure: f32,
    /// What a flagged passage's further symptoms must reach.
    pub further: f32,
    /// Set for recall, and not gated by stage 1.
    pub suicidal: f32,
    pub suicidal_unsure: f32,
}

#[derive(Clone, Debug)]
pub struct ScoredPassage {
    /// Bytes of the post.
    pub span: Range<usize>,
    /// Mostly in a language that is not covered. Its scores serve only to offer help.
    pub foreign: bool,
    /// At least an unsure mention of suicide or self-harm, whatever the scores.
    pub alarm: bool,
    pub scores: Scores,
}

#[derive(Clone, Debug)]
pub struct Scored {
    pub passages: Vec<ScoredPassage>,
    /// Why finding nothing would not mean "no symptom".
    pub unread: Option<Unread>,
    /// Whether any passage is in a language that is not covered, even one that is not among `passages`.
    pub has_foreign: bool,
    pub language: Written,
}

struct Found<'a> {
    symptom: Symptom,
    score: f32,
    sure: bool,
    passage: &'a str,
}

impl Scored {
    /// The highest of each score among the passages that were read.
    pub fn peak(&self) -> Scores {
        let read = self.passages.iter().filter(|passage| !passage.foreign);
        read.fold(Scores::default(), |peak, passage| peak.max(passage.scores))
    }

    /// `text` is the post that was scored.
    pub fn classify(&self, text: &str, thresholds: &Thresholds) -> Classification {
        let mut found = Vec::new();
        for passage in &self.passages {
            passage.find(text, thresholds, &mut found);
        }
        found.sort_by(|a, b| b.sure.cmp(&a.sure).then(b.score.total_cmp(&a.score)));

        let (mut symptoms, mut evidence, mut unsure) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = [false; Symptom::ALL.len()];
        for Found { symptom, sure, passage, .. } in found {
            let first = !std::mem::replace(&mut seen[symptom as usize], true);
            if first && sure {
                symptoms.push(symptom);
            }
            if first || symptom == Symptom::Suicidal {
                if sure { &mut evidence } else { &mut unsure }.push(Evidence { symptom, passage: passage.to_owned() });
            }
        }

        let status = match self.unread {
            _ if !symptoms.is_empty() => Status::Symptom,
            Some(reason) => {
                unsure.retain(|evidence| evidence.symptom == Symptom::Suicidal);
                return Classification { unsure, ..Classification::not_read(reason) };
            }
            None if unsure.is_empty() => Status::None,
            None => Status::Unsure,
        };
        let peak = self.peak();
        let round = |score: f32| (score * 1e4).round() / 1e4;
        let groups = GroupScores::from_fn(|group| round(group.symptoms().map(|s| peak[s]).fold(0.0, f32::max)));
        Classification {
            status,
            flagged: status == Status::Symptom,
            score: Some(round(peak.any())),
            groups: Some(groups),
            symptoms,
            evidence,
            unsure,
            reason: self.unread.or(self.has_foreign.then_some(Unread::Language)),
            language: Some(self.language),
        }
    }
}

impl ScoredPassage {
    fn find<'a>(&self, text: &'a str, thresholds: &Thresholds, found: &mut Vec<Found<'a>>) {
        let scores = &self.scores;
        let mut add = |symptom, sure| {
            found.push(Found { symptom, score: scores[symptom], sure, passage: &text[self.span.clone()] });
        };
        let suicidal = scores[Symptom::Suicidal];
        if self.foreign {
            if self.alarm || suicidal >= thresholds.suicidal {
                add(Symptom::Suicidal, false);
            }
            return;
        }
        if self.alarm || suicidal >= thresholds.suicidal_unsure {
            add(Symptom::Suicidal, suicidal >= thresholds.suicidal);
        }
        if scores.any() < thresholds.unsure {
            return;
        }
        let mut others: Vec<_> = Symptom::ALL.into_iter().filter(|&symptom| symptom != Symptom::Suicidal).collect();
        others.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let sure = scores.any() >= thresholds.symptom;
        for (rank, &symptom) in others.iter().enumerate() {
            let top = rank == 0 && (scores[symptom] > suicidal || !(self.alarm || suicidal >= thresholds.suicidal));
            if top || (sure && scores[symptom] >= thresholds.further) {
                add(symptom, sure);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use Symptom::*;

    use super::*;

    const THRESHOLDS: Thresholds =
        Thresholds { symptom: 0.6, unsure: 0.4, further: 0.5, suicidal: 0.2, suicidal_unsure: 0.1 };
    const TEXT: &str = "abc";

    /// The passage is the letter of `TEXT` at `index`.
    fn passage(index: usize, any: f32, symptoms: &[(Symptom, f32)]) -> ScoredPassage {
        let mut scores = Scores::default();
        scores.0[0] = any;
        symptoms.iter().for_each(|&(symptom, score)| scores.0[1 + symptom as usize] = score);
        ScoredPassage { span: index..index + 1, foreign: false, alarm: false, scores }
    }

    fn classify(passages: Vec<ScoredPassage>, unread: Option<Unread>) -> Classification {
        let has_foreign = passages.iter().any(|passage| passage.foreign);
        Scored { passages, unread, has_foreign, language: Written::English }.classify(TEXT, &THRESHOLDS)
    }

    fn quotes(evidence: &[Evidence]) -> Vec<(Symptom, &str)> {
        evidence.iter().map(|evidence| (evidence.symptom, evidence.passage.as_str())).collect()
    }

    #[test]
    fn each_symptom_shows_its_strongest_passage() {
        let first = passage(0, 0.7, &[(Sleep, 0.3), (Pain, 0.2)]);
        let result = classify(vec![first, passage(1, 0.9, &[(Sleep, 0.8), (Fatigue, 0.6)])], None);
        assert_eq!((result.status, result.score), (Status::Symptom, Some(0.9)));
        assert_eq!(quotes(&result.evidence), [(Sleep, "b"), (Fatigue, "b")]);
    }

    #[test]
    fn stage_one_gates_everything_but_suicidal() {
        assert_eq!(classify(vec![passage(0, 0.3, &[(Sleep, 0.9)])], None).status, Status::None);
        let result = classify(vec![passage(0, 0.05, &[(Suicidal, 0.25)]), passage(2, 0.9, &[(Suicidal, 0.9)])], None);
        assert_eq!(result.symptoms, [Suicidal]);
        assert_eq!(quotes(&result.evidence), [(Suicidal, "c"), (Suicidal, "a")]);
    }

    #[test]
    fn an_unsure_passage_is_not_a_flag_but_can_bring_help() {
        let result = classify(vec![passage(0, 0.5, &[(Sadness, 0.4), (Suicidal, 0.15)])], None);
        assert_eq!((result.status, result.flagged), (Status::Unsure, false));
        assert!(result.symptoms.is_empty() && result.may_mention_suicide());
    }

    #[test]
    fn an_alarm_phrase_brings_help_and_takes_no_flag_away() {
        let result = classify(vec![ScoredPassage { alarm: true, ..passage(0, 0.9, &[(Fatigue, 0.3)]) }], None);
        assert!(result.symptoms == [Fatigue] && result.may_mention_suicide());
    }

    #[test]
    fn a_foreign_post_is_never_none() {
        let foreign = ScoredPassage { foreign: true, ..passage(0, 0.9, &[(Sleep, 0.9), (Suicidal, 0.5)]) };
        let result = classify(vec![foreign.clone(), passage(1, 0.1, &[])], Some(Unread::Language));
        assert_eq!((result.status, result.score), (Status::NotRead, None));
        assert_eq!(quotes(&result.unsure), [(Suicidal, "a")]);
        let result = classify(vec![foreign, passage(1, 0.9, &[(Pain, 0.9)])], Some(Unread::Language));
        assert_eq!(result.symptoms, [Pain]);
    }

    #[test]
    fn a_post_that_is_read_says_that_a_part_was_not() {
        let result =
            classify(vec![passage(0, 0.1, &[]), ScoredPassage { foreign: true, ..passage(1, 0.1, &[]) }], None);
        assert_eq!((result.status, result.reason), (Status::None, Some(Unread::Language)));
    }
}
