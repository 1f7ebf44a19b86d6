//! Predicates and counts over a column, computed from its dictionary alone where possible.

use forecheck_numerics::column::{DictionaryColumn, count_matching_codes, find_matching_codes};

/// Counts the rows that satisfy `predicate`.
pub fn count_rows_where<T>(column: &DictionaryColumn<T>, predicate: impl Fn(&T) -> bool) -> usize {
    match column.get_values().iter().filter(|value| predicate(value)).count() {
        0 => 0,
        matching_value_count if matching_value_count == column.get_values().len() => column.len(),
        _ => {
            let is_match: Vec<bool> = column.get_values().iter().map(predicate).collect();
            count_matching_codes(column.get_codes(), &is_match)
        }
    }
}

/// Returns the rows of the less frequent of outcomes 0 and 1.
pub fn list_rare_rows(outcome: &DictionaryColumn<f64>) -> Vec<u32> {
    let [negative_count, positive_count] =
        [0.0, 1.0].map(|class| count_rows_where(outcome, |&value| value == class));
    let rare_class = f64::from(positive_count <= negative_count);
    let is_rare: Vec<bool> =
        outcome.get_values().iter().map(|&value| value == rare_class).collect();
    find_matching_codes(outcome.get_codes(), &is_rare)
}

/// Whether any row satisfies `predicate`.
pub fn has_row_where<T: Copy>(column: &DictionaryColumn<T>, predicate: impl Fn(T) -> bool) -> bool {
    column.get_values().iter().any(|&value| predicate(value)) && column.iter().any(predicate)
}

/// Returns the share of non-NaN values that satisfy `predicate`, or 0 if there are none.
pub fn compute_share_where(
    numbers: &DictionaryColumn<f64>,
    predicate: impl Fn(f64) -> bool,
) -> f64 {
    if !has_row_where(numbers, &predicate) {
        return 0.0;
    }
    let failing_count = count_rows_where(numbers, |&value| !value.is_nan() && !predicate(value));
    if failing_count == 0 {
        return 1.0;
    }
    1.0 - failing_count as f64 / count_rows_where(numbers, |value| !value.is_nan()) as f64
}

/// Whether `predicate` is true in at least 95% of the rows where it is `Some`, and there is such a row.
/// Returns early once 95% is unreachable, or if most of an evenly spaced sample fails.
pub fn holds_for_nearly_all_rows(
    row_count: usize,
    predicate: impl Fn(usize) -> Option<bool>,
) -> bool {
    const SCREENING_ROW_COUNT: usize = 64;
    let screened =
        (0..row_count).step_by(row_count / SCREENING_ROW_COUNT + 1).filter_map(&predicate);
    if screened.filter(|holds| !holds).count() > SCREENING_ROW_COUNT / 2
        && row_count > 10 * SCREENING_ROW_COUNT
    {
        return false;
    }
    let (mut evaluated_count, mut failed_count) = (0, 0);
    for holds in (0..row_count).filter_map(predicate) {
        evaluated_count += 1;
        failed_count += usize::from(!holds);
        if failed_count * 20 > row_count {
            return false;
        }
    }
    evaluated_count > 0 && failed_count * 20 <= evaluated_count
}

/// Whether `difference` is within `tolerance` of zero. `None` if it is NaN.
pub fn is_near_zero(difference: f64, tolerance: f64) -> Option<bool> {
    (!difference.is_nan()).then(|| difference.abs() <= tolerance)
}
