//! A row-filtered view of a table.

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

use forecheck_numerics::{
    column::{DictionaryColumn, Keys, mix_hash},
    sort_keys::sort_by_bits,
};
use forecheck_schema::{
    error::{Error, Result},
    format::quote_and_truncate,
    note::SuggestedFix,
    spec::{DateLiterals, DateOrder, Margin, Spec},
};

use super::operand::round_to_12_digits;
use crate::{Column, Table};

type Codes = Rc<Vec<u32>>;

#[derive(Debug, Clone)]
pub struct TableView {
    table: Rc<Table>,
    /// Ascending rows of the table, or `None` for all of them. A row repeats for each of its categories.
    rows: Option<Codes>,
    date_order: Option<DateOrder>,
    context: Rc<FormulaContext>,
    /// Whether each column may be given a role by inference. `None` if all may.
    candidate_flags: Option<Rc<[bool]>>,
    full_view: OnceCell<Rc<Self>>,
    /// Cache of `(table codes, filtered codes)` pairs, so that a column's views still share codes when filtered.
    filtered_codes: RefCell<Vec<(Codes, Codes)>>,
}

/// The settings that functions depend on.
#[derive(Debug, Default)]
pub(super) struct FormulaContext {
    pub question: Vec<String>,
    pub time: Option<String>,
    pub margin: Margin,
    pub date_literals: DateLiterals,
}

/// The type of a column or a formula.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Number,
    Date,
    Text,
    Boolean,
    Interval,
}

impl TableView {
    pub fn new(table: Rc<Table>, date_order: Option<DateOrder>) -> Self {
        let (context, full_view, filtered_codes) = Default::default();
        Self {
            table,
            rows: None,
            date_order,
            context,
            candidate_flags: None,
            full_view,
            filtered_codes,
        }
    }

    /// Returns this view with the `question`, `time`, `margin` and `date_literals` of `spec`.
    pub fn with_context(self, spec: &Spec) -> Self {
        let context = FormulaContext {
            question: spec.question.clone(),
            time: spec.time.clone(),
            margin: spec.margin.unwrap_or_default(),
            date_literals: spec.date_literals.unwrap_or_default(),
        };
        Self { context: context.into(), full_view: OnceCell::new(), ..self }
    }

    /// Returns this view with another `question`, unless that is empty.
    pub fn with_question(self, question: &[String]) -> Self {
        let FormulaContext { time, margin, date_literals, .. } = &*self.context;
        let spec = Spec {
            question: question.to_vec(),
            time: time.clone(),
            margin: Some(*margin),
            date_literals: Some(*date_literals),
            ..Spec::default()
        };
        if question.is_empty() { self } else { self.with_context(&spec) }
    }

    pub(super) fn get_context(&self) -> &FormulaContext {
        &self.context
    }

    /// Returns a view of every row of the table, with the same settings.
    pub(super) fn get_full_view(&self) -> &Self {
        self.full_view.get_or_init(|| Rc::new(self.with_rows(None)))
    }

    fn with_rows(&self, rows: Option<Codes>) -> Self {
        Self {
            rows,
            context: self.context.clone(),
            candidate_flags: self.candidate_flags.clone(),
            ..Self::new(self.table.clone(), self.date_order)
        }
    }

    /// `flags` has one entry per column of the table.
    pub fn with_candidate_columns(&self, flags: &[bool]) -> Self {
        Self { candidate_flags: Some(flags.into()), ..self.clone() }
    }

    /// The columns whose contents inference examines. Formulas can still read the others.
    pub fn list_candidate_columns(&self) -> Vec<&Column> {
        let mut columns: Vec<&Column> = self.table.get_columns().iter().collect();
        let mut flags = self.candidate_flags.as_deref().unwrap_or_default().iter();
        columns.retain(|_| flags.next() != Some(&false));
        columns
    }

    /// Returns a view of a new table that has only `rows`, so that reading it parses no other row.
    pub fn copy_rows(&self, rows: &[u32]) -> Self {
        let table = self.table.copy_rows(&self.to_table_rows(rows));
        Self { context: self.context.clone(), ..Self::new(table.into(), self.date_order) }
    }

