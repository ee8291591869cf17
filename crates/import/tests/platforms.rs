//! Each platform's invented export gives the person's own words at the right hour, and accounts for the rest.

mod common;

use common::*;
use tala_core::import::Skip::*;
use tala_core::import::{Author, DateOrder, Format, Notice, Options, Question, Skip, Source, Timeline};

#[track_caller]
fn check(name: &str, options: &Options, format: Format, posts: &[&str], skipped: &[(Skip, usize)]) -> Source {
    let sources = [source(&fixture(name), options)];
    assert_eq!(shown(Timeline::merge(&sources).posts(&sources)), posts);
    let [source] = sources;
    assert_eq!((source.receipt.format, source.receipt.kept), (format, posts.len()));
    assert_eq!(source.receipt.skipped, skipped.iter().copied().collect());
    source
}

#[test]
fn x() {
    let posts = [
        "2024-03-05 02:15+08|@ben_demo gising pa & may pasok &lt; <3",
        "2024-03-05 02:17+08|so tired",
        "2024-03-05 02:18+08|This week was long, and so is this post",
        "2024-03-05 02:19+08|second part",
        "|before X was",
    ];
    let skipped = [(Repost, 1), (NoText, 1), (EarlierVersion, 1), (Duplicate, 2), (BadRecord, 2)];
    let receipt = check("x", &manila(), Format::X, &posts, &skipped).receipt;
    assert_eq!(receipt.author.as_deref(), Some("@ana_demo"));
    assert!(receipt.notices.contains(&Notice::PrivateFiles { count: 1 }));
    assert!(receipt.notices.contains(&Notice::FirstBadRecord { file: "x/data/tweets.js".into(), line: 8 }));

    let posts = ["2009-05-01|first post", "2009-05-03 02:15+08|with an hour"];
    check("x_2012", &manila(), Format::X, &posts, &[(Duplicate, 1)]);
}

