//! A model as Hugging Face stores it: a config, a tokenizer, and weights in one safetensors file or in shards.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use burn::tensor::{bf16, f16};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use serde::{Deserialize, de::DeserializeOwned};
use tala_model::Matrix;
use tala_train::{InFile, hub};
use tokenizers::{EncodeOptions, Override, Tokenizer};
use xxhash_rust::xxh3::Xxh3;

use crate::{Result, cache::Key};

const WEIGHTS: &str = "model.safetensors";

/// Tensors are read one at a time, so a model need not fit in memory.
pub struct Checkpoint {
    pub folder: PathBuf,
    /// A hash of the config and the weights.
    pub key: Key,
    /// Each tensor's file, and where that file's data begins.
    tensors: BTreeMap<String, (PathBuf, u64, TensorInfo)>,
    tokenizer: Tokenizer,
    vocabulary: usize,
}

#[derive(Deserialize)]
struct Kind {
    model_type: String,
    vocab_size: usize,
}

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).in_file(path)?).in_file(path)
}

impl Checkpoint {
    /// `name` is a folder, or a model on Hugging Face, which is kept under `work`. Its `model_type` must be `kind`.
    pub fn open<C: DeserializeOwned>(name: &str, kind: &str, work: &Path) -> Result<(Self, C)> {
        let locate = |file: &str| hub::locate(name, file, work);
        let config = locate("config.json")?;
        let Kind { model_type, vocab_size } = json(&config)?;
        if model_type != kind {
            return Err(format!("this is a {model_type}, where a {kind} is needed")).in_file(&config);
        }
        let path = locate("tokenizer.json")?;
        let tokenizer = tokenizers::from_file(&path).in_file(&path)?;
        let files = match locate(WEIGHTS) {
            Ok(path) => vec![path],
            Err(whole) => {
                let index = locate(&format!("{WEIGHTS}.index.json")).map_err(|_| whole)?;
                let shards: BTreeSet<_> = json::<Index>(&index)?.weight_map.into_values().collect();
                if let Some(shard) = shards.iter().find(|shard| Path::new(shard).file_name() != Some(shard.as_ref())) {
                    return Err(format!("the shard {shard:?} is not a file beside it")).in_file(&index);
                }
                shards.iter().map(|shard| locate(shard)).collect::<Result<_>>()?
            }
        };
        let (mut tensors, mut hasher) = (BTreeMap::new(), Xxh3::new());
        for path in files.iter().chain([&config]) {
            hash(path, &mut hasher).in_file(path)?;
        }
        for path in files {
            let (start, header) = header(&path).map_err(|_| "it is damaged or incomplete").in_file(&path)?;
            tensors
                .extend(header.tensors().into_iter().map(|(name, info)| (name, (path.clone(), start, info.clone()))));
        }
        let folder = config.with_file_name("");
        Ok((Self { folder, key: hasher.digest128(), tensors, tokenizer, vocabulary: vocab_size }, json(&config)?))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors.keys().map(String::as_str)
    }

    /// In f32. A vector is one row.
    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let found = self.tensors.get(name).ok_or_else(|| format!("it has no tensor {name}"));
        let (path, start, info) = found.in_file(&self.folder)?;
        let mut bytes = vec![0; info.data_offsets.1 - info.data_offsets.0];
        let mut file = File::open(path).in_file(path)?;
        file.seek(SeekFrom::Start(start + info.data_offsets.0 as u64)).in_file(path)?;
        file.read_exact(&mut bytes).in_file(path)?;
        let values = match info.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            other => return Err(format!("{name} is {other}, and not F32, F16 or BF16")).in_file(path),
        };
        Ok(Matrix::float(info.shape.last().map_or(1, |&columns| columns.max(1)), values))
    }

    /// With the model's own start and end tokens, if `framed`. What only looks like one of them stays text.
    pub fn tokens(&self, text: &str, framed: bool) -> Result<Vec<u32>> {
        let mut options = EncodeOptions::default().with_add_special_tokens(framed);
        (options.encode_special_tokens, options.padding, options.truncation) = (true, Override::Off, Override::Off);
        let mut tokens = Vec::new();
        self.tokenizer.encode_into(text, &options, &mut tokens).in_file(&self.folder)?;
        let tokens: Vec<_> = tokens.into_iter().map(|token| token.id()).collect();
        match tokens.iter().all(|&token| (token as usize) < self.vocabulary) {
            true => Ok(tokens),
            false => Err("tokenizer.json has more tokens than config.json").in_file(&self.folder),
        }
    }
}

/// Where the data begins, and what it holds.
fn header(path: &Path) -> io::Result<(u64, Metadata)> {
    let (mut file, mut length, mut text) = (File::open(path)?, [0; 8], Vec::new());
    file.read_exact(&mut length)?;
    let start = (length.len() + (&file).take(u64::from_le_bytes(length).min(1 << 27)).read_to_end(&mut text)?) as u64;
    let header: Metadata = serde_json::from_slice(&text)?;
    match start.checked_add(header.data_len() as u64) == Some(file.metadata()?.len()) {
        true => Ok((start, header)),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

fn hash(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 20]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(())
}
