//! From a post to passages of tokens.

mod alarm;
mod language;
mod normalize;
mod passages;
mod tokenizer;

use std::ops::Range;

pub use language::FILIPINO_MARK;
use language::{Language, Lexicon};
pub use normalize::{normalize, words};
use tala_core::{Unread, Written};
pub use tokenizer::{SPECIAL_TOKENS, Tokenizer};

use crate::Error;

pub struct Passage {
    /// Bytes of the post.
    pub span: Range<usize>,
    pub normal: String,
    pub tokens: Vec<u32>,
    /// Mostly in a language that is not covered.
    pub foreign: bool,
    /// Holds a phrase for suicide or self-harm that the network may not know.
    pub alarm: bool,
}

pub struct Reading {
    pub passages: Vec<Passage>,
    /// Set when the post has no words, or too many in a language that is not covered.
    pub unread: Option<Unread>,
    /// Whether any passage is in such a language.
    pub has_foreign: bool,
    pub language: Written,
}

pub struct Reader {
    tokenizer: Tokenizer,
    lexicon: Lexicon,
    most_tokens: usize,
}

impl Reader {
    pub fn new(vocabulary: &str, words: &str, most_tokens: usize) -> Result<Self, Error> {
        Ok(Self { tokenizer: Tokenizer::new(vocabulary.lines())?, lexicon: Lexicon::new(words), most_tokens })
    }

    /// Covers all of `text`, however long.
    pub fn read(&self, text: &str) -> Result<Reading, Error> {
        let mut passages = Vec::new();
        let (mut covered_letters, mut filipino_letters, mut foreign_letters) = (0, 0, 0);
        let mut spans = passages::split(text);
        spans.reverse();
        while let Some(span) = spans.pop() {
            let normal = normalize::without_links(&normalize(&text[span.clone()]));
            let mut tokens = self.tokenizer.encode(&normal)?;
            if tokens.len() > self.most_tokens {
                if let Some([first, second]) = passages::halve(text, span.clone()) {
                    spans.extend([second, first]);
                    continue;
                }
                tokens.truncate(self.most_tokens);
            }
            let language = self.lexicon.judge(&normal);
            match language {
                Language::NoWords => continue,
                Language::Covered(written) => {
                    covered_letters += normal.len();
                    filipino_letters += if written == Written::Filipino { normal.len() } else { 0 };
                }
                Language::Mixed | Language::Foreign => foreign_letters += normal.len(),
            }
            let covered = matches!(language, Language::Covered(_));
            let alarm = alarm::names_self_harm(&normal, covered);
            if alarm || language != Language::Foreign {
                passages.push(Passage { span, normal, tokens, foreign: !covered, alarm });
            }
        }
        let unread = if foreign_letters > covered_letters {
            Some(Unread::Language)
        } else {
            (covered_letters == 0).then_some(Unread::NoWords)
        };
        let language = if 3 * filipino_letters > covered_letters { Written::Filipino } else { Written::English };
        Ok(Reading { passages, unread, has_foreign: foreign_letters > 0, language })
    }
}
