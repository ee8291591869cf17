//! The posts that may mention death or self-harm, whatever else was found.

use leptos::prelude::*;
use tala_core::findings::Mention;

use crate::{
    parts::post,
    state::STATE,
    text::{language, t, tf, tn},
    ui::*,
};

pub fn view() -> AnyView {
    let rows = memo(|| STATE.reading.select(|seen| seen.row.is_sensitive()));
    let card = move || {
        let content = vec![
            live(|| p("", standing(&STATE.reading.findings.read().mentions))),
            p("", t("mentions.now")),
            p("muted", t("mentions.misread")),
            fold(t("mentions.list"), move || post::list(rows)),
        ];
        section("card", t("mentions.heading"), content)
    };
    show(move || !rows.read().is_empty(), card)
}

fn standing(mentions: &[Mention]) -> String {
    let Some(newest) = mentions.first() else { return t("mentions.all_dismissed").into() };
    let mut sentences = vec![tn("mentions.count", mentions.len(), &[])];
    sentences.extend(match mentions.iter().filter(|mention| mention.unsure).count() {
        0 => None,
        all if all == mentions.len() => Some(tn("mentions.all_unsure", all, &[])),
        some => Some(tn("mentions.unsure", some, &[])),
    });
    let key =
        if mentions.iter().all(|mention| mention.date.is_some()) { "mentions.newest" } else { "mentions.newest_dated" };
    sentences.extend(newest.date.map(|date| tf(key, &[("date", &language().date(date))])));
    sentences.join(" ")
}
