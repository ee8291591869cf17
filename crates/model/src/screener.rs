//! The pipeline that the page, the JavaScript module and the command line share.

use std::{borrow::Cow, sync::OnceLock};

use serde::Serialize;
use tala_core::{Classification, Written};

use crate::{
    Error, Model, Ngrams, Scored, ScoredPassage, Scores, SecondLook, Thresholds, Weights,
    look::{Logits, Look},
    operators::Operators,
    second_look,
    text::{Passage, Reader, Reading},
};

/// A post as the pattern reads it, which is by the first look alone.
pub struct Encoded {
    /// The mean of its passages' embeddings.
    pub embedding: Vec<f32>,
    /// The highest of each score among its passages.
    pub scores: Scores,
    pub language: Written,
}

/// What can be said of a post at once.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Settled(Classification),
    /// It needs the second look, which is not loaded. Help must not wait for a download, so this says whether the first
    /// look may have found a mention of suicide.
    Waiting(bool),
}

pub struct Screener<O: Operators> {
    operators: O,
    reader: Reader,
    first: Look<O>,
    /// With its network, once the weights have come.
    second: Option<(SecondLook, OnceLock<Look<O>>)>,
    ngrams: Option<Ngrams>,
    pub thresholds: Thresholds,
}

impl<O: Operators + Clone> Screener<O> {
    pub fn new(model: Model, operators: O) -> Result<Self, Error> {
        Self::with_reader(model.reader()?, model, operators)
    }

    /// `reader` is the model's own, built ahead.
    pub fn with_reader(reader: Reader, model: Model, operators: O) -> Result<Self, Error> {
        let screener = Self {
            first: Look::new(operators.clone(), &model.shape, model.weights, model.probe)?,
            second: model.second_look.map(|second| (second, OnceLock::new())),
            ngrams: model.ngrams,
            thresholds: model.thresholds,
            operators,
            reader,
        };
        if let Some(weights) = model.second_weights {
            screener.seat_second_look(|_| Ok(weights))?;
        }
        Ok(screener)
    }

    /// Takes the contents of [`tala_core::messages::SECOND_LOOK_FILE`], for a model that was read without it.
    pub async fn load_second_look<'a>(&self, file: impl Into<Cow<'a, [u8]>>) -> Result<(), Error> {
        self.seat_second_look(|second| second.weights(file))?.warm_up().await
    }

    fn seat_second_look(&self, weights: impl FnOnce(&SecondLook) -> Result<Weights, Error>) -> Result<&Look<O>, Error> {
        let (second, seat) = self.second.as_ref().ok_or_else(|| Error::Unsupported("it has no second look".into()))?;
        if let Some(look) = seat.get() {
            return Ok(look);
        }
        let look = Look::new(self.operators.clone(), &second.shape, weights(second)?, second.probe.clone())?;
        Ok(seat.get_or_init(|| look))
    }
}

impl<O: Operators> Screener<O> {
    /// On a device that can answer wrongly, compiles the shaders and asks the known question.
    pub async fn warm_up(&self) -> Result<(), Error> {
        self.first.warm_up().await
    }