    fn to_table_rows(&self, rows: &[u32]) -> Vec<u32> {
        rows.iter().map(|&row| self.to_table_row(row)).collect()
    }

    pub fn with_date_order(self, date_order: Option<DateOrder>) -> Self {
        Self { date_order, full_view: OnceCell::new(), ..self }
    }

    pub fn get_date_order(&self) -> Option<DateOrder> {
        self.date_order
    }

    /// Returns a view of `rows`, which are indices into this view.
    pub fn select_rows(&self, rows: &[u32]) -> Self {
        self.with_rows(Some(self.to_table_rows(rows).into()))
    }

    pub fn get_table(&self) -> &Rc<Table> {
        &self.table
    }

    pub fn len(&self) -> usize {
        self.rows.as_ref().map_or(self.table.len(), |rows| rows.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn to_table_row(&self, row: u32) -> u32 {
        self.rows.as_ref().map_or(row, |rows| rows[row as usize])
    }

    pub fn get_line_number(&self, row: u32) -> u32 {
        self.table.get_line_number(self.to_table_row(row))
    }

    /// A cell, trimmed, and empty if it is blank.
    pub fn get_entry(&self, column: &Column, row: u32) -> String {
        column.get_entry(column.get_codes()[self.to_table_row(row) as usize]).into_owned()
    }

    /// Filters `full_column`, which has one value per table row, to this view's rows.
    pub fn filter_column<T>(&self, full_column: &DictionaryColumn<T>) -> DictionaryColumn<T> {
        let Some(rows) = &self.rows else { return full_column.clone() };
        let mut filtered_codes = self.filtered_codes.borrow_mut();
        if let Some((_, codes)) = filtered_codes
            .iter()
            .find(|(source_codes, _)| Rc::ptr_eq(source_codes, full_column.get_codes()))
        {
            return full_column.with_codes(codes.clone());
        }
        let filtered_column = full_column.take_rows(rows);
        filtered_codes.push((full_column.get_codes().clone(), filtered_column.get_codes().clone()));
        filtered_column
    }

    pub fn get_keys(&self, column: &Column) -> Keys {
        self.rows
            .as_ref()
            .map_or_else(|| column.get_keys().clone(), |rows| column.get_keys().take_rows(rows))
    }

    /// Like `get_keys`, but spellings that differ only in case, spacing or Unicode form share a key.
    pub fn get_name_keys(&self, column: &Column) -> Keys {
        let keys = column.get_name_keys();
        self.rows.as_ref().map_or_else(|| keys.clone(), |rows| keys.take_rows(rows))
    }

    /// Returns the first row of this view for each table row that it holds.
    pub fn list_distinct_rows(&self) -> impl Iterator<Item = u32> {
        (0..self.len() as u32)
            .filter(|&row| row == 0 || self.to_table_row(row) != self.to_table_row(row - 1))
    }

    /// As in a spreadsheet, a cell of `70%` is 0.7.
    pub fn get_numbers(&self, column: &Column) -> DictionaryColumn<f64> {
        let numbers = column.get_numbers();
        if numbers.percent.is_empty() {
            return self.filter_column(&numbers.values);
        }
        let mut values = numbers.values.get_values().to_vec();
        for &code in &numbers.percent {
            values[code as usize] = round_to_12_digits(values[code as usize] / 100.0);
        }
        self.filter_column(&DictionaryColumn::new(values, column.get_codes().clone()))
    }

    /// Returns an error that requests `date_order` if the column's date order is ambiguous.
    pub fn get_dates(&self, column: &Column) -> Result<DictionaryColumn<f64>> {
        let dates = column.get_dates(self.date_order);
        let Some(code) = dates.ambiguous else { return Ok(self.filter_column(&dates.values)) };
        let (name, example) =
            (quote_and_truncate(column.get_name()), quote_and_truncate(&column.get_entry(code)));
        let message = format!(
            "The dates in {name}, such as {example}, could have the day or the month first, and \
             the result depends on it. Say which."
        );
        let orders = [("Day first", DateOrder::Dmy), ("Month first", DateOrder::Mdy)];
        Err(Error::new_prompt("date_order", message).with_choices(orders.map(|(label, order)| {
            SuggestedFix::new(label, Spec { date_order: Some(order), ..Spec::default() })
        })))
    }

    /// Numbers or dates if nearly all of the table's filled cells are, and otherwise text.
    pub fn infer_column_kind(&self, column: &Column) -> ValueKind {
        let numbers = column.get_numbers();
        if is_mostly_parsed(&numbers.values, &numbers.unreadable) {
            return ValueKind::Number;
        }
        let dates = column.get_dates(self.date_order);
        if is_mostly_parsed(&dates.values, &dates.unreadable) {
            ValueKind::Date
        } else {
            ValueKind::Text
        }
    }

    /// Whether a column holds dates, counting those like 20240131 that are numbers too.
    pub fn has_dates(&self, column: &Column) -> bool {
        let dates = column.get_dates(self.date_order);
        is_mostly_parsed(&dates.values, &dates.unreadable)
            && dates.values.get_values().iter().any(|date| !date.is_nan())
    }

    /// A hash of each row's cells in the given columns.
    pub fn hash_rows(&self, columns: &[&Column]) -> Vec<u64> {
        let mut hashes = vec![0; self.len()];
        for column in columns {
            // Keys cost a hash table over every entry, which pays only if rows share them.
            if column.get_entry_count() * 2 > self.len() {
                for (hash, row) in hashes.iter_mut().zip(0..) {
                    let code = column.get_codes()[self.to_table_row(row) as usize];
                    *hash = mix_hash(*hash, column.compute_identity(code));
                }
            } else {
                self.get_keys(column).mix_into(&mut hashes);
            }
        }
        hashes
    }

    /// Returns all columns except the `file` or `sheet` that stacking adds.
    pub fn get_data_columns(&self) -> Vec<&Column> {
        self.table.get_columns().iter().filter(|column| !column.is_source_label).collect()
    }

    /// Returns, for each row, whether it duplicates an earlier row.
    pub fn flag_duplicate_rows(&self) -> Vec<bool> {
        let candidates = self.list_candidate_columns();
        let is_candidate =
            |column: &&Column| candidates.iter().any(|other| std::ptr::eq(*other, *column));
        let (columns, other_columns): (Vec<_>, Vec<_>) =
            self.get_data_columns().into_iter().partition(is_candidate);
        let mut tied_rows = select_ties(self.hash_rows(&columns).into_iter().zip(0..).collect());
        // The other columns may not be parsed yet, so they are read only in the rows that still tie.
        for column in other_columns {
            let rows: Vec<u32> = tied_rows.iter().map(|&(_, row)| self.to_table_row(row)).collect();
            let cells = column.copy_rows(&rows);
            for ((hash, _), &code) in tied_rows.iter_mut().zip(cells.get_codes().iter()) {
                *hash = mix_hash(*hash, cells.compute_identity(code));
            }
            tied_rows = select_ties(tied_rows);
        }
        let mut flags = vec![false; self.len()];
        for group in tied_rows.chunk_by(|a, b| a.0 == b.0) {
            for &(_, row) in group {
                flags[row as usize] = self.to_table_row(row) != self.to_table_row(group[0].1);
            }
        }
        flags
    }
}

/// Sorts `(hash, row)` pairs by hash, and keeps those whose hash repeats.
fn select_ties(mut rows: Vec<(u64, u32)>) -> Vec<(u64, u32)> {
    sort_by_bits(&mut rows);
    rows.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1).flatten().copied().collect()
}

/// Whether unreadable cells are at most 10% of the filled rows, or one cell beside at least 2 parsed ones.
fn is_mostly_parsed(values: &DictionaryColumn<f64>, unreadable: &[u32]) -> bool {
    if unreadable.is_empty() || values.get_values().iter().all(|value| value.is_nan()) {
        return unreadable.is_empty();
    }
    let counts = values.count_rows_per_value();
    let unreadable_count: usize =
        unreadable.iter().map(|&code| counts[code as usize] as usize).sum();
    let parsed_entries =
        counts.iter().zip(values.get_values()).filter(|(_, value)| !value.is_nan());
    let parsed_count: usize = parsed_entries.map(|(&row_count, _)| row_count as usize).sum();
    unreadable_count * 9 <= parsed_count || (unreadable_count == 1 && parsed_count > 1)
}
