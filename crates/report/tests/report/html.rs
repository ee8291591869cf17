use tala_core::{
    Evidence, Status,
    Symptom::*,
    Time,
    crisis::Country,
    review::{Quotes, ReportOptions, Review, Trigger},
};
use tala_report::{html, visits};

use crate::invented::*;

const PROMPT: &str = "Make a safety plan together";

fn with(review: &Review, options: ReportOptions) -> String {
    html::report(review, None, &options).replace('\u{a0}', " ")
}

fn plain(review: &Review) -> String {
    with(review, ReportOptions::default())
}

fn whole(review: &Review, quotes: Quotes) -> String {
    with(review, ReportOptions { appendix: true, quotes, ..ReportOptions::default() })
}

#[test]
fn counts_the_last_days_beside_the_baseline() {
    let posts = (0..60).map(|ago| post("a day", days_ago(ago), if ago < 10 || ago == 30 { &[Sleep] } else { &[] }));
    let report = plain(&review(posts.collect()));
    for expected in [
        "10 of 14 posts",
        "71%, on 10 days",
        "▲ higher",
        "1 of 46 posts",
        "60 posts on 60 days",
        "from today",
        "C-1042",
    ] {
        assert!(report.contains(expected), "{expected}");
    }
}

#[test]
fn an_old_export_says_nothing_about_now() {
    let report = plain(&review((100..160).map(|ago| post("a day", days_ago(ago), &[])).collect()));
    for expected in ["100 days old", "says nothing about now", "to Mar 7, 2026", "The posts end in March 2026"] {
        assert!(report.contains(expected), "{expected}");
    }
}

