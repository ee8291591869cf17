//! What an import read and left out.

use std::rc::Rc;

use leptos::prelude::*;
use tala_core::import::{Format, Notice, Options, Receipt};

use super::{formats, phrases, progress::leave};
use crate::{
    browser,
    state::{Batch, Change, Loaded, Origin, STATE},
    text::{language, t, tf, tn},
    ui::*,
};

const FILES_NAMED: usize = 3;

pub fn receipt(batch: &Batch, Loaded { id, receipt, .. }: &Loaded) -> AnyView {
    let Receipt { format: _, files, author, kept, with_hour, undated, skipped, dates, zone, notices } = receipt;
    let name = name(batch, receipt);
    let number = |n: &usize| language().number(*n);
    let mut named = files[..FILES_NAMED.min(files.len())].join("\n");
    if files.len() > FILES_NAMED {
        named += &format!("\n{}", tn("receipt.more_files", files.len() - FILES_NAMED, &[]));
    }
    let reasons = Vec::from_iter(skipped.iter().map(|(&why, n)| format!("{}: {}", language().skip(why), number(n))));
    let dates = dates.map(|(first, last)| phrases::dates(first, last));
    let known = [
        (
            "receipt.kept",
            tn("receipt.kept_posts", *kept, &[("hour", &number(with_hour)), ("undated", &number(undated))]),
        ),
        ("receipt.skipped", if reasons.is_empty() { t("receipt.none").into() } else { reasons.join("\n") }),
        ("receipt.dates", dates.unwrap_or_default()),
        ("receipt.author", author.clone().unwrap_or_default()),
        ("receipt.zone", if *with_hour > 0 { zone_name(zone) } else { String::new() }),
        ("receipt.files", named),
    ];
    let id = *id;
    let remove = button_with(
        "link",
        all([plain(t("receipt.remove")), span("unseen", format!(": {name}"))]),
        Box::new(move || leave(|| STATE.sources.change(Change::Remove(id)))),
    );
    block(
        "card receipt",
        vec![
            block("card-head", vec![subheading(name), remove]),
            facts(known.map(|(label, value)| (t(label), value)).into()),
            all(notices.iter().map(|found| block("notice", notice(batch.id, found)))),
        ],
    )
}

pub fn name(batch: &Batch, receipt: &Receipt) -> String {
    match batch.origin {
        Origin::Sample => t("receipt.sample").into(),
        Origin::Paste if receipt.format == Format::Text => t("receipt.paste").into(),
        _ => formats::name(receipt.format),
    }
}

fn notice(batch: usize, notice: &Notice) -> Vec<AnyView> {
    let answer = move |answer: Rc<dyn Fn(&mut Options)>| leave(|| STATE.sources.change(Change::Answer(batch, answer)));
    let text = match notice {
        Notice::PrivateFiles { count } => {
            let read = move || answer(Rc::new(|options| options.private_messages = true));
            return vec![p("", tn("notice.private", *count, &[])), button("secondary", t("ask.read_private"), read)];
        }
        Notice::HoursUncertain { printed, post } => {
            let (post, chosen) = (post.clone(), RwSignal::new(STATE.sources.zone.get_untracked()));
            let apply = move || {
                let zone = chosen.get_untracked();
                answer(Rc::new(move |options| options.html_zone = Some(zone.clone())));
            };
            let zones = select(t("notice.html_zone"), zones(), move || chosen.get(), move |zone| chosen.set(zone));
            return vec![
                p("", tf("notice.hours", &[("printed", printed)])),
                // Folded whatever it says, since only the start of the post is known here.
                fold(t("notice.show_post"), move || words("passage", vec![plain(&post)])),
                block("fields", vec![zones, button("secondary", t("notice.use_hours"), apply)]),
            ];
        }
        Notice::TimesNotRead { count, .. } => tn("notice.times", *count, &[]),
        Notice::CutShort { count } => tn("notice.cut_short", *count, &[]),
        Notice::NotRead { count, example } => tf("notice.not_read", &[("n", count), ("example", example)]),
        Notice::Columns { text, time } => {
            let time = if time.is_empty() { t("receipt.none").into() } else { time.join(", ") };
            tf("notice.columns", &[("text", &text.join(", ")), ("time", &time)])
        }
        Notice::FirstBadRecord { file, line } => tf("notice.bad_record", &[("file", file), ("line", line)]),
    };
    vec![words("muted", vec![plain(text)])]
}

pub fn zones() -> Vec<(String, String)> {
    browser::zones().into_iter().map(|zone| (zone.clone(), zone_name(&zone))).collect()
}

fn zone_name(zone: &str) -> String {
    zone.replace('_', " ")
}
