//! The columns that rows are matched on, and each row's identity hash under them.

use std::{borrow::Cow, rc::Rc};

use forecheck_numerics::{
    batches::collect_in_batches,
    column::{DictionaryColumn, Keys, hash_number, hash_text, mix_hash},
};
use forecheck_schema::{
    Error, Result, Spec,
    format::{format_list, quote_and_truncate},
    note::SuggestedFix,
    spec::DateOrder,
};
use hashbrown::HashMap;

use super::value_pairs::ValuePairs;
use crate::{
    Column, Table,
    formula::{Formula, TableView},
    normalize_spelling,
};

/// The left and right tables, and the settings that affect how their values match.
pub struct JoinInputs<'a> {
    pub tables: [&'a Rc<Table>; 2],
    pub date_order: Option<DateOrder>,
    pub value_pairs: ValuePairs,
}

/// A column or evaluated formula of each table, with identities that are equal where the values are equal.
pub struct KeyColumnPair<'a> {
    pub columns: [Cow<'a, Column>; 2],
    identities: [DictionaryColumn<u64>; 2],
}

impl<'a> JoinInputs<'a> {
    pub fn new(tables: [&'a Rc<Table>; 2], spec: &Spec) -> Self {
        Self {
            tables,
            date_order: spec.date_order,
            value_pairs: ValuePairs::parse(&spec.join_pair),
        }
    }

    /// Returns the named, non-blank columns common to both tables.
    pub fn build_shared_key(&self) -> Result<Vec<KeyColumnPair<'a>>> {
        let is_key = |column: &&Column| {
            !column.is_blank() && !column.is_unnamed() && !column.is_source_label
        };
        list_shared_columns(self.tables.map(|table| &**table))
            .filter(|columns| columns.iter().all(is_key))
            .map(|columns| self.pair_columns(columns.map(Cow::Borrowed)))
            .collect()
    }

    /// Each of `items` is `left=right`, or one column or formula for both tables.
    pub fn parse_key(&self, items: &[String]) -> Result<Vec<KeyColumnPair<'a>>> {
        items.iter().map(|item| self.pair_columns(self.parse_key_item(item)?)).collect()
    }

    fn parse_key_item(&self, item: &str) -> Result<[Cow<'a, Column>; 2]> {
        let evaluate_sides = |[left, right]: [&str; 2]| -> Result<_> {
            Ok([self.evaluate_side(0, left)?, self.evaluate_side(1, right)?])
        };
        // Names and formulas may contain `=` too, so the first reading that works is taken.
        let splits = item.match_indices('=').map(|(index, _)| [&item[..index], &item[index + 1..]]);
        let is_column = self.tables[0].get_column(item).is_some();
        let mut readings = splits.filter(|_| !is_column).chain([[item, item]]).map(evaluate_sides);
        let first_reading = readings.next().expect("the whole item is a reading");
        first_reading.or_else(|error| readings.find(Result::is_ok).unwrap_or(Err(error)))
    }

    /// Returns the column or formula `text` of table `side`.
    pub fn evaluate_side(&self, side: usize, text: &str) -> Result<Cow<'a, Column>> {
        let (table, text) = (self.tables[side], text.trim());
        let normalized_name = Column::normalize_name(text);
        let has_similar_name = |column: &&Column| column.get_normalized_name() == normalized_name;
        if let Some(column) =
            table.get_column(text).or_else(|| table.columns.iter().find(has_similar_name))
        {
            return Ok(Cow::Borrowed(column));
        }
        let view = TableView::new(table.clone(), self.date_order);
        let column =
            Formula::new(&view, "join_on", text).and_then(|formula| formula.evaluate_to_column());
        column.map(Cow::Owned).map_err(|mut error| {
            error.0.message = format!("In the {} file: {error}", ["first", "second"][side]);
            error
        })
    }

    fn pair_columns(&self, columns: [Cow<'a, Column>; 2]) -> Result<KeyColumnPair<'a>> {
        let columns = columns
            .map(|column| self.value_pairs.respell_column(&column).map_or(column, Cow::Owned));
        let identities = compute_pair_identities([&columns[0], &columns[1]], self.date_order)?;
        Ok(KeyColumnPair { columns, identities })
    }
}

/// Returns each column of the first table with the second table's column of the same normalized name.
pub fn list_shared_columns([left, right]: [&Table; 2]) -> impl Iterator<Item = [&Column; 2]> {
    let right_columns: HashMap<String, &Column> =
        right.columns.iter().rev().map(|column| (column.get_normalized_name(), column)).collect();
    left.columns.iter().filter_map(move |column| {
        Some([column, *right_columns.get(&column.get_normalized_name())?])
    })
}

impl KeyColumnPair<'_> {
    fn has_one_name(&self) -> bool {
        self.columns[0].get_normalized_name() == self.columns[1].get_normalized_name()
    }

    /// Whether the right table's `column` is in this pair, and would repeat the left column's name.
    pub fn has_same_name_as_right(&self, column: &Column) -> bool {
        self.has_one_name() && self.columns[1].get_name() == column.get_name()
    }

    pub fn get_identities(&self, side: usize) -> &DictionaryColumn<u64> {
        &self.identities[side]
    }
}

