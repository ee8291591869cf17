//! Merging, narrowing and changing the zone.

mod common;

use common::*;
use tala_core::import::{DateRange, Skip, Source, Timeline};
use tala_import::Zone;

fn sources(texts: &[&str]) -> Vec<Source> {
    texts.iter().map(|text| tala_import::paste(text, &manila(), now()).unwrap().source).collect()
}

fn merged(texts: &[&str]) -> Vec<String> {
    let sources = sources(texts);
    shown(Timeline::merge(&sources).posts(&sources))
}

#[test]
fn the_most_exact_copy_stays() {
    let copies =
        ["tired", "2024-03-05 tired", "2024-03-05 02:15 tired", "2024-03-04T18:15:40Z tired https://a.invalid"];
    assert_eq!(merged(&copies), ["2024-03-05 02:15|tired"]);
}

#[test]
fn words_written_twice_stay_twice() {
    let twice = "2024-03-05 02:15 ok\n2024-03-05 02:15 ok\nhm\nhm";
    assert_eq!(merged(&[twice, twice, "2024-03-05 ok"]), ["2024-03-05 02:15|ok", "2024-03-05 02:15|ok", "|hm", "|hm"]);
    assert_eq!(merged(&["2024-03-05 02:15 ok", "2024-03-05 09:00 ok", "2024-03-04 ok"]).len(), 3);
}

#[test]
fn any_export_merged_with_itself_is_unchanged() {
    for name in fixture_names() {
        let once = import(&fixture(&name), &by("Ana")).sources;
        let twice = [once.clone(), once.clone()].concat();
        assert_eq!(shown(Timeline::merge(&twice).posts(&twice)), shown(Timeline::merge(&once).posts(&once)), "{name}");
    }
}

#[test]
fn a_file_brought_twice_counts_once() {
    let source = source(&[fixture("messenger"), fixture("messenger")].concat(), &by("Ana"));
    assert_eq!((source.posts.len(), source.receipt.skipped[&Skip::Duplicate]), (2, 2));
}

#[test]
fn narrowing_includes_both_ends_and_no_undated_post() {
    let sources = sources(&["2024-03-04 a\n2024-03-05 b\n2024-03-06 23:59 c\n2024-03-07 d\ne"]);
    let range = DateRange { from: "2024-03-05".parse().ok(), to: "2024-03-06".parse().ok() };
    let timeline = Timeline::merge(&sources);
    assert_eq!(shown(timeline.narrowed(&sources, range).posts(&sources)), ["2024-03-05|b", "2024-03-06 23:59|c"]);
    assert_eq!(timeline.narrowed(&sources, DateRange::default()), timeline);
}

#[test]
fn a_new_zone_moves_instants_and_nothing_else() {
    let mut source = sources(&["2024-03-04T18:15Z a\n2024-07-04T18:15Z b\n2024-03-05 02:15 c\n2024-03-05 d"]).remove(0);
    "america/new_york".parse::<Zone>().unwrap().apply(&mut source);
    assert_eq!(
        shown(&source.posts),
        ["2024-03-04 13:15-05|a", "2024-07-04 14:15-04|b", "2024-03-05 02:15|c", "2024-03-05|d"]
    );
    assert_eq!(source.receipt.dates.unwrap().0.to_string(), "2024-03-04");
    assert_eq!(source.receipt.zone, "America/New_York");
}

#[test]
fn a_clock_time_that_a_zone_skipped_keeps_its_hour() {
    let moment = "America/New_York".parse::<Zone>().unwrap().moment("2024-03-10T02:30:00".parse().unwrap());
    assert_eq!(moment.unwrap().to_rfc3339(), "2024-03-10T02:30:00-05:00");
}
