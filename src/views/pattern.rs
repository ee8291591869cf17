//! The experimental pattern. It is worked out only when asked for, and is told in words, never as a score.

use leptos::prelude::*;
use tala_core::pattern::{Band, FEWEST_POSTS, FIRM_POSTS, MOST_POSTS, Pattern, Record, Resemblance, Withheld};
use tala_pool::Error;

use crate::{
    job::Job,
    parts::{post, progress},
    screener,
    state::{Row, STATE},
    text::{self, language, t, tn},
    ui::*,
};

pub fn view() -> AnyView {
    let content = vec![p("muted", tn("pattern.note", MOST_POSTS, &[])), fold(t("pattern.show"), asked)];
    section("card", t("pattern.heading"), content)
}

fn asked() -> AnyView {
    let (outcome, weighed_most, job) = (RwSignal::new(None), RwSignal::new(Vec::new()), Job::default());
    let start = move || {
        outcome.set(None);
        job.start(async move { outcome.set(Some(find(weighed_most).await)) });
    };
    start();
    let words = live(move || match &*outcome.read() {
        None => p("muted", t("pattern.waiting")),
        Some(Err(error)) => progress::failure(error, vec![button("secondary", t("progress.retry"), start)]),
        Some(Ok(Pattern::Scored(found))) => told(found),
        Some(Ok(Pattern::Withheld(Withheld::TooFewPosts))) => p("", tn("pattern.too_few", FEWEST_POSTS, &[])),
        Some(Ok(Pattern::Withheld(Withheld::NoWeights))) => p("", t("pattern.no_weights")),
        Some(Ok(Pattern::Withheld(_))) => p("", t("pattern.unfit_weights")),
    });
    let posts = move || {
        let list = post::list(memo(move || weighed_most.get()));
        all([subheading(t("pattern.weighed")), p("muted", t("pattern.weighed_note")), list])
    };
    block("stack", vec![announced("status", words), show(move || !weighed_most.read().is_empty(), posts)])
}

async fn find(weighed_most: RwSignal<Vec<Row>>) -> Result<Pattern, Error> {
    text::load(&text::PATTERN).await?;
    let rows = STATE.reading.oldest_first();
    let pattern = screener::start().await?.pattern(&Vec::from_iter(rows.iter().map(Row::post))).await?;
    if let Pattern::Scored(found) = &pattern {
        weighed_most.set(found.weighed_most.iter().map(|&index| rows[index].clone()).collect());
    }
    Ok(pattern)
}

fn told(&Resemblance { band, posts, filipino_posts, record, .. }: &Resemblance) -> AnyView {
    let (result, meaning, tested) = match band {
        Band::MoreAlike => ("pattern.more", "pattern.more_means", "pattern.more_wrong"),
        Band::Between => ("pattern.between", "pattern.between_means", "pattern.between_tested"),
        Band::LessAlike => ("pattern.less", "pattern.less_means", "pattern.less_wrong"),
    };
    let in_band = record.in_band(band);
    let some = language().number(record.wrong(band).unwrap_or(in_band.disclosed));
    let mut limits = vec![tn(tested, in_band.total(), &[("some", &some)])];
    limits.extend((posts < FIRM_POSTS).then(|| tn("pattern.few", FIRM_POSTS, &[])));
    limits.extend(doubts(&record).map(|key| t(key).into()));
    limits.extend((filipino_posts > 0).then(|| tn("pattern.filipino", filipino_posts, &[])));
    limits.push(t("pattern.data").into());
    all([
        block("score", vec![p("strong", tn(result, posts, &[])), p("", t(meaning))]),
        subheading(t("about.errors")),
        bullets("points", limits.into_iter().map(plain)),
    ])
}

fn doubts(record: &Record) -> impl Iterator<Item = &'static str> {
    let lead = match (record.beats_baselines, record.lead_is_clear) {
        (false, _) => Some("pattern.no_lead"),
        (true, false) => Some("pattern.unclear_lead"),
        (true, true) => None,
    };
    let outside = record.outside_auc.filter(|&[_, lowest, _]| lowest <= 0.5).map(|_| "pattern.outside");
    lead.into_iter().chain(outside)
}
