//! Dependence between resampling units that share a period of time, such as the games of one date.
//!
//! Every bucket lies in one period, so a statistic's residuals per bucket also give its standard error
//! with periods as the units. Where a unit spans several periods, as a place does over weeks, a bucket
//! is a cell of units × periods and both directions count.

use super::{Units, support::compute_effective_sample_size, uncertainty::StandardError};
use crate::{batches::for_each_batch, column::DictionaryColumn};

/// Periods are merged so that each has at least this many buckets.
const MIN_BUCKETS_PER_PERIOD: usize = 8;
/// This many periods are never merged.
const MIN_MERGED_PERIOD_COUNT: usize = 10;

/// The effects of crossed or serial groups are skewed, so their variance includes this share of one more
/// group like the most influential.
const UPSET_VARIANCE_SHARE: f64 = 0.25;

/// The period of each row.
#[derive(Debug, Clone)]
pub struct Periods {
    /// In time order. A row without a time has the index `count`.
    pub indices: DictionaryColumn<u32>,
    pub count: usize,
    /// Whether dependence continues from one period into the next.
    pub is_serial: bool,
    /// A subset with a smaller effective period count has no standard error between periods.
    pub min_effective_count: f64,
}

/// The group of each bucket.
#[derive(Debug)]
struct Partition {
    group_indices: Vec<u32>,
    group_count: usize,
}

#[derive(Debug)]
pub struct Partitions {
    periods: Partition,
    /// Set if units span several periods.
    units: Option<Partition>,
    is_serial: bool,
    min_effective_count: f64,
}

impl Partitions {
    /// Unless each unit can be one bucket, also writes each row's bucket into its id in `units`.
    #[inline(never)]
    pub(super) fn new(units: &mut Units, periods: &Periods, max_bucket_count: usize) -> Self {
        let Periods { count, is_serial, min_effective_count, .. } = *periods;
        // Unit ids are shuffled, so this spreads undated units over the periods at random.
        let resolve_period = |unit: u32, period: u32| {
            if period as usize == count { unit % count as u32 } else { period }
        };
        let unit_ids = units.get_unit_ids().clone();
        let iter_rows = || unit_ids.iter().zip(periods.indices.iter());
        let mut unit_periods = vec![u32::MAX; units.get_id_bound()];
        let mut is_nested = true;
        for_each_batch(unit_ids.len(), &mut |rows| {
            let unit_periods = unit_periods.as_mut_slice();
            is_nested = is_nested
                && unit_ids.iter_range(rows.clone()).zip(periods.indices.iter_range(rows)).all(
                    |(unit, period)| {
                        let previous = std::mem::replace(&mut unit_periods[unit as usize], period);
                        previous == period || previous == u32::MAX
                    },
                );
        });
        let make_partition = |group_indices, group_count| Partition { group_indices, group_count };
        if is_nested && unit_periods.len() <= max_bucket_count {
            let indices =
                (0..).zip(unit_periods).map(|(unit, period)| resolve_period(unit, period));
            let periods = make_partition(indices.collect(), count);
            return Self { periods, units: None, is_serial, min_effective_count };
        }

        let bucket_bits = units.count_free_id_bits().min(max_bucket_count.ilog2());
        let capacity = 1usize << bucket_bits;
        let max_period_count =
            if is_nested { capacity / MIN_BUCKETS_PER_PERIOD } else { capacity.isqrt() };
        let max_period_count = max_period_count.max(MIN_MERGED_PERIOD_COUNT).min(capacity);
        let unit_group_count = unit_periods.len().min(capacity / count.min(max_period_count));
        let period_count = count.min(capacity / unit_group_count);
        let find_cell = |unit: u32, period: u32| {
            let period = resolve_period(unit, period) as usize;
            // Merging in rotation leaves a subset of consecutive dates as many periods as possible.
            let period = if is_serial {
                (period as u64 * period_count as u64 / count as u64) as usize
            } else {
                period % period_count
            };
            period * unit_group_count + unit as usize % unit_group_count
        };
        let mut is_used = vec![false; capacity];
        if is_nested {
            (0..)
                .zip(&unit_periods)
                .for_each(|(unit, &period)| is_used[find_cell(unit, period)] = true);
        } else {
            iter_rows().for_each(|(unit, period)| is_used[find_cell(unit, period)] = true);
        }
        let cells: Vec<usize> = (0..capacity).filter(|&cell| is_used[cell]).collect();
        let mut bucket_indices = vec![0; capacity];
        (0..).zip(&cells).for_each(|(bucket, &cell)| bucket_indices[cell] = bucket);
        let encode_id =
            |unit: u32, period: u32| unit << bucket_bits | bucket_indices[find_cell(unit, period)];
        let encoded_ids = match is_nested {
            true => unit_ids.map(|&unit| encode_id(unit, unit_periods[unit as usize])),
            false => iter_rows().map(|(unit, period)| encode_id(unit, period)).collect(),
        };
        units.set_encoded_ids(encoded_ids, bucket_bits);
        let map_cells = |get_group: &dyn Fn(usize) -> usize| {
            cells.iter().map(|&cell| get_group(cell) as u32).collect()
        };
        Self {
            periods: make_partition(map_cells(&|cell| cell / unit_group_count), period_count),
            units: (!is_nested).then(|| {
                make_partition(map_cells(&|cell| cell % unit_group_count), unit_group_count)
            }),
            is_serial,
            min_effective_count,
        }
    }

