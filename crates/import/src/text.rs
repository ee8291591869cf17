//! Clean-ups that several formats need.

use tala_core::is_link;

/// Whether there is anything here besides links.
pub fn has_words(text: &str) -> bool {
    !text.split_whitespace().all(is_link)
}

/// Whether a character may follow the `@` of a name on X.
pub fn is_in_handle(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Lines ended in any of the three ways.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// With plain spaces and line ends, no space before a line end, and none of the NULs that pad fixed-width fields.
pub fn tidy(text: &str) -> String {
    let lines: Vec<_> = lines(text).map(str::trim_end).collect();
    lines.join("\n").replace('\0', "").replace('\u{a0}', " ").trim().to_owned()
}

/// The parts that have words, a line each, with no part twice.
pub fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = std::collections::HashSet::new();
    let parts = parts.into_iter().map(str::trim).filter(|part| has_words(part) && seen.insert(*part));
    parts.collect::<Vec<_>>().join("\n")
}

/// Decodes, once, the only entities that X and Reddit write.
pub fn unescape_entities(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&#x200B;", "").replace("&amp;", "&")
}

/// Removes the backslashes that Markdown puts before punctuation.
pub fn unescape_markdown(text: &str) -> String {
    let mut characters = text.chars().peekable();
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next_if(char::is_ascii_punctuation).or(Some('\\')),
        other => Some(other),
    });
    unescaped.collect()
}

/// Replaces each span from `open` to the next `close` with what `replace` makes of its inside, or leaves it for `None`.
pub fn replace_spans<'a>(
    text: &'a str,
    open: &str,
    close: &str,
    replace: impl Fn(&'a str) -> Option<&'a str>,
) -> String {
    let mut pieces = text.split(open);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(close).and_then(|(inside, after)| Some((replace(inside)?, after))) {
            Some((replacement, after)) => result.extend([replacement, after]),
            None => result.extend([open, piece]),
        }
    }
    result
}

/// The start of a text, to show in a message.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().take(40).collect()
}
