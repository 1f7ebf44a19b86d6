//! Isotonic regression of outcomes on forecasts, by pooling adjacent violators (Ayer et al., 1955).
//!
//! Forecasts of 0.1, 0.2, 0.3 and 0.4 with outcomes 0, 1, 0 and 1 are fitted by 0, ½, ½ and 1.

use super::Series;

/// Rows with neighbouring forecasts, which get one fitted value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pool {
    pub min_forecast: f64,
    pub max_forecast: f64,
    /// Above 0.
    pub weight: f64,
    /// The weighted sum of the outcomes.
    pub outcome: f64,
}

impl Pool {
    /// Rows that all have one forecast and one outcome.
    pub fn new(forecast: f64, outcome: f64, weight: f64) -> Self {
        Self { min_forecast: forecast, max_forecast: forecast, weight, outcome: weight * outcome }
    }

    pub fn compute_rate(&self) -> f64 {
        self.outcome / self.weight
    }

    pub fn merge_with(self, higher: Self) -> Self {
        let (weight, outcome) = (self.weight + higher.weight, self.outcome + higher.outcome);
        Self { min_forecast: self.min_forecast, max_forecast: higher.max_forecast, weight, outcome }
    }
}

/// Pools in order of forecast, with strictly increasing rates.
#[derive(Debug, Clone, PartialEq)]
pub struct IsotonicFit(pub Vec<Pool>);

impl IsotonicFit {
    /// `pools` must ascend by forecast. Those with equal forecasts are always merged.
    pub fn fit_pools(pools: impl IntoIterator<Item = Pool>) -> Self {
        let (mut fit, mut pools) = (Self(Vec::new()), pools.into_iter().peekable());
        while let Some(mut pool) = pools.next() {
            while let Some(tied) = pools.next_if(|next| next.min_forecast == pool.max_forecast) {
                pool = pool.merge_with(tied);
            }
            fit.push_pool(pool);
        }
        fit
    }

    /// Appends `pool`, which must hold all rows of its forecasts, each higher than any so far.
    #[inline(always)]
    pub fn push_pool(&mut self, mut pool: Pool) {
        while let Some(lower) =
            self.0.pop_if(|lower| lower.outcome * pool.weight >= pool.outcome * lower.weight)
        {
            pool = lower.merge_with(pool);
        }
        self.0.push(pool);
    }

    pub fn from_series(series: &Series) -> Self {
        let runs = series.iter_runs(series.get_run_range());
        Self::fit_pools(runs.map(|(run, rows)| {
            Pool::new(run.forecast, run.get_outcome(), series.sum_weights(rows))
        }))
    }

    /// The fitted value at `forecast`: linear between pools, constant outside them. Needs at least one pool.
    pub fn evaluate_at(&self, forecast: f64) -> f64 {
        let next =
            self.0.partition_point(|pool| pool.max_forecast < forecast).min(self.0.len() - 1);
        let above = self.0[next];
        if next == 0 || forecast >= above.min_forecast {
            return above.compute_rate();
        }
        let below = self.0[next - 1];
        let fraction = (forecast - below.max_forecast) / (above.min_forecast - below.max_forecast);
        below.compute_rate() + fraction * (above.compute_rate() - below.compute_rate())
    }

    /// Σ weight × fitted², which is how far the fit lowers Σ weight × outcome².
    pub fn compute_explained_sum(&self) -> f64 {
        self.0.iter().map(|pool| pool.outcome * pool.compute_rate()).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stats::testing::{assert_near, make_independent_series};

    fn fit_rows(rows: &[(f64, f64)]) -> IsotonicFit {
        IsotonicFit::from_series(&make_independent_series(rows).0)
    }

    #[test]
    fn fit_is_linear_between_pools_and_constant_outside() {
        let curve = fit_rows(&[(0.1, 0.0), (0.2, 1.0), (0.3, 0.0), (0.4, 1.0)]);
        for (forecast, fitted) in [(0.0, 0.0), (0.15, 0.25), (0.25, 0.5), (0.4, 1.0), (0.9, 1.0)] {
            assert_near(curve.evaluate_at(forecast), fitted);
        }
    }

    proptest! {
        #[test]
        fn fit_matches_max_min_formula(rows in prop::collection::vec((0..8u8, 0..3u8), 1..40)) {
            let scaled: Vec<_> = rows.iter().map(|&(p, y)| (f64::from(p), f64::from(y) / 2.0)).collect();
            let compute_mean = |start: u8, end: u8| {
                let rows_in_range: Vec<_> = rows.iter().filter(|row| (start..=end).contains(&row.0)).collect();
                rows_in_range.iter().map(|row| f64::from(row.1) / 2.0).sum::<f64>() / rows_in_range.len() as f64
            };
            let curve = fit_rows(&scaled);
            for &(forecast, _) in &rows {
                let compute_min_mean = |start| (forecast..8).map(|end| compute_mean(start, end)).fold(1.0, f64::min);
                assert_near(curve.evaluate_at(forecast.into()), (0..=forecast).map(compute_min_mean).fold(0.0, f64::max));
            }
        }
    }
}
