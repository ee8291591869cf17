//! The experimental "pattern": whether recent posts read like those of bloggers who wrote of having depression.
//!
//! It compares writing. It is no probability of having depression, and no band means that a person is well.

use serde::{Deserialize, Serialize};

use crate::{Post, is_repost};

/// The pattern's weights, beside the symptom model's files. Everything else works without it.
pub const FILE: &str = "pattern.safetensors";
/// The longest timeline that the pattern was measured on.
pub const MOST_POSTS: usize = 100;
/// The shortest timeline that the pattern was measured on.
pub const FEWEST_POSTS: usize = 5;
/// On fewer posts than this, the pattern did worse in tests.
pub const FIRM_POSTS: usize = 20;

/// The indices of the newest [`MOST_POSTS`] dated posts that are not reposts, oldest first.
pub fn window(posts: &[Post]) -> Vec<usize> {
    let counts = |post: &Post| post.time.date().is_some() && !is_repost(&post.text);
    let mut indices: Vec<_> = (0..posts.len()).filter(|&index| counts(&posts[index])).collect();
    indices.sort_by_key(|&index| (posts[index].time.date(), posts[index].time.clock()));
    indices.split_off(indices.len().saturating_sub(MOST_POSTS))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    Scored(Resemblance),
    Withheld(Withheld),
}

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Withheld {
    #[error("fewer than {FEWEST_POSTS} posts are dated, can be read, and name no condition or treatment")]
    TooFewPosts,
    #[error("this copy of Tala has no {FILE}")]
    NoWeights,
    #[error("{FILE} is damaged or incomplete, or is from a newer Tala")]
    DamagedWeights,
    #[error("{FILE} was trained on other symptom weights")]
    OtherSymptomWeights,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resemblance {
    /// From 0 to 1, for ranking in research. A person is shown the band instead.
    pub score: f32,
    pub band: Band,
    /// Indices of the posts that moved the score most towards the band, strongest first. For `Between`, upwards.
    pub weighed_most: Vec<usize>,
    /// The posts that were read, and the days that they are on.
    pub posts: usize,
    pub days: usize,
    /// How many of `posts` are in Filipino, on which the pattern was never tested.
    pub filipino_posts: usize,
    pub record: Record,
}

/// Which bloggers the writing is nearer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    /// Those who did not write of having depression. Many who did also land here.
    LessAlike,
    Between,
    /// Those who wrote of having depression. Many who did not also land here.
    MoreAlike,
}

impl Band {
    pub const ALL: [Self; 3] = [Self::LessAlike, Self::Between, Self::MoreAlike];
}

/// Test bloggers, by whether they wrote of having depression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bloggers {
    pub disclosed: usize,
    pub controls: usize,
}

impl Bloggers {
    pub fn total(self) -> usize {
        self.disclosed + self.controls
    }
}

/// How the pattern did on bloggers whom it was not trained on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Who landed in each of [`Band::ALL`].
    pub bands: [Bloggers; 3],
    /// The area under the ROC curve, then the ends of its 95% interval.
    pub auc: [f32; 3],
    /// The same for people from another source, such as Twitter, where it was tested on any.
    pub outside_auc: Option<[f32; 3]>,
    /// Whether `auc` is above those of TF-IDF and of mean symptom scores. If not, the page says so.
    pub beats_baselines: bool,
    /// Whether the lead over both has an interval above zero. If not, it may be chance.
    pub lead_is_clear: bool,
}

impl Record {
    pub fn in_band(&self, band: Band) -> Bloggers {
        self.bands[band as usize]
    }

    /// How many of the bloggers in `band` it was wrong about. `Between` claims nothing.
    pub fn wrong(&self, band: Band) -> Option<usize> {
        match band {
            Band::LessAlike => Some(self.in_band(band).disclosed),
            Band::Between => None,
            Band::MoreAlike => Some(self.in_band(band).controls),
        }
    }
}

#[cfg(test)]
mod tests {
    use chrono::NaiveDate;

    use super::*;
    use crate::Time;

    #[test]
    fn the_window_holds_the_newest_own_dated_posts_in_order() {
        let dated = |day| Time::Date(NaiveDate::from_yo_opt(2024, day).unwrap());
        let mut posts: Vec<_> = (1..=200).rev().map(|day| Post { text: "rain".into(), time: dated(day) }).collect();
        posts[0].time = Time::Unknown;
        posts[1].text = "RT @user: rain".into();
        assert_eq!(window(&posts), Vec::from_iter((2..102).rev()));
    }
}
