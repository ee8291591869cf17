use chrono::{DateTime, NaiveDate};
use fastrand::Rng;
use serde_json::json;
use tala_core::{
    Classification, Evidence, Group, Status,
    Symptom::{self, Condition, Fatigue, Pain, Sadness, Sleep, Suicidal},
    Time, Unread, Written,
    findings::{
        Corrections, Count, Finding, Findings, Mention, NotEnough, Observation, Reading, Recurrence, Sample, Slot,
        Topic, week_of,
    },
};

use crate::simulate::{EVERY_GROUP, Person, date, observation};

fn on(day: u32) -> Time {
    Time::Date(date(day))
}

fn classified(index: usize, time: Time, status: Status, symptoms: &[Symptom], unsure: &[Symptom]) -> Observation {
    let passages = |symptoms: &[Symptom]| {
        symptoms.iter().map(|&symptom| Evidence { symptom, passage: "a passage".into() }).collect()
    };
    let classification = match status {
        Status::NotRead => Classification::not_read(Unread::Language),
        _ => Classification {
            status,
            flagged: status == Status::Symptom,
            score: Some(0.5),
            groups: None,
            symptoms: symptoms.to_vec(),
            evidence: passages(symptoms),
            unsure: passages(unsure),
            reason: None,
            language: None,
        },
    };
    Observation::new(index, time, "a passage", &classification)
}

fn correct(post: Observation, dismissed: &[Symptom], added: &[Symptom]) -> Observation {
    post.corrected(Corrections { dismissed: dismissed.to_vec().into(), added: added.to_vec().into() })
}

fn lacking<T>(finding: &Finding<T>) -> Option<Sample> {
    match finding {
        Finding::Found(_) => None,
        Finding::NotEnough(NotEnough { of, .. }) => Some(*of),
    }
}

#[test]
fn only_posts_read_with_confidence_are_counted() {
    let posts = [
        classified(0, on(0), Status::Symptom, &[Sleep, Fatigue], &[Pain]),
        classified(1, on(0), Status::Symptom, &[Sleep], &[]),
        classified(2, on(1), Status::Symptom, &[Condition], &[]),
        classified(3, on(1), Status::Unsure, &[], &[Sadness]),
        classified(4, on(9), Status::NotRead, &[], &[]),
        classified(5, Time::Unknown, Status::Symptom, &[Sleep], &[]),
    ];
    let Findings { coverage, totals, days, weeks, .. } = Findings::new(&posts, date(9));

    assert_eq!((coverage.posts, coverage.counted, coverage.unsure, coverage.undated), (6, 4, 1, 1));
    assert_eq!(coverage.not_read[&Unread::Language], 1);
    assert_eq!((coverage.active_days, coverage.first, coverage.last), (3, Some(date(0)), Some(date(9))));
    assert_eq!(totals.tally.counted, Count { posts: 4, days: 2 });
    for topic in [Topic::Any, Group::MindSleep.into()] {
        assert_eq!(totals.tally.flagged[topic], Count { posts: 3, days: 1 });
    }
    assert_eq!(totals.tally.flagged[Group::Emotion], Count::default());
    assert_eq!(totals.tally.flagged[Group::Pain], Count::default());
    assert_eq!(totals.symptoms[0].count, Count { posts: 3, days: 1 });
    assert_eq!(totals.condition.count, Count { posts: 1, days: 1 });
    assert_eq!((days[2].counted, days[2].left_out, days[2].mean_score), (0, 1, None));
    assert_eq!(weeks.len(), 1, "a week of unread posts is a gap");
}

