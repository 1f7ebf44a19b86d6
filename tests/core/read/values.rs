use forecheck_schema::{calendar, spec::DateOrder};
use forecheck_table::Column;

use super::parse_table;

fn parse_column(cells: &[&str]) -> Column {
    let rows: String = cells.iter().map(|cell| format!("1\t{cell}\n")).collect();
    parse_table(&format!("n\tx\n{rows}")).find_column("x").unwrap().clone()
}

fn parse_numbers(cells: &[&str]) -> Vec<f64> {
    parse_column(cells).get_numbers().values.iter().collect()
}

fn parse_dates(cells: &[&str], order: Option<DateOrder>) -> Vec<String> {
    parse_column(cells).get_dates(order).values.iter().map(calendar::format_date).collect()
}

#[test]
fn common_number_formats_parse() {
    #[rustfmt::skip]
    let cases = [
        ("0,25", 0.25), (".31", 0.31), ("9e-4", 9e-4), ("9,5E-04", 9.5e-4), ("70%", 70.0),
        ("70\u{a0}%", 70.0), ("+130", 130.0), ("−1.5", -1.5), ("1,234.5", 1234.5),
        ("1.234,5", 1234.5), ("1\u{202f}234,5", 1234.5), ("1'234", 1234.0), ("-$1,200,000", -1.2e6),
        ("0,62 €", 0.62), ("(3.5)", -3.5), ("'0.4", 0.4), ("=\"0.4\"", 0.4), ("<1%", 0.5),
        (">99%", 99.5), ("< 0.01", 0.005), ("0,125", 0.125), ("1.234", 1.234), ("０．２５", 0.25),
    ];
    for (text, value) in cases {
        assert_eq!(parse_numbers(&[text]), [value], "{text}");
    }
}

#[test]
fn non_numeric_cells_are_missing_or_unreadable() {
    let unreadable = ["inf", "1e999", "1,2,3", "0.2-0.3", "1 2", "--5", ">50%", "2024-01-01", "%"];
    let column = parse_column(&[&["0.5", "", "NA", "#N/A", "nan", "-"], &unreadable[..]].concat());
    let actual: Vec<_> =
        column.get_numbers().unreadable.iter().map(|&code| column.get_entry(code)).collect();
    assert_eq!(actual, unreadable);
    assert!(column.get_numbers().values.iter().skip(1).all(f64::is_nan));
}

#[test]
fn percent_signs_and_bounds_are_listed() {
    let column = parse_column(&["5", "70%", "<1%", "<1"]);
    assert_eq!(column.get_numbers().percent, [1, 2]);
    assert_eq!(column.get_numbers().bounded, [2, 3]);
}

#[test]
fn decimal_separator_is_inferred_from_column_then_file() {
    assert_eq!(parse_numbers(&["1,234", "0,5"]), [1.234, 0.5]);
    assert_eq!(parse_numbers(&["0.5", "1,234"]), [0.5, 1234.0]);
    assert_eq!(parse_numbers(&["1.234", "0,5"]), [1234.0, 0.5]);
    assert_eq!(parse_column(&["7", "1,234"]).get_numbers().ambiguous, Some(1));
    assert!(parse_table("n;volume\n1;1.234\n").get_columns()[1].get_numbers().ambiguous.is_some());
    let file = parse_table("p;volume\n0,25;1.234\n");
    let volume = file.find_column("volume").unwrap().get_numbers();
    assert_eq!((volume.values.get(0), volume.ambiguous), (1234.0, None));
}

