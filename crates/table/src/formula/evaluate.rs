//! Evaluates each subexpression as the type that its context requires: number, date, boolean or text.

use std::rc::Rc;

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    ErrorKind, calendar,
    error::{Error, Result},
    format::quote_and_truncate,
};

use super::{
    Formula, OutcomeToken, ValueKind,
    operand::{Operand, bool_to_f64, round_to_12_digits},
    syntax::{Expr, Function::*, Node, ParseError},
};
use crate::{Column, parse_number, values::is_null_word};

impl<'a> Formula<'a> {
    pub(super) fn make_error(&self, expr: &Expr, message: String) -> Error {
        self.make_error_of_kind(ErrorKind::FormulaType, expr, message)
    }

    fn make_error_of_kind(&self, kind: ErrorKind, expr: &Expr, message: String) -> Error {
        ParseError { kind, message, span: expr.span.clone() }.into_error(self.key, self.text)
    }

    fn make_type_error(&self, expr: &Expr, expected_type: &str) -> Error {
        let source_text = quote_and_truncate(&self.text[expr.span.clone()]);
        self.make_error(expr, format!("{source_text} is used as {expected_type}, and is not one."))
    }

    pub(super) fn resolve_column(&self, expr: &Expr) -> Result<Option<&'a Column>> {
        let Node::Name(name) = &expr.node else { return Ok(None) };
        let column = self.view.get_table().find_column(name);
        column.map(Some).map_err(|error| {
            let is_subexpression = !matches!(self.root.node, Node::Name(_));
            let hint = if is_subexpression { " Text goes in 'quotation marks'." } else { "" };
            self.make_error_of_kind(error.get_kind().clone(), expr, format!("{error}{hint}"))
        })
    }

    pub(super) fn infer_kind(&self, expr: &Expr) -> Result<ValueKind> {
        let is_date = |expr| Ok::<_, Error>(self.infer_kind(expr)? == ValueKind::Date);
        Ok(match &expr.node {
            Node::Number(_) => ValueKind::Number,
            Node::Boolean(_) => ValueKind::Boolean,
            Node::Text(_) => ValueKind::Text,
            Node::Name(_) => self
                .resolve_column(expr)?
                .map_or(ValueKind::Text, |column| self.view.infer_column_kind(column)),
            Node::Call(function, arguments) => match function {
                Compare(_) | In | And | Or | Not | Missing | Repeated => ValueKind::Boolean,
                Date | UnixTime => ValueKind::Date,
                Concat | Split => ValueKind::Text,
                Cut => ValueKind::Interval,
                Pair | Which | Winner => ValueKind::Text,
                Last | MissingIf => self.infer_kind(&arguments[0])?,
                Floor if is_date(&arguments[0])? => ValueKind::Date,
                Add if is_date(&arguments[0])? || is_date(&arguments[1])? => ValueKind::Date,
                Subtract
                    if is_date(&arguments[0])?
                        && self.infer_kind(&arguments[1])? == ValueKind::Number =>
                {
                    ValueKind::Date
                }
                _ => ValueKind::Number,
            },
        })
    }

    pub(super) fn evaluate_number(&self, expr: &Expr) -> Result<Operand<f64>> {
        let exact = self.evaluate_unrounded(expr)?;
        let is_computed = matches!(expr.node, Node::Call(..) | Node::Number(_));
        Ok(if is_computed { exact.map(|&value| round_to_12_digits(value)) } else { exact })
    }

    pub(super) fn evaluate_unrounded(&self, expr: &Expr) -> Result<Operand<f64>> {
        if let Some(column) = self.resolve_column(expr)? {
            return self.read_column_numbers(expr, column);
        }
        match (&expr.node, self.infer_kind(expr)?) {
            (Node::Number(value), _) => Ok(Operand::Constant(*value)),
            (Node::Text(text), _) => parse_number(text)
                .map(Operand::Constant)
                .ok_or_else(|| self.make_type_error(expr, "a number")),
            (Node::Call(Last | MissingIf, _), _) => {
                self.evaluate_selection(expr, Formula::evaluate_unrounded)
            }
            (Node::Call(Split, _), _) => {
                Ok(self.evaluate_text(expr)?.map(|text| parse_number(text).unwrap_or(f64::NAN)))
            }
            (_, ValueKind::Boolean) => self.evaluate_boolean(expr),
            (Node::Call(function, arguments), ValueKind::Number) => {
                self.evaluate_arithmetic(*function, arguments)
            }
            _ => Err(self.make_type_error(expr, "a number")),
        }
    }

    fn read_column_numbers(&self, expr: &Expr, column: &'a Column) -> Result<Operand<f64>> {
        self.check_numbers(expr, column, false)?;
        self.record_unreadable_entries(column, "a number", &column.get_numbers().unreadable);
        Ok(Operand::Rows(self.view.get_numbers(column)))
    }

    /// Rejects a `column` with an ambiguous decimal separator, or with only text unless `allows_text`.
    pub(super) fn check_numbers(
        &self,
        expr: &Expr,
        column: &Column,
        allows_text: bool,
    ) -> Result<()> {
        let numbers = column.get_numbers();
        let name = quote_and_truncate(column.get_name());
        if let Some(code) = numbers.ambiguous {
            let message = format!(
                "In {name}, the separator in {} could mark thousands or decimals. Save the column \
                 without thousands separators.",
                quote_and_truncate(&column.get_entry(code))
            );
            return Err(self.make_error(expr, message));
        }
        match numbers.unreadable.first() {
            Some(&code)
                if !allows_text
                    && numbers.values.get_values().iter().all(|value| value.is_nan()) =>
            {
                let example = quote_and_truncate(&column.get_entry(code));
                Err(self.make_error(
                    expr,
                    format!("{name} holds no numbers, only text like {example}."),
                ))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn evaluate_date(&self, expr: &Expr) -> Result<Operand<f64>> {
        let type_error = || self.make_type_error(expr, "a date such as '2024-01-31'");
        if let Some(column) = self.resolve_column(expr)? {
            let dates = self.view.get_dates(column)?;
            let unreadable = column.get_dates(self.view.get_date_order()).unreadable;
            self.record_unreadable_entries(column, "a date", &unreadable);
            let has_none = dates.get_values().iter().all(|date| date.is_nan());
            return if has_none { Err(type_error()) } else { Ok(Operand::Rows(dates)) };
        }
        match &expr.node {
            Node::Text(text) => {
                self.parse_date_literal(text).map(Operand::Constant).ok_or_else(type_error)
            }
            Node::Call(Last | MissingIf, _) => {
                self.evaluate_selection(expr, Formula::evaluate_date)
            }
            Node::Call(function, arguments) if self.infer_kind(expr)? == ValueKind::Date => {
                self.evaluate_date_function(*function, arguments)
            }
            _ => Err(type_error()),
        }
    }

    /// Returns `None` if `text` is not a date, or is a different valid date day-first and month-first.
    pub(super) fn parse_date_literal(&self, text: &str) -> Option<f64> {
        use forecheck_schema::spec::DateOrder::{Dmy, Mdy};
        match [Dmy, Mdy].map(|order| crate::parse_date_literal(text, Some(order))) {
            [Some(day_first), Some(month_first)] => (day_first == month_first).then_some(day_first),
            [day_first, month_first] => day_first.or(month_first),
        }
    }

    pub(super) fn evaluate_boolean(&self, expr: &Expr) -> Result<Operand<f64>> {
        if let Some(column) = self.resolve_column(expr)? {
            let tokens = OutcomeToken::parse_column(column);
            if tokens
                .get_values()
                .iter()
                .any(|token| matches!(token, OutcomeToken::Other | OutcomeToken::Tie))
            {
                return Err(self.make_type_error(expr, "a condition, such as x > 0 or x == 'yes'"));
            }
            return Ok(Operand::Rows(
                self.view.filter_column(&tokens.map(|token| token.to_number())),
            ));
        }
        match &expr.node {
            Node::Boolean(value) => Ok(Operand::Constant(bool_to_f64(*value))),
            Node::Call(Compare(comparison), arguments) => {
                self.evaluate_comparison(*comparison, &arguments[0], &arguments[1])
            }
            Node::Call(In, arguments) => self.evaluate_membership(&arguments[0], &arguments[1..]),
            Node::Call(Not, arguments) => {
                Ok(self.evaluate_boolean(&arguments[0])?.map(|value| 1.0 - value))
            }
            Node::Call(function @ (And | Or), arguments) => {
                self.evaluate_logical(*function == Or, arguments)
            }
            Node::Call(Last | MissingIf, _) => {
                self.evaluate_selection(expr, Formula::evaluate_boolean)
            }
            Node::Call(Missing, arguments) => self.evaluate_missing(&arguments[0]),
            Node::Call(Repeated, _) => {
                let codes: Vec<u32> =
                    self.view.flag_duplicate_rows().into_iter().map(u32::from).collect();
                Ok(Operand::Rows(DictionaryColumn::new(vec![0.0, 1.0], codes)))
            }
            _ => Err(self.make_type_error(expr, "a condition, such as x > 0")),
        }
    }

    /// Evaluates `and` or `or`. A missing operand gives a missing result, unless the other operand calls
    /// `missing()` and alone determines the result.
    fn evaluate_logical(&self, is_or: bool, arguments: &[Expr]) -> Result<Operand<f64>> {
        let dominant_value = bool_to_f64(is_or);
        let guards = [&arguments[0], &arguments[1]].map(|argument| argument.has_call_to(Missing));
        Ok(self.evaluate_boolean(&arguments[0])?.zip_with(
            &self.evaluate_boolean(&arguments[1])?,
            |&left, &right| {
                let is_dominant = [left == dominant_value, right == dominant_value];
                let is_guarded = (guards[0] && is_dominant[0]) || (guards[1] && is_dominant[1]);
                if !is_guarded && (left + right).is_nan() {
                    return f64::NAN;
                }
                if is_dominant.contains(&true) { dominant_value } else { 1.0 - dominant_value }
            },
        ))
    }

    fn evaluate_missing(&self, expr: &Expr) -> Result<Operand<f64>> {
        let values = match self.infer_kind(expr)? {
            ValueKind::Text => {
                return Ok(self.evaluate_text(expr)?.map(|text| bool_to_f64(text.is_empty())));
            }
            ValueKind::Date => self.evaluate_date(expr)?,
            ValueKind::Interval => self.evaluate_cut(expr)?.1,
            ValueKind::Number | ValueKind::Boolean => self.evaluate_number(expr)?,
        };
        Ok(values.map(|value| bool_to_f64(value.is_nan())))
    }

    /// Missing values evaluate to "".
    pub(super) fn evaluate_text(&self, expr: &Expr) -> Result<Operand<Rc<str>>> {
        if let Some(column) = self.resolve_column(expr)? {
            // `x != 'None'` must see the word, even in a column where it is a blank.
            let names_null_word =
                |leaf: &&Expr| matches!(&leaf.node, Node::Text(text) if is_null_word(text));
            let get_entry = match self.root.collect_leaves().iter().any(names_null_word) {
                true => Column::get_entry_with_null_words,
                false => Column::get_entry,
            };
            let entries =
                (0..column.get_entry_count() as u32).map(|code| get_entry(column, code).into());
            let entries = DictionaryColumn::new(entries.collect(), column.get_codes().clone());
            return Ok(Operand::Rows(self.view.filter_column(&entries)));
        }
        let format_values = |values: Operand<f64>, formatter: fn(f64) -> String| {
            values.map(|&value| if value.is_nan() { "".into() } else { formatter(value).into() })
        };
        match &expr.node {
            Node::Text(text) => Ok(Operand::Constant(text.as_str().into())),
            Node::Call(Last | MissingIf, _) => {
                self.evaluate_selection(expr, Formula::evaluate_text)
            }
            Node::Call(Pair, arguments) => Ok(self.evaluate_text(&arguments[0])?.zip_with(
                &self.evaluate_text(&arguments[1])?,
                |a, b| {
                    if a.is_empty() || b.is_empty() {
                        "".into()
                    } else {
                        format!("{} v {}", a.min(b), a.max(b)).into()
                    }
                },
            )),
            Node::Call(Which, arguments) => self.evaluate_which(expr, arguments),
            Node::Call(Winner, arguments) => self.evaluate_winner(arguments),
            Node::Call(Concat, arguments) => self.evaluate_concat(arguments),
            Node::Call(Split, arguments) => self.evaluate_split(arguments),
            _ if self.infer_kind(expr)? == ValueKind::Date => {
                Ok(format_values(self.evaluate_date(expr)?, calendar::format_date))
            }
            _ => Ok(format_values(self.evaluate_number(expr)?, |number| number.to_string())),
        }
    }
}
