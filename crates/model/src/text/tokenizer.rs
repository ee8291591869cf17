//! WordPiece over normalized text.

use tokenizers::{
    EncodeOptions,
    models::wordpiece::{WordPiece, WordPieceConfig},
    pipeline::{Model, PreTokenizer},
    pre_tokenizers::BertPreTokenizer,
};

use crate::Error;

/// Every vocabulary has these: an unknown word, the start of a passage, and its end.
pub const SPECIAL_TOKENS: [&str; 3] = ["[UNK]", "[CLS]", "[SEP]"];

pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    start: u32,
    end: u32,
}

impl Tokenizer {
    /// `pieces` in the order of their ids.
    pub fn new<'a>(pieces: impl Iterator<Item = &'a str>) -> Result<Self, Error> {
        let mut config = WordPieceConfig::default();
        config.vocab = pieces.map(str::to_owned).zip(0..).collect();
        let [Some(_), Some(start), Some(end)] = SPECIAL_TOKENS.map(|token| config.vocab.get(token).copied()) else {
            return Err(Error::Unsupported(format!("its vocabulary lacks one of {}", SPECIAL_TOKENS.join(", "))));
        };
        let inner = tokenizers::Tokenizer::from_parts(
            Default::default(),
            Vec::new(),
            None,
            PreTokenizer::Bert(BertPreTokenizer),
            Model::WordPiece(WordPiece::from_config(config)?),
            Default::default(),
            None,
            Default::default(),
            None,
            None,
        );
        Ok(Self { inner, start, end })
    }

    /// The pieces of normalized text, between the start and end tokens.
    pub fn encode(&self, normal: &str) -> Result<Vec<u32>, Error> {
        let mut tokens = Vec::with_capacity(normal.len() / 3 + 2);
        tokens.push(self.start.into());
        self.inner.encode_into(normal, &EncodeOptions::no_specials(), &mut tokens)?;
        tokens.push(self.end.into());
        Ok(tokens.into_iter().map(|token| token.id()).collect())
    }
}