#[test]
fn corrections_settle_a_post() {
    let flagged = classified(0, on(0), Status::Symptom, &[Sleep, Pain], &[]);
    let dismissed = correct(flagged, &[Sleep], &[]);
    assert!(!dismissed.counts_for(Group::MindSleep.into()) && dismissed.counts_for(Group::Pain.into()));
    let cleared = correct(flagged, &[Sleep, Pain], &[]);
    assert!(cleared.is_counted() && !cleared.counts_for(Topic::Any));

    let unsure = classified(0, on(0), Status::Unsure, &[], &[Sleep, Pain]);
    assert_eq!(correct(unsure, &[], &[]), unsure);
    assert_eq!(correct(unsure, &[Sleep], &[]).reading, Reading::Unsure);
    assert_eq!(correct(unsure, &[Sleep, Pain], &[]).reading, Reading::Counted);
    assert!(correct(unsure, &[], &[Sleep]).counts_for(Topic::Any));

    let unread = classified(0, on(0), Status::NotRead, &[], &[]);
    assert!(!correct(unread, &[Sleep], &[Condition]).is_counted());
    assert!(correct(unread, &[], &[Sadness]).counts_for(Group::Emotion.into()));
}

#[test]
fn a_mostly_foreign_post_never_counts_as_having_no_symptom() {
    let foreign = |symptoms: &[Symptom]| {
        let unread = Classification::not_read(Unread::Language);
        let flagged = Classification { status: Status::Symptom, flagged: true, symptoms: symptoms.to_vec(), ..unread };
        Observation::new(0, on(0), "a passage", &flagged)
    };
    let (post, not_read) = (foreign(&[Sleep, Pain, Condition]), Reading::NotRead(Unread::Language));
    assert!(post.counts_for(Topic::Any) && correct(post, &[Sleep], &[]).counts_for(Topic::Any));
    assert_eq!(correct(post, &[Sleep, Pain], &[]).reading, not_read);
    assert!(correct(post, &[Sleep, Pain], &[Sadness]).counts_for(Group::Emotion.into()));
    assert_eq!(foreign(&[Condition]).reading, not_read);
}

#[test]
fn the_allowance_for_false_flags_follows_the_share_of_filipino_posts() {
    let recurring = |filipino: usize, flags: usize, symptoms: &[Symptom]| {
        let posts = (0..300).map(|index| Observation {
            language: Some(if index < filipino { Written::Filipino } else { Written::English }),
            ..observation(index, on(index as u32), (index < flags).then(|| symptoms[index % symptoms.len()]))
        });
        Findings::new(&Vec::from_iter(posts), date(300)).totals.recurring.found().unwrap().clone()
    };
    // Each pair is the most flags that false ones explain, and one more.
    for (filipino, any, group) in [(0, 8, 8), (150, 15, 10), (300, 22, 13)] {
        let mixed = [Sleep, Sadness, Pain];
        assert_eq!([any, any + 1].map(|flags| recurring(filipino, flags, &mixed)), [vec![], vec![Topic::Any]]);
        let has_pain = |flags| recurring(filipino, flags, &[Pain]).contains(&Group::Pain.into());
        assert_eq!([group, group + 1].map(has_pain), [false, true]);
    }
}

#[test]
fn findings_without_changes_have_the_same_counts() {
    let post = |day: u32| observation(day as usize, on(day), (100..140).contains(&day).then_some(Sleep));
    let posts = Vec::from_iter((0..300).map(post));
    let (all, so_far) = (Findings::new(&posts, date(300)), Findings::without_changes(&posts, date(300)));
    assert!(!all.main_stretches().is_empty() && all.recent.found().is_some());
    assert!(so_far.stretches.found().is_none() && so_far.recent.found().is_none());
    assert_eq!(Findings { recent: all.recent.clone(), stretches: all.stretches.clone(), ..so_far }, all);
}

#[test]
fn long_posts_are_allowed_more_false_flags() {
    let recurring = |length: usize, flags: usize| {
        let post = |index: usize| observation(index, on(index as u32), (index < flags).then_some(Sleep));
        let posts = Vec::from_iter((0..100).map(|index| Observation { length, ..post(index) }));
        Findings::new(&posts, date(100)).totals.recurring.found().unwrap().clone()
    };
    let sleep = Topic::from(Group::MindSleep);
    assert_eq!(recurring(280, 6), [Topic::Any, sleep]);
    assert_eq!([6, 14, 20].map(|flags| recurring(1_600, flags)), [vec![], vec![sleep], vec![Topic::Any, sleep]]);
}

