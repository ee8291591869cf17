//! The pipeline that the page, the JavaScript module and the command line share.

use burn::Tensor;
use tala_core::Classification;

use crate::{
    Batch, Error, Model, Network, Probe, Scored, ScoredPassage, Scores, Thresholds,
    operators::Operators,
    text::{Reader, Reading},
};

pub struct Screener<O: Operators> {
    reader: Reader,
    network: Network<O>,
    probe: Probe,
    pub thresholds: Thresholds,
}

impl<O: Operators> Screener<O> {
    pub fn new(model: Model, operators: O) -> Result<Self, Error> {
        if O::NEEDS_QUANTIZED && !model.is_quantized() {
            return Err(Error::Unsupported("its weights are not quantized".into()));
        }
        let reader = model.reader()?;
        let weights = operators.prepare(model.weights);
        let network = Network::new(operators, &model.shape, &weights);
        Ok(Self { reader, network, probe: model.probe, thresholds: model.thresholds })
    }

    /// On a device that can answer wrongly, compiles the shaders and asks the known question.
    pub async fn warm_up(&self) -> Result<(), Error> {
        self.logits(O::NEEDS_PROBE.then_some(&self.probe.tokens[..]).into_iter()).await.map(drop)
    }

    pub async fn classify(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Classification>, Error> {
        let scored = self.score(texts).await?;
        Ok(scored.iter().zip(texts).map(|(scored, text)| scored.classify(text.as_ref(), &self.thresholds)).collect())
    }

    pub async fn score(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Scored>, Error> {
        let readings = texts.iter().map(|text| self.reader.read(text.as_ref())).collect::<Result<Vec<_>, _>>()?;
        let passages = readings.iter().flat_map(|reading| &reading.passages).map(|passage| &passage.tokens[..]);
        let mut logits = self.logits(passages).await?.into_iter();
        let scored = |Reading { passages, unread, language }| {
            let passages = passages.into_iter().zip(logits.by_ref()).map(|(passage, logits)| ScoredPassage {
                span: passage.span,
                foreign: passage.foreign,
                scores: Scores::from_logits(logits),
            });
            Scored { passages: passages.collect(), unread, language }
        };
        Ok(readings.into_iter().map(scored).collect())
    }

    /// Starts every batch before it waits for the first, so that a GPU is never idle.
    async fn logits(&self, passages: impl Iterator<Item = &[u32]>) -> Result<Vec<[f32; Scores::COUNT]>, Error> {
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
            started.push(self.network.forward(&fitting.chain(probe).collect::<Batch>()).logits);
        }
        let mut all = Vec::new();
        for logits in started {
            all.extend(read(logits).await?.as_chunks().0);
            if O::NEEDS_PROBE && !all.pop().is_some_and(|logits: [f32; Scores::COUNT]| self.probe.agrees(&logits)) {
                return Err(Error::WrongAnswer);
            }
        }
        if all.as_flattened().iter().all(|logit| logit.is_finite()) { Ok(all) } else { Err(Error::WrongAnswer) }
    }
}

pub(crate) async fn read(tensor: Tensor<2>) -> Result<Vec<f32>, Error> {
    let data = tensor.into_data_async().await.map_err(|error| Error::Device(error.to_string()))?;
    data.try_into_vec().map_err(|error| Error::Device(error.to_string()))
}