#[test]
fn x_keeps_real_midnights_and_drops_quoted_words() {
    let tweet = |day, text| format!(r#"{{"full_text": "{text}", "created_at": "2024-03-0{day}T00:00:00Z"}}"#);
    let tweets = [tweet(5, "so true RT @ben_demo: his words"), tweet(6, "please RT @ben_demo, and START @ten: sharp")];
    let archive = file("tweets.js", format!("window.YTD.tweets.part0 = [{}]", tweets.join(",")));
    let posts = ["2024-03-05 08:00+08|so true", "2024-03-06 08:00+08|please RT @ben_demo, and START @ten: sharp"];
    assert_eq!(shown(&source(&archive, &manila()).posts), posts);
}

#[test]
fn x_private_messages_are_the_owners_only() {
    let posts = shown(&source(&fixture("x"), &Options { private_messages: true, ..manila() }).posts).join("\n");
    assert!(posts.contains("just between us") && !posts.contains("of course"));
}

#[test]
fn facebook() {
    let posts = [
        "2024-03-05 02:15+08|can’t sleep 😔 Ben Demo",
        "2024-03-05 02:16+08|the sea\na boat",
        "2024-03-05 02:17+08|same here, Niño",
        "2024-03-05 02:18+08|hello group",
    ];
    let source = check("facebook", &manila(), Format::Facebook, &posts, &[(NoText, 1)]);
    assert_eq!(source.receipt.notices, [Notice::PrivateFiles { count: 1 }]);
}

#[test]
fn facebook_html_has_hours_only_in_a_known_zone() {
    let posts = ["2024-03-05|can't sleep\n<b>again", "2024-03-06|me too"];
    let source = check("facebook_html", &manila(), Format::Facebook, &posts, &[]);
    assert!(matches!(source.receipt.notices[..], [Notice::HoursUncertain { .. }]));

    let pacific = Options { html_zone: Some("America/Los_Angeles".into()), ..manila() };
    let posts = ["2024-03-05 18:15+08|can't sleep\n<b>again", "2024-03-07 04:05+08|me too"];
    check("facebook_html", &pacific, Format::Facebook, &posts, &[]);
}

#[test]
fn messenger_in_an_archive_is_read_on_request() {
    let mut files = fixture("facebook");
    files.retain(|(path, _)| path.contains("/messages/"));
    assert_eq!(question(&files, &manila()), Question::PrivateMessages);
    let source = source(&files, &Options { private_messages: true, ..by("ana peña") });
    assert_eq!(shown(&source.posts), ["2024-03-05 02:19+08|kumusta"]);
    assert_eq!(source.receipt.skipped, [(OtherAuthor, 1), (System, 2), (Deleted, 1)].into());
}

#[test]
fn a_chat_needs_an_author_who_is_in_it() {
    let authors = vec![Author { name: "Ana".into(), posts: 2 }, Author { name: "Ben".into(), posts: 1 }];
    for options in [manila(), by("Cara")] {
        assert_eq!(question(&fixture("messenger"), &options), Question::Author { authors: authors.clone() });
    }
    check("messenger", &by("Ana"), Format::Messenger, &["2024-03-05 02:15+08|ok"; 2], &[(OtherAuthor, 1)]);
}

#[test]
fn instagram_and_threads() {
    let sources = import(&fixture("instagram"), &manila()).sources;
    let formats: Vec<_> = sources.iter().map(|source| (source.receipt.format, source.receipt.kept)).collect();
    assert_eq!(formats, [(Format::Instagram, 4), (Format::Threads, 1)]);
    let texts = ["15+08|one photo ñ", "16+08|two photos", "17+08|a story", "18+08|mooi", "19+08|a thread"];
    assert_eq!(shown(Timeline::merge(&sources).posts(&sources)), texts.map(|rest| format!("2024-03-05 02:{rest}")));
}

#[test]
fn reddit() {
    let posts = ["2024-03-05 02:15+08|Awake\nstill up,\nand she said \"rest\"", "2024-03-05 02:16+08|my_words\n>_<"];
    check("reddit", &manila(), Format::Reddit, &posts, &[(Quote, 1), (Deleted, 1)]);
}

#[test]
fn mastodon() {
    let posts = ["2024-03-05 02:15+08|low mood\ncan't sleep\nagain\nstill"];
    check("mastodon", &manila(), Format::Mastodon, &posts, &[(Repost, 1), (Private, 1)]);
}

#[test]
fn bluesky() {
    let posts = ["2024-03-05 02:15+08|gising pa rin, at wala pang antok"];
    check("bluesky", &manila(), Format::Bluesky, &posts, &[(Repost, 1)]);
}

#[test]
fn whatsapp() {
    let posts = ["2024-03-05 02:15|gising pa ako\nnote: second line", "2024-03-13 12:06|lunch"];
    let skipped = [(OtherAuthor, 1), (System, 1), (NoText, 1), (Deleted, 1)];
    check("whatsapp_android", &by("Ana"), Format::WhatsApp, &posts, &skipped);

    let choices = vec![DateOrder::DayFirst, DateOrder::MonthFirst];
    let asked = Question::DateOrder { line: 1, example: "05/03/2024, 02:14:00".into(), choices };
    assert_eq!(question(&fixture("whatsapp_ios"), &by("Ana")), asked);
    let options = Options { date_order: Some(DateOrder::DayFirst), ..by("Ana") };
    let skipped = [(OtherAuthor, 1), (System, 1), (NoText, 1)];
    check("whatsapp_ios", &options, Format::WhatsApp, &["2024-03-05 02:15|gising pa ako"], &skipped);
}

#[test]
fn the_only_writer_in_a_chat_may_be_the_other_person() {
    let chat = |writer| file("WhatsApp Chat with Ben.txt", format!("3/25/24, 2:15 AM - {writer}: hello"));
    assert!(matches!(question(&chat("Ben"), &manila()), Question::Author { .. }));
    assert_eq!(source(&chat("Ana"), &manila()).posts.len(), 1);
}

#[test]
fn whatsapp_dates_run_forward() {
    let chat =
        |dates: &[&str]| file("chat.txt", dates.iter().map(|date| format!("{date} - Ana: hi\n")).collect::<String>());
    let last = |dates: &[&str]| shown(&source(&chat(dates), &manila()).posts).pop().unwrap();
    assert_eq!(last(&["12/1/24, 1:00 p.\u{a0}m.", "2/3/24, 12:30 a.\u{a0}m."]), "2024-03-02 00:30|hi");
    assert_eq!(last(&["1/12/24 13.00", "3/2/24 13.05"]), "2024-03-02 13:05|hi");
    assert_eq!(last(&["2024. 3. 5. 오후 2:15"]), "2024-03-05 14:15|hi");
    let year_first = chat(&["24/03/15, 10:00", "24/03/16, 10:00"]);
    assert!(
        matches!(question(&year_first, &manila()), Question::DateOrder { choices, .. } if choices.contains(&DateOrder::YearFirst))
    );
}

#[test]
fn telegram_knows_its_owner_from_a_namesake() {
    let skipped = [(OtherAuthor, 1), (Forwarded, 1), (System, 1)];
    check("telegram", &manila(), Format::Telegram, &["2024-03-05 02:15+08|sobrang pagod ko"], &skipped);
}

#[test]
fn discord() {
    let posts = ["2024-03-05 02:15+08|still up <3", "2024-03-05 02:16+08|older"];
    check("discord", &manila(), Format::Discord, &posts, &[(NoText, 1)]);
}

#[test]
fn tiktok() {
    let first = "2024-03-05 02:15+08|me every night";
    check("tiktok", &manila(), Format::TikTok, &[first, "2024-03-05 02:16+08|my video"], &[(NoText, 1), (Private, 1)]);
    check("tiktok_text", &manila(), Format::TikTok, &[first, "2024-03-05 02:16+08|two\nlines"], &[]);
}

#[test]
fn day_one_keeps_each_entry_in_its_own_zone() {
    let posts = ["2024-03-04 22:15+04|Can't sleep. Too self-conscious.", "2024-03-06|All day"];
    check("day_one", &manila(), Format::DayOne, &posts, &[(NoText, 1)]);
    check("day_one", &Options::default(), Format::DayOne, &posts, &[(NoText, 1)]);
}

#[test]
fn daylio() {
    check("daylio", &manila(), Format::Daylio, &["2024-03-05 02:15|Awake\nAgain </3\nLong day."], &[(NoText, 1)]);
}

#[test]
fn tables() {
    let posts = ["2024-03-05 02:15|gising pa; ako", "2024-03-13|no hour", "2024-03-15 23:00|after it", "|no date"];
    let notices = check("table", &manila(), Format::Table, &posts, &[(BadRecord, 1)]).receipt.notices;
    assert!(notices.contains(&Notice::TimesNotRead { count: 1, example: "soon".into() }));
    let posts = ["2024-03-05 02:15+08|one", "2024-03-05 09:00+08|two"];
    check("json_lines", &manila(), Format::Table, &posts, &[(BadRecord, 1)]);
    check("workbook", &manila(), Format::Table, &["2024-03-05 02:15|gising pa", "2024-03-06|a date only"], &[]);
}
