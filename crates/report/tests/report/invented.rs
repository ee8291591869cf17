//! Invented reviews. Every post is model-written.

use chrono::{Days, NaiveDate};
use tala_core::{
    Classification, Evidence, GroupScores, Post, Status,
    Symptom::{self, *},
    Time, Unread, Written,
    import::{Format, Notice, Receipt, Skip},
    questionnaire::{Answer, CesD, Phq9},
    review::{Consent, Review, ReviewedPost, Trigger},
};

pub const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 6, 15).unwrap();
pub const SUICIDAL: &str = "Some days I wish I would not wake up.";
/// In a receipt's author, file names and notices.
pub const NAME: &str = "Marisol";

/// Each with the word that drove its flag.
const PASSAGES: [(Symptom, &str, &str); 16] = [
    (Sleep, "3am na naman, hindi pa rin ako makatulog.", "makatulog"),
    (Sleep, "Fourth night in a row of lying awake until the roosters start.", "awake"),
    (Fatigue, "I slept ten hours and I am still exhausted.", "exhausted"),
    (Interest, "Even my guitar feels pointless lately.", "pointless"),
    (Thinking, "Read the same page five times, cannot focus at all.", "focus"),
    (Movement, "Pacing around the room again, so restless.", "restless"),
    (Appetite, "Wala akong gana kumain buong araw.", "gana"),
    (Appetite, "Skipped lunch and dinner and did not even notice.", "Skipped"),
    (Substance, "Drinking alone on a Tuesday again.", "Drinking"),
    (Pain, "This headache has not let up since Monday.", "headache"),
    (Sadness, "Ang bigat ng loob ko, iyak lang ako nang iyak.", "iyak"),
    (
        Sadness,
        "Everyone at the reunion was laughing and taking pictures and passing the pancit around, and I sat by the \
         door the whole afternoon feeling empty and wondering when I could leave without anybody asking why.",
        "empty",
    ),
    (Worth, "I ruin everything I touch.", "ruin"),
    (Social, "Left every message on read, I just feel so alone.", "alone"),
    (Condition, "Back on my antidepressants this week.", "antidepressants"),
    (Suicidal, SUICIDAL, "wake"),
];

pub fn days_ago(days: u64) -> Time {
    Time::Date(TODAY - Days::new(days))
}

/// The whole text is the passage of each symptom.
pub fn post(text: &str, time: Time, symptoms: &[Symptom]) -> ReviewedPost {
    let flagged = !symptoms.is_empty();
    let score = if flagged { 0.9 } else { 0.1 };
    let classification = Classification {
        status: if flagged { Status::Symptom } else { Status::None },
        flagged,
        score: Some(score),
        groups: Some(GroupScores::from_fn(|group| score / (group as u8 + 1) as f32)),
        symptoms: symptoms.to_vec(),
        evidence: symptoms.iter().map(|&symptom| Evidence { symptom, passage: text.into() }).collect(),
        unsure: Vec::new(),
        reason: None,
        language: Some(Written::English),
    };
    ReviewedPost::new(Post { text: text.into(), time }, classification)
}

pub fn review(posts: Vec<ReviewedPost>) -> Review {
    let receipt = Receipt {
        format: Format::Facebook,
        files: vec![format!("facebook-{NAME}.zip")],
        author: Some(NAME.into()),
        kept: posts.len(),
        with_hour: 0,
        undated: 0,
        skipped: [(Skip::Repost, posts.len() / 4), (Skip::NoText, posts.len() / 9)].into(),
        dates: None,
        zone: "Asia/Manila".into(),
        notices: vec![Notice::HoursUncertain { printed: "2:15 am".into(), post: NAME.into() }],
    };
    let consent = Consent { date: TODAY, taken_by: "R. Santos".into(), guardian: None, removed: 3 };
    Review {
        client: "C-1042".into(),
        consent: Some(consent),
        receipts: vec![receipt],
        posts,
        ..Review::new(TODAY, "Asia/Manila")
    }
}

pub fn phq9(answers: [u8; 9]) -> Option<Phq9> {
    Some(Phq9 { answers: answers.map(|answer| Answer::try_from(answer).ok()), difficulty: Some(Answer::ALL[1]) })
}

/// Up to twice `per_day` posts a day, with a silence, and with raised stretches that include the last weeks.
pub fn timeline(days: u64, per_day: u32, suicidal: bool) -> Review {
    let mut random = fastrand::Rng::with_seed(days);
    let mut posts = Vec::new();
    for ago in (0..days).rev().filter(|ago| !(200..235).contains(&(ago % 900))) {
        let raised = ago < 16 || (100..140).contains(&(ago % 500));
        for _ in 0..random.u32(0..=2 * per_day) {
            let clock = (TODAY - Days::new(ago)).and_hms_opt(random.u32(0..24), random.u32(0..60), 0).unwrap();
            let (symptom, text, word) = PASSAGES[random.usize(..PASSAGES.len() - usize::from(!suicidal))];
            let mut one = post("Traffic on the way home again.", Time::WallClock(clock), &[]);
            if random.f32() < if raised { 0.45 } else { 0.08 } {
                one = post(text, one.post.time, &[symptom]);
                one.classification.score = Some(0.5 + random.f32() / 2.0);
                one.triggers.push(Trigger { symptom, words: vec![word.into()] });
            }
            match random.u32(..40) {
                0 => one.classification = Classification::not_read(Unread::NoWords),
                1 => one.classification = Classification::not_read(Unread::Language),
                2 | 3 => {
                    let said = &mut one.classification;
                    (said.status, said.flagged, said.symptoms) = (Status::Unsure, false, Vec::new());
                    said.unsure = std::mem::take(&mut said.evidence);
                }
                4..20 => one.classification.language = Some(Written::Filipino),
                _ => {}
            }
            posts.push(one);
        }
    }
    review(posts)
}

/// Ten years, with something in every place that the first page has.
pub fn heavy(per_day: u32) -> Review {
    let mut review = timeline(3652, per_day, true);
    review.posts.push(post(SUICIDAL, Time::Unknown, &[Suicidal]));
    for symptom in [Sleep, Suicidal] {
        let mut flagged = review.posts.iter_mut().filter(|post| post.classification.symptoms == [symptom]);
        flagged.next().unwrap().corrections.dismissed.insert(symptom);
        flagged.last().unwrap().confirmed.insert(symptom);
    }
    let formats = [Format::X, Format::Instagram, Format::Messenger, Format::WhatsApp, Format::Telegram, Format::Table];
    let others = formats.map(|format| Receipt { format, ..review.receipts[0].clone() });
    review.receipts.extend(others);
    review.consent.as_mut().unwrap().guardian = Some("mother".into());
    review.phq9 = phq9([2, 2, 3, 2, 9, 2, 1, 1, 2]);
    review.ces_d =
        Some(CesD { answers: std::array::from_fn(|item| Answer::ALL.get(item % 4).copied().filter(|_| item != 5)) });
    review
}

/// `review` as it stood `days` ago.
pub fn earlier(review: &Review, days: u64) -> Review {
    let date = review.date - Days::new(days);
    let mut earlier = Review { date, ..review.clone() };
    earlier.posts.retain(|post| post.post.time.date().is_none_or(|day| day < date));
    earlier
}
