//! Retypes a text the way people do, without changing what it says.

use fastrand::Rng;

/// None of these says anything about symptoms, in either direction. A link does: it marks news and adverts.
const TAILS: [&str; 9] = ["lol", "haha", "hahaha", "...", "!!", "@user", "🙃", "😂", "tbh"];

const TEXTSPEAK: [(&str, &str); 24] = [
    ("you", "u"),
    ("your", "ur"),
    ("are", "r"),
    ("and", "&"),
    ("because", "bc"),
    ("people", "ppl"),
    ("really", "rly"),
    ("to", "2"),
    ("with", "w/"),
    ("today", "2day"),
    ("ako", "aq"),
    ("ko", "q"),
    ("hindi", "di"),
    ("naman", "nmn"),
    ("lang", "lng"),
    ("talaga", "tlga"),
    ("wala", "wla"),
    ("kasi", "kc"),
    ("siya", "sya"),
    ("yung", "ung"),
    ("gusto", "gsto"),
    ("ngayon", "ngaun"),
    ("sobrang", "sbrang"),
    ("masakit", "mskt"),
];

pub fn retype(text: &str, rng: &mut Rng) -> String {
    let (textspeak, bare, sloppy) = (rng.f32() < 0.2, rng.f32() < 0.4, rng.f32() < 0.3);
    let mut words: Vec<String> = Vec::new();
    if rng.f32() < 0.05 {
        words.push("@user".into());
    }
    for word in text.split_whitespace() {
        let word = if bare { word.trim_end_matches(['.', ',']).replace(['\'', '’'], "") } else { word.to_owned() };
        words.push(match TEXTSPEAK.iter().find(|(long, _)| textspeak && long.eq_ignore_ascii_case(&word)) {
            Some((_, short)) => (*short).to_owned(),
            None if sloppy && rng.f32() < 0.12 => mistype(&word, rng),
            None => word,
        });
    }
    if rng.f32() < 0.2 {
        words.push(TAILS[rng.usize(..TAILS.len())].into());
    }
    words.join(" ")
}

/// Drops, swaps or stretches letters of a word long enough to stay recognizable.
fn mistype(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    if letters.len() < 5 || !letters.iter().all(|letter| letter.is_alphabetic()) {
        return word.to_owned();
    }
    let at = rng.usize(2..letters.len());
    match rng.u8(..4) {
        0 => drop(letters.remove(at)),
        1 => letters.swap(at - 1, at),
        2 => letters.insert(at, letters[at]),
        _ => letters.push(letters[letters.len() - 1]),
    }
    letters.into_iter().collect()
}
