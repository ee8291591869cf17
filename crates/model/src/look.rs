//! One network on its device: passages in, logits out.

use burn::Tensor;

use crate::{Batch, Error, Network, Probe, Scores, Shape, Weights, operators::Operators};

pub(crate) type Logits = [f32; Scores::COUNT];

pub(crate) struct Look<O: Operators> {
    network: Network<O>,
    probe: Probe,
}

impl<O: Operators> Look<O> {
    /// `weights` must fit `shape`.
    pub(crate) fn new(operators: O, shape: &Shape, weights: Weights, probe: Probe) -> Result<Self, Error> {
        if O::NEEDS_QUANTIZED && shape.misfit(&weights, true).is_some() {
            return Err(Error::Unsupported("its weights are not quantized".into()));
        }
        let weights = operators.prepare(weights);
        Ok(Self { network: Network::new(operators, shape, &weights), probe })
    }

    /// On a device that can answer wrongly, compiles the shaders and asks the known question.
    pub(crate) async fn warm_up(&self) -> Result<(), Error> {
        self.logits(O::NEEDS_PROBE.then_some(&self.probe.tokens[..]).into_iter(), None).await.map(drop)
    }

    /// Starts every batch before it waits for the first, so that a GPU is never idle. Each passage's embedding goes to
    /// `embeddings`, and without that stays on the device.
    pub(crate) async fn logits(
        &self,
        passages: impl Iterator<Item = &[u32]>,
        mut embeddings: Option<&mut Vec<Vec<f32>>>,
    ) -> Result<Vec<Logits>, Error> {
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
            if O::NEEDS_PROBE && !all.pop().is_some_and(|logits: Logits| self.probe.agrees(&logits)) {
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
