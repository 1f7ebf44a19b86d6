//! Functions and operators that return numbers, dates and intervals.

use forecheck_numerics::{column::DictionaryColumn, stats::margin};
use forecheck_schema::{calendar, error::Result, spec::Margin};

use super::{
    Formula, ValueKind,
    operand::Operand,
    syntax::{Expr, Function},
    values::IntervalEdges,
};
use crate::{OddsFormat, parse_number};

const SECONDS_PER_DAY: f64 = 86_400.0;

impl Formula<'_> {
    pub(super) fn evaluate_arithmetic(
        &self,
        function: Function,
        arguments: &[Expr],
    ) -> Result<Operand<f64>> {
        let apply_binary = |operation: fn(&f64, &f64) -> f64| {
            Ok(self
                .evaluate_unrounded(&arguments[0])?
                .zip_with(&self.evaluate_unrounded(&arguments[1])?, operation))
        };
        let date_part = |extract_part: fn((i32, u32, u32)) -> f64| {
            Ok(self
                .evaluate_date(&arguments[0])?
                .map(|&days| calendar::to_parts(days).map_or(f64::NAN, extract_part)))
        };
        match function {
            Function::Subtract
                if [self.infer_kind(&arguments[0])?, self.infer_kind(&arguments[1])?]
                    .contains(&ValueKind::Date) =>
            {
                Ok(self
                    .evaluate_date(&arguments[0])?
                    .zip_with(&self.evaluate_date(&arguments[1])?, compute_days_between))
            }
            Function::Add => apply_binary(|a, b| a + b),
            Function::Subtract => apply_binary(subtract_with_tolerance),
            Function::Multiply => apply_binary(|a, b| a * b),
            Function::Divide => apply_binary(|a, b| if *b == 0.0 { f64::NAN } else { a / b }),
            Function::Abs => Ok(self.evaluate_number(&arguments[0])?.map(|value| value.abs())),
            Function::Floor => Ok(self.evaluate_number(&arguments[0])?.map(|value| value.floor())),
            Function::Year => date_part(|(year, ..)| year.into()),
            Function::Month => date_part(|(_, month, _)| month.into()),
            Function::Exp => Ok(self.evaluate_unrounded(&arguments[0])?.map(|&x| libm::exp(x))),
            Function::Ln => Ok(self.evaluate_unrounded(&arguments[0])?.map(|&x| libm::log(x))),
            Function::Max => apply_binary(|&a, &b| if a > b || a.is_nan() { a } else { b }),
            Function::Min => apply_binary(|&a, &b| if a < b || a.is_nan() { a } else { b }),
            Function::DecimalOdds => {
                self.evaluate_implied_probability(arguments, OddsFormat::Decimal)
            }
            Function::AmericanOdds => {
                self.evaluate_implied_probability(arguments, OddsFormat::American)
            }
            Function::FractionalOdds => {
                self.evaluate_implied_probability(arguments, OddsFormat::Fractional)
            }
            _ => unreachable!("the function does not return a number"),
        }
    }

    /// Returns the implied probability of `sides[0]`. With several sides, the margin is removed.
    fn evaluate_implied_probability(
        &self,
        sides: &[Expr],
        format: OddsFormat,
    ) -> Result<Operand<f64>> {
        let first_probability = self.evaluate_odds(&sides[0], format)?;
        if sides.len() == 1 {
            return Ok(first_probability);
        }
        let other_sides = sides[1..].iter().map(|side| self.evaluate_odds(side, format));
        let sides: Vec<_> =
            std::iter::once(Ok(first_probability)).chain(other_sides).collect::<Result<_>>()?;
        let sides: Vec<_> = sides.into_iter().map(|side| side.broadcast(self.view.len())).collect();
        let remove_margin = match self.view.get_context().margin {
            Margin::Multiplicative => margin::remove_proportionally,
            Margin::Power => margin::remove_by_power,
            Margin::Shin => margin::remove_by_shin,
            Margin::OddsRatio => margin::remove_by_odds_ratio,
        };
        let mut book = Vec::new();
        let probabilities = (0..self.view.len()).map(|row| {
            book.clear();
            book.extend(sides.iter().map(|side| side.get(row)));
            remove_margin(&book)
        });
        Ok(Operand::Rows(probabilities.collect()))
    }

    /// Returns the probability that one side's `odds` imply, including the margin.
    fn evaluate_odds(&self, odds: &Expr, format: OddsFormat) -> Result<Operand<f64>> {
        if let Some(column) = self.resolve_column(odds)? {
            let (probabilities, unreadable) = format.convert_column(column);
            let has_odds = probabilities.iter().any(|probability| !probability.is_nan());
            self.check_numbers(odds, column, has_odds)?;
            self.record_unreadable_entries(column, "odds", &unreadable);
            let probabilities = DictionaryColumn::new(probabilities, column.get_codes().clone());
            return Ok(Operand::Rows(self.view.filter_column(&probabilities)));
        }
        if self.infer_kind(odds)? == ValueKind::Text {
            return Ok(self.evaluate_text(odds)?.map(|text| match parse_number(text) {
                Some(number) => format.convert_number(number),
                None => format.convert_text(text),
            }));
        }
        Ok(self.evaluate_number(odds)?.map(|&number| format.convert_number(number)))
    }

    pub(super) fn evaluate_date_function(
        &self,
        function: Function,
        arguments: &[Expr],
    ) -> Result<Operand<f64>> {
        let number = |index: usize| self.evaluate_number(&arguments[index]);
        Ok(match function {
            Function::Date => number(0)?
                .zip_with(&number(1)?, |&year, &month| (year, month))
                .zip_with(&number(2)?, |&(year, month), &day| {
                    calendar::from_parts(year, month, day)
                }),
            Function::UnixTime => number(0)?.map(from_unix_time),
            Function::Floor => self.evaluate_date(&arguments[0])?.map(|days| days.floor()),
            Function::Subtract => {
                self.evaluate_date(&arguments[0])?.zip_with(&number(1)?, |date, days| date - days)
            }
            Function::Add => {
                let date_index = usize::from(self.infer_kind(&arguments[0])? != ValueKind::Date);
                self.evaluate_date(&arguments[date_index])?
                    .zip_with(&number(1 - date_index)?, |date, days| date + days)
            }
            _ => unreachable!("the function does not return a date"),
        })
    }

    /// Returns the edges and each row's interval index: the number of edges at or below its value.
    pub(super) fn evaluate_cut(&self, call: &Expr) -> Result<(IntervalEdges, Operand<f64>)> {
        let are_dates = self.infer_kind(&call.get_arguments()[0])? == ValueKind::Date;
        let evaluate = |argument| {
            if are_dates { self.evaluate_date(argument) } else { self.evaluate_number(argument) }
        };
        let mut edges: Vec<f64> = Vec::new();
        for argument in &call.get_arguments()[1..] {
            match evaluate(argument)? {
                Operand::Constant(edge) if edge > *edges.last().unwrap_or(&f64::MIN) => {
                    edges.push(edge);
                }
                _ => {
                    return Err(self.make_error(
                        argument,
                        "The edges must be rising numbers or dates.".into(),
                    ));
                }
            }
        }
        let interval_indices =
            evaluate(&call.get_arguments()[0])?.map(|value| match value.is_nan() {
                true => f64::NAN,
                false => edges.partition_point(|edge| edge <= value) as f64,
            });
        Ok((IntervalEdges { edges, are_dates }, interval_indices))
    }
}

/// Returns 0 if `a - b` is below 1e-14 relative to `a`, which is rounding error: 1 − 0.9 − 0.1 is 0.
fn subtract_with_tolerance(a: &f64, b: &f64) -> f64 {
    if (a - b).abs() < a.abs() * 1e-14 { 0.0 } else { a - b }
}

/// Rounds to the millisecond, so that a whole number of days is exact at any time of day.
fn compute_days_between(later: &f64, earlier: &f64) -> f64 {
    ((later - earlier) * SECONDS_PER_DAY * 1e3).round() / (SECONDS_PER_DAY * 1e3)
}

/// Seconds since 1970, or the first of milli-, micro- and nanoseconds that gives a date before the year 5000.
fn from_unix_time(time: &f64) -> f64 {
    let seconds = match time.abs() {
        ..1e11 => *time,
        ..1e14 => time / 1e3,
        ..1e17 => time / 1e6,
        // An f64 cannot hold nanoseconds exactly.
        _ => (time / 1e3).round() / 1e6,
    };
    seconds / SECONDS_PER_DAY
}
