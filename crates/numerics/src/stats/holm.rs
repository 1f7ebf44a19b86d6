//! Holm's (1979) step-down method, which controls the family-wise error rate.

use crate::shared_sort::SharedSort;
/// Returns the adjusted p-values of the tests rejected at level `alpha`, a prefix of `sorted_p_values`
/// (ascending). That may have fewer than `test_count` items; omitted tests are not rejected.
pub fn compute_rejected_p_values(
    sorted_p_values: impl IntoIterator<Item = f64>,
    test_count: f64,
    alpha: f64,
) -> Vec<f64> {
    let (mut adjusted, mut remaining_count) = (0.0f64, test_count);
    let adjust_p_value = |p_value: f64| {
        adjusted = adjusted.max(p_value * remaining_count);
        remaining_count -= 1.0;
        (!p_value.is_nan() && adjusted <= alpha).then_some(adjusted)
    };
    sorted_p_values.into_iter().map_while(adjust_p_value).collect()
}

/// Whether each test is rejected. One without a p-value is not counted.
pub fn flag_rejections(p_values: &[Option<f64>], alpha: f64) -> Vec<bool> {
    let mut tests: Vec<(f64, usize)> =
        p_values.iter().zip(0..).filter_map(|(p, index)| Some(((*p)?, index))).collect();
    tests.sort_shared_by(|a, b| a.0.total_cmp(&b.0));
    let rejected_count =
        compute_rejected_p_values(tests.iter().map(|test| test.0), tests.len() as f64, alpha).len();
    let mut flags = vec![false; p_values.len()];
    tests[..rejected_count].iter().for_each(|&(_, index)| flags[index] = true);
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_at_first_non_rejected_test() {
        let p_values = [Some(0.04), None, Some(0.01), Some(0.03)];
        assert_eq!(flag_rejections(&p_values, 0.05), [false, false, true, false]);
        assert_eq!(compute_rejected_p_values([0.001, f64::NAN, 0.002], 3.0, 0.05), [0.003]);
    }

    #[test]
    fn omitted_tests_count_toward_correction() {
        assert_eq!(compute_rejected_p_values([0.01, 0.01, 0.03], 4.0, 0.05), [0.04, 0.04]);
        assert!(compute_rejected_p_values([0.01, 0.01, 0.03], 6.0, 0.05).is_empty());
    }
}
