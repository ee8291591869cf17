//! The pipeline that the page, the JavaScript module and the command line share.

use burn::Tensor;
use tala_core::{Classification, Written};

use crate::{
    Batch, Error, Model, Network, Ngrams, Probe, Scored, ScoredPassage, Scores, Thresholds,
    operators::Operators,
    text::{Passage, Reader, Reading},
};

/// A post as the pattern reads it.
pub struct Encoded {
    /// The mean of its passages' embeddings.
    pub embedding: Vec<f32>,
    /// The highest of each score among its passages.
    pub scores: Scores,
    pub language: Written,
}

pub struct Screener<O: Operators> {
    reader: Reader,
    network: Network<O>,
    ngrams: Option<Ngrams>,
    probe: Probe,
    pub thresholds: Thresholds,
}

impl<O: Operators> Screener<O> {
    pub fn new(model: Model, operators: O) -> Result<Self, Error> {
        Self::with_reader(model.reader()?, model, operators)
    }

    /// `reader` is the model's own, built ahead.
    pub fn with_reader(reader: Reader, model: Model, operators: O) -> Result<Self, Error> {
        if O::NEEDS_QUANTIZED && !model.is_quantized() {
            return Err(Error::Unsupported("its weights are not quantized".into()));
        }

        let weights = operators.prepare(model.weights);
        let network = Network::new(operators, &model.shape, &weights);
        Ok(Self { reader, network, ngrams: model.ngrams, probe: model.probe, thresholds: model.thresholds })
    }

    /// On a device that can answer wrongly, compiles the shaders and asks the known question.
    pub async fn warm_up(&self) -> Result<(), Error> {
        self.logits(O::NEEDS_PROBE.then_some(&self.probe.tokens[..]).into_iter(), None).await.map(drop)
    }

    pub async fn classify(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Classification>, Error> {
        let scored = self.score(texts).await?;
        Ok(scored.iter().zip(texts).map(|(scored, text)| scored.classify(text.as_ref(), &self.thresholds)).collect())
    }

    pub async fn score(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Scored>, Error> {
        let readings = texts.iter().map(|text| self.reader.read(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let passages = readings.iter().flat_map(|reading| &reading.passages).map(|passage| &passage.tokens[..]);
        let mut logits = self.logits(passages, None).await?.into_iter();
        let scored = |Reading { passages, unread, language }| {
            let passages = passages.into_iter().zip(logits.by_ref()).map(|(passage, logits)| ScoredPassage {
                scores: self.scores(&passage, logits),
                span: passage.span,
                foreign: passage.foreign,
                alarm: passage.alarm,
            });
            Scored { passages: passages.collect(), unread, language }
        };
        Ok(readings.into_iter().map(scored).collect())
    }

    /// None for a text that is not read.
    pub async fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Option<Encoded>>, Error> {
        let mut readings = texts.iter().map(|text| self.reader.read(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        for Reading { passages, unread, .. } in &mut readings {
            passages.retain(|passage| unread.is_none() && !passage.foreign);
        }
        let passages = readings.iter().flat_map(|reading| &reading.passages).map(|passage| &passage.tokens[..]);
        let mut embeddings = Vec::new();
        let logits = self.logits(passages, Some(&mut embeddings)).await?;
        let mut outputs = embeddings.iter().zip(logits);
        let encoded = |Reading { passages, language, .. }: &Reading| {
            let own: Vec<_> = outputs.by_ref().take(passages.len()).collect();
            let mean = |at| own.iter().map(|(embedding, _)| embedding[at]).sum::<f32>() / own.len() as f32;
            Some(Encoded {
                embedding: (0..own.first()?.0.len()).map(mean).collect(),
                scores: passages
                    .iter()
                    .zip(&own)
                    .map(|(passage, &(_, logits))| self.scores(passage, logits))
                    .reduce(Scores::max)?,
                language: *language,
            })
        };
        Ok(readings.iter().map(encoded).collect())
    }

    fn scores(&self, passage: &Passage, mut logits: [f32; Scores::COUNT]) -> Scores {
        if let Some(ngrams) = &self.ngrams {
            ngrams.blend(&passage.normal, &mut logits);
        }
        Scores::from_logits(logits)
    }

    /// Starts every batch before it waits for the first, so that a GPU is never idle. Each passage's embedding goes to
    /// `embeddings`, and without that stays on the device.
    async fn logits(
        &self,
        passages: impl Iterator<Item = &[u32]>,
        mut embeddings: Option<&mut Vec<Vec<f32>>>,
    ) -> Result<Vec<[f32; Scores::COUNT]>, Error> {
        let mut passages = passages.peekable();
        let mut started = Vec::new();
        while passages.peek().is_some() {
            let mut tokens = 0;
            let fitting = std::iter::from_fn(|| {
                passages.next_if(|passage| {
                    tokens += passage.len();
                    tokens <= O::BATCH_TOKENS.max(passage.len())
                })
            });
            let probe = O::NEEDS_PROBE.then_some(&self.probe.tokens[..]);
            let output = self.network.forward(&fitting.chain(probe).collect::<Batch>());
            started.push((output.logits, embeddings.is_some().then_some(output.embeddings)));
        }
        let mut all = Vec::new();
        for (logits, pooled) in started {
            all.extend(read(logits).await?.as_chunks().0);
            if O::NEEDS_PROBE && !all.pop().is_some_and(|logits: [f32; Scores::COUNT]| self.probe.agrees(&logits)) {
                return Err(Error::WrongAnswer);
            }
            if let Some((embeddings, pooled)) = embeddings.as_deref_mut().zip(pooled) {
                let [_, width] = pooled.dims();
                embeddings.extend(read(pooled).await?.chunks_exact(width).map(<[f32]>::to_vec));
                // The probe's comes last.
                embeddings.truncate(all.len());
            }
        }
        if all.as_flattened().iter().all(|logit| logit.is_finite()) { Ok(all) } else { Err(Error::WrongAnswer) }
    }
}

pub(crate) async fn read(tensor: Tensor<2>) -> Result<Vec<f32>, Error> {
    let data = tensor.into_data_async().await.map_err(|error| Error::Device(error.to_string()))?;
    data.try_into_vec().map_err(|error| Error::Device(error.to_string()))
}
