//! Formats in words: their names, how to export each, and why a file could not be read.

use tala_core::import::{Fault, Format, MAX_POSTS};

use crate::text::{t, tf, tn};

pub fn name(format: Format) -> String {
    match format {
        Format::Table => t("receipt.table").into(),
        Format::Text => t("receipt.text").into(),
        Format::XPage => tf("receipt.copied", &[("site", &Format::X)]),
        Format::FacebookPage => tf("receipt.copied", &[("site", &Format::Facebook)]),
        named => named.to_string(),
    }
}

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

pub fn fault(fault: &Fault) -> String {
    let advised = |key, format| format!("{} {}", tf(key, &[("format", &name(format))]), steps(format));
    let key = match fault {
        Fault::WrongForm(format) => return advised("fault.wrong_form", *format),
        Fault::NoPosts { format, .. } => return advised("fault.no_posts", *format),
        Fault::BadJson { line } | Fault::NotAnObject { line } => return tf("fault.bad_json", &[("line", line)]),
        Fault::OpenQuote { line } => return tf("fault.open_quote", &[("line", line)]),
        Fault::ExtraCells { line } => return tf("fault.extra_cells", &[("line", line)]),
        Fault::MissingColumn { line, column } => {
            return tf("fault.missing_column", &[("line", line), ("column", column)]);
        }
        Fault::TooManyPosts => return tn("fault.too_many_posts", MAX_POSTS, &[]),
        Fault::Unreadable(cause) => return tf("fault.unreadable", &[("cause", cause)]),
        Fault::Empty => "fault.empty",
        Fault::Unknown => "fault.unknown",
        Fault::Truncated => "fault.truncated",
        Fault::Damaged => "fault.damaged",
        Fault::Encrypted => "fault.encrypted",
        Fault::OldOrLockedOffice => "fault.office",
        Fault::OtherArchive => "fault.other_archive",
        Fault::NestedArchive => "fault.nested_archive",
        Fault::NothingInside => "fault.nothing_inside",
        Fault::TooMuchText => "fault.too_much_text",
        Fault::RecordTooLarge => "fault.record_too_large",
        Fault::TooDeep => "fault.too_deep",
        Fault::TooCompressed => "fault.too_compressed",
    };
    t(key).into()
}
