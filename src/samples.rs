//! Two invented people, as text that could have been pasted. Their posts are model-written.

use chrono::{Days, NaiveDate};
use fastrand::Rng;

const SHORT: &str = include_str!("../www/samples/short.txt");
const ORDINARY: &str = include_str!("../www/samples/ordinary.txt");
const HARD: &str = include_str!("../www/samples/hard.txt");

pub fn short() -> String {
    SHORT.into()
}

/// A year that ends yesterday, with two hard months from which the writer recovers, and three weeks of silence.
pub fn year(today: NaiveDate) -> String {
    let [ordinary, hard] = [ORDINARY, HARD].map(|posts| Vec::from_iter(posts.lines()));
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
