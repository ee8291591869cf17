//! Cuts a post into passages of a sentence or two.

use std::ops::Range;

/// Sentences are joined while they stay within this many words.
const JOINED_WORDS: usize = 32;
/// A longer sentence is read in windows. The model learned from sentences of up to about this length.
const WINDOW_WORDS: usize = 48;
/// Words that two windows share, so that a phrase on the cut is whole in one of them.
const OVERLAP_WORDS: usize = 10;
/// A run without spaces is cut at about this many bytes. Links are shorter.
const LONGEST_RUN: usize = 4096;

/// Byte ranges, in order, that together hold every character but white space.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let words = word_spans(text);
    let mut passages = Vec::new();
    let mut push = |run: &[Range<usize>]| {
        let windows = run.len().saturating_sub(OVERLAP_WORDS).div_ceil(WINDOW_WORDS - OVERLAP_WORDS).max(1);
        let stride = run.len().saturating_sub(OVERLAP_WORDS).div_ceil(windows).max(1);
        for first in (0..run.len()).step_by(stride).take(windows) {
            passages.push(run[first].start..run[(first + stride + OVERLAP_WORDS).min(run.len()) - 1].end);
        }
    };
    let (mut start, mut end) = (0, 0);
    for sentence in words.chunk_by(|word, next| !ends_sentence(&text[word.clone()], &text[word.end..next.start])) {
        if end - start + sentence.len() > JOINED_WORDS {
            push(&words[start..end]);
            start = end;
        }
        end += sentence.len();
    }
    push(&words[start..end]);
    passages
}

/// Cuts a span that has too many tokens, between words if it can. None for a single character.
pub fn halve(text: &str, span: Range<usize>) -> Option<[Range<usize>; 2]> {
    let part = &text[span.clone()];
    let nearest = |fits: fn(char) -> bool| {
        let cuts = part.char_indices().skip(1).filter(|&(_, c)| fits(c));
        cuts.map(|(at, _)| at).min_by_key(|at| at.abs_diff(part.len() / 2))
    };
    let cut =
        nearest(char::is_whitespace).or_else(|| nearest(|c| !c.is_alphanumeric())).or_else(|| nearest(|_| true))?;
    let (first, second) = (part[..cut].trim_end(), part[cut..].trim_start());
    Some([span.start..span.start + first.len(), span.end - second.len()..span.end])
}

fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for word in text.split_whitespace() {
        let mut start = word.as_ptr().addr() - text.as_ptr().addr();
        let end = start + word.len();
        while start < end {
            let cut = text.floor_char_boundary(end.min(start + LONGEST_RUN));
            spans.push(start..cut);
            start = cut;
        }
    }
    spans
}

/// Unicode's sentence rules want a capital after the stop, which posts seldom have.
fn ends_sentence(word: &str, gap: &str) -> bool {
    gap.contains(['\n', '\r'])
        || word.trim_end_matches(['"', '\'', '”', '’', ')']).ends_with(['.', '!', '?', '…', '。'])
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn passages(text: &str) -> Vec<&str> {
        split(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_short_post_is_one_passage() {
        assert_eq!(passages("  Long day. can't sleep!\n"), ["Long day. can't sleep!"]);
        assert!(passages(" \n").is_empty());
    }

    #[test]
    fn a_long_post_is_cut_between_sentences() {
        let sentence = format!("{}end.", "word ".repeat(19));
        assert_eq!(passages(&format!("{sentence} {sentence}\nbye")), [sentence.clone(), format!("{sentence}\nbye")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_word_is_in_a_passage_of_bounded_length(text in "([a-zñ😭]{1,6}( {1,2}){9}|[a-z]{1,4} |[a-z]{2} |x\\. ){0,300}") {
            let spans = split(&text);
            for (at, _) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
                prop_assert!(spans.iter().any(|span| span.contains(&at)));
            }
            prop_assert!(spans.into_iter().all(|span| text[span].split_whitespace().count() <= WINDOW_WORDS));
        }

        #[test]
        fn a_phrase_in_a_run_on_sentence_is_whole_somewhere(before in 0..200usize, after in 0..200usize) {
            let text = format!("{}i cannot sleep at all {}", "la ".repeat(before), "la ".repeat(after));
            prop_assert!(passages(&text).iter().any(|passage| passage.contains("i cannot sleep at all")));
        }
    }
}
