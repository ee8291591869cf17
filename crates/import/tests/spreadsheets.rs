//! Tables of posts, as people type and save them.

mod common;

use common::*;
use tala_core::import::{DateOrder, Notice, Options, Question, Source};

fn posts(name: &str, table: &str) -> Vec<String> {
    shown(&source(&file(name, table), &manila()).posts)
}

fn not_read(count: usize, example: &str) -> Notice {
    Notice::NotRead { count, example: example.into() }
}

/// Each sheet is a name, and its rows as CSV.
fn workbook(sheets: &[(&str, &str)]) -> Source {
    let (mut parts, mut list, mut links) = (unzip(fixture("workbook").remove(0).1), String::new(), String::new());
    parts.retain(|(name, _)| !name.contains("workbook.xml"));
    for (name, rows) in sheets {
        let cell = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
        let row = |row: &str| format!("<row>{}</row>", row.split(',').map(cell).collect::<String>());
        let sheet =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(rows.lines().map(row)));
        parts.extend(file(&format!("xl/worksheets/{name}.xml"), sheet));
        list += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &format!(r#"<Relationship Id="{name}" Type="{WORKSHEET}" Target="worksheets/{name}.xml"/>"#);
    }
    const WORKSHEET: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
    parts.extend(file("xl/workbook.xml", format!("<workbook><sheets>{list}</sheets></workbook>")));
    parts.extend(file("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")));
    source(&file("a.xlsx", zip(&parts, zip::CompressionMethod::Stored)), &manila())
}

#[test]
fn a_table_with_no_header_keeps_its_first_row() {
    let table = file("t.csv", "2024-03-05,so tired\n2024-03-06,a bit better\n");
    assert_eq!(shown(&source(&table, &manila()).posts), ["2024-03-05|so tired", "2024-03-06|a bit better"]);
}

#[test]
fn text_that_mentions_a_note_and_a_date_is_not_a_table() {
    assert_eq!(source(&file("t.txt", "Mood: bad\nNote: tired, date night\n"), &manila()).posts.len(), 2);
}

#[test]
fn a_table_reads_times_as_people_spell_them() {
    for (written, read) in [
        ("2024-03-04T18:15:00Z", "2024-03-05 02:15+08"),
        ("2024-03-04 23:45:00 +0530", "2024-03-05 02:15+08"),
        ("Mon, 04 Mar 2024 18:15:00 GMT", "2024-03-05 02:15+08"),
        ("Tue Mar 05 2024 02:15:00 GMT+0800 (Philippine Standard Time)", "2024-03-05 02:15+08"),
        ("1709576100000", "2024-03-05 02:15+08"),
        ("2024/3/5 2:15", "2024-03-05 02:15"),
        ("Marso 5, 2024 nang 2:15 AM", "2024-03-05 02:15"),
        ("5th March 2024, 2pm", "2024-03-05 14:00"),
        ("Marso 5, 2024 9:15 ng gabi", "2024-03-05 21:15"),
        ("Marso 5, 2024 12:30 ng gabi", "2024-03-05 00:30"),
        ("Marso 5, 2024 2 ng madaling araw", "2024-03-05 02:00"),
        ("Marso 5, 2024 12:10 ng tanghali", "2024-03-05 12:10"),
        ("March\u{a0}5,\u{a0}2024", "2024-03-05"),
        ("2024-03-04T13:15-05:00", "2024-03-05 02:15+08"),
        ("2024-03-04 13:15:00-05:00", "2024-03-05 02:15+08"),
        ("25-03-24 02:15:00", "2024-03-25 02:15"),
        ("45356.09375", "2024-03-05 02:15"),
        ("05-Mar-24", "2024-03-05"),
        ("3/25/2024", "2024-03-25"),
        ("4/4/24", "2024-04-04"),
    ] {
        let table = file("t.csv", format!("when,text\n\"{written}\",hi\n"));
        assert_eq!(shown(&source(&table, &manila()).posts), [format!("{read}|hi")], "{written}");
    }
}

#[test]
fn a_table_asks_where_its_columns_are_unclear() {
    let table = file("t.csv", "start,end,question,answer\n2024-03-05,2024-03-06,how are you,so tired\n");
    assert!(matches!(question(&table, &manila()), Question::TextColumn { columns } if columns.len() == 4));
    let options = Options { text_columns: vec!["Answer".into()], ..manila() };
    assert!(matches!(question(&table, &options), Question::TimeColumn { columns } if columns.len() == 2));
    let options = Options { time_columns: vec!["end".into()], ..options };
    assert_eq!(shown(&source(&table, &options).posts), ["2024-03-06|so tired"]);

    let table = file("t.csv", "user,text\nana,mine\nben,his\n");
    assert!(matches!(question(&table, &manila()), Question::Author { .. }));
    assert_eq!(source(&table, &Options { ignored_columns: vec!["user".into()], ..manila() }).posts.len(), 2);
}

