//! The CORP decomposition, Brier = MCB − DSC + UNC (Dimitriadis, Gneiting and Jordan, 2021).
//!
//! MCB is what isotonic recalibration would save, DSC is how far the recalibrated forecasts beat
//! the base rate, and UNC is the base rate's own score.

use super::{Series, isotonic::IsotonicFit, null_simulation::NullSimulator};

/// Estimates the null mean to about 10%. Small samples vary more, and get more simulations.
const MIN_SIMULATION_COUNT: usize = 64;
const MAX_SIMULATION_COUNT: usize = 256;
const TARGET_SIMULATED_ROW_COUNT: usize = 10_000_000;

#[derive(Debug, Clone, Copy)]
pub struct Decomposition {
    pub miscalibration: f64,
    pub discrimination: f64,
    pub uncertainty: f64,
}

pub fn decompose_brier(series: &Series) -> Decomposition {
    let mut sums = [0.0; 4];
    for (run, rows) in series.iter_runs(series.get_run_range()) {
        let (p, y, weight) = (run.forecast, run.get_outcome(), series.sum_weights(rows));
        let terms = [1.0, y, y * y, (p - y) * (p - y)];
        sums = std::array::from_fn(|k| sums[k] + weight * terms[k]);
    }
    let [_, rate, mean_square, brier] = sums.map(|sum| sum / sums[0]);
    let recalibrated =
        mean_square - IsotonicFit::from_series(series).compute_explained_sum() / sums[0];
    let uncertainty = (mean_square - rate * rate).max(0.0);
    Decomposition {
        miscalibration: (brier - recalibrated).max(0.0),
        discrimination: (uncertainty - recalibrated).max(0.0),
        uncertainty,
    }
}

/// The mean MCB of a calibrated forecaster who made these forecasts.
pub fn estimate_null_mean_miscalibration(simulator: &NullSimulator, row_count: usize) -> f64 {
    let weight: f64 = simulator.cells.iter().map(|cell| cell.weight).sum();
    let compute_miscalibration = |outcomes: Vec<f64>| {
        let cells = simulator.cells.iter().zip(&outcomes);
        let explained = cells
            .map(|(cell, y)| cell.mean_forecast * (2.0 * y - cell.weight * cell.mean_forecast));
        (simulator.fit_isotonic(&outcomes).compute_explained_sum() - explained.sum::<f64>())
            .max(0.0)
            / weight
    };
    let simulation_count =
        (TARGET_SIMULATED_ROW_COUNT / row_count).clamp(MIN_SIMULATION_COUNT, MAX_SIMULATION_COUNT);
    simulator
        .simulate_outcomes(simulation_count)
        .take(simulation_count)
        .map(compute_miscalibration)
        .sum::<f64>()
        / simulation_count as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_near, make_independent_series};

    #[test]
    fn components_sum_to_brier_score() {
        // Recalibrated to 0, ½, ½ and 1, the Brier score falls from 0.275 to 0.125.
        let decomposition = decompose_brier(
            &make_independent_series(&[(0.1, 0.0), (0.2, 1.0), (0.3, 0.0), (0.4, 1.0)]).0,
        );
        assert_near(decomposition.miscalibration, 0.15);
        assert_near(decomposition.discrimination, 0.125);
        assert_near(decomposition.uncertainty, 0.25);
    }

    #[test]
    fn null_mean_of_constant_forecast_equals_rate_variance() {
        let (series, _) = make_independent_series(&[(0.2, 0.0); 100]);
        let null_mean =
            estimate_null_mean_miscalibration(&NullSimulator::new(&series, 0.0, 1), 100);
        assert!((null_mean / (0.16 / 100.0) - 1.0).abs() < 0.25, "{null_mean}");
    }
}
