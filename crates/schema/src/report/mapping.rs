//! A recalibration map: the curve from a raw forecast to a corrected one.

use forecheck_numerics::stats::distributions::{compute_logit, compute_sigmoid};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Forecasts are kept this far from 0 and 1 before their logarithms are taken.
const CLIP_EPSILON: f64 = 1e-6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "method", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Mapping {
    /// `[forecast, recalibrated]`, ascending. Linear between the points and flat beyond them.
    Isotonic { points: Vec<[f64; 2]> },
    /// logit q = intercept + slope × logit p (Platt, 1999).
    Platt { intercept: f64, slope: f64 },
    /// logit q = c + a ln p − b ln(1 − p) (Kull, Silva Filho and Flach, 2017).
    Beta { a: f64, b: f64, c: f64 },
}

impl Mapping {
    pub fn map_forecast(&self, forecast: f64) -> f64 {
        match self {
            Self::Isotonic { points } => interpolate_linear(points, forecast),
            Self::Platt { intercept, slope } => {
                compute_sigmoid(intercept + slope * compute_clipped_logit(forecast))
            }
            Self::Beta { a, b, c } => {
                let [log_p, negative_log_complement] =
                    compute_beta_features(compute_clipped_logit(forecast));
                compute_sigmoid(c + a * log_p + b * negative_log_complement)
            }
        }
    }

    /// Whether it gives a probability for every forecast. A fitted curve does; one from a file may not.
    pub fn is_valid(&self) -> bool {
        let are_bounded = |terms: &[f64]| terms.iter().all(|term| term.abs() < 1e100);
        match self {
            Self::Isotonic { points } => {
                !points.is_empty()
                    && points
                        .as_flattened()
                        .iter()
                        .all(|probability| (0.0..=1.0).contains(probability))
                    && points.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1])
            }
            Self::Platt { intercept, slope } => are_bounded(&[*intercept, *slope]),
            Self::Beta { a, b, c } => are_bounded(&[*a, *b, *c]),
        }
    }
}

pub fn compute_clipped_logit(forecast: f64) -> f64 {
    compute_logit(forecast.clamp(CLIP_EPSILON, 1.0 - CLIP_EPSILON))
}

/// ln p and −ln(1 − p), which add up to the log odds.
pub fn compute_beta_features(log_odds: f64) -> [f64; 2] {
    let negative_log_complement = libm::log1p(libm::exp(log_odds));
    [log_odds - negative_log_complement, negative_log_complement]
}

fn interpolate_linear(points: &[[f64; 2]], forecast: f64) -> f64 {
    let upper_index = points.partition_point(|point| point[0] <= forecast);
    let (below, above) =
        (points[upper_index.saturating_sub(1)], points[upper_index.min(points.len() - 1)]);
    if below[1] == above[1] {
        return below[1];
    }
    below[1] + (above[1] - below[1]) * ((forecast - below[0]) / (above[0] - below[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-12, "actual {actual}, expected {expected}");
    }

    #[test]
    fn isotonic_mapping_is_linear_between_points_and_constant_outside() {
        let curve = Mapping::Isotonic { points: vec![[0.2, 0.3], [0.6, 0.5]] };
        for (forecast, expected) in [(0.0, 0.3), (0.2, 0.3), (0.3, 0.35), (0.6, 0.5), (1.0, 0.5)] {
            assert_near(curve.map_forecast(forecast), expected);
        }
    }

    #[test]
    fn platt_and_beta_can_represent_identity() {
        assert_near(Mapping::Platt { intercept: 0.0, slope: 1.0 }.map_forecast(0.8), 0.8);
        assert_near(Mapping::Beta { a: 1.0, b: 1.0, c: 0.0 }.map_forecast(0.8), 0.8);
    }
}
