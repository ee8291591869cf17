//! Two invented people, as text that could have been pasted. Their posts are model-written.

use chrono::{Days, NaiveDate};
use fastrand::Rng;
use tala_pool::Error;

use crate::browser::{text_file, today};

#[derive(Clone, Copy)]
pub enum Sample {
    Short,
    Year,
}

impl Sample {
    /// From the files of `www/samples`.
    pub async fn text(self) -> Result<String, Error> {
        match self {
            Self::Short => text_file("text.short.txt").await,
            Self::Year => {
                Ok(year([&text_file("text.ordinary.txt").await?, &text_file("text.hard.txt").await?], today()))
            }
        }
    }
}

/// A year that ends yesterday, with two hard months from which the writer recovers, and three weeks of silence.
fn year(posts: [&str; 2], today: NaiveDate) -> String {
    let [ordinary, hard] = posts.map(|posts| Vec::from_iter(posts.lines()));
    let (mut random, mut text) = (Rng::with_seed(7), String::new());
    for days_ago in (1..=360).filter(|days_ago| !(250..272).contains(days_ago)) {
        let hard_percent = if (70..130).contains(&days_ago) { 42 } else { 4 };
        for _ in 0..random.u32(0..5) {
            let is_hard = random.u32(..100) < hard_percent;
            let (posts, hours) = if is_hard { (&hard, 20..28) } else { (&ordinary, 7..23) };
            let (date, hour, minute) = (today - Days::new(days_ago), random.u32(hours) % 24, random.u32(..60));
            text += &format!("{date} {hour:02}:{minute:02} - {}\n", posts[random.usize(..posts.len())]);
        }
    }
    text
}
