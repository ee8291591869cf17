//! The strict reader: every row in order, or the line that is wrong.

use std::io::Write;

use tala_core::import::Fault;
use tala_import::table;

fn texts(bytes: impl AsRef<[u8]>) -> Vec<(u64, String)> {
    let rows = table::read("t", bytes.as_ref(), &["text"]).unwrap();
    rows.iter().map(|row| (row.line, row.text("text").into_owned())).collect()
}

fn at(rows: &[(u64, &str)]) -> Vec<(u64, String)> {
    rows.iter().map(|&(line, text)| (line, text.to_owned())).collect()
}

fn fault(text: &str) -> Fault {
    table::read("t", text.as_bytes(), &["text"]).unwrap_err().fault
}

#[test]
fn rows_keep_their_order_their_lines_and_their_empty_text() {
    let expected = at(&[(2, "a\nb"), (5, ""), (6, "c")]);
    assert_eq!(texts("id,text\n1,\"a\nb\"\n\n2,\n3,c"), expected);
    assert_eq!(texts("id\tTEXT\r\n1\t\"a\nb\"\r\n\t\r\n2\t\r\n3\tc\r\n"), expected);
    assert_eq!(texts("\n{\"text\":\"a\\nb\"}\n\n\n{\"text\":null}\n{\"id\":3,\"Text\":\"c\"}\n"), expected);
    assert_eq!(texts("[\n{\"text\":\n\"a\\nb\"\n},\n{\"text\":\"\"},\n{\"text\":\"c\"}]"), expected);
    assert_eq!(texts("{\"posts\": [\n{\"text\":\"a\\nb\"},\n\n\n{\"text\":\"\"},\n{\"text\":\"c\"}\n]}"), expected);
}

#[test]
fn small_tables() {
    assert_eq!(texts("{\"text\":\"one\",\"evidence\":[{\"passage\":\"x\"}]}\n"), at(&[(1, "one")]));
    assert_eq!(texts("text\nwell, no; yes\n\"\"\n"), at(&[(2, "well, no; yes"), (3, "")]));
    assert_eq!(texts("My posts\n\nid; Text \n1;hi, you\n"), at(&[(4, "hi, you")]));
    assert_eq!(texts("id, text\n1, \"a, b\"\n"), at(&[(2, "a, b")]));
    assert_eq!(texts("# saved today\n{\"text\":\"a\"}\n"), at(&[(2, "a")]));
    for nothing in ["", "[]", "id,text\n"] {
        assert_eq!(texts(nothing), []);
    }
}

#[test]
fn a_markdown_fence_is_not_a_row() {
    assert_eq!(texts("```csv\nid,text\n1,a\n```\n"), at(&[(3, "a")]));
    assert_eq!(texts("```text\ntext\na\n```"), at(&[(3, "a")]));
    assert_eq!(texts("Here:\n\n```\ntext\n\"a\n```\nb\"\n```\n\nThat is all, really.\n"), at(&[(5, "a\n```\nb")]));
    assert_eq!(texts("text\n```\na\n"), at(&[(2, "```"), (3, "a")]));
    assert_eq!(texts("|id|text|\n|---|:--|\n|1|a|\n"), at(&[(3, "a")]));
}

#[test]
fn gzip_and_encodings() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all("\u{feff}text\nNiño can’t\n".as_bytes()).unwrap();
    let utf16: Vec<u8> = "\u{feff}text\nNiño can’t\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip.finish().unwrap(), utf16, b"text\nNi\xf1o can\x92t\n".to_vec()] {
        assert_eq!(texts(bytes), at(&[(2, "Niño can’t")]));
    }
    for padding in (0..70).chain([100_000]) {
        let start = format!("text\n{}\n", "a".repeat(padding + 1)).into_bytes();
        for end in ["Niño can’t".as_bytes(), b"Ni\xf1o can\x92t"] {
            assert_eq!(texts([&start, end].concat())[1].1, "Niño can’t", "after {padding}");
        }
    }
}

#[test]
fn numbers_are_finite_and_unambiguous() {
    let file = "id;n\n1;1.5\n2;-2,25\n3;0,935\n4;1,234\n5;1,234.5\n6;inf\n7;NaN\n";
    let numbers: Vec<_> =
        table::read("t", file.as_bytes(), &["n"]).unwrap().iter().map(|row| row.number("n")).collect();
    assert_eq!(numbers, [Some(1.5), Some(-2.25), Some(0.935), None, None, None, None]);
}

#[test]
fn lists_are_arrays_or_text() {
    let csv = "text,symptoms\na,sleep; pain\nb,\"['sleep', 'pain']\"\n";
    for file in [csv, r#"{"text":"a","symptoms":["sleep","pain"]}"#] {
        let rows = table::read("t", file.as_bytes(), &["text"]).unwrap();
        assert!(!rows.is_empty() && rows.iter().all(|row| row.list("symptoms") == ["sleep", "pain"]));
    }
}

#[test]
fn a_malformed_row_names_its_line() {
    assert_eq!(fault("{\"text\":\"a\"}\n{\"text\":\n{\"text\":\"c\"}\n"), Fault::BadJson { line: 2 });
    assert_eq!(fault("{\"text\":\"a\"}\n7\n"), Fault::NotAnObject { line: 2 });
    assert_eq!(fault("{\"text\":\"a\"}\n{\"id\":1}\n"), Fault::MissingColumn { line: 2, column: "text".into() });
    assert_eq!(fault("id,text\n1,\"a\n2,b\n3,\"c\n"), Fault::OpenQuote { line: 2 });
    assert_eq!(fault("id,text\n1,a\n2,b,c\n"), Fault::ExtraCells { line: 3 });
    assert_eq!(fault("id,text\n1,\"a\n2,b\n3,c\n"), Fault::OpenQuote { line: 2 });
}