#[test]
fn common_date_formats_parse() {
    #[rustfmt::skip]
    let days = [
        "2024-03-25", "2024/3/25", "25.03.2024", "3/25/24", "25-Mar-24", "25 March 2024", "25MAR2024",
        "March 25th, 2024", "Mon, 25 Mar 2024", "20240325", "'2024-03-25", "25. 3. 2024", "2024-W13",
        "25. März 2024", "25 de marzo de 2024",
    ];
    for text in days {
        assert_eq!(parse_dates(&[text], None), ["2024-03-25"], "{text}");
    }
    for text in
        ["1959-04", "1959M04", "04/1959", "Apr-59", "April 1959", "1959Q2", "Q2 1959", "1959:Q2"]
    {
        assert_eq!(parse_dates(&[text], None), ["1959-04-01"], "{text}");
    }
    for text in ["2014", "1503.9", "2024-02-30", "1-2", "12:30", "400000000", "2024-01-01 25:00"] {
        assert_eq!(parse_column(&[text]).get_dates(None).unreadable, [0], "{text}");
    }
}

#[test]
fn possible_leading_two_digit_year_is_ambiguous() {
    let year_first = ["24-03-05", "24-03-25", "24-04-18"];
    assert!(parse_column(&year_first).get_dates(None).ambiguous.is_some());
    assert_eq!(parse_dates(&year_first, Some(DateOrder::Ymd))[0], "2024-03-05");
    assert_eq!(parse_dates(&["98-03-05", "99-03-25"], None), ["1998-03-05", "1999-03-25"]);
    assert_eq!(parse_column(&["05/03/24", "25/03/24", "18/04/24"]).get_dates(None).ambiguous, None);
    let with_invalid_date = parse_column(&["05/03/24", "25/03/24", "31/02/24"]).get_dates(None);
    assert_eq!(calendar::format_date(with_invalid_date.values.get(0)), "2024-03-05");
}

#[test]
fn time_zones_normalize_to_same_instant() {
    let column = parse_column(&[
        "2024-03-25T22:30:00Z",
        "2024-03-25 22:30",
        "2024-03-26T00:00:00.000+01:30",
        "2024-03-25 17:30:00 -0500",
        "2024-03-25 22:30:00 UTC",
        "3/25/2024 10:30 PM",
        "Mon Mar 25 18:30:00 EDT 2024",
        "Mon Mar 25 2024 23:30:00 GMT+0100 (Central European Standard Time)",
    ]);
    let instant = calendar::from_parts(2024.0, 3.0, 25.0) + 22.5 / 24.0;
    assert_eq!(column.get_dates(None).values.iter().collect::<Vec<_>>(), [instant; 8]);
}

#[test]
fn date_order_is_inferred_or_reported_ambiguous() {
    assert_eq!(
        parse_dates(&["01/02/2024", "1/13/2024", "soon"], None),
        ["2024-01-02", "2024-01-13", ""]
    );
    assert_eq!(parse_dates(&["01/02/2024", "13/1/2024"], None), ["2024-02-01", "2024-01-13"]);
    assert_eq!(parse_dates(&["01/02/2024"], Some(DateOrder::Mdy)), ["2024-01-02"]);
    assert_eq!(parse_column(&["01/01/2024", "01/02/2024"]).get_dates(None).ambiguous, Some(1));
    assert_eq!(parse_column(&["01/01/2024", "02/02/2024"]).get_dates(None).ambiguous, None);
    assert!(parse_column(&["13/01/2024", "01/13/2024"]).get_dates(None).ambiguous.is_some());
}

#[test]
fn spans_use_calendar_arithmetic() {
    let start = vec![forecheck_table::parse_date_literal("2024-01-31", None).unwrap()].into();
    let add_to_start = |span| {
        forecheck_table::add_span(&start, span).map(|days| calendar::format_date(days.get(0)))
    };
    assert_eq!(add_to_start("1 month").unwrap(), "2024-02-29");
    assert_eq!(add_to_start("2 Quarters").unwrap(), "2024-07-31");
    assert_eq!(add_to_start("6h").unwrap(), "2024-01-31 06:00:00");
    assert!(add_to_start("soon").is_err());
    assert_eq!(forecheck_table::parse_date_literal("01/02/2024", None), None);
}

