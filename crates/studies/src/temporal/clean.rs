//! The paper's cleaning.

use tala_core::is_link;

/// Lower case, with one form for links and one for handles, runs of a mark cut to one, and no emoji but those that
/// show a feeling. Stretched words stay. None for a retweet, or if nothing but links and handles is left.
pub fn clean(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    if text.trim_start().starts_with("rt @") {
        return None;
    }
    let (mut words, mut says_something) = (Vec::new(), false);
    for word in text.split(|c: char| c.is_whitespace() || is_decoration(c)).filter(|word| !word.is_empty()) {
        words.push(match word {
            _ if is_link(word) => "http".into(),
            _ if word.len() > 1 && word.starts_with('@') => "@user".into(),
            _ => {
                let mut letters: Vec<_> = word.chars().collect();
                letters.dedup_by(|a, b| a == b && a.is_ascii_punctuation());
                says_something |= letters.iter().any(|&c| c.is_alphanumeric() || shows_feeling(c));
                String::from_iter(letters)
            }
        });
    }
    says_something.then(|| words.join(" "))
}

/// Faces, gestures and hearts.
fn shows_feeling(c: char) -> bool {
    matches!(c, '😀'..='🙏' | '🤐'..='🤯' | '🥰'..='🥺' | '💓'..='💟' | '👍' | '👎' | '🖤' | '❤' | '♥' | '☹' | '☺')
}

/// Other pictographs, with the joiners and selectors of emoji.
fn is_decoration(c: char) -> bool {
    let pictures = matches!(c, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}');
    (pictures && !shows_feeling(c)) || matches!(c, '\u{200d}' | '\u{fe0f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_paper() {
        let cleaned = clean("@Ana_1  SOOOO sad!!!! idk... 😭🍕✨ https://example.com/A");
        assert_eq!(cleaned.unwrap(), "@user soooo sad! idk. 😭 http");
        assert_eq!(clean("❤️").unwrap(), "❤");
        for text in ["RT @ana: so sad", "@ana @ben", "https://example.com - @ana", "🍕", ""] {
            assert_eq!(clean(text), None, "{text}");
        }
    }
}