#[test]
fn many_flags_on_few_days_are_not_put_down_to_mistakes() {
    let recurrence = |flags: usize, days: usize, symptoms: &[Symptom]| {
        let symptom = |index: usize| (index < flags).then(|| symptoms[index % symptoms.len()]);
        let posts = (0..100).map(|index| observation(index, on((index % days) as u32), symptom(index)));
        Findings::new(&Vec::from_iter(posts), date(100)).totals.recurrence()
    };
    assert_eq!(recurrence(0, 100, &[Sleep]), Recurrence::NoFlags);
    assert_eq!(recurrence(4, 100, &[Sleep]), Recurrence::FewFlags);
    assert_eq!(recurrence(2, 100, &[Suicidal]), Recurrence::FewWithMention);
    assert_eq!(recurrence(30, 3, &[Sleep]), Recurrence::FewDays);
    assert_eq!(recurrence(30, 4, &[Sleep]), Recurrence::Groups(vec![Group::MindSleep.into()]));
    assert_eq!(recurrence(6, 100, &[Sleep, Sadness, Pain]), Recurrence::Scattered);
}

#[test]
fn mentions_of_death_are_listed_apart_and_never_quoted() {
    let posts = [
        classified(0, Time::Unknown, Status::Symptom, &[Suicidal], &[]),
        classified(1, on(1), Status::Symptom, &[Sadness, Suicidal], &[]),
        classified(2, on(2), Status::Unsure, &[], &[Suicidal]),
        classified(3, on(3), Status::Symptom, &[Sadness], &[Suicidal]),
        correct(classified(4, on(4), Status::Symptom, &[Sadness, Suicidal], &[]), &[Suicidal], &[]),
    ];
    let findings = Findings::new(&posts, date(4));
    let expected = [(3, Some(3), true), (2, Some(2), true), (1, Some(1), false), (0, None, false)];
    assert_eq!(findings.mentions, expected.map(|(index, day, unsure)| Mention { index, date: day.map(date), unsure }));
    assert_eq!(findings.totals.tally.flagged[Group::Suicidal].posts, 2);
    assert_eq!(Vec::from_iter(findings.totals.symptoms.iter().flat_map(|total| &total.examples)), [&4]);
}

#[test]
fn examples_are_the_highest_scores_of_different_days() {
    let scored = [(0, 0.99), (0, 0.98), (1, 0.6), (2, 0.7), (3, 0.8)].into_iter().enumerate();
    let posts =
        scored.map(|(index, (day, score))| Observation { score: Some(score), ..observation(index, on(day), [Sleep]) });
    assert_eq!(Findings::new(&Vec::from_iter(posts), date(3)).totals.symptoms[0].examples, [0, 4, 3]);
}

#[test]
fn weeks_start_on_monday_and_silence_is_a_gap() {
    let posts = [0, 6, 7, 30].map(|day| observation(day as usize, on(day), [Sleep]));
    let weeks = Findings::new(&posts, date(30)).weeks;
    let summary = weeks.iter().map(|week| (week.monday, week.gap_before, week.tally.flagged[Topic::Any].days));
    assert_eq!(Vec::from_iter(summary), [(date(0), 0, 2), (date(7), 0, 1), (date(28), 2, 1)]);
    assert_eq!(week_of(date(30)), date(28));
}

