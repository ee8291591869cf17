//! The words in HTML. It is only ever tokenized: nothing is run, fetched or kept as markup.

use html5gum::{Token, Tokenizer};

/// Whether a tag starts or ends a line.
pub fn breaks_line(name: &[u8]) -> bool {
    matches!(name, b"br" | b"p" | b"div" | b"li" | b"tr" | b"section" | b"blockquote" | [b'h', b'1'..=b'6'])
}

/// Whether what is inside a tag is code, or somebody else's words.
pub fn hides_text(name: &[u8]) -> bool {
    matches!(name, b"script" | b"style" | b"blockquote")
}

pub fn to_text(html: &str) -> String {
    let (mut text, mut hidden) = (String::new(), 0_usize);
    for Ok(token) in Tokenizer::new(html) {
        match &token {
            Token::String(words) if hidden == 0 => text.push_str(&String::from_utf8_lossy(words)),
            Token::StartTag(tag) if hides_text(&tag.name) => hidden += 1,
            Token::EndTag(tag) if hides_text(&tag.name) => hidden = hidden.saturating_sub(1),
            Token::StartTag(tag) if &tag.name[..] == b"br" => text.push('\n'),
            Token::StartTag(tag) if breaks_line(&tag.name) && !text.ends_with('\n') => text.push('\n'),
            Token::EndTag(tag) if breaks_line(&tag.name) => text.push('\n'),
            _ => {}
        }
    }
    text
}
