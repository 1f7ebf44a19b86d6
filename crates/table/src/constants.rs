//! The scalars beside a JSON list, such as a model's name or a market's result.
//!
//! They become columns only where stacked tables differ in them. In one table they tell no rows apart,
//! and an export date or a summary score would be mistaken for a time or a forecast.

use std::borrow::Cow;

use forecheck_numerics::column::dictionary::DictionaryEntries;
use forecheck_schema::Result;
use hashbrown::HashSet;

use crate::{Table, cells::ColumnCells, limits, table::build_columns};

/// Returns `tables`, each with a column for every constant that is not equal in all of them.
pub fn add_varying_constants<'a>(tables: &[&'a Table]) -> Result<Vec<Cow<'a, Table>>> {
    let mut seen_names = HashSet::new();
    let names = tables.iter().flat_map(|table| &table.constants).map(|(name, _)| name);
    let mut names: Vec<&String> = names.filter(|name| seen_names.insert(*name)).collect();
    let row_count = tables.iter().map(|table| table.len()).sum();
    limits::check_shape(row_count, names.len())?;
    names.retain(|name| {
        tables.iter().any(|table| find_constant(table, name) != find_constant(tables[0], name))
    });
    let add_columns = |&table: &&'a Table| {
        let mut table = Cow::Borrowed(table);
        for &name in &names {
            let entries = DictionaryEntries::from_cells(&[find_constant(&table, name).into()]);
            let cells = ColumnCells::new(entries.into(), vec![0; table.len()].into());
            let is_taken = table.columns.iter().any(|column| column.get_name() == name);
            let name = if is_taken { format!("parent.{name}") } else { name.clone() };
            let columns = build_columns(vec![(name, cells)], false);
            table.to_mut().columns.extend(columns);
        }
        table
    };
    Ok(tables.iter().map(add_columns).collect())
}

fn find_constant<'a>(table: &'a Table, name: &str) -> &'a str {
    table.constants.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
}