    pub(super) fn get_bucket_count(&self) -> usize {
        self.periods.group_indices.len()
    }

    pub fn has_too_few_periods(&self, weights: &[f64]) -> bool {
        let period_count = self.count_effective_periods(weights);
        period_count < self.min_effective_count
            && period_count < 0.99 * compute_effective_sample_size(weights.iter().copied())
    }

    fn count_effective_periods(&self, weights: &[f64]) -> f64 {
        compute_effective_sample_size(self.periods.sum_by_group(weights).into_iter())
    }

    /// Returns the jackknife standard errors of Σ `residuals` ÷ Σ `weights`, of which the widest interval
    /// applies: by period and, if crossed, by unit and by both.
    pub fn list_standard_errors(&self, residuals: &[f64], weights: &[f64]) -> Vec<StandardError> {
        let compute_error = |partition: &Partition, is_serial| {
            compute_jackknife_error(
                &partition.sum_by_group(residuals),
                &partition.sum_by_group(weights),
                is_serial,
                if is_serial || self.units.is_some() { UPSET_VARIANCE_SHARE } else { 0.0 },
            )
        };
        let by_period = (self.count_effective_periods(weights) >= self.min_effective_count)
            .then(|| compute_error(&self.periods, self.is_serial))
            .flatten();
        let by_unit = self.units.as_ref().and_then(|units| compute_error(units, false));
        let by_both = by_period.zip(by_unit).and_then(|(by_period, by_unit)| {
            let by_cell = compute_jackknife_error(residuals, weights, false, 0.0)?;
            let [period_variance, unit_variance, cell_variance] =
                [by_period, by_unit, by_cell].map(|error| error.value * error.value);
            let variance = period_variance + unit_variance - cell_variance;
            let degrees_of_freedom = by_period.degrees_of_freedom.min(by_unit.degrees_of_freedom);
            (variance > period_variance.max(unit_variance))
                .then(|| StandardError { value: variance.sqrt(), degrees_of_freedom })
        });
        [by_period, by_unit, by_both].into_iter().flatten().collect()
    }

    /// Returns the variance of Σ `terms` if their mean is zero: the largest sum of squares of any partition.
    pub fn compute_null_variance(&self, terms: &[f64]) -> f64 {
        let by_cell = sum_squares(terms, false);
        let sums = self.periods.sum_by_group(terms);
        let covariance = if self.is_serial { sum_centered_products(&sums).max(0.0) } else { 0.0 };
        let by_period = sum_squares(&sums, false) + 2.0 * covariance;
        let by_unit = self
            .units
            .as_ref()
            .map_or(by_cell, |units| sum_squares(&units.sum_by_group(terms), false));
        by_period.max(by_unit).max(by_period + by_unit - by_cell)
    }
}

impl Partition {
    fn sum_by_group(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.group_count];
        self.group_indices
            .iter()
            .zip(values)
            .for_each(|(&group, value)| sums[group as usize] += value);
        sums
    }
}

/// Returns `None` unless at least two groups have weight.
fn compute_jackknife_error(
    residuals: &[f64],
    weights: &[f64],
    is_serial: bool,
    upset_share: f64,
) -> Option<StandardError> {
    let total_weight: f64 = weights.iter().sum();
    let group_count = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
    let shifts: Vec<f64> = residuals
        .iter()
        .zip(weights)
        .map(|(residual, weight)| residual / (total_weight - weight))
        .collect();
    let max_square = shifts.iter().fold(0.0, |max, shift| (shift * shift).max(max));
    let variance = sum_squares(&shifts, is_serial) + upset_share * max_square;
    let value = (variance * (group_count - 1.0) / group_count).sqrt();
    let degrees_of_freedom =
        (compute_effective_sample_size(weights.iter().copied()) - 1.0).max(1.0);
    (group_count >= 2.0 && value.is_finite()).then_some(StandardError { value, degrees_of_freedom })
}

/// With `is_serial`, adds the covariance of adjacent values, if it is positive.
fn sum_squares(values: &[f64], is_serial: bool) -> f64 {
    let squares: f64 = values.iter().map(|value| value * value).sum();
    if !is_serial {
        return squares;
    }
    let products: f64 = values.array_windows().map(|[earlier, later]| earlier * later).sum();
    // Centring the values lowers the sum of products by about one mean square.
    let count = values.iter().filter(|&&value| value != 0.0).count().max(1) as f64;
    squares + 2.0 * (products + squares / count).max(0.0)
}

