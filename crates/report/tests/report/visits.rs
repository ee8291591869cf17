use tala_core::{
    Symptom::*,
    Time,
    findings::{Change, Topic},
    review::{ReportOptions, Review, SavedError},
};
use tala_report::{
    html,
    visits::{carry_over, compare},
};

use crate::invented::*;

#[test]
fn compares_alike_whether_the_client_brings_all_posts_or_only_new_ones() {
    let posts = (0..90).map(|ago| post("a day", days_ago(ago), if ago < 20 { &[Sleep] } else { &[] }));
    let mut present = review(posts.chain([post(SUICIDAL, days_ago(3), &[Suicidal])]).collect());
    let earlier = Review { phq9: phq9([1; 9]), ..earlier(&present, 29) };
    let visits = compare(&earlier, &present).unwrap();
    assert_eq!((visits.since.before.counted.posts, visits.since.after.counted.posts), (60, 31));
    assert_eq!((visits.since.changes.found().unwrap()[Topic::Any], visits.mentions_since), (Change::Higher, 1));
    let report = html::report(&present, Some(&visits), &ReportOptions::default());
    assert!(report.contains("May 17, 2026, any symptom: 21 of 31 posts") && report.contains("On May 17, 2026: 9."));

    present.posts.drain(40..90);
    assert_eq!(compare(&earlier, &present).unwrap().since, visits.since);
}

#[test]
fn a_mention_that_the_earlier_visit_saw_is_not_new() {
    let present = review(vec![post("a lyric", days_ago(14), &[tala_core::Symptom::Suicidal])]);
    let seen = Review { posts: present.posts.clone(), ..earlier(&present, 14) };
    let unseen = Review { posts: Vec::new(), ..seen.clone() };
    assert_eq!([seen, unseen].map(|earlier| compare(&earlier, &present).unwrap().mentions_since), [0, 1]);
}

#[test]
fn refuses_another_client_and_changes_nothing() {
    let mut present = review(vec![post("a lyric", days_ago(40), &[Sadness])]);
    let mut other = Review { client: "C-2042".into(), ..earlier(&present, 30) };
    other.posts[0].corrections.dismissed.insert(Sadness);
    let before = present.clone();
    let refusal = SavedError::OtherClient { saved: "C-2042".into(), present: "C-1042".into() };
    assert_eq!(compare(&other, &present), Err(refusal.clone()));
    assert_eq!((carry_over(&other, &mut present), &present), (Err(refusal), &before));

    other.client = " c-1042 ".into();
    assert!(compare(&other, &present).is_ok());
    assert_eq!(compare(&present, &other), Err(SavedError::NotEarlier { saved: TODAY }));
    assert_eq!(compare(&other, &Review { client: String::new(), ..present }), Err(SavedError::NoClientCode));
}

#[test]
fn a_dismissal_follows_its_own_post_only() {
    let moment = |time: &str| Time::Instant(time.parse().unwrap());
    let lyric = |time| post("a lyric", time, &[Suicidal]);
    let mut then = review([moment("2026-05-01T08:00:00+08:00"), Time::Unknown, days_ago(50)].map(lyric).into());
    then.posts.iter_mut().for_each(|post| post.corrections.dismissed.insert(Suicidal));

    let times = [moment("2026-05-01T00:00:00Z"), moment("2026-05-01T09:00:00+08:00"), Time::Unknown, Time::Unknown];
    let mut now = review(times.into_iter().chain([days_ago(50)]).map(lyric).collect());
    now.posts[4].confirmed.insert(Suicidal);
    assert_eq!(carry_over(&then, &mut now), Ok(2));
    let dismissed = Vec::from_iter(now.posts.iter().map(|post| post.corrections.dismissed.contains(Suicidal)));
    assert_eq!(dismissed, [true, false, true, false, false]);
    assert_eq!(carry_over(&then, &mut now), Ok(0));
}
