//! A rounded value as printed, which represents the interval of values that round to it.

use forecheck_numerics::stats::Interval;
use forecheck_schema::format::{format_decimal, format_integer};
use forecheck_table::{DecimalSeparator, NumberToken};

/// Tolerance for floating-point error, and for exact halves that were rounded in either direction.
const ROUNDING_TOLERANCE: f64 = 1e-11;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundedValue {
    /// `22.9%` is 0.229.
    pub value: f64,
    /// The unit of the last digit: 0.001 for `22.9%`.
    pub step: f64,
    pub percent: bool,
    /// `<` or `>`.
    pub bound: Option<char>,
}

impl RoundedValue {
    /// `separator` is the decimal separator to assume for ambiguous text such as `1,234`.
    pub fn parse(text: &str, separator: DecimalSeparator) -> Option<Self> {
        // Rejects parentheses, which the number lexer reads as an accounting minus sign.
        let token = NumberToken::parse(text.trim()).filter(|_| !text.contains('('))?;
        let decimal =
            if token.infer_decimal_separator().unwrap_or(separator) == DecimalSeparator::Point {
                '.'
            } else {
                ','
            };
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: f64 = exponent.trim_end_matches(['%', ' ']).replace('−', "-").parse().ok()?;
        let fraction = digits.split_once(decimal).map_or("", |(_, fraction)| fraction);
        let decimal_places = fraction.bytes().filter(u8::is_ascii_digit).count() as f64;
        let (value, step) = (token.get_value(separator), libm::exp10(exponent - decimal_places));
        let printed = Self { value, step, percent: false, bound: token.bound };
        step.is_normal().then(|| if token.is_percent { printed.as_percent() } else { printed })
    }

    /// Reinterprets the value as if it had been printed with a percent sign.
    pub fn as_percent(self) -> Self {
        if self.percent { self } else { Self { percent: true, ..self.divide_by(100.0) } }
    }

    pub fn divide_by(self, divisor: f64) -> Self {
        Self { value: self.value / divisor, step: self.step / divisor, ..self }
    }

    pub fn is_count(&self) -> bool {
        !self.percent && self.bound.is_none() && self.value >= 0.0 && self.value.fract() == 0.0
    }

    pub fn count_significant_digits(&self) -> usize {
        ((self.value / self.step).abs().round() as u64).checked_ilog10().map_or(0, |log| log + 1)
            as usize
    }

    /// The values that round to this figure.
    pub fn get_rounding_interval(&self) -> Interval {
        self.build_interval(
            self.step / 2.0 + ROUNDING_TOLERANCE,
            self.step / 2.0 + ROUNDING_TOLERANCE,
        )
    }

    /// The values that truncate to this figure.
    pub fn get_truncation_interval(&self) -> Interval {
        let get_margin = |is_outward: bool| {
            if is_outward { self.step - ROUNDING_TOLERANCE } else { ROUNDING_TOLERANCE }
        };
        self.build_interval(get_margin(self.value <= 0.0), get_margin(self.value >= 0.0))
    }

    /// Formats this figure at its own precision.
    pub fn to_text(self) -> String {
        self.bound.into_iter().chain(self.format_with_precision(self.value, 0).chars()).collect()
    }

    /// Formats `value` in this figure's style, with one extra digit so that the two can be compared.
    pub fn format_value(&self, value: f64) -> String {
        self.format_with_precision(value, 1)
    }

    pub fn format_range(&self, range: Interval) -> String {
        match (self.format_value(range.low), self.format_value(range.high)) {
            (low, _) if range.high > 1e15 => format!("{low} or more"),
            (_, high) if range.low < -1e15 => format!("{high} or less"),
            (low, high) if low == high => low,
            (low, high) => format!("{low} to {high}"),
        }
    }

    fn format_with_precision(&self, value: f64, extra_decimals: usize) -> String {
        if self.is_count() && self.step >= 1.0 && value >= 0.0 && value.fract() == 0.0 {
            return format_integer(value as usize);
        }
        let (scale, sign) = if self.percent { (100.0, "%") } else { (1.0, "") };
        let decimal_places = (-libm::log10(self.step * scale)).round().min(14.0) as usize;
        let min_decimals = if extra_decimals == 0 {
            0
        } else if self.percent {
            1
        } else {
            3
        };
        format_decimal(value * scale, (decimal_places + extra_decimals).max(min_decimals)) + sign
    }

    fn build_interval(&self, below: f64, above: f64) -> Interval {
        match self.bound {
            Some('<') => Interval { low: f64::MIN, high: self.value + ROUNDING_TOLERANCE },
            Some(_) => Interval { low: self.value - ROUNDING_TOLERANCE, high: f64::MAX },
            None => Interval { low: self.value - below, high: self.value + above },
        }
    }
}

/// Spreadsheets drop trailing zeros, so `0.5` in a column with `0.125` means `0.500`. The column was
/// rounded to a fixed number of either decimals or significant digits; the larger resulting step is used.
pub fn restore_trailing_zeros(column: &mut [Option<RoundedValue>]) {
    let min_step = column.iter().flatten().map(|cell| cell.step).fold(f64::MAX, f64::min);
    let max_digits =
        column.iter().flatten().map(RoundedValue::count_significant_digits).max().unwrap_or(0);
    let are_fractions = column.iter().flatten().all(|cell| cell.value <= 1.0);
    for cell in column.iter_mut().flatten().filter(|cell| !cell.percent) {
        let dropped_digits = (max_digits - cell.count_significant_digits()) as f64;
        let is_boundary = cell.value == 0.0 || cell.value == 1.0 && are_fractions;
        let step_from_digits =
            if is_boundary { 0.0 } else { cell.step / libm::exp10(dropped_digits) };
        cell.step = min_step.max(step_from_digits);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn last_digit_determines_step() {
        for (text, value, step) in [
            ("0.0837", 0.0837, 1e-4),
            (".640", 0.64, 1e-3),
            ("−2.8 %", -0.028, 1e-3),
            ("0,232", 0.232, 1e-3),
            ("27,750", 27_750.0, 1.0),
            ("8.4e-2", 0.084, 1e-3),
        ] {
            let printed = RoundedValue::parse(text, DecimalSeparator::Point).unwrap();
            assert!((printed.value - value).abs() < 1e-15, "{text}");
            assert!((printed.step - step).abs() < 1e-15, "{text}");
        }
    }

    #[test]
    fn restore_trailing_zeros_preserves_significant_digits() {
        let compute_steps = |cells: [&str; 3]| {
            let mut column = cells.map(|cell| RoundedValue::parse(cell, DecimalSeparator::Point));
            restore_trailing_zeros(&mut column);
            column.map(|cell| (cell.unwrap().step * 1e4).round())
        };
        assert_eq!(compute_steps(["0", "0.125", "0.5"]), [10.0; 3]);
        assert_eq!(compute_steps(["0.0071", "0.093", "0.46"]), [1.0, 10.0, 100.0]);
        assert_eq!(compute_steps(["12%", "46%", "99.5%"]), [100.0, 100.0, 10.0]);
    }
}