/// Sums the products of adjacent non-empty periods. Uncentered, they would grow with the mean under test,
/// and leave the test no power.
fn sum_centered_products(sums: &[f64]) -> f64 {
    let count = sums.iter().filter(|&&sum| sum != 0.0).count().max(1);
    let mean = sums.iter().sum::<f64>() / count as f64;
    let center = |sum: f64| if sum == 0.0 { 0.0 } else { sum - mean };
    sums.array_windows().map(|&[earlier, later]| center(earlier) * center(later)).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        column::Keys,
        stats::{Resamples, testing::assert_near},
    };

    /// Returns the units and resamples of rows of `(unit, period)`.
    fn partition_rows(rows: &[(u32, u32)], count: usize) -> (Units, Resamples) {
        let keys = Keys::from_numbers(&rows.iter().map(|row| f64::from(row.0)).collect());
        let mut units = Units::from_keys(&keys, 1);
        let indices = rows.iter().map(|row| row.1).collect();
        let periods = Periods { indices, count, is_serial: false, min_effective_count: 1.5 };
        let resamples = Resamples::with_periods(&mut units, &periods, 100, 1);
        (units, resamples)
    }

    fn list_errors(
        rows: &[(u32, u32)],
        count: usize,
        get_residual: impl Fn(u32, u32) -> f64,
    ) -> Vec<StandardError> {
        let (units, resamples) = partition_rows(rows, count);
        let [mut residuals, mut weights] =
            [(); 2].map(|()| vec![0.0; resamples.get_bucket_count()]);
        for (id, &(unit, period)) in units.get_unit_ids().iter().zip(rows) {
            residuals[resamples.get_bucket_index(id)] += get_residual(unit, period);
            weights[resamples.get_bucket_index(id)] += 1.0;
        }
        resamples.list_period_errors(&residuals, &weights)
    }

    #[test]
    fn equal_periods_give_standard_error_of_period_means() {
        // The second count exceeds the bucket count.
        for unit_count in [40, 12_000] {
            let rows: Vec<_> = (0..unit_count).map(|unit| (unit, unit % 4)).collect();
            let [error] =
                list_errors(&rows, 4, |_, period| [-3.0, -1.0, 1.0, 3.0][period as usize])[..]
            else {
                panic!("expected one error")
            };
            assert_near(error.value, f64::sqrt(20.0 / 3.0 / 4.0));
            assert_near(error.degrees_of_freedom, 3.0);
        }
    }

    #[test]
    fn crossed_effects_add_their_variances() {
        let rows: Vec<_> = (0..200).map(|row| (row / 10, row % 10)).collect();
        let get_sign = |index: u32| f64::from(index % 2) * 2.0 - 1.0;
        let errors = list_errors(&rows, 10, |unit, period| get_sign(unit) + get_sign(period));
        let [by_period, by_unit] =
            [10.0, 20.0].map(|count| (1.0 + UPSET_VARIANCE_SHARE / count) / (count - 1.0));
        let expected_variances = [by_period, by_unit, by_period + by_unit - 2.0 / 199.0];
        assert_eq!(errors.len(), 3);
        for (error, expected) in errors.iter().zip(expected_variances) {
            assert_near(error.value * error.value, expected);
        }
    }

    #[test]
    fn one_period_gives_no_standard_error() {
        let rows: Vec<_> = (0..40).map(|unit| (unit, 0)).collect();
        assert!(list_errors(&rows, 1, |unit, _| f64::from(unit) - 19.5).is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn encoded_ids_preserve_units_and_have_valid_buckets(
            rows in prop::collection::vec((0..6000u32, 0..=300u32), 1..5000), is_nested in any::<bool>(),
        ) {
            let rows: Vec<_> = rows.iter().map(|&(unit, period)| (unit, if is_nested { unit % 301 } else { period })).collect();
            let (units, resamples) = partition_rows(&rows, 300);
            prop_assert!(units.get_unit_ids().iter().all(|id| resamples.get_bucket_index(id) < resamples.get_bucket_count()));
            let subset: Vec<u32> = (0..rows.len() as u32).step_by(2).collect();
            let expected: std::collections::BTreeSet<u32> = rows.iter().step_by(2).map(|row| row.0).collect();
            prop_assert_eq!(units.take_rows(&subset).get_unit_count(), expected.len());
        }
    }

    #[test]
    fn serial_null_variance_adds_only_the_covariance_around_the_mean() {
        let partitions = Partitions {
            periods: Partition { group_indices: vec![0, 1, 2, 3], group_count: 4 },
            units: None,
            is_serial: true,
            min_effective_count: 1.5,
        };
        assert_near(partitions.compute_null_variance(&[2.0; 4]), 16.0);
        assert_near(partitions.compute_null_variance(&[1.0, 1.0, -1.0, -1.0]), 4.0 + 2.0);
    }
}
