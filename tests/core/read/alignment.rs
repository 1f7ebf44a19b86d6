//! Columns that are separated by spaces.

use super::{format_table, get_line_numbers, parse_table};

#[test]
fn space_separated_layouts_parse_to_same_table() {
    for text in [
        "day p y\n1 0.25 0\n2 0.5 1\n",
        "  day     p  y\r\n    1  0.25  0  \r\n    2   0.5  1  \r\n",
        "# units: C, mm\n#\n#source: simulated\nday p y\n1 0.25 0\n# a gap\n2 0.5 1\n",
        "# made with numpy\n# day p y\n1 0.25 0\n2 0.5 1\n",
        "Simulated forecasts\n\nday  p     y\n---  ----  -\n1    0.25  0\n2    0.5   1\n",
        "\"day\" \"p\" \"y\"\n1 0.25 0\n2 0.5 1\n",
    ] {
        assert_eq!(format_table(&parse_table(text)), "day|p|y / 1|0.25|0 / 2|0.5|1", "{text}");
    }
    assert_eq!(format_table(&parse_table("p     y\n0,25  0\n0,5   1\n")), "p|y / 0,25|0 / 0,5|1");
    assert_eq!(format_table(&parse_table("0.25 0\n0.5 1\n")), "column 1|column 2 / 0.25|0 / 0.5|1");
}

#[test]
fn fixed_width_cells_may_be_blank_or_contain_spaces() {
    let lines = [
        "     home team                time     p  won",
        "0     New York 2030-03-01 19:30:00  0.25    0",
        "1        Nîmes 2030-03-02 19:30:00          1",
        "2  Los Angeles 2030-03-03 19:30:00  0.75     ",
    ];
    assert_eq!(
        format_table(&parse_table(&lines.join("\n"))),
        "column 1|home team|time|p|won / 0|New York|2030-03-01 19:30:00|0.25|0 / \
         1|Nîmes|2030-03-02 19:30:00||1 / 2|Los Angeles|2030-03-03 19:30:00|0.75|"
    );
}

#[test]
fn left_aligned_fixed_width_follows_a_title() {
    let lines = [
        "Simulated games of the spring season",
        "time                home team p    won",
        "2030-03-01 19:30:00 NY        0.25 0",
        "2030-03-02 19:30:00 LA             1",
    ];
    assert_eq!(
        format_table(&parse_table(&lines.join("\n"))),
        "time|home team|p|won / 2030-03-01 19:30:00|NY|0.25|0 / 2030-03-02 19:30:00|LA||1"
    );
}

#[test]
fn short_row_is_unreadable_instead_of_shifted() {
    let table = parse_table(&format!("day p y\n{}7 1\n8 0.5 1\n", "10 0.25 0\n".repeat(400)));
    assert_eq!(table.get_unreadable_rows(), [(400, "cells do not line up with the header")]);
    assert_eq!(get_line_numbers(&table)[400..], [402, 403]);
}

#[test]
fn prose_is_one_column() {
    let table = parse_table("question\nWill it rain on day 1\nWill team 22 win\nIs 3 prime\n");
    assert_eq!(table.get_columns().len(), 1);
}