    pub async fn classify(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Answer>, Error> {
        let answer = |((scored, is_settled), text): ((Scored, bool), _)| {
            let result = scored.classify(AsRef::<str>::as_ref(text), &self.thresholds);
            if is_settled { Answer::Settled(result) } else { Answer::Waiting(result.may_mention_suicide()) }
        };
        Ok(self.score_so_far(texts, || Ok::<_, Error>(())).await?.into_iter().zip(texts).map(answer).collect())
    }

    /// `on_doubt` is called if a passage needs the second look and that is not loaded, and may load it. None for a post
    /// that had to do without.
    pub async fn score<E: From<Error>>(
        &self,
        texts: &[impl AsRef<str>],
        on_doubt: impl FnOnce() -> Result<(), E>,
    ) -> Result<Vec<Option<Scored>>, E> {
        let all = self.score_so_far(texts, on_doubt).await?;
        Ok(all.into_iter().map(|(scored, is_settled)| is_settled.then_some(scored)).collect())
    }

    /// Each post's scores, and whether they are final.
    async fn score_so_far<E: From<Error>>(
        &self,
        texts: &[impl AsRef<str>],
        on_doubt: impl FnOnce() -> Result<(), E>,
    ) -> Result<Vec<(Scored, bool)>, E> {
        let readings = texts.iter().map(|text| self.reader.read(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let passages: Vec<_> = readings.iter().flat_map(|reading| &reading.passages).collect();
        let first = self.first_logits(&passages, None).await?;
        if self.second.as_ref().is_some_and(|(_, seat)| seat.get().is_none())
            && first.iter().any(second_look::is_needed)
        {
            on_doubt()?;
        }
        let settled = self.reread(&passages, &first).await?;
        let mut logits = first.into_iter().zip(settled);
        let scored = |Reading { passages, unread, has_foreign, language }| {
            let mut is_settled = true;
            let passages = passages.into_iter().zip(logits.by_ref()).map(|(passage, (first, settled))| {
                let Passage { span, foreign, alarm, .. } = passage;
                is_settled &= settled.is_some();
                ScoredPassage { scores: Scores::from_logits(settled.unwrap_or(first)), span, foreign, alarm }
            });
            (Scored { passages: passages.collect(), unread, has_foreign, language }, is_settled)
        };
        Ok(readings.into_iter().map(scored).collect())
    }

    /// None for a text that is not read.
    pub async fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Option<Encoded>>, Error> {
        let mut readings = texts.iter().map(|text| self.reader.read(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        for Reading { passages, unread, .. } in &mut readings {
            passages.retain(|passage| unread.is_none() && !passage.foreign);
        }
        let passages: Vec<_> = readings.iter().flat_map(|reading| &reading.passages).collect();
        let mut embeddings = Vec::new();
        let logits = self.first_logits(&passages, Some(&mut embeddings)).await?;
        let mut outputs = embeddings.iter().zip(logits);
        let encoded = |Reading { passages, language, .. }: &Reading| {
            let own: Vec<_> = outputs.by_ref().take(passages.len()).collect();
            let mean = |at| own.iter().map(|(embedding, _)| embedding[at]).sum::<f32>() / own.len() as f32;
            Some(Encoded {
                embedding: (0..own.first()?.0.len()).map(mean).collect(),
                scores: own.iter().map(|&(_, logits)| Scores::from_logits(logits)).reduce(Scores::max)?,
                language: *language,
            })
        };
        Ok(readings.iter().map(encoded).collect())
    }

    /// The small network's, blended with the n-grams'.
    async fn first_logits(
        &self,
        passages: &[&Passage],
        embeddings: Option<&mut Vec<Vec<f32>>>,
    ) -> Result<Vec<Logits>, Error> {
        let mut all = self.first.logits(passages.iter().map(|passage| &passage.tokens[..]), embeddings).await?;
        if let Some(ngrams) = &self.ngrams {
            passages.iter().zip(&mut all).for_each(|(passage, logits)| ngrams.blend(&passage.normal, logits));
        }
        Ok(all)
    }

    /// Gives the second look its say. None for a passage that it should have read, and could not.
    async fn reread(&self, passages: &[&Passage], first: &[Logits]) -> Result<Vec<Option<Logits>>, Error> {
        let Some((_, seat)) = &self.second else { return Ok(first.iter().copied().map(Some).collect()) };
        let doubtful = passages.iter().zip(first).filter(|(_, first)| second_look::is_needed(first));
        let mut second = match seat.get() {
            Some(look) => look.logits(doubtful.map(|(passage, _)| &passage.tokens[..]), None).await?,
            None => Vec::new(),
        }
        .into_iter();
        let settle = |first: &Logits| match second_look::is_needed(first) {
            true => second.next().map(|second| second_look::blend(first, &second)),
            false => Some(*first),
        };
        Ok(first.iter().map(settle).collect())
    }
}
