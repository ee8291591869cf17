use std::ops::Range;

use fastrand::Rng;
use tala_core::{
    Group,
    Symptom::Sleep,
    Time,
    findings::{Change, Comparison, Count, Finding, Findings, NotEnough, Observation, Sample, Share, Stretch, Topic},
};

use crate::simulate::{EVERY_GROUP, Person, date, observation};

fn year(planted: &[(Range<u32>, f64)]) -> Vec<Observation> {
    Person { planted: planted.to_vec(), ..Person::with_rates(&EVERY_GROUP) }.posts(&mut Rng::with_seed(3))
}

fn sleep_stretches(posts: &[Observation]) -> Vec<Stretch> {
    let mut stretches = Findings::new(posts, date(5000)).stretches.found().unwrap().clone();
    stretches.retain(|stretch| stretch.topic == Group::MindSleep.into());
    stretches
}

fn assert_found(planted: &[(Range<u32>, f64)]) {
    let stretches = sleep_stretches(&year(planted));
    assert_eq!(stretches.len(), planted.len(), "{stretches:?}");
    for (stretch, (days, rate)) in stretches.iter().zip(planted) {
        let errors = [stretch.first - date(days.start), stretch.last - date(days.end - 1)];
        assert!(errors.iter().all(|error| error.num_days().abs() <= 10), "{stretch:?}");
        assert!((stretch.during.rate().unwrap() - rate).abs() < 0.1 && stretch.usual.rate().unwrap() < 0.05);
    }
}

#[test]
fn planted_stretches_are_found_with_their_edges() {
    assert_found(&[(100..130, 0.25)]);
    assert_found(&[(0..30, 0.3), (200..214, 0.5), (335..365, 0.3)]);
}

#[test]
fn a_change_that_fills_most_of_the_timeline_is_one_stretch_to_its_end() {
    assert_found(&[(100..365, 0.2)]);
}

#[test]
fn a_stretch_of_any_symptom_gives_way_only_to_a_group_that_covers_most_of_it() {
    let (during, usual) = (Share::default(), Share::default());
    let stretch = |topic, first, last| Stretch { topic, first: date(first), last: date(last), during, usual };
    let main = |all: [Stretch; 2]| {
        Findings { stretches: Finding::Found(all.into()), ..Findings::new(&[], date(0)) }.main_stretches()
    };
    let any = stretch(Topic::Any, 100, 300);
    let [brief, long, later] =
        [(90, 110), (90, 250), (310, 600)].map(|(first, last)| stretch(Group::Pain.into(), first, last));
    assert_eq!(main([brief, any]), [any, brief]);
    assert_eq!(main([long, any]), [long]);
    assert_eq!(main([any, later]), [later, any]);
}

#[test]
fn steady_people_seldom_get_a_stretch_even_with_bursts() {
    let mut rng = Rng::with_seed(4);
    let person = Person { days: 40, bursts: 0.05, ..Person::with_rates(&EVERY_GROUP) };
    let changed = |_: &u32| Findings::new(&person.posts(&mut rng), date(40)).stretches != Finding::Found(Vec::new());
    assert!((0..60).filter(changed).count() <= 6);
}

#[test]
fn two_bad_days_are_no_stretch_and_hide_none() {
    let with_burst = |mut posts: Vec<Observation>| {
        posts.extend((0..400).map(|post| observation(2000 + post, Time::Date(date(300 + post as u32 % 2)), [Sleep])));
        posts
    };
    let steady = Person::with_rates(&[]).posts(&mut Rng::with_seed(5));
    assert_eq!(sleep_stretches(&with_burst(steady)), []);
    let stretches = sleep_stretches(&with_burst(year(&[(100..130, 0.3)])));
    assert!(stretches.iter().any(|stretch| (stretch.first..stretch.last).contains(&date(115))), "{stretches:?}");
}

#[test]
fn a_rise_that_false_flags_explain_is_no_stretch() {
    let person =
        Person { days: 200, posts_a_day: 50, planted: vec![(50..90, 0.01)], ..Person::with_rates(&[(Sleep, 0.0)]) };
    assert_eq!(sleep_stretches(&person.posts(&mut Rng::with_seed(6))), []);
}

#[test]
fn a_stretch_does_not_span_a_long_silence() {
    let mut posts = year(&[(150..210, 0.4)]);
    for post in posts.iter_mut().skip(180 * 5) {
        post.time = Time::Date(date(1000 + post.index as u32 / 5));
    }
    let stretches = sleep_stretches(&posts);
    assert!(stretches.len() == 2 && stretches[0].last < date(180) && stretches[1].first >= date(1180), "{stretches:?}");
}

fn sleep_change(comparison: &Comparison) -> Change {
    comparison.changes.found().unwrap()[Group::MindSleep]
}

#[test]
fn the_last_14_days_end_today() {
    let findings = Findings::new(&year(&[(350..365, 0.4)]), date(366));
    let recent = findings.recent.found().unwrap();
    assert_eq!((recent.newest, recent.age_days, recent.last_days.split), (date(364), 2, date(353)));
    assert_eq!(recent.last_days.after.counted, Count { posts: 60, days: 12 });
    assert_eq!(recent.last_days.before.counted, Count { posts: 1765, days: 353 });
    assert_eq!((sleep_change(&recent.last_days), &recent.last_active_days), (Change::Higher, &None));
}

#[test]
fn an_old_export_says_nothing_about_now() {
    let findings = Findings::new(&year(&[(350..365, 0.4)]), date(464));
    let recent = findings.recent.found().unwrap();
    assert_eq!(recent.age_days, 100);
    assert!(matches!(recent.last_days.changes, Finding::NotEnough(NotEnough { of: Sample::PostsAfter, .. })));
    let then = recent.last_active_days.as_ref().unwrap();
    assert_eq!((then.split, sleep_change(then)), (date(351), Change::Higher));
}

#[test]
fn before_and_after_a_date() {
    let split = |planted, day| Findings::new(&year(planted), date(365)).before_and_after(date(day));
    let earlier = [(0..100, 0.2)];
    let better = split(&earlier, 100);
    assert_eq!((better.before.counted.days, sleep_change(&better)), (100, Change::Lower));
    assert_eq!(better.changes.found().unwrap()[Group::Pain], Change::Unclear);
    assert_eq!(sleep_change(&split(&[], 100)), Change::Unclear);
    assert!(matches!(split(&[], 3).changes, Finding::NotEnough(NotEnough { of: Sample::PostsBefore, .. })));
}
