//! The paper's second batch of inputs: how a post is written, and how it was posted.

use super::posts::{Post, Posts};
use crate::{
    measure::standardize,
    words::{LINK, Lexicon},
};

type Count = fn(&Post) -> usize;

const COUNTS: [(&str, Count); 9] = [
    ("words", |post| post.text.split_whitespace().count()),
    ("punctuation", |post| post.text.chars().filter(char::is_ascii_punctuation).count()),
    ("exclamation marks", |post| post.text.matches('!').count()),
    ("question marks", |post| post.text.matches('?').count()),
    ("capitals", |post| post.text.chars().filter(|letter| letter.is_uppercase()).count()),
    ("links", |post| post.tokens.iter().filter(|token| *token == LINK).count()),
    ("mentions", |post| post.text.split_whitespace().filter(|word| word.starts_with('@')).count()),
    ("hashtags", |post| post.text.split_whitespace().filter(|word| word.starts_with('#')).count()),
    ("is a reply", |post| post.text.trim_start().starts_with('@').into()),
];

/// The features' names, and each post's values, standardized on `train`. A missing value is the mean.
pub fn of(posts: &Posts, train: &[usize]) -> (Vec<String>, Vec<Vec<f32>>) {
    let mean = |column: usize| {
        let known: Vec<_> = train.iter().filter_map(|&at| posts.all[at].behaviour[column]).collect();
        (!known.is_empty()).then(|| (column, known.iter().sum::<f32>() / known.len() as f32))
    };
    let present: Vec<_> = (0..posts.behaviours.len()).filter_map(mean).collect();
    let lexicon = Lexicon::built_in();
    let row = |post: &Post| {
        let counts = COUNTS.iter().map(|(_, count)| count(post) as f32).chain(lexicon.count(&post.tokens));
        let behaviour = present.iter().map(|&(column, mean)| post.behaviour[column].unwrap_or(mean));
        counts.map(f32::ln_1p).chain(behaviour).collect()
    };
    let mut rows: Vec<_> = posts.all.iter().map(row).collect();
    standardize(&mut rows, train);

    let names = COUNTS.iter().map(|(name, _)| *name).chain(lexicon.categories.iter().map(String::as_str));
    let names = names.chain(present.iter().map(|&(column, _)| &*posts.behaviours[column]));
    (names.map(|name| name.replace('_', " ")).collect(), rows)
}
