//! Weighted logistic regression on a few features, by Newton's method.

use std::array::from_fn;

use super::distributions::compute_sigmoid;

/// Rows that share their features. An intercept is a feature that is always 1.
#[derive(Debug, Clone, Copy)]
pub struct RegressionPoint<const K: usize> {
    pub features: [f64; K],
    /// From 0 to 1.
    pub outcome: f64,
    pub weight: f64,
}

const MAX_ITERATION_COUNT: usize = 100;
/// Newton's method doubles the correct digits with each step, so one this small is the last.
const CONVERGENCE_TOLERANCE: f64 = 1e-6;

/// Returns the maximum likelihood coefficients, iterating from `start`. Returns `None` if there is no
/// unique finite maximum: the features separate the outcomes, or are collinear.
pub fn fit_coefficients<const K: usize>(
    points: &[RegressionPoint<K>],
    start: [f64; K],
) -> Option<[f64; K]> {
    let (mut coefficients, mut derivatives) = (start, LikelihoodDerivatives::new(points, &start));
    for _ in 0..MAX_ITERATION_COUNT {
        let mut step = solve_linear_system(derivatives.information, derivatives.gradient)?;
        if step.iter().all(|component| component.abs() < CONVERGENCE_TOLERANCE) {
            return Some(from_fn(|k| coefficients[k] + step[k]));
        }
        // Far from the maximum a full step can overshoot, which shows as a steep reversed gradient.
        (coefficients, derivatives) = loop {
            let next = from_fn(|k| coefficients[k] + step[k]);
            let next_derivatives = LikelihoodDerivatives::new(points, &next);
            let has_overshot = -compute_dot_product(&next_derivatives.gradient, &step)
                > 0.25 * compute_dot_product(&derivatives.gradient, &step);
            if !has_overshot || step.iter().all(|component| component.abs() < CONVERGENCE_TOLERANCE)
            {
                break (next, next_derivatives);
            }
            step = step.map(|component| component / 2.0);
        };
    }
    None
}

pub fn predict_probability<const K: usize>(coefficients: &[f64; K], features: &[f64; K]) -> f64 {
    compute_sigmoid(compute_dot_product(coefficients, features))
}

fn compute_dot_product<const K: usize>(a: &[f64; K], b: &[f64; K]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gradient and negated Hessian of the log likelihood.
struct LikelihoodDerivatives<const K: usize> {
    gradient: [f64; K],
    information: [[f64; K]; K],
}

impl<const K: usize> LikelihoodDerivatives<K> {
    #[inline(never)]
    fn new(points: &[RegressionPoint<K>], coefficients: &[f64; K]) -> Self {
        let (mut gradient, mut information) = ([0.0; K], [[0.0; K]; K]);
        for RegressionPoint { features, outcome, weight } in points {
            let probability = predict_probability(coefficients, features);
            let (residual, variance) =
                (weight * (outcome - probability), weight * probability * (1.0 - probability));
            for row in 0..K {
                gradient[row] += residual * features[row];
                information[row] =
                    from_fn(|k| information[row][k] + variance * features[row] * features[k]);
            }
        }
        Self { gradient, information }
    }
}

/// Solves `matrix` × x = `target` by Gauss–Jordan elimination. `None` unless it is positive definite.
pub fn solve_linear_system<const K: usize>(
    mut matrix: [[f64; K]; K],
    mut target: [f64; K],
) -> Option<[f64; K]> {
    let diagonal: [f64; K] = from_fn(|k| matrix[k][k]);
    for pivot_index in 0..K {
        let pivot = Some(matrix[pivot_index][pivot_index])
            .filter(|&pivot| pivot > 1e-11 * diagonal[pivot_index].abs())?;
        for row in (0..K).filter(|&row| row != pivot_index) {
            let factor = matrix[row][pivot_index] / pivot;
            matrix[row] = from_fn(|k| matrix[row][k] - factor * matrix[pivot_index][k]);
            target[row] -= factor * target[pivot_index];
        }
    }
    Some(from_fn(|k| target[k] / matrix[k][k]))
        .filter(|x: &[f64; K]| x.iter().all(|x| x.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::{distributions::compute_logit, testing::assert_near};

    fn fit_line(rows: &[(f64, f64)]) -> Option<[f64; 2]> {
        let make_point = |&(x, outcome): &(f64, f64)| RegressionPoint {
            features: [1.0, x],
            outcome,
            weight: 1.0,
        };
        fit_coefficients(&rows.iter().map(make_point).collect::<Vec<_>>(), [0.0, 1.0])
    }

    #[test]
    fn two_rates_are_fitted_exactly_from_distant_start() {
        for distance in [1.0, 14.0] {
            let [intercept, slope] = fit_line(&[(-distance, 0.7), (distance, 0.4)]).unwrap();
            assert_near(intercept - distance * slope, compute_logit(0.7));
            assert_near(intercept + distance * slope, compute_logit(0.4));
        }
    }

    #[test]
    fn separation_and_constant_features_give_none() {
        assert_eq!(fit_line(&[(-2.0, 0.0), (-1.0, 0.0), (1.0, 1.0), (2.0, 1.0)]), None);
        assert_eq!(fit_line(&[(-1.0, 0.0), (0.5, 0.0), (0.5, 1.0), (2.0, 1.0)]), None);
        assert_eq!(fit_line(&[(-1.0, 1.0), (2.0, 1.0)]), None);
        assert_eq!(fit_line(&[(0.3, 0.0), (0.3, 1.0)]), None);
        assert_eq!(fit_line(&[]), None);
    }
}
