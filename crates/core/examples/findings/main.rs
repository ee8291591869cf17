//! Measures the findings: how often stretches are wrongly reported, how often real ones are found, and the time.

mod shuffled;
#[path = "../../tests/findings/simulate.rs"]
mod simulate;

use std::{hint::black_box, path::PathBuf, time::Instant};

use clap::Parser;
use fastrand::Rng;
use simulate::{EVERY_GROUP, Person, date};
use tala_core::{
    Group,
    findings::{Change, Findings},
};

#[derive(Parser)]
enum Measure {
    /// Invented years of five posts a day, with and without a month in which one group goes from 3% to 15%.
    Power {
        #[arg(long, default_value_t = 2000)]
        people: u32,
    },
    /// The time for 100,000 scored posts.
    Speed,
    /// Real timelines, as they are and with whole days shuffled.
    Shuffled {
        /// JSON Lines, one person a line: `posts`, each with its `time`, and optionally `utc_offset_minutes`.
        people: PathBuf,
        /// The output of `tala classify` for all their posts, in order.
        scores: PathBuf,
        /// Shuffles of each person.
        #[arg(long, default_value_t = 10)]
        rounds: u32,
    },
}

fn main() -> anyhow::Result<()> {
    let rng = &mut Rng::with_seed(1);
    match Measure::parse() {
        Measure::Power { people } => power(people, rng),
        Measure::Speed => speed(rng),
        Measure::Shuffled { people, scores, rounds } => shuffled::measure(&people, &scores, rounds, rng)?,
    }
    Ok(())
}

fn percent(part: u32, whole: u32) -> String {
    format!("{:.1}%", 100.0 * f64::from(part) / f64::from(whole))
}

fn power(people: u32, rng: &mut Rng) {
    let (alone, together) = (Person::with_rates(&EVERY_GROUP[..1]), Person::with_rates(&EVERY_GROUP));
    let cases = [
        ("one group", alone.clone()),
        ("one group, 1% false flags", Person { false_flags: 0.01, ..alone }),
        ("six groups", together.clone()),
        ("six groups, 1% false flags in all", Person { false_flags: 0.01 / 6.0, ..together.clone() }),
        ("six groups, 1% false flags in each", Person { false_flags: 0.01, ..together.clone() }),
        ("six groups, each with a burst on 1% of days", Person { bursts: 0.01, ..together }),
    ];
    println!("{people} people each, with the month and then without");
    println!("case\tfound in its group\tmedian error of an edge\twrong stretch\twrong change in the last 14 days");
    for (name, steady) in cases {
        let (mut found, mut errors, mut wrong_stretch, mut wrong_change) = (0, Vec::new(), 0, 0);
        for _ in 0..people {
            let today = date(steady.days - 1);
            let findings = Findings::new(&steady.posts(rng), today);
            wrong_stretch += u32::from(findings.stretches.found().is_some_and(|stretches| !stretches.is_empty()));
            let changes = findings.recent.found().and_then(|recent| recent.last_days.changes.found());
            wrong_change += u32::from(changes.is_some_and(|all| all.iter().any(|(_, &one)| one != Change::Unclear)));

            let start = rng.u32(..=steady.days - 30);
            let (first, last) = (date(start), date(start + 29));
            let changed = Person { planted: vec![(start..start + 30, 0.15)], ..steady.clone() };
            let findings = Findings::new(&changed.posts(rng), today);
            let hit = findings.stretches.found().into_iter().flatten().find(|stretch| {
                stretch.topic == Group::MindSleep.into() && stretch.first <= last && stretch.last >= first
            });
            if let Some(hit) = hit {
                found += 1;
                errors.extend([hit.first - first, hit.last - last].map(|error| error.num_days().abs()));
            }
        }
        errors.sort_unstable();
        let error = errors.get(errors.len() / 2).map_or("none".into(), |days| format!("{days} days"));
        let [found, wrong_stretch, wrong_change] =
            [found, wrong_stretch, wrong_change].map(|part| percent(part, people));
        println!("{name}\t{found}\t{error}\t{wrong_stretch}\t{wrong_change}");
    }
}

fn speed(rng: &mut Rng) {
    println!("posts in random order, median of 21 runs\nposts\tdays\tfindings\tbefore and after");
    for (days, posts_a_day) in [(365, 5), (400, 250), (2000, 50), (7305, 14), (33_334, 3)] {
        let planted = vec![(days / 4..days / 3, 0.15), (days - 30..days, 0.15)];
        let mut posts = Person { days, posts_a_day, planted, ..Person::with_rates(&EVERY_GROUP) }.posts(rng);
        rng.shuffle(&mut posts);
        let findings = Findings::new(&posts, date(days));
        let all = median_ms(|| Findings::new(&posts, date(days)));
        let split = median_ms(|| findings.before_and_after(date(days / 2)));
        println!("{}\t{days}\t{all:.1} ms\t{split:.1} ms", posts.len());
    }
}

fn median_ms<T>(work: impl Fn() -> T) -> f64 {
    let mut times = [(); 21].map(|()| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    });
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}
