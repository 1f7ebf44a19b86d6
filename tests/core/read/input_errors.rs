use forecheck_schema::{
    ErrorKind::{self, *},
    LimitedResource,
};
use forecheck_table::{Files, Table, limits};

use super::parse_table;
use crate::common::assert_contains;

/// Returns the error message.
#[track_caller]
fn assert_rejected(text: &str, expected_kind: ErrorKind) -> String {
    let error = Table::from_text(text).map(drop).unwrap_err().0;
    assert_eq!(error.kind, expected_kind, "{}", error.message);
    error.message
}

#[test]
fn non_table_input_error_identifies_content() {
    assert_rejected("", EmptyFile);
    assert_rejected(" \n\n,,\n", EmptyFile);
    assert_rejected("p,y\n", NoRows);
    for (text, format_name) in [
        ("<!DOCTYPE html><html>", "web page"),
        ("%PDF-1.7\n", "PDF"),
        ("\u{1}\0\0\u{2}abc", "binary"),
    ] {
        assert_contains(&assert_rejected(text, UnsupportedFormat), format_name);
    }
}

#[test]
fn unclosed_quote_is_rejected() {
    for text in [
        "q,p\na,0.1\n\"b,0.2\nc,0.3\n",
        "q,p\na,0.1\n\"b,0.2\nc,0.3\n\"d\",0.4\n",
        "q,p\na,0.1\n\",0.2\nc,0.3\n\",0.4\ne,0.5\n",
    ] {
        assert_contains(&assert_rejected(text, UnclosedQuote { line: 3 }), "Line 3");
    }
}

#[test]
fn cells_misaligned_with_header_are_rejected() {
    assert_rejected("id,p,y\n1,0,25,1\n2,0,5,0\n", TooManyCells { line: 2, expected_count: 3 });
    assert_rejected(
        "q,p,y\na,0.7,1\nb,0.2,0\n\nbin,mean,rate\nlow,0.2,0\n",
        SecondTable { line: 5 },
    );
    assert_rejected("p,y\n0.7,1\ny,p\n0,0.2\n", ReorderedHeader { line: 3 });
}

#[test]
fn limit_errors_state_the_limit() {
    let long_row = format!("p,y\n0.7,{}\n", "x".repeat(3 * limits::MAX_ROW_BYTES));
    assert_rejected(&long_row, RowTooLong { line: 2, limit: limits::MAX_ROW_BYTES });
    for text in ["word word ", "two\nlines "] {
        let long_cell = format!("p,y,note\n0.7,1,\"{}\"\n0.2,0,x\n", text.repeat(430_000));
        assert_rejected(&long_cell, RowTooLong { line: 2, limit: limits::MAX_ROW_BYTES });
    }

    let wide_header = "x,".repeat(limits::MAX_COLUMNS + 1);
    let kind = LimitedResource::Columns.to_error_kind(limits::MAX_COLUMNS);
    assert_contains(&assert_rejected(&wide_header, kind), "16,384 columns");

    let limit = limits::MAX_FILE_BYTES;
    let error =
        Files::default().add_text("f", None, std::io::empty(), Some(limit + 1)).unwrap_err().0;
    assert_eq!(error.kind, LimitExceeded { resource: LimitedResource::Bytes, limit });
    assert_contains(&error.message, "2 GB");
}

#[test]
fn missing_column_error_suggests_closest_name() {
    let error = parse_table("forecast,y\n0.7,1\n").find_column("Forcast").unwrap_err().0;
    assert_eq!(error.kind, UnknownColumn { column: "Forcast".into() });
    assert_contains(&error.message, "Did you mean “forecast”");
}
