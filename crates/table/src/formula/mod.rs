//! Formulas over a table's columns, such as `score1 > score2`, evaluated a column at a time.

mod compare;
mod compose;
mod describe;
mod evaluate;
mod functions;
mod grouping;
mod keys;
mod operand;
mod outcome_token;
mod outcomes;
mod parse;
mod syntax;
mod table_view;
mod text;
mod unreadable;
mod values;

use std::{cell::RefCell, rc::Rc};

pub use compose::{PickerKind, combine_conditions, references_column};
use forecheck_numerics::column::{DictionaryColumn, dictionary::DictionaryEntries};
use forecheck_schema::{calendar, error::Result, report::ValueRange};
pub use grouping::{GroupingChoice, GroupingMethod};
use operand::Operand;
pub use operand::{combine_columns, round_to_12_digits};
pub use outcome_token::OutcomeToken;
pub use outcomes::parse_score_line;
pub use parse::{quote_name, quote_text};
use syntax::{Expr, Node};
pub use table_view::{TableView, ValueKind};
use unreadable::UnreadableEntries;
pub use values::{FormulaValues, make_natural_sort_key};

use crate::{Column, cells::ColumnCells, values::Dialect};

/// A column name or a parsed formula, bound to the `TableView` on which it is evaluated.
pub struct Formula<'a> {
    view: &'a TableView,
    /// The spec key that errors are attributed to.
    key: &'a str,
    text: &'a str,
    root: Expr,
    /// Filled in during evaluation.
    unreadable_entries: Rc<RefCell<Vec<UnreadableEntries<'a>>>>,
}

impl TableView {
    /// Whether the text is a formula, and the table has every column that it names.
    pub fn can_evaluate(&self, text: &str) -> bool {
        let has_all_columns = |formula: Formula| {
            formula
                .root
                .collect_leaves()
                .into_iter()
                .all(|leaf| formula.resolve_column(leaf).is_ok())
        };
        Formula::new(self, "", text).is_ok_and(has_all_columns)
    }
}

impl<'a> Formula<'a> {
    /// If `text` equals a column name, it refers to that column and is not parsed.
    pub fn new(view: &'a TableView, key: &'a str, text: &'a str) -> Result<Self> {
        let root = match view.get_table().get_column(text.trim()) {
            Some(_) => Expr::new(Node::Name(text.trim().to_owned()), 0..text.len()),
            None => parse::parse_formula(text).map_err(|error| error.into_error(key, text))?,
        };
        Ok(Self { view, key, text, root, unreadable_entries: Rc::default() })
    }

    /// Returns the column if the formula is a single column reference.
    pub fn as_column(&self) -> Option<&'a Column> {
        self.resolve_column(&self.root).ok().flatten()
    }

    /// Whether the formula is a call of an odds function.
    pub fn is_odds(&self) -> bool {
        matches!(self.root.node, Node::Call(function, _) if function.is_odds())
    }

    /// Whether the formula calls `last`, and so depends on the question.
    pub fn needs_question(&self) -> bool {
        self.root.has_call_to(syntax::Function::Last)
    }

    /// Every column that the formula reads.
    pub fn list_columns(&self) -> Vec<&'a Column> {
        self.root
            .collect_leaves()
            .into_iter()
            .filter_map(|leaf| self.resolve_column(leaf).ok().flatten())
            .collect()
    }

    pub fn evaluate_values(&self) -> Result<FormulaValues> {
        let (root, row_count) = (&self.root, self.view.len());
        Ok(match self.infer_kind(root)? {
            ValueKind::Number => FormulaValues::Numbers(self.evaluate_numbers()?),
            ValueKind::Date => FormulaValues::Dates(self.evaluate_date(root)?.broadcast(row_count)),
            ValueKind::Boolean => FormulaValues::Boolean(self.evaluate_condition()?),
            ValueKind::Text => FormulaValues::Text(self.evaluate_text(root)?.broadcast(row_count)),
            ValueKind::Interval => {
                let (edges, interval_indices) = self.evaluate_cut(root)?;
                FormulaValues::Intervals {
                    edges,
                    interval_indices: interval_indices.broadcast(row_count),
                }
            }
        })
    }

    /// Returns the minimum and maximum, with dates rounded down to days. `None` if every value is missing.
    pub fn compute_range(&self) -> Result<Option<ValueRange>> {
        let are_dates = self.infer_kind(&self.root)? == ValueKind::Date
            || self.as_column().is_some_and(|column| self.view.has_dates(column));
        let evaluate = if are_dates { Self::evaluate_date } else { Self::evaluate_number };
        let values = evaluate(self, &self.root)?.broadcast(self.view.len());
        let (min, max) = values
            .iter()
            .fold((f64::NAN, f64::NAN), |(min, max), value| (value.min(min), value.max(max)));
        let format_value = |value: f64| match are_dates {
            true => calendar::format_date(value.floor()),
            false => value.to_string(),
        };
        Ok((!min.is_nan()).then(|| ValueRange {
            are_dates,
            min: format_value(min),
            max: format_value(max),
        }))
    }

    /// Returns each row's value as text, which is empty where it is missing.
    pub fn evaluate_labels(&self) -> Result<DictionaryColumn<std::rc::Rc<str>>> {
        Ok(self.evaluate_text(&self.root)?.broadcast(self.view.len()))
    }

    pub fn evaluate_numbers(&self) -> Result<DictionaryColumn<f64>> {
        self.evaluate_number(&self.root).map(|numbers| numbers.broadcast(self.view.len()))
    }

    /// Returns the values as a column of text that is named after the formula.
    pub(crate) fn evaluate_to_column(&self) -> Result<Column> {
        let texts = self.evaluate_text(&self.root)?.broadcast(self.view.len());
        let cells: Vec<Vec<u8>> =
            texts.get_values().iter().map(|text| text.as_bytes().to_vec()).collect();
        let (entries, dialect) =
            (DictionaryEntries::from_cells(&cells), Dialect::new(false, Vec::new()));
        Ok(Column::new(
            self.text.to_owned(),
            ColumnCells::new(entries.into(), texts.get_codes().clone()).into(),
            dialect.into(),
        ))
    }

    /// Returns 1 for true, 0 for false, and NaN where an input is missing.
    pub fn evaluate_condition(&self) -> Result<DictionaryColumn<f64>> {
        self.evaluate_boolean(&self.root)
            .map(|operand: Operand<f64>| operand.broadcast(self.view.len()))
    }
}
