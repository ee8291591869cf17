//! How to get an export from each platform. It prints as a handout.

use leptos::prelude::*;
use tala_core::import::Format;

use super::link;
use crate::{parts::formats, state::Page, text::t, ui::*};

const PLATFORMS: [Format; 15] = [
    Format::Facebook,
    Format::Messenger,
    Format::Instagram,
    Format::Threads,
    Format::X,
    Format::TikTok,
    Format::WhatsApp,
    Format::Telegram,
    Format::Reddit,
    Format::Discord,
    Format::Bluesky,
    Format::Mastodon,
    Format::DayOne,
    Format::Daylio,
    Format::Table,
];

pub fn view() -> Vec<AnyView> {
    let platforms = PLATFORMS
        .map(|format| block("platform", vec![subheading(formats::name(format)), p("", formats::steps(format))]));
    let print = button("primary", t("export.print"), || drop(window().print()));
    vec![
        title(t("export.title")),
        p("lede", t("export.lede")),
        block("actions", vec![print, link("secondary", t("export.back"), Page::Start)]),
        section("card", t("export.before"), vec![points(&["export.early", "export.move", "export.keep"])]),
        section(
            "card",
            t("export.platforms"),
            vec![block("platforms", platforms.into()), p("muted", t("export.menus"))],
        ),
    ]
}
