//! Left join that adds a second table's columns. The left table's row count never changes.

mod candidates;
mod key;
mod key_search;
mod matches;
mod notes;
mod prompts;
mod proposals;
mod respelled_keys;
mod unmatched;
mod value_pairs;

use std::rc::Rc;

use forecheck_schema::{Error, ErrorKind, Result, Spec, format::quote_and_truncate};
use hashbrown::HashSet;
use key::{JoinInputs, KeyColumnPair, format_key_names};
pub use key::{combine_identities, list_shared_columns};
use matches::JoinMatches;

use crate::{Column, Table, limits, stack::prefix_notes, table::make_names_unique};

#[inline(never)]
pub fn join_tables(tables: [&Rc<Table>; 2], right_name: &str, spec: &Spec) -> Result<Table> {
    let [left, right] = tables;
    limits::check_shape(left.len(), left.columns.len() + right.columns.len())?;
    let inputs = JoinInputs::new(tables, spec);
    let key = match spec.join_on.is_empty() || spec.join_on == ["*"] {
        true => inputs.build_shared_key()?,
        false => inputs.parse_key(&spec.join_on)?,
    };
    if key.is_empty() {
        return Err(prompts::make_no_key_error(&inputs));
    }
    let key: Vec<&KeyColumnPair> = key.iter().collect();
    let matches = JoinMatches::new(&key, right);
    if spec.join_on.is_empty() {
        prompts::check_shared_key(&inputs, &key, &matches)?;
    }
    let unmatched_values = unmatched::list_unmatched_values(&key, &matches, &spec.join_pair);
    let file_name = quote_and_truncate(right_name);
    if matches.count_matched_rows() == 0 {
        let message = format!(
            "No row has a match in {file_name} on {}. {}",
            format_key_names(&key),
            match unmatched_values {
                Some(_) => "Pair the values that mean the same, or match on other columns.",
                None => "Write them the same way in both files, or match on other columns.",
            }
        );
        let mut error = Error::for_key(ErrorKind::NoJoinMatch, "join_on", message)
            .with_choices(unmatched_values.as_ref().and_then(unmatched::suggest_pairs));
        error.0.unmatched_values = unmatched_values;
        return Err(error);
    }

    let is_redundant =
        |column: &&Column| key.iter().any(|pair| pair.has_same_name_as_right(column));
    let added = right.columns.iter().filter(|column| !is_redundant(column));
    let added: Vec<Column> = added.map(|column| matches.gather_column(column)).collect();

    let mut joined = Table::clone(left);
    // A blank left column is a placeholder: the right column of the same name replaces it.
    let added_names: HashSet<String> = added.iter().map(Column::get_normalized_name).collect();
    joined.columns.retain(|column| {
        !(added_names.contains(&column.get_normalized_name()) && column.is_blank())
    });
    joined.columns.extend(added);
    inputs.value_pairs.respell_related_columns(&mut joined.columns, &key);
    let unique_names = make_names_unique(
        joined.columns.iter().map(|column| column.get_name().to_owned()).collect(),
    );
    joined.columns.iter_mut().zip(unique_names).for_each(|(column, name)| column.set_name(name));
    joined.notes.extend(prefix_notes(right_name, right));
    joined.notes.extend(notes::build_notes(&matches, &key, tables, &file_name, unmatched_values));
    Ok(joined)
}
