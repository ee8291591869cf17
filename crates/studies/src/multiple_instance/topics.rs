//! Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers, 2004).

use std::path::Path;

use fastrand::Rng;
use tala_model::{Matrix, Weights};
use tala_train::{InFile, progress::Progress};

use super::Tokenized;
use crate::{
    Result,
    cache::{Cache, key},
    measure::mean,
    people::Subject,
    words::{Vectors, Vocabulary},
};

const FEWEST_USES: usize = 5;
/// The commonest words are stop words, but never more than a tenth of all words.
const STOP_WORDS: usize = 100;
/// Topics are found in a random sample of texts with this many tokens.
const MOST_TOKENS: usize = 1_000_000;
const SWEEPS: usize = 100;
/// MALLET's priors: over all of a text's topics, and for each word of a topic.
const ALPHA: f32 = 5.0;
const BETA: f32 = 0.01;
const NAME: &str = "topics";

/// Each person's use of each topic: the mean, over their words, of the topic's share of that word.
///
/// `path` is where `texts` come from, for messages.
pub fn shares<'a>(
    texts: impl Iterator<Item = &'a [String]>,
    subjects: &[Subject<Tokenized>],
    topics: usize,
    seed: u64,
    cache: &Cache,
    path: &Path,
) -> Result<Vec<Vec<f32>>> {
    let mut texts: Vec<_> = texts.collect();
    let vocabulary = Vocabulary::new(texts.iter().copied(), FEWEST_USES);
    let words = vocabulary.counts.len();
    let ids = |text: &[String]| {
        let mut ids = vocabulary.ids(text);
        ids.retain(|&id| id as usize > STOP_WORDS.min(words / 10));
        ids
    };
    if words == 1 {
        return Err(format!("no word is in it {FEWEST_USES} times, so it has no topics")).in_file(path);
    }
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut texts);
    let mut tokens = 0;
    let fits = |text: &Vec<u32>| {
        tokens += text.len();
        tokens <= MOST_TOKENS
    };
    let texts: Vec<_> = texts.into_iter().map(ids).take_while(fits).collect();

    let make = || Ok(Weights([(NAME.into(), Matrix::float(topics, sample(&texts, words, topics, &mut rng)))].into()));
    let by_word = Vectors::from(&cache.weights(NAME, key((&texts, words, topics, seed)), make)?[NAME]);
    let person = |subject: &Subject<Tokenized>| {
        let ids: Vec<_> = subject.posts.iter().flat_map(|post| ids(&post.tokens)).collect();
        let mut shares = mean(ids.iter().map(|&id| by_word.of(id)));
        shares.resize(topics, 0.0);
        shares
    };
    Ok(subjects.iter().map(person).collect())
}

/// `[words, topics]`: each topic's share of a word's uses.
fn sample(texts: &[Vec<u32>], words: usize, topics: usize, rng: &mut Rng) -> Vec<f32> {
    let mut drawn: Vec<Vec<_>> = texts.iter().map(|text| text.iter().map(|_| rng.usize(..topics)).collect()).collect();
    let (mut by_word, mut totals) = (vec![0.0f32; words * topics], vec![0.0f32; topics]);
    for (&word, &topic) in texts.iter().flatten().zip(drawn.iter().flatten()) {
        by_word[word as usize * topics + topic] += 1.0;
        totals[topic] += 1.0;
    }
    let (alpha, all_words) = (ALPHA / topics as f32, BETA * words as f32);
    let (mut odds, progress) = (vec![0.0; topics], Progress::new(NAME, SWEEPS));
    for _ in 0..SWEEPS {
        for (text, drawn) in texts.iter().zip(&mut drawn) {
            let mut in_text = vec![0.0; topics];
            drawn.iter().for_each(|&topic| in_text[topic] += 1.0);
            for (&word, topic) in text.iter().zip(drawn) {
                let of_word = &mut by_word[word as usize * topics..][..topics];
                [&mut *of_word, &mut in_text, &mut totals].into_iter().for_each(|counts| counts[*topic] -= 1.0);
                for (odds, ((word, text), total)) in odds.iter_mut().zip(of_word.iter().zip(&in_text).zip(&totals)) {
                    *odds = (word + BETA) * (text + alpha) / (total + all_words);
                }
                *topic = draw(&odds, rng);
                [of_word, &mut in_text, &mut totals].into_iter().for_each(|counts| counts[*topic] += 1.0);
            }
        }
        progress.advance(1, "sweeps");
    }
    for counts in by_word.chunks_mut(topics) {
        let uses = counts.iter().sum::<f32>().max(1.0);
        counts.iter_mut().for_each(|count| *count /= uses);
    }
    by_word
}

/// A place, in proportion to its odds. It draws a lane and then a place in it, so that the long sum can be SIMD.
fn draw(odds: &[f32], rng: &mut Rng) -> usize {
    const LANES: usize = 8;
    let (chunks, rest) = odds.as_chunks::<LANES>();
    let mut lanes = chunks.iter().fold([0.0; LANES], |sums, chunk| std::array::from_fn(|at| sums[at] + chunk[at]));
    lanes.iter_mut().zip(rest).for_each(|(sum, odds)| *sum += odds);
    let mut among = |odds: &mut dyn Iterator<Item = &f32>, total: f32| {
        let mut left = rng.f32() * total;
        let passed = |odds: &f32| {
            left -= odds;
            left < 0.0
        };
        odds.map(passed).position(|passed| passed).unwrap_or(0)
    };
    let lane = among(&mut lanes.iter(), lanes.iter().sum());
    lane + LANES * among(&mut odds[lane..].iter().step_by(LANES), lanes[lane])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::top;

    #[test]
    fn planted_topics_are_found() {
        let mut rng = Rng::with_seed(1);
        let texts: Vec<Vec<u32>> = (0..150).map(|n| (0..30).map(|_| n % 3 * 10 + rng.u32(..10)).collect()).collect();
        let found: Vec<_> = sample(&texts, 30, 3, &mut rng).chunks(3).map(top).collect();
        assert!(found.chunk_by(|a, b| a == b).map(<[_]>::len).eq([10; 3]), "{found:?}");
        assert_ne!(found[0], found[20]);
    }

    #[test]
    fn draws_follow_the_odds() {
        let (odds, mut rng, mut counts) = (Vec::from_iter((0..19u8).map(f32::from)), Rng::with_seed(1), [0.0f32; 19]);
        (0..171_000).for_each(|_| counts[draw(&odds, &mut rng)] += 0.001);
        assert!(counts.iter().zip(&odds).all(|(count, odds)| (count - odds).abs() < 0.5), "{counts:?}");
    }
}
