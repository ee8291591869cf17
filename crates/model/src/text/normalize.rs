//! Brings the many ways of typing a thing to one, before it is tokenized.

use std::borrow::Cow;

use tokenizers::{
    normalizers::{BertNormalizer, NFKC},
    pipeline::Normalize,
};

/// What stands for a link. It is one token, and is no word of the post's.
const LINK: &str = "http";
/// What stands for a handle or an e-mail address.
const HANDLE: char = '@';

/// Lower case without accents or fancy letters; links and handles as one token each; stretched words, runs of
/// punctuation and runs of one emoji cut short; s p a c e d letters joined; hashtags parted at their capitals; each
/// emoji a word of its own.
pub fn normalize(text: &str) -> String {
    let text = join_spaced(&fold(text));
    let mut normal = String::with_capacity(text.len());
    for chunk in text.split_whitespace() {
        let (chunk, link) = link_start(chunk).map_or((chunk, false), |start| (&chunk[..start], true));
        push_chunk(chunk, &mut normal);
        normal.push(' ');
        if link {
            normal.push_str(LINK);
            normal.push(' ');
        }
    }
    normal
}

/// Training sees links, and learns from them what is news or an advert. A person's own post is read without its links,
/// or a shared photo would hide the symptom beside it.
pub fn without_links(normal: &str) -> String {
    normal.split_inclusive(' ').filter(|chunk| chunk.trim_end() != LINK).collect()
}

/// The runs of letters in normalized text.
pub fn words(normal: &str) -> impl Iterator<Item = &str> {
    normal.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && *word != LINK)
}

/// Keeps letter case, which hashtags still need.
fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let text: String = text.chars().map(stand_in).collect();
    let plain = NFKC.normalize(&text).unwrap_or(Cow::Borrowed(&text));
    let bare = BertNormalizer::new(true, false, Some(true), false).normalize(&plain).unwrap_or(Cow::Borrowed(&plain));
    bare.into_owned().into()
}

/// For what Unicode's own folding would keep, drop or turn into something else.
fn stand_in(c: char) -> char {
    const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
    let letter = |index: u32| char::from(b'a' + index as u8);
    match c {
        '’' | '‘' | '´' | 'ʼ' => '\'',
        '“' | '”' => '"',
        // People paste these fillers where a site would drop a space.
        '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ if c.is_ascii() => c,
        '🅐'..='🅩' => letter(c as u32 - '🅐' as u32),
        '🅰'..='🆉' => letter(c as u32 - '🅰' as u32),
        _ => SMALL_CAPITALS.chars().zip(0..).find(|&(small, _)| small == c).map_or(c, |(_, index)| letter(index)),
    }
}

/// A wider gap among spaced letters parts their words.
fn join_spaced(text: &str) -> String {
    /// Fewer may be words, as in "r u a doctor".
    const FEWEST: usize = 4;
    let is_spaced = |chunk: &str| chunk.len() <= 1 && chunk.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_last = |chunk: &str| is_spaced(chunk.trim_end_matches(|c: char| !c.is_alphanumeric()));
    let mut joined = String::with_capacity(text.len() + 1);
    for run in Vec::from_iter(text.split(char::is_whitespace)).chunk_by(|a, b| is_spaced(a) && is_last(b)) {
        let is_word = run.iter().filter(|chunk| !chunk.is_empty()).count() >= FEWEST;
        joined.extend(run.iter().flat_map(|&chunk| [chunk, if is_word && !chunk.is_empty() { "" } else { " " }]));
        joined.push(' ');
    }
    joined
}

fn link_start(chunk: &str) -> Option<usize> {
    const STARTS: [&[u8]; 3] = [b"http://", b"https://", b"www."];
    let bytes = chunk.as_bytes();
    if !bytes.contains(&b'.') && !bytes.contains(&b'/') {
        return None;
    }
    if is_bare_link(chunk) {
        return Some(0);
    }
    (0..bytes.len()).find(|&at| {
        let starts = |start: &&[u8]| bytes[at..].get(..start.len()).is_some_and(|b| b.eq_ignore_ascii_case(start));
        // "awww.so" holds no link, but "look:http://…" and "lookhttp://…" do.
        let inside_word = at > 0 && bytes[at - 1].is_ascii_alphanumeric();
        STARTS[..if inside_word { 2 } else { 3 }].iter().any(starts) && !bytes[at..].starts_with(b"www..")
    })
}

