//! Column arithmetic that operates on dictionary entries, and on rows only when necessary.

use std::rc::Rc;

use forecheck_numerics::{
    batches::collect_in_batches,
    column::{DictionaryColumn, combine_codes},
};

/// The value of a subexpression: a constant, or one value per row.
#[derive(Clone)]
pub enum Operand<T> {
    Constant(T),
    Rows(DictionaryColumn<T>),
}

impl<T> Operand<T> {
    pub fn map<U>(&self, transform: impl Fn(&T) -> U) -> Operand<U> {
        match self {
            Self::Constant(value) => Operand::Constant(transform(value)),
            Self::Rows(rows) => Operand::Rows(rows.map(transform)),
        }
    }

    pub fn zip_with<U, V>(
        &self,
        other: &Operand<U>,
        operation: impl Fn(&T, &U) -> V,
    ) -> Operand<V> {
        match (self, other) {
            (Self::Constant(left), _) => other.map(|right| operation(left, right)),
            (_, Operand::Constant(right)) => self.map(|left| operation(left, right)),
            (Self::Rows(left), Operand::Rows(right)) => {
                Operand::Rows(combine_columns(left, right, operation))
            }
        }
    }

    pub fn broadcast(self, row_count: usize) -> DictionaryColumn<T> {
        match self {
            Self::Constant(value) => DictionaryColumn::from_constant(value, row_count),
            Self::Rows(rows) => rows,
        }
    }
}

/// Applies `operation` to each row's two values: once per entry if the columns share codes, once per pair
/// of entries if there are fewer pairs than rows, and otherwise once per row.
pub fn combine_columns<T, U, V>(
    left: &DictionaryColumn<T>,
    right: &DictionaryColumn<U>,
    operation: impl Fn(&T, &U) -> V,
) -> DictionaryColumn<V> {
    let (left_values, right_values) = (left.get_values(), right.get_values());
    if Rc::ptr_eq(left.get_codes(), right.get_codes()) {
        let values = left_values.iter().zip(right_values).map(|(a, b)| operation(a, b));
        return DictionaryColumn::new(values.collect(), left.get_codes().clone());
    }
    if left_values.len().saturating_mul(right_values.len()) < left.len() {
        let values = left_values.iter().flat_map(|a| right_values.iter().map(|b| operation(a, b)));
        let codes = combine_codes(left.get_codes(), right.get_codes(), right_values.len() as u32);
        return DictionaryColumn::new(values.collect(), codes);
    }
    collect_in_batches(left.len(), |row| operation(left.get_ref(row), right.get_ref(row))).into()
}

/// Rounds `value` to 12 significant digits, so that 0.1 + 0.2 is 0.3. Infinity becomes NaN.
/// Values with more than 12 integer digits, and those below 1e-11, are unchanged.
pub fn round_to_12_digits(value: f64) -> f64 {
    if !value.is_finite() {
        return f64::NAN;
    }
    // Powers of ten up to 1e22 are exact, so the division gives the nearest float to the decimal.
    let mut scale = if value.abs() < 1.0 { 1e12 } else { 1.0 };
    while value.abs() * scale < 1e11 && scale < 1e22 {
        scale *= 10.0;
    }
    let scaled = value * scale;
    if (1e11..1e12).contains(&scaled.abs()) { scaled.round() / scale } else { value }
}

pub fn bool_to_f64(condition: bool) -> f64 {
    f64::from(u8::from(condition))
}
