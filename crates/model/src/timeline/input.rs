//! From a person's posts to what the pattern may know of them.

use tala_core::{Post, Written, pattern};

use super::mentions_condition;
use crate::{Encoded, Error, Scores, Screener, operators::Operators};

/// The training posts were cut to this many words.
pub const MOST_WORDS: usize = 150;
/// Far more than 150 words need. It bounds the work for text without spaces.
const MOST_BYTES: usize = 16_384;

/// The part of a post that is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// Which of the person's posts.
    pub index: usize,
    /// Days after the oldest excerpt. No absolute date gets past here.
    pub day: i64,
    pub text: String,
}

impl AsRef<str> for Excerpt {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// Oldest first. `marked` lists posts that are known to name a condition in text that has since been cut off.
pub fn excerpts(posts: &[Post], marked: &[usize]) -> Vec<Excerpt> {
    let mut oldest = None;
    let excerpt = |index: usize| {
        let Post { text, time } = &posts[index];
        let words: Vec<_> = text.split_whitespace().collect();
        if marked.contains(&index) || mentions_condition(&words.join(" ")) {
            return None;
        }
        let date = time.date()?;
        let mut text = words[..words.len().min(MOST_WORDS)].join(" ");
        text.truncate(text.floor_char_boundary(MOST_BYTES));
        Some(Excerpt { index, day: (date - *oldest.get_or_insert(date)).num_days(), text })
    };
    pattern::window(posts).into_iter().filter_map(excerpt).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub index: usize,
    pub day: i64,
    pub language: Written,
    /// The post's embedding, then the square roots of its symptom scores, which spreads out the many small ones.
    pub features: Vec<f32>,
}

impl Entry {
    /// The square roots of its symptom scores.
    pub fn roots(&self) -> &[f32] {
        &self.features[self.features.len() - Scores::COUNT..]
    }

    /// How much it counts in a person's mean: the more, the likelier it is to mention any symptom.
    pub fn weight(&self) -> f32 {
        self.roots()[0]
    }
}

/// The excerpts that the symptom model could read, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(pub Vec<Entry>);

impl Timeline {
    pub async fn read(screener: &Screener<impl Operators>, excerpts: &[Excerpt]) -> Result<Self, Error> {
        let entry = |(&Excerpt { index, day, .. }, encoded): (&Excerpt, Option<Encoded>)| {
            let Encoded { embedding: mut features, scores, language } = encoded?;
            features.extend(scores.0.map(f32::sqrt));
            Some(Entry { index, day, language, features })
        };
        Ok(Self(excerpts.iter().zip(screener.encode(excerpts).await?).filter_map(entry).collect()))
    }

    pub fn is_long_enough(&self) -> bool {
        self.0.len() >= pattern::FEWEST_POSTS
    }
}

#[cfg(test)]
mod tests {
    use tala_core::Time;

    use super::*;

    fn post(text: &str, date: &str) -> Post {
        Post { text: text.into(), time: Time::Date(date.parse().unwrap()) }
    }

    #[test]
    fn a_mention_anywhere_drops_the_post_and_the_rest_are_cut() {
        let long = "la\n".repeat(200);
        let posts = [
            post(&format!("{long} my therapist"), "2020-01-01"),
            post(&long, "2020-03-02"),
            post("cut off before the mention", "2020-03-01"),
            post("rain", "2020-02-28"),
        ];
        let found: Vec<_> = excerpts(&posts, &[2]).into_iter().map(|e| (e.index, e.day, e.text)).collect();
        assert_eq!(found, [(3, 0, "rain".into()), (1, 3, ["la"; 150].join(" "))]);
    }

    #[test]
    fn the_year_makes_no_difference() {
        let in_year = |year| excerpts(&[5, 9].map(|day| post("rain", &format!("{year}-06-0{day}"))), &[]);
        assert_eq!(in_year(2003), in_year(2026));
    }
}