#[test]
fn undated_posts_get_what_needs_no_date() {
    let symptom = |index| match index {
        0..20 => Some(Sadness),
        20..24 => Some(Pain),
        _ => None,
    };
    let posts = Vec::from_iter((0..200).map(|index| observation(index, Time::Unknown, symptom(index))));
    let findings = Findings::new(&posts, date(0));
    assert_eq!(findings.totals.tally.flagged[Group::Emotion], Count { posts: 20, days: 0 });
    // Four flags in 200 posts could all be false.
    assert_eq!(findings.totals.recurring, Finding::Found(vec![Topic::Any, Group::Emotion.into()]));
    assert_eq!(lacking(&findings.recent), Some(Sample::DatedPosts));
    assert_eq!(lacking(&findings.stretches), Some(Sample::DatedPosts));
    assert_eq!(lacking(&findings.rhythm), Some(Sample::PostsWithAnHour));
    assert_eq!(lacking(&Findings::new(&[], date(0)).totals.recurring), Some(Sample::Posts));
}

#[test]
fn rhythm_follows_the_persons_own_clock_and_skips_bare_dates() {
    let mut posts = Vec::new();
    for day in 0..10 {
        // In UTC this is the evening before.
        let night = DateTime::parse_from_rfc3339(&format!("{}T05:59:00+08:00", date(day))).unwrap();
        let at = |hour| Time::WallClock(date(day).and_hms_opt(hour, 30, 0).unwrap());
        for (time, symptom) in
            [(Time::Instant(night), Some(Sleep)), (at(6), None), (at(23), None), (on(day), Some(Pain))]
        {
            posts.push(observation(posts.len(), time, symptom));
        }
    }
    let findings = Findings::new(&posts, date(9));
    let rhythm = findings.rhythm.found().unwrap();
    assert_eq!(rhythm.hours[5], Slot { posts: 10, flagged: 10 });
    assert_eq!(rhythm.parts.map(|part| (part.posts, part.flagged)), [(10, 10), (10, 0), (0, 0), (10, 0)]);
    assert_eq!(rhythm.weekdays.map(|day| day.posts), [6, 6, 6, 3, 3, 3, 3]);
    assert_eq!((rhythm.night_share, findings.coverage.with_hour), (1.0 / 3.0, 30));
}

#[test]
fn impossible_dates_are_set_aside() {
    let mut posts = Person { days: 60, ..Person::with_rates(&EVERY_GROUP) }.posts(&mut Rng::with_seed(1));
    let clean = Findings::new(&posts, date(58));
    assert_eq!(clean.coverage.last, Some(date(59)), "tomorrow is allowed");
    let year = |year| NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
    for absurd in [NaiveDate::MIN, year(1), date(60), year(9999), NaiveDate::MAX] {
        posts.push(observation(posts.len(), Time::Date(absurd), []));
    }
    let findings = Findings::new(&posts, date(58));
    assert_eq!((findings.coverage.impossible_dates, findings.coverage.counted), (5, 305));
    assert_eq!((findings.days, findings.weeks, findings.recent), (clean.days, clean.weeks, clean.recent));

    for today in [NaiveDate::MIN, NaiveDate::MAX] {
        let findings = Findings::new(&posts, today);
        assert!(findings.weeks.len() <= 12 && findings.before_and_after(today).changes.found().is_none());
    }
}

#[test]
fn findings_ignore_the_order_of_posts_and_have_names_in_json() {
    let mut rng = Rng::with_seed(2);
    let person = Person { days: 90, planted: vec![(70..90, 0.4)], ..Person::with_rates(&EVERY_GROUP) };
    let mut posts = person.posts(&mut rng);
    let findings = Findings::new(&posts, date(90));
    rng.shuffle(&mut posts);
    assert_eq!(Findings::new(&posts, date(90)), findings);

    let json = serde_json::to_value(&findings).unwrap();
    assert_eq!(json["recent"]["found"]["last_days"]["changes"]["found"]["mind_sleep"], "higher");
    assert_eq!(json["totals"]["recurring"]["found"][0], "any");
    let corrections = Corrections { dismissed: vec![Pain, Sleep].into(), ..Corrections::default() };
    assert_eq!(serde_json::to_value(corrections).unwrap(), json!({"dismissed": ["sleep", "pain"], "added": []}));
}