/// Returns each row's identity in table `side`. Blanks match blanks, unless the whole key is blank.
pub fn compute_row_identities(key: &[&KeyColumnPair], side: usize) -> Vec<u64> {
    let compute_identity =
        |row| combine_identities(key.iter().map(|pair| pair.identities[side].get(row)));
    collect_in_batches(key[0].identities[side].len(), compute_identity)
}

pub fn combine_identities(parts: impl Iterator<Item = u64> + Clone) -> u64 {
    if parts.clone().all(|part| part == Keys::MISSING) {
        Keys::MISSING
    } else {
        parts.fold(1, mix_hash)
    }
}

/// Returns `key` as a value of `join_on`.
pub fn format_key_items(key: &[&KeyColumnPair]) -> Vec<String> {
    let format_item =
        |pair: &&KeyColumnPair| match pair.columns.each_ref().map(|column| column.get_name()) {
            [name, _] if pair.has_one_name() => name.to_owned(),
            [left, right] => format!("{left}={right}"),
        };
    key.iter().map(format_item).collect()
}

pub fn format_key_names(key: &[&KeyColumnPair]) -> String {
    let format_pair = |pair: &&KeyColumnPair| match pair
        .columns
        .each_ref()
        .map(|column| quote_and_truncate(column.get_name()))
    {
        [name, _] if pair.has_one_name() => name,
        [left, right] => format!("{left} = {right}"),
    };
    format_list(&key.iter().map(format_pair).collect::<Vec<_>>(), "and")
}

fn compute_pair_identities(
    columns: [&Column; 2],
    order: Option<DateOrder>,
) -> Result<[DictionaryColumn<u64>; 2]> {
    let dates = columns.map(|column| column.get_dates(order));
    let are_dates =
        dates.iter().all(|dates| dates.values.get_values().iter().any(|day| !day.is_nan()));
    // If the date order is ambiguous in both files, identically written dates still match.
    if let ([Some(_), None] | [None, Some(_)], true) =
        (dates.each_ref().map(|date_column| date_column.ambiguous), are_dates)
    {
        return Err(make_date_order_error(columns[0]));
    }
    let ignores_case = columns.iter().all(|column| can_ignore_case(column));
    Ok([0, 1].map(|side| {
        compute_value_identities(
            columns[side],
            are_dates.then_some(&dates[side].values),
            ignores_case,
        )
    }))
}

/// Hashes each cell of `column` as its date in `dates` if it has one, or else as a number or as text.
pub fn compute_value_identities(
    column: &Column,
    dates: Option<&DictionaryColumn<f64>>,
    ignores_case: bool,
) -> DictionaryColumn<u64> {
    let compute_identity = |code: u32| {
        let day = dates.map_or(f64::NAN, |dates| dates.get_values()[code as usize]);
        match column.get_exact_number(code) {
            _ if !day.is_nan() => mix_hash(1, hash_number(day)),
            None if ignores_case => hash_text(&normalize_spelling(&column.get_entry(code))),
            _ => column.compute_identity(code),
        }
    };
    let identities = (0..column.get_entry_count() as u32).map(compute_identity).collect();
    DictionaryColumn::new(identities, column.get_codes().clone())
}

fn can_ignore_case(column: &Column) -> bool {
    let mut spellings = HashMap::new();
    column.get_numbers().unreadable.iter().map(|&code| column.get_entry(code)).all(|text| {
        let spelling = hash_text(&text);
        *spellings.entry(hash_text(&normalize_spelling(&text))).or_insert(spelling) == spelling
    })
}

fn make_date_order_error(column: &Column) -> Error {
    let make_fix = |(label, order)| {
        SuggestedFix::new(label, Spec { date_order: Some(order), ..Spec::default() })
    };
    let message = format!(
        "In one of the files, the dates in {} could be day-first or month-first. Say which.",
        quote_and_truncate(column.get_name())
    );
    Error::new_prompt("date_order", message).with_choices(
        [("Day first", DateOrder::Dmy), ("Month first", DateOrder::Mdy)].map(make_fix),
    )
}
