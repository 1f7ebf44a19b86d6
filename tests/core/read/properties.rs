use forecheck_table::Table;
use proptest::prelude::*;

use super::{get_line_numbers, parse_table};

#[test]
fn cells_are_preserved_across_chunks_for_all_dictionary_kinds() {
    let make_cells = |row: usize| {
        [
            format!("{}", row as f64 / 7.0),
            format!("g{}", row / 9),
            "x".repeat(row % 40),
            format!("{}", row % 2),
        ]
    };
    let rows: String = (0..40_000).map(|row| make_cells(row).join(",") + "\r\n").collect();
    let table = parse_table(&format!("p,game,pad,y\r\n{rows}"));
    assert_eq!(get_line_numbers(&table), (2..40_002).collect::<Vec<_>>());
    for row in 0..40_000 {
        let actual: Vec<_> =
            table.get_columns().iter().map(|column| column.get_cell(row as u32)).collect();
        assert_eq!(actual, make_cells(row));
    }
    assert_eq!(table.find_column("pad").unwrap().get_entry_count(), 40);
}

proptest! {
    #[test]
    fn arbitrary_text_does_not_panic(text in r#"([0-9]{1,4}|[-,,;|\t\n\n\r" .:/%<#eQTé]|Mar|Total|sep=|pm){0,60}"#) {
        if let Ok(table) = Table::from_text(&text) {
            for column in table.get_columns() {
                prop_assert!(column.get_numbers().values.iter().all(|number| !number.is_infinite()));
                prop_assert_eq!(column.get_dates(None).values.len(), table.len());
                prop_assert_eq!(column.get_keys().get_ids().len(), table.len());
            }
        }
        forecheck_table::parse_date_literal(&text, None);
    }

    /// A cell with a percent sign or a decimal comma bypasses the fast path.
    #[test]
    fn number_parsing_matches_std(text in r"-?[0-9]{0,5}\.[0-9]{1,20}(e-?[0-9]{1,2})?") {
        let table = parse_table(&format!("plain;signed;comma\n{text};{text}%;{}\n0.5;0.5;0,5\n", text.replace('.', ",")));
        for column in table.get_columns() {
            prop_assert_eq!(column.get_numbers().values.get(0), text.parse::<f64>().unwrap());
        }
    }

    #[test]
    fn data_rows_are_kept_in_any_order(
        rows in prop::collection::vec(r"[a-c]{1,3},(0\.[0-9]{1,3}|NA|),(0|1|pending|)", 0..20)
            .prop_map(|rows| [rows, vec!["z,0.5,1".to_owned()]].concat())
            .prop_shuffle(),
    ) {
        let table = parse_table(&format!("id,p,y\n{}\n", rows.join("\n")));
        prop_assert_eq!(table.len(), rows.len());
    }
}

#[test]
fn parsing_is_independent_of_chunk_size() {
    let text = format!("équipe,p\r\n{}", "Nîmes 🏉,0.25\r\n".repeat(20_000));
    for chunk_size in [1, 7, 99_999] {
        let (mut files, mut reader) =
            (forecheck_table::Files::default(), forecheck_table::FileReader::new(None));
        assert!(text.as_bytes().chunks(chunk_size).all(|chunk| reader.push(chunk)));
        files.add_from_reader("f", None, reader).unwrap();
        let table = files.get_table(&Default::default()).unwrap();
        let team = table.find_column("équipe").unwrap();
        assert_eq!(
            (table.len(), table.get_line_number(19_999), team.get_entry_count()),
            (20_000, 20_001, 1)
        );
    }
}
