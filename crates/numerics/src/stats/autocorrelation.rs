//! Estimates the lag up to which a time series is autocorrelated.

use crate::{batches::for_each_batch, column::DictionaryColumn};

const FIXED_POINT_SCALE: f64 = (1u32 << 24) as f64;

/// Per time step, the forecast count and the sums of outcomes, errors and squared errors. They are
/// fixed-point integers, so that they are independent of row order.
pub struct StepTotals(Vec<[i64; 4]>);

impl StepTotals {
    /// Index `step_count` stands for a missing time.
    pub fn new(step_count: usize) -> Self {
        Self(vec![[0; 4]; step_count + 1])
    }

    /// Adds `rows`, or every row. Without `forecast`, the error is the outcome.
    pub fn add_rows(
        &mut self,
        steps: &DictionaryColumn<u32>,
        forecast: Option<&DictionaryColumn<f64>>,
        outcome: &DictionaryColumn<f64>,
        rows: Option<&[u32]>,
    ) {
        for_each_batch(rows.map_or(outcome.len(), <[u32]>::len), &mut |indices| {
            let sums = self.0.as_mut_slice();
            let mut add_row = |step: u32, forecast: f64, outcome: f64| {
                let (error, sum) = (outcome - forecast, &mut sums[step as usize]);
                let terms =
                    [1.0, outcome, error, error * error].map(|term| term * FIXED_POINT_SCALE);
                *sum = std::array::from_fn(|k| sum[k] + i64::from(terms[k] as i32));
            };
            match (rows, forecast) {
                (None, Some(forecast)) => {
                    let values = forecast
                        .iter_range(indices.clone())
                        .zip(outcome.iter_range(indices.clone()));
                    steps
                        .iter_range(indices)
                        .zip(values)
                        .for_each(|(step, (p, y))| add_row(step, p, y));
                }
                _ => {
                    for row in indices.map(|index| rows.map_or(index, |rows| rows[index] as usize))
                    {
                        add_row(
                            steps.get(row),
                            forecast.map_or(0.0, |forecast| forecast.get(row)),
                            outcome.get(row),
                        );
                    }
                }
            }
        });
    }

    pub fn into_columns(mut self) -> [Vec<f64>; 4] {
        self.0.pop();
        std::array::from_fn(|k| {
            self.0.iter().map(|sum| sum[k] as f64 / FIXED_POINT_SCALE).collect()
        })
    }
}

/// With fewer steps than this, dependence between them can be neither measured nor resampled.
const MIN_STEP_COUNT: usize = 20;

/// Returns the first lag with no significant autocorrelation, or 0 if that is lag 1. `totals` holds
/// a term's sum at each time step, and `row_counts` the number of rows at that step.
pub fn estimate_correlation_lag(totals: &[f64], row_counts: &[f64]) -> usize {
    if row_counts.len() < MIN_STEP_COUNT {
        return 0;
    }
    let residuals = compute_residuals(totals, row_counts);
    let is_correlated = |lag: usize| {
        let products =
            residuals.iter().zip(&residuals[lag..]).map(|(earlier, later)| earlier * later);
        let (sum, squares) = products
            .fold((0.0, 0.0), |sums, product| (sums.0 + product, sums.1 + product * product));
        sum > 2.0 * f64::sqrt(squares)
    };
    // This leaves at least 8 blocks of twice the lag, and 25 in a long series.
    let max_lag = (row_counts.len() / 16).min((row_counts.len() / 50).max(30));
    // Lags grow by an eighth, so that a slow drift costs few passes.
    let mut lags = std::iter::successors(Some(1), |lag| Some(lag + 1 + lag / 8));
    match lags.find(|&lag| lag > max_lag || !is_correlated(lag)) {
        Some(lag) if lag > 1 => lag.min(max_lag),
        _ => 0,
    }
}

/// Returns the correlation of adjacent steps, or `None` if there are too few or they do not vary.
pub fn compute_adjacent_correlation(totals: &[f64], row_counts: &[f64]) -> Option<f64> {
    let residuals = compute_residuals(totals, row_counts);
    let covariance: f64 = residuals.array_windows().map(|[earlier, later]| earlier * later).sum();
    let variance: f64 = residuals.iter().map(|residual| residual * residual).sum();
    (row_counts.len() >= MIN_STEP_COUNT && variance > 0.0).then(|| covariance / variance)
}

fn compute_residuals(totals: &[f64], row_counts: &[f64]) -> Vec<f64> {
    let mean = totals.iter().sum::<f64>() / row_counts.iter().sum::<f64>();
    // Residuals that are only rounding error count as zero.
    let compute_residual = |(total, row_count): (&f64, &f64)| {
        Some(total - mean * row_count)
            .filter(|residual| residual.abs() > 1e-6 * row_count)
            .unwrap_or(0.0)
    };
    totals.iter().zip(row_counts).map(compute_residual).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate_lag_for_outcomes(outcome: impl Fn(u32) -> bool) -> usize {
        estimate_correlation_lag(
            &(0..480).map(|month| f64::from(outcome(month))).collect::<Vec<_>>(),
            &[1.0; 480],
        )
    }

    #[test]
    fn runs_of_twelve_give_lag_near_twelve() {
        assert!((9..=13).contains(&estimate_lag_for_outcomes(|month| month % 80 < 12)));
    }

    #[test]
    fn alternating_and_constant_outcomes_give_zero_lag() {
        assert_eq!(
            [
                estimate_lag_for_outcomes(|month| month % 2 == 0),
                estimate_lag_for_outcomes(|_| true)
            ],
            [0, 0]
        );
    }
}
