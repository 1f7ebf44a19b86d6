use std::rc::Rc;

use forecheck_schema::{ErrorKind, Result, Spec};
use forecheck_table::{Files, Table};

use super::{format_table, get_line_numbers, get_note_line_numbers, read_files};
use crate::common::get_error_kind;

fn join_tables(left: &str, right: &str) -> Result<Rc<Table>> {
    read_files(
        &[("a.csv", left.as_bytes()), ("in/b.csv", right.as_bytes())],
        r#"{"join": "b.csv"}"#,
    )
}

#[test]
fn all_encodings_decode_to_same_text() {
    let text = "Équipe;Probabilité\nNîmes;0,25\nSète;0,8\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(text).0] {
        let table = read_files(&[("f", bytes)], "{}").unwrap();
        assert_eq!(format_table(&table), "Équipe|Probabilité / Nîmes|0,25 / Sète|0,8");
    }
}

#[test]
fn files_with_same_columns_concatenate_in_any_column_order() {
    let table = read_files(&[("a", b"p,y\n0.7,1\n"), ("b", b"Title\nY;P\n0;0,2\n")], "{}").unwrap();
    assert_eq!(format_table(&table), "p|y|file / 0.7|1|a / 0,2|0|b");
    assert_eq!(get_line_numbers(&table), [2, 3]);
}

#[test]
fn different_headers_suggest_join() {
    let error = read_files(&[("a", b"id,p\nx,0.7\n"), ("b", b"id,y\nx,1\n")], "{}").unwrap_err();
    assert_eq!(error.0.kind, ErrorKind::Prompt);
    assert_eq!(error.0.choices[0].spec.join.as_deref(), Some("b"));
}

#[test]
fn join_matches_by_value_and_keeps_unmatched_rows() {
    let left =
        "Race ID,day,seat,p,y\naz,2024-03-25,1,0.7,\nOH,2024-03-25,,0.2,\nTX,2024-03-25,1,0.4,\n";
    let right = "race_id,Day,seat,y\nOH,25/03/2024,,0\nAZ,25 Mar 2024,1.0,1\nNY,25/03/2024,1,1\n";
    let table = join_tables(left, right).unwrap();
    assert_eq!(
        table.find_column("y").unwrap().get_numbers().values.iter().take(2).collect::<Vec<_>>(),
        [1.0, 0.0]
    );
    assert_eq!(table.find_column("y").unwrap().get_cell(2), "");
    assert_eq!(get_note_line_numbers(&table, "join-unmatched"), [4]);
    assert_eq!(get_note_line_numbers(&table, "join-unused"), [4]);
}

#[test]
fn duplicate_join_keys_add_no_rows_and_conflicts_are_blank() {
    let table = join_tables("id,p\na,0.7\nb,0.2\n", "id,y\na,1\nb,1\na,1.0\nb,0\n").unwrap();
    assert_eq!(format_table(&table), "id|p|y / a|0.7|1 / b|0.2|");
    assert_eq!(get_note_line_numbers(&table, "join-repeated"), [4]);
    assert_eq!(get_note_line_numbers(&table, "join-conflict"), [5]);
}

#[test]
fn mismatched_shared_column_suggests_join_on() {
    let (left, right) = ("id,date,p\na,2024-01-01,0.7\n", "id,date,y\na,2024-06-01,1\n");
    assert_eq!(join_tables(left, right).unwrap_err().0.choices[0].spec.join_on, ["id"]);
    let files = [("a", left.as_bytes()), ("b", right.as_bytes())];
    let table = read_files(&files, r#"{"join": "b", "join_on": "id"}"#).unwrap();
    assert_eq!(format_table(&table), "id|date|p|date (2)|y / a|2024-01-01|0.7|2024-06-01|1");
}

#[test]
fn join_without_matches_is_rejected() {
    assert_eq!(get_error_kind(join_tables("id,p\na,0.7\n", "key,y\na,1\n")), ErrorKind::NoJoinKey);
    assert_eq!(get_error_kind(join_tables("id,p\na,0.7\n", "id,y\nb,1\n")), ErrorKind::NoJoinMatch);
}

#[test]
fn workbooks_keep_their_values_and_row_numbers() {
    let workbooks: [&[u8]; 3] = [
        include_bytes!("../../fixtures/book.xlsx"),
        include_bytes!("../../fixtures/book.xls"),
        include_bytes!("../../fixtures/book.ods"),
    ];
    for workbook in workbooks {
        let table = read_files(&[("book", workbook)], r#"{"join": "Results"}"#).unwrap();
        let expected = "id|day|p|won / a, \"b\"|2024-03-25|0.123456789012345|TRUE / Nîmes|2024-03-26|0.5|FALSE";
        assert_eq!(format_table(&table), expected);
        assert_eq!(get_line_numbers(&table), [4, 5]);
        let error = read_files(&[("book", workbook)], r#"{"sheet": "Empty"}"#).unwrap_err();
        assert_eq!(error.0.choices.len(), 3);
    }
}

#[test]
fn sheets_with_the_first_header_are_stacked_and_others_are_suggested() {
    let mut files = Files::default();
    for (sheet, text) in [
        ("About", "Our forecasts\n"),
        ("2023", "p,y\n0.7,1\n"),
        ("2024", "p,y\n0.2,0\n"),
        ("Odds", "a,b\n2,3\n"),
    ] {
        files.add_text("book", Some(sheet), text.as_bytes(), None).unwrap();
    }
    assert_eq!(files.list_sheet_names(), ["About", "2023", "2024", "Odds"]);
    let first = files.get_table(&Spec::default()).unwrap();
    assert_eq!(format_table(&first), "p|y|sheet / 0.7|1|2023 / 0.2|0|2024");
    let fixes = first.get_notes().iter().flat_map(|note| &note.evidence.suggested_fixes);
    let suggested_tables: Vec<String> =
        fixes.map(|fix| format_table(&files.get_table(&fix.spec).unwrap())).collect();
    assert_eq!(suggested_tables, ["a|b / 2|3"]);
}
