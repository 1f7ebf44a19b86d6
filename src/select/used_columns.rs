//! The columns that a spec reads, and row identities that no other column affects.

use forecheck_numerics::column::make_hashes_distinct;
use forecheck_schema::Spec;
use forecheck_table::formula::{Formula, TableView};

/// Returns a distinct hash of each row's cells in the columns that a score can depend on. Rows that are equal
/// in all of those are interchangeable, so they are numbered in file order.
pub fn identify_rows(view: &TableView, spec: &Spec) -> Vec<u64> {
    let single_formulas = [
        &spec.outcome,
        &spec.time,
        &spec.known_at,
        &spec.closes_at,
        &spec.side,
        &spec.forecaster,
        &spec.weight,
        &spec.reference,
        &spec.score_where,
    ];
    let formulas = [&spec.forecast, &spec.question, &spec.cluster].into_iter().flatten();
    let names: Vec<&str> = formulas
        .chain(single_formulas.into_iter().flatten())
        .flat_map(|text| list_column_names(view, text))
        .collect();
    let mut columns = view.get_data_columns();
    columns.retain(|column| names.contains(&column.get_name()));
    make_hashes_distinct(view.hash_rows(&columns))
}

/// Returns the columns that `text` reads, or none if it is not a formula.
pub fn list_column_names<'a>(view: &'a TableView, text: &str) -> Vec<&'a str> {
    let Ok(formula) = Formula::new(view, "", text) else { return Vec::new() };
    let columns = formula.list_columns().into_iter();
    let columns = columns.filter_map(|column| view.get_table().get_column(column.get_name()));
    columns.map(|column| column.get_name()).collect()
}