#[test]
fn commas_typed_in_a_table_with_no_header_lose_no_row_and_no_word() {
    let dated = "My posts\n2024-03-05,so tired\n2024-03-06,better now, really\n2024-03-07,up late, again\n";
    let expected = ["2024-03-05|so tired", "2024-03-06|better now, really", "2024-03-07|up late, again"];
    assert_eq!(posts("t.csv", dated), expected);
    assert_eq!(posts("t.csv", &dated.replace("2024-03-05,so tired\n", "")), expected[1..]);
    let lines = ["I am so very tired", "I did not sleep at all, again", "rain, rain"];
    assert_eq!(posts("t.csv", &lines.join("\n")), lines.map(|line| format!("|{line}")));
}

#[test]
fn a_dated_row_is_never_the_header() {
    let expected = ["2024-03-05|so tired", "2024-03-06|a bit better"];
    assert_eq!(posts("t.csv", "2024-03-05,note,so tired\n2024-03-06,post,a bit better\n"), expected);
    let table = "on,kind,part,text\n2024-03-05,post,night,so tired\n2024-03-06,note,day,a bit better\n";
    assert_eq!(posts("t.csv", table), expected);
}

#[test]
fn spaces_before_quotation_marks_in_every_row() {
    assert_eq!(posts("t.csv", "id, text\n1, \"a, b\"\n2, \"c, d\"\n3, \"e\"\n"), ["|a, b", "|c, d", "|e"]);
}

#[test]
fn bare_dates_saved_as_midnight_are_not_posts_at_night() {
    let table = "date,text\n2024-03-05 00:00:00,a\n2024-03-06 00:00:00,b\n2024-03-07 21:30:00,c\n";
    assert_eq!(posts("t.csv", table), ["2024-03-05|a", "2024-03-06|b", "2024-03-07 21:30|c"]);
    let hourly: String = (0..48).map(|hour| format!("2024-03-0{} {}:00,a\n", 5 + hour / 24, hour % 24)).collect();
    assert_eq!(posts("t.csv", &format!("date,text\n{hourly}"))[24], "2024-03-06 00:00|a");
}

#[test]
fn a_time_that_a_spreadsheet_rounded_is_not_believed() {
    let table = file("t.csv", "timestamp,text\n1.71E+12,hi\n");
    assert!(matches!(question(&table, &manila()), Question::TimeColumn { .. }));
    assert_eq!(shown(&source(&table, &Options { time_columns: vec!["timestamp".into()], ..manila() }).posts), ["|hi"]);
}

#[test]
fn replies_inside_a_lone_post_are_not_the_persons() {
    assert_eq!(posts("t.json", r#"{"text": "mine", "replies": [{"text": "his"}]}"#), ["|mine"]);
    assert_eq!(posts("t.json", r#"{"note": "saved today", "posts": [{"text": "mine"}]}"#), ["|mine"]);
}

#[test]
fn a_second_list_in_json_is_named() {
    let lists = r#"{"liked": [{"text": "his"}, {"text": "hers"}], "own": [{"text": "mine", "id": 1, "tags": ["a"]}]}"#;
    let source = source(&file("t.json", lists), &manila());
    assert_eq!(shown(&source.posts), ["|mine"]);
    assert!(source.receipt.notices.contains(&not_read(1, "liked")));
}

#[test]
fn sheets_are_read_if_alike_and_named_if_not() {
    let source = workbook(&[
        ("March", "Date,Text\n2024-03-05,so tired"),
        ("April", "text,mood,date\nbetter now,4,2024-04-05"),
        ("Costs", "item,price\nrice,50"),
        ("Blank", ""),
    ]);
    assert_eq!(shown(&source.posts), ["2024-03-05|so tired", "2024-04-05|better now"]);
    assert!(source.receipt.notices.contains(&not_read(1, "Costs")));
}

#[test]
fn a_title_may_be_a_name_for_text() {
    let table = file("t.csv", "Journal\n\nDate,What is on my mind today\n3/25/2024,so tired\n");
    let options = Options { text_columns: vec!["what is on my mind today".into()], ..manila() };
    assert!(matches!(question(&table, &manila()), Question::TextColumn { columns } if columns.len() == 2));
    assert_eq!(shown(&source(&table, &options).posts), ["2024-03-25|so tired"]);
}

#[test]
fn dates_that_may_start_with_their_year_are_asked_about() {
    let table = file("t.csv", "date,text\n24/04/16,b\n24/03/15,a\n24/03/30,c\n");
    let choices = [DateOrder::DayFirst, DateOrder::YearFirst];
    assert!(matches!(question(&table, &manila()), Question::DateOrder { choices: asked, .. } if asked == choices));
    let options = Options { date_order: Some(DateOrder::YearFirst), ..manila() };
    assert_eq!(shown(&source(&table, &options).posts)[0], "2024-04-16|b");
    assert_eq!(posts("t.csv", "date,text\n25/03/24,a\n15/03/23,b\n"), ["2024-03-25|a", "2023-03-15|b"]);
}

#[test]
fn authors_under_other_names_or_in_objects_are_told_apart() {
    let nested =
        r#"[{"text": "mine", "user": {"screen_name": "ana"}}, {"text": "his", "user": {"screen_name": "ben"}}]"#;
    for table in [file("t.json", nested), file("t.csv", "Posted by,text\nana,mine\nben,his\n")] {
        assert!(matches!(question(&table, &manila()), Question::Author { authors } if authors.len() == 2));
        assert_eq!(shown(&source(&table, &by("ana")).posts), ["|mine"]);
    }
}
