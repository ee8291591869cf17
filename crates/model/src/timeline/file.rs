//! `pattern.safetensors`: the weights, with all else that is needed in the file's own metadata.

use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};
use tala_core::pattern::{Record, Withheld};

use super::{Ensemble, Kind, Member, POST_INPUTS, PatternModel, Projection};
use crate::{Manifest, Scores, Weights};

const FORMAT: u32 = 1;
const KEY: &str = "tala";
const PROJECTION: [&str; 2] = ["projection.weight", "projection.bias"];

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    symptom_weights: String,
    /// The hash of this file's tensors.
    hash: String,
    members: Vec<Kind>,
    cuts: [f32; 2],
    record: Record,
}

/// The hash of what follows a safetensors file's header, and the header's metadata.
fn open(bytes: &[u8]) -> Option<(String, Option<String>)> {
    let (length, header) = SafeTensors::read_metadata(bytes).ok()?;
    let text = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY).cloned());
    Some((Manifest::hash(&bytes[size_of::<u64>() + length..]), text))
}

impl PatternModel {
    /// `symptom_weights` is the hash of the symptom weights in use, and `width` is that of their embeddings.
    pub fn from_bytes(bytes: &[u8], symptom_weights: &str, width: usize) -> Result<Self, Withheld> {
        let model = Self::parse(bytes).ok_or(Withheld::DamagedWeights)?;
        let fits = model.ensemble.projection.weight.columns == width + Scores::COUNT;
        if fits && model.symptom_weights == symptom_weights { Ok(model) } else { Err(Withheld::OtherSymptomWeights) }
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (found, text) = open(bytes)?;
        let Header { format, symptom_weights, hash, members, cuts, record } = serde_json::from_str(&text?).ok()?;
        if format != FORMAT || hash != found || members.is_empty() {
            return None;
        }
        let mut weights = Weights::from_bytes(bytes).ok()?.0;
        let weight = weights.remove(PROJECTION[0]).filter(|weight| weight.rows == POST_INPUTS)?;
        let mut take = |name: &str, size| weights.remove(name).filter(|matrix| [matrix.rows, matrix.columns] == size);
        let projection = Projection { weight, bias: take(PROJECTION[1], [1, POST_INPUTS])? };
        let member = |(number, kind): (usize, Kind)| {
            let parts = kind
                .layers()
                .into_iter()
                .flat_map(|(layer, size)| [(format!("{layer}.weight"), size), (format!("{layer}.bias"), [1, size[0]])]);
            let weights = parts.map(|(name, size)| take(&format!("{number}.{name}"), size).map(|part| (name, part)));
            Some(Member { kind, weights: weights.collect::<Option<_>>()? })
        };
        let members = members.into_iter().enumerate().map(member).collect::<Option<_>>()?;
        Some(Self { ensemble: Ensemble { projection, members }, symptom_weights, cuts, record })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Ensemble { projection, members } = &self.ensemble;
        let own = members.iter().enumerate().flat_map(|(number, member)| {
            member.weights.0.iter().map(move |(name, matrix)| (format!("{number}.{name}"), matrix.clone()))
        });
        let shared = PROJECTION.map(String::from).into_iter().zip([projection.weight.clone(), projection.bias.clone()]);
        let weights: Weights = own.chain(shared).collect();
        let header = Header {
            format: FORMAT,
            symptom_weights: self.symptom_weights.clone(),
            hash: open(&weights.to_bytes()).expect("a file that was just written").0,
            members: members.iter().map(|member| member.kind).collect(),
            cuts: self.cuts,
            record: self.record,
        };
        weights.to_bytes_with(Some((KEY, serde_json::to_string(&header).expect("a header is plain data"))))
    }
}
