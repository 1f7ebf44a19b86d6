//! Profiles each column once: its name's words, its type and whether it holds yes and no.

use std::cell::OnceCell;

use forecheck_table::{
    Column,
    formula::{OutcomeToken, TableView, ValueKind, quote_name},
};

use super::{
    Numbers,
    forecast_columns::classify_name,
    labels::{LabelCount, count_labels},
    names::{ColumnName, EVENT_KEYWORDS, ID_KEYWORDS, NameHint, OUTCOME_KEYWORDS},
    row_counts::{count_rows_where, has_row_where},
};

pub struct ColumnProfile<'a> {
    view: &'a TableView,
    pub column: &'a Column,
    pub name: ColumnName,
    pub kind: ValueKind,
    labels: OnceCell<Vec<LabelCount>>,
    binary_values: OnceCell<Option<Numbers>>,
}

/// Returns the profiles of the columns other than `assigned_columns`, in column order.
pub fn profile_columns<'a>(
    view: &'a TableView,
    assigned_columns: &[&str],
) -> Vec<ColumnProfile<'a>> {
    let columns = view
        .list_candidate_columns()
        .into_iter()
        .filter(|column| !assigned_columns.contains(&column.get_name()));
    columns.map(|column| ColumnProfile::new(view, column)).collect()
}

/// Whether `column`, which has no role in `sample`, may have one in the table that `sample` is from.
pub fn could_have_role(sample: &TableView, column: &Column, has_questions: bool) -> bool {
    let name = ColumnName::new(column.get_name());
    let is_measurement = || {
        sample.infer_column_kind(column) == ValueKind::Number
            && !name.has_keyword(ID_KEYWORDS)
            && has_row_where(&sample.get_numbers(column), |value| value.fract().abs() > 0.0)
    };
    column.get_entry_count() <= 1
        || classify_name(&name) == NameHint::Strong
        || name.has_keyword(OUTCOME_KEYWORDS)
        || name.has_keyword(EVENT_KEYWORDS)
        // A small sample of a shuffled file repeats no key.
        || !has_questions && !is_measurement()
}

impl<'a> ColumnProfile<'a> {
    pub fn new(view: &'a TableView, column: &'a Column) -> Self {
        let (name, kind) = (ColumnName::new(column.get_name()), view.infer_column_kind(column));
        Self { view, column, name, kind, labels: OnceCell::new(), binary_values: OnceCell::new() }
    }

    pub fn get_header(&self) -> &'a str {
        self.column.get_name()
    }

    /// The header as a formula refers to it.
    pub fn to_term(&self) -> String {
        quote_name(self.get_header())
    }

    pub fn get_numbers(&self) -> Numbers {
        self.view.get_numbers(self.column)
    }

    /// Most frequent first. Empty for a column with many distinct values.
    pub fn get_labels(&self) -> &[LabelCount] {
        self.labels.get_or_init(|| count_labels(self.view, self.column))
    }

    /// Returns the column as 1, 0 and 0.5, if nearly all of its resolved values are yes, no or a tie.
    pub fn get_binary_values(&self) -> Option<&Numbers> {
        self.binary_values.get_or_init(|| self.read_binary_values()).as_ref()
    }

    fn read_binary_values(&self) -> Option<Numbers> {
        const MAX_DISTINCT_VALUE_COUNT: usize = 200;
        const MAX_UNRECOGNIZED_VALUE_COUNT: usize = 20;
        const MAX_SPELLING_COUNT: usize = 1000;
        let row_count = self.column.get_codes().len();
        // A filter may leave few of a column's values.
        let max_entry_count = if self.view.len() < row_count {
            row_count / 2
        } else {
            MAX_SPELLING_COUNT.min(row_count / 2)
        };
        if self.column.get_entry_count() > MAX_DISTINCT_VALUE_COUNT.max(max_entry_count) {
            return None;
        }
        let tokens = self.view.filter_column(&OutcomeToken::parse_outcome_column(self.column));
        let is_unrecognized = |token: &OutcomeToken| *token == OutcomeToken::Other;
        let used_tokens = || {
            tokens
                .get_values()
                .iter()
                .zip(tokens.count_rows_per_value())
                .filter(|entry| entry.1 > 0)
        };
        let has_many_values =
            tokens.get_values().iter().filter(|token| is_unrecognized(token)).count()
                > MAX_UNRECOGNIZED_VALUE_COUNT
                && (tokens.len() == self.column.get_codes().len()
                    || used_tokens().filter(|entry| is_unrecognized(entry.0)).count()
                        > MAX_UNRECOGNIZED_VALUE_COUNT);
        if has_many_values
            || !has_row_where(&tokens, |token| {
                matches!(token, OutcomeToken::Yes | OutcomeToken::No)
            })
        {
            return None;
        }
        let unrecognized_count = count_rows_where(&tokens, is_unrecognized);
        // A stray word in an outcome column is a typo, but a number such as 2 or −1 is probably a class.
        let has_typos = self.name.has_keyword(OUTCOME_KEYWORDS)
            && (unrecognized_count == 1 || !self.column.get_numbers().unreadable.is_empty());
        let min_resolved_ratio = if has_typos { 3 } else { 100 };
        (unrecognized_count == 0
            || unrecognized_count * min_resolved_ratio
                <= count_rows_where(&tokens, |token| token.is_resolved()))
        .then(|| tokens.map(|token| token.to_number()))
    }
}
