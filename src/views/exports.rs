//! How to get an export from each platform. It prints as a handout.

use leptos::prelude::*;
use tala_core::import::Format;

use super::link;
use crate::{parts::receipt::format_name, state::Page, text::t, ui::*};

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

pub fn steps(format: Format) -> &'static str {
    t(match format {
        Format::Facebook => "export.facebook",
        Format::Messenger => "export.messenger",
        Format::Instagram => "export.instagram",
        Format::Threads => "export.threads",
        Format::X => "export.x",
        Format::TikTok => "export.tiktok",
        Format::WhatsApp => "export.whatsapp",
        Format::Telegram => "export.telegram",
        Format::Reddit => "export.reddit",
        Format::Discord => "export.discord",
        Format::Bluesky => "export.bluesky",
        Format::Mastodon => "export.mastodon",
        Format::DayOne => "export.day_one",
        Format::Daylio => "export.daylio",
        Format::Table => "export.table",
        Format::Text | Format::XPage | Format::FacebookPage => "export.text",
    })
}

pub fn view() -> Vec<AnyView> {
    let platforms =
        PLATFORMS.map(|format| block("platform", vec![subheading(format_name(format)), p("", steps(format))]));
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