#[test]
fn keys_compare_by_value_except_long_ids() {
    let ids =
        ["1", "1.0", " 1", "90071992547409931", "90071992547409932", "0e12", "0e34", "a", "a "];
    assert_eq!(**parse_column(&ids).get_keys().get_ids(), [0, 0, 0, 1, 2, 3, 4, 5, 5]);
}

#[test]
fn null_words_are_blank_except_among_labels() {
    let get_last_entry =
        |cells: &[&str]| parse_column(cells).get_entry(cells.len() as u32 - 1).into_owned();
    for cells in [
        &["0.5", "None"][..],
        &["1", "missing"],
        &["x", "-nan"],
        &["yes", "no", "tbd", "NONE"],
        &["2024-03-25", "None"],
    ] {
        assert_eq!(get_last_entry(cells), "", "{cells:?}");
    }
    for cells in
        [&["Mild", "Severe", "None"][..], &["Yes", "None"], &["1", "2+", "3 or more", "None"]]
    {
        assert_eq!(get_last_entry(cells), "None", "{cells:?}");
    }
}

#[test]
fn timestamp_formats_parse() {
    #[rustfmt::skip]
    let cases = [
        ("25MAR19:22:30:07", "2019-03-25 22:30:07"), ("25OCT19:22:30", "2019-10-25 22:30:00"),
        ("25MAR2019:22:30:07.5", "2019-03-25 22:30:07.5"), ("25/Mar/2019:22:30:07 +0100", "2019-03-25 21:30:07"),
        ("20240325T223007Z", "2024-03-25 22:30:07"), ("20240325T2230+01:00", "2024-03-25 21:30:00"),
        ("20240325 22:30", "2024-03-25 22:30:00"), ("2024-03-25T12", "2024-03-25 12:00:00"),
        ("2024032512", "2024-03-25 12:00:00"), ("202403251230", "2024-03-25 12:30:00"),
        ("20240325123007", "2024-03-25 12:30:07"), ("2024-03-25/2024-03-31", "2024-03-25"),
        ("2024-W13-3", "2024-03-27"), ("3/9/2024 7:30 PM ET", "2024-09-03 23:30:00"),
        ("2024-03-10 01:30 ET", "2024-03-10 06:30:00"), ("2024-03-10 03:30 ET", "2024-03-10 07:30:00"),
        ("2006-03-25 12:00 ET", "2006-03-25 17:00:00"), ("2024-11-03 12:00 PT", "2024-11-03 20:00:00"),
    ];
    for (text, expected) in cases {
        assert_eq!(parse_dates(&[text], Some(DateOrder::Dmy)), [expected], "{text}");
    }
}

#[test]
fn two_digits_after_a_month_are_a_year_only_on_evidence() {
    for cells in
        [&["Oct 12"][..], &["Oct 12", "Nov 14"], &["Oct-12", "Oct-13", "Oct-14"], &["Oct 12 10:30"]]
    {
        assert_eq!(parse_dates(cells, None)[0], "", "{cells:?}");
    }
    for cells in [&["Oct '12"][..], &["Oct 12", "Oct 98"], &["Oct-12", "Nov-12", "Jan-13"]] {
        assert_eq!(parse_dates(cells, None)[0], "2012-10-01", "{cells:?}");
    }
}

#[test]
fn date_order_of_one_column_holds_for_the_file_unless_another_contradicts_it() {
    let get_last_dates =
        |text: &str| parse_table(text).get_columns().last().unwrap().get_dates(None);
    let dates = get_last_dates("made,resolved\n1/14/2024,2/1/2024\n");
    assert_eq!(
        (calendar::format_date(dates.values.get(0)), dates.ambiguous),
        ("2024-02-01".into(), None)
    );
    assert!(get_last_dates("a,b,c\n1/14/2024,14/1/2024,2/1/2024\n").ambiguous.is_some());
    assert!(get_last_dates("a,b\n2024-01-14,2/1/2024\n").ambiguous.is_some());
}