/// As in `bit.ly/abc` or `example.com`. Other endings, such as `.me` or `.so`, are more often a missing space.
fn is_bare_link(chunk: &str) -> bool {
    let host = chunk.split('/').next().unwrap_or(chunk);
    let (name, ending) = host.rsplit_once('.').unwrap_or_default();
    let endings: &[&str] =
        if host == chunk { &["com", "org"] } else { &["com", "org", "net", "ph", "co", "ly", "be", "me", "gl"] };
    let is_label = |label: &str| !label.is_empty() && label.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
    endings.contains(&ending) && name.split('.').all(is_label)
}

fn is_address(chunk: &str) -> bool {
    let (name, host) = chunk.split_once('@').unwrap_or_default();
    name.ends_with(char::is_alphanumeric)
        && host.split_once('.').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic))
}

fn push_chunk(chunk: &str, normal: &mut String) {
    if is_address(chunk) {
        return normal.push(HANDLE);
    }
    let chunk = match chunk.contains('&') {
        true => chunk.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&").into(),
        false => Cow::Borrowed(chunk),
    };
    let (mut previous, mut repeats) = (' ', 0);
    let (mut in_handle, mut in_hashtag) = (false, false);
    for (at, c) in chunk.char_indices() {
        in_handle &= c.is_ascii_alphanumeric() || c == '_';
        if in_handle || c.is_control() || is_skin_tone(c) {
            continue;
        }
        in_handle = c == HANDLE && !previous.is_alphanumeric();
        in_hashtag = c == '#' || (in_hashtag && c.is_alphanumeric());
        repeats = if c.eq_ignore_ascii_case(&previous) { repeats + 1 } else { 0 };
        if repeats < 2 || c.is_ascii_digit() {
            let symbol = !c.is_ascii() && !c.is_alphanumeric();
            // As in #WishIWas, and not in #SADagain.
            let follows_word = || {
                chunk[..at].strip_suffix(['I', 'A']).is_some_and(|before| !before.ends_with(char::is_uppercase))
                    && chunk[at + c.len_utf8()..].starts_with(char::is_lowercase)
            };
            if symbol || (in_hashtag && c.is_uppercase() && (previous.is_lowercase() || follows_word())) {
                normal.push(' ');
            }
            normal.extend(c.to_lowercase());
            if symbol {
                normal.push(' ');
            }
        }
        previous = c;
    }
}

fn is_skin_tone(c: char) -> bool {
    ('\u{1f3fb}'..='\u{1f3ff}').contains(&c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ways_of_typing_meet() {
        for (typed, expected) in [
            ("SOOOOO tired!!!!!", "soo tired!!"),
            ("can’t  sleep\r\n", "can't sleep"),
            ("can´t", "can't"),
            ("𝓼𝓪𝓭 ｄａｙ, pagód", "sad day, pagod"),
            ("@Ana_99: look:https://example.org/a?b=1 ok", "@: look: http ok"),
            ("write to ana@example.org", "write to @"),
            ("awww.so cute www.example.org", "aww.so cute http"),
            ("bit.ly/x1 example.com tired.me too", "http http tired.me too"),
            ("#CantSleep again", "#cant sleep again"),
            ("#WishIWasAsleep #OCD", "#wish i was asleep #ocd"),
            ("it’s\u{b}late\u{3164}again", "it's late again"),
            ("ᴄᴀɴᴛ ꜱʟᴇᴇᴘ 🆂🅰🅳", "cant sleep sad"),
            ("so t i r e d  o f  i t today, r u a mess", "so tired of it today, r u a mess"),
            ("#SADagain #REALLYtired", "#sadagain #reallytired"),
            ("so\nt i r e d!\nbye", "so tired! bye"),
            ("tired...@ana.cruz", "tired..@.cruz"),
            ("ugh😭😭😭😭👍🏽", "ugh 😭 😭 👍"),
            ("ti\u{200b}red &amp; sad at 3000", "tired & sad at 3000"),
            ("depre$$ed and s@d", "depre$$ed and s@d"),
        ] {
            assert_eq!(normalize(typed).split_whitespace().collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn links_handles_and_emoji_are_no_words() {
        assert_eq!(words(&normalize("@ana https://example.org 😭 123 :)")).count(), 0);
    }
}