#[test]
fn a_week_without_posts_is_a_gap_and_not_a_zero() {
    let report = plain(&review([0, 7, 28].map(|ago| post("a day", days_ago(ago), &[])).into()));
    assert!(report.contains(r#"class="floor" d="M8.0 22.0h1v1.0h-1zM11.0 22.0h1v1.0h-1zM12.0 22.0h1v1.0h-1z""#));
}

#[test]
fn text_that_may_mention_suicide_is_left_out_unless_asked_for() {
    let mut unsure = post("unsure words", days_ago(2), &[Sleep]);
    unsure.classification.unsure.push(Evidence { symptom: Suicidal, passage: "unsure words".into() });
    let mut dismissed = post("dismissed words", days_ago(3), &[Suicidal, Pain]);
    dismissed.corrections.dismissed.insert(Suicidal);
    dismissed.confirmed.insert(Pain);
    let mut added = post("added words", Time::Unknown, &[Appetite]);
    added.corrections.added.insert(Suicidal);
    let mut sure = post("sure words", days_ago(1), &[Suicidal, Sadness]);
    sure.triggers.push(Trigger { symptom: Suicidal, words: vec!["sure".into()] });
    let review = review(vec![sure, unsure, dismissed, added, post("harmless text", days_ago(4), &[Fatigue])]);

    let report = whole(&review, Quotes::ExceptSuicidal);
    assert!(["sure", "dismissed", "added"].iter().all(|kind| !report.contains(&format!("{kind} words"))));
    assert!(report.contains("Jun 14, 2026; Jun 13, 2026*; 1 undated") && report.contains("Dismissed in review: 1."));
    assert!(report.contains("harmless text") && report.contains(PROMPT));

    let asked = whole(&review, Quotes::All);
    let (before, apart) = asked.split_once(r#"class="mentions""#).unwrap();
    for text in [">sure words", "unsure words", "added words"] {
        assert!(apart.contains(text) && !before.contains(text), "{text}");
    }
    assert!(!apart.contains("<mark>") && !asked.contains("dismissed words"));
    assert!(!whole(&review, Quotes::None).contains("<q"));
}

#[test]
fn help_is_always_there_and_prompts_come_with_a_mention_or_item_9() {
    let mut review = review(Vec::new());
    let report = plain(&review);
    assert!(report.contains("1553, 0917-899-8727") && report.contains("Not enough to say") && !report.contains(PROMPT));

    review.phq9 = phq9([0, 0, 0, 0, 0, 0, 0, 0, 9]);
    assert!(plain(&review).contains("was skipped: ask about it") && !plain(&review).contains(PROMPT));
    review.phq9 = phq9([9, 9, 9, 9, 9, 9, 9, 9, 1]);
    let report = with(&review, ReportOptions { country: Country::Au, ..ReportOptions::default() });
    assert!(report.contains(PROMPT) && report.contains("13 11 14") && !report.contains("1553"));
    assert!(report.contains("PHQ-9: 1–25 of 27"));

    let mut doubt = post("x", Time::Unknown, &[]);
    doubt.classification.status = Status::Unsure;
    doubt.classification.unsure.push(Evidence { symptom: Suicidal, passage: "x".into() });
    assert!(plain(&Review { posts: vec![doubt], phq9: None, ..review }).contains(PROMPT));
}

#[test]
fn the_error_rates_for_death_or_self_harm_are_given_as_the_worst() {
    assert!(plain(&review(Vec::new())).contains("(barely measured on real Filipino posts), at worst in testing, "));
}

#[test]
fn a_users_text_stays_text() {
    let markup = "<img src=x onerror=alert(1)> {n} \u{202e}</style>";
    let mut review = review(vec![post(markup, days_ago(1), &[Sleep]), post(markup, days_ago(2), &[Suicidal])]);
    review.posts[0].triggers.push(Trigger { symptom: Sleep, words: vec!["IMG".into()] });
    [review.client, review.zone, review.version] = [markup; 3].map(String::from);
    let consent = review.consent.as_mut().unwrap();
    (consent.taken_by, consent.guardian) = (markup.into(), Some(markup.into()));
    let report = whole(&review, Quotes::All);
    assert!(!report.contains("<img") && !report.contains('\u{202e}') && report.matches("</style>").count() == 1);
    assert!(report.contains("&#60;<mark>img</mark> src=x onerror=alert(1)&#62; {n}"));
}

#[test]
fn quotes_the_confirmed_then_the_recent_then_the_strongest() {
    let posts = [("old and strong", 400, 0.99), ("old", 300, 0.6), ("confirmed", 200, 0.5), ("recent", 5, 0.6)];
    let mut review = review(Vec::from(posts.map(|(text, ago, score)| {
        let mut one = post(text, days_ago(ago), &[Sleep]);
        one.classification.score = Some(score);
        one
    })));
    review.posts[2].confirmed.insert(Sleep);
    assert_eq!(html::quoted(&review, &review.findings()), [(Sleep, 2), (Sleep, 3), (Sleep, 0)]);
    review.posts[3].corrections.dismissed.insert(Sleep);
    assert!(!plain(&review).contains("recent"));
}

#[test]
fn underlines_the_words_whose_absence_lowers_the_score() {
    let passage = "so  tired, today";
    let trials = Trigger::trials(passage);
    assert_eq!(trials, ["tired, today", "so today", "so tired,", "so tired, today"]);
    let judge = |text: &String| post(text, Time::Unknown, if text.contains("tired") { &[Fatigue] } else { &[] });
    let results = Vec::from_iter(trials.iter().map(|text| judge(text).classification));
    let mut one = post(passage, days_ago(1), &[Fatigue]);
    one.triggers.push(Trigger::new(Fatigue, passage, &results));
    assert!(plain(&review(vec![one])).contains(">so <mark>tired</mark>, today</q>"));
}

#[test]
fn a_long_quote_is_cut_around_its_trigger() {
    let text = format!("{} exhausted {}", "mañana ".repeat(60), "later ".repeat(60));
    let mut long = post(&text, days_ago(1), &[Fatigue]);
    long.triggers.push(Trigger { symptom: Fatigue, words: vec!["exhausted".into()] });
    let report = plain(&review(vec![long]));
    assert!(report.contains("…mañana") && report.contains("<mark>exhausted</mark>"));
    assert!(report.matches("mañana").count() + report.matches("later").count() < 30);
}

#[test]
fn every_kind_of_review_is_whole_and_self_contained_in_both_languages() {
    let mut undated = timeline(30, 2, false);
    undated.posts.iter_mut().for_each(|post| post.post.time = Time::Unknown);
    let far = [Time::Date(chrono::NaiveDate::MIN), Time::Date(chrono::NaiveDate::MAX), days_ago(46_000), days_ago(0)];
    for review in
        [heavy(1), undated, review(far.map(|time| post("x", time, &[Pain])).into()), Review::new(TODAY, "UTC")]
    {
        let visits = visits::compare(&earlier(&review, 30), &review).ok();
        for (language, title) in [("en", "Review of posts"), ("fil", "Pagsusuri ng mga post")] {
            let options = ReportOptions { language: language.into(), appendix: true, ..ReportOptions::default() };
            let report = html::report(&review, visits.as_ref(), &options);
            assert!(report.contains(title) && report.contains("<title>review-2026-06-15</title>"));
            for absent in ["<script", "src=\"", "href=", "url(", "@import", " ?", ">?", "NaN", "risk", NAME, SUICIDAL] {
                assert!(!report.contains(absent), "{absent} in {language}");
            }
        }
    }
}

#[test]
fn a_sparse_old_export_has_one_column_and_a_scale_that_holds_its_bars() {
    let sparse = (0..40).map(|week| post("a day", days_ago(800 + 7 * week), if week < 8 { &[Sleep] } else { &[] }));
    let one_full_week = (0..9).map(|_| post("a day", days_ago(1_100), &[]));
    let report = plain(&review(sparse.chain(one_full_week).collect()));
    for expected in ["2 years old", "says nothing about now", "All posts", "16%, on 8 days", "Bars stop at 100%"] {
        assert!(report.contains(expected), "{expected}");
    }
    assert!(!report.contains("Last 14 days") && !report.contains("own baseline"));
}

#[test]
fn the_first_page_quotes_the_same_words_twice_only_for_want_of_others() {
    let both = post("both at once", days_ago(1), &[Sleep, Sadness]);
    let others = [post("only sleep", days_ago(2), &[Sleep]), post("only sadness", days_ago(3), &[Sadness])];
    let times = |posts| plain(&review(posts)).matches("both at once").count();
    assert_eq!([times([&others[..], std::slice::from_ref(&both)].concat()), times(vec![both])], [1, 2]);
}

#[test]
fn says_why_nothing_comes_up_repeatedly() {
    let report = |flags: u64, days: u64| {
        let one = |index| post("a day", days_ago(index % days), if index < flags { &[Sleep] } else { &[] });
        plain(&review((0..100).map(one).collect()))
    };
    assert!(report(0, 100).contains("No counted post is flagged."));
    assert!(report(2, 100).contains("but even one post can matter"));
    let one_day = report(30, 1);
    assert!(one_day.contains("The flags fall on too few days") && !one_day.contains("mistakes"));
}

#[test]
fn a_few_posts_get_no_percentage() {
    let posts = (20..60).map(|ago| post("a day", days_ago(ago), if ago < 24 { &[Sleep] } else { &[] }));
    let report = plain(&review(posts.chain([post("a night", days_ago(1), &[Sleep])]).collect()));
    assert!(report.contains("1 of 1 post") && report.contains("10%, on 4 days") && !report.contains("100%, on"));
    assert!(report.contains("from yesterday. Not enough to compare"));
}

#[test]
fn every_unsure_mention_is_starred() {
    let mention = |ago, is_sure: bool| {
        let mut one = post("x", days_ago(ago), if is_sure { &[Suicidal] } else { &[] });
        one.classification.unsure.extend((!is_sure).then(|| Evidence { symptom: Suicidal, passage: "x".into() }));
        one
    };
    let unsure = [1, 2, 2, 9].map(|ago| mention(ago, false));
    let report =
        plain(&review([1, 3, 4, 5, 6, 7, 8, 9].map(|ago| mention(ago, true)).into_iter().chain(unsure).collect()));
    for expected in ["Jun 14, 2026 ×2 (1*); Jun 13, 2026 ×2*; Jun 12, 2026;", "2 older (1*)", "not counted below: 4."]
    {
        assert!(report.contains(expected), "{expected}");
    }
}
