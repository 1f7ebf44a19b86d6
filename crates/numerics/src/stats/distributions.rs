//! The few distributions that intervals and tests need, built on `libm` alone.

use special::{Beta, Error};

pub fn compute_normal_quantile(probability: f64) -> f64 {
    std::f64::consts::SQRT_2 * (2.0 * probability - 1.0).inv_error()
}

/// Two-sided p-value of `statistic` under Student's t distribution.
pub fn compute_t_p_value(statistic: f64, degrees_of_freedom: f64) -> f64 {
    compute_beta_cdf(
        degrees_of_freedom / (degrees_of_freedom + statistic * statistic),
        degrees_of_freedom / 2.0,
        0.5,
    )
}

/// Critical value of Student's t for a two-sided interval at confidence `level`.
pub fn compute_t_critical_value(level: f64, degrees_of_freedom: f64) -> f64 {
    let beta_quantile = compute_beta_lower_quantile(1.0 - level, degrees_of_freedom / 2.0, 0.5);
    (degrees_of_freedom * (1.0 - beta_quantile) / beta_quantile).sqrt()
}

/// Twice the smaller tail of a binomial. Effective sizes make `successes` and `trials` fractional.
pub fn compute_binomial_p_value(successes: f64, trials: f64, probability: f64) -> f64 {
    let compute_upper_tail = |count: f64, probability| {
        if count <= 0.0 { 1.0 } else { compute_beta_cdf(probability, count, trials - count + 1.0) }
    };
    (2.0 * compute_upper_tail(successes, probability)
        .min(compute_upper_tail(trials - successes, 1.0 - probability)))
    .min(1.0)
}

/// By the continued fraction of DLMF 8.17.22, which takes about √(a + b) steps. The series in
/// `special` takes a + b, and a bin can hold millions of rows.
pub fn compute_beta_cdf(x: f64, a: f64, b: f64) -> f64 {
    if !(0.0 < x && x < 1.0) {
        return x.clamp(0.0, 1.0);
    }
    let prefactor = libm::exp(a * libm::log(x) + b * libm::log1p(-x) - a.ln_beta(b));
    if x < (a + 1.0) / (a + b + 2.0) {
        prefactor / (a * evaluate_continued_fraction(x, a, b))
    } else {
        1.0 - prefactor / (b * evaluate_continued_fraction(1.0 - x, b, a))
    }
}

/// 1 + d₁ ÷ (1 + d₂ ÷ (1 + …)), from the top down by Lentz's method.
fn evaluate_continued_fraction(x: f64, a: f64, b: f64) -> f64 {
    let (mut value, mut upper, mut lower) = (1.0, 1.0, 0.0);
    for m in (0..100_000).map(f64::from) {
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        let even = (m + 1.0) * (b - m - 1.0) * x / ((a + 2.0 * m + 1.0) * (a + 2.0 * m + 2.0));
        let previous_value = value;
        for term in [odd, even] {
            (upper, lower) = (1.0 + term / upper, 1.0 / (1.0 + term * lower));
            value *= upper * lower;
        }
        if (value / previous_value - 1.0).abs() < 1e-14 || value.is_nan() {
            break;
        }
    }
    value
}

/// Returns the beta quantile at probability `tail`. The log CDF is concave on the log-odds scale,
/// so Newton's method converges.
pub fn compute_beta_lower_quantile(tail: f64, a: f64, b: f64) -> f64 {
    let mut log_odds =
        libm::log(a / b) + compute_normal_quantile(tail) * (1.0 / a + 1.0 / b).sqrt();
    let log_beta = a.ln_beta(b);
    for _ in 0..50 {
        let x = compute_sigmoid(log_odds);
        let cdf = compute_beta_cdf(x, a, b);
        let density = libm::exp(a * libm::log(x) + b * libm::log1p(-x) - log_beta);
        let step = libm::log(tail / cdf) * cdf / density;
        if !step.is_finite() {
            break;
        }
        log_odds += step;
        if step.abs() < 1e-6 {
            break;
        }
    }
    compute_sigmoid(log_odds)
}

pub fn compute_logit(probability: f64) -> f64 {
    libm::log(probability / (1.0 - probability))
}

pub fn compute_sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

    use super::*;

    #[test]
    fn t_distribution_matches_statrs() {
        for degrees_of_freedom in [1.0, 2.0, 4.5, 26.0, 2047.0] {
            let reference_distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom).unwrap();
            for level in [0.5, 0.95, 0.999] {
                let critical = compute_t_critical_value(level, degrees_of_freedom);
                assert!((reference_distribution.cdf(critical) - (0.5 + level / 2.0)).abs() < 1e-8);
                assert!(
                    (compute_t_p_value(critical, degrees_of_freedom) - (1.0 - level)).abs() < 1e-8
                );
            }
        }
        assert!((compute_normal_quantile(0.975) - 1.959_963_984_540_054).abs() < 1e-9);
    }

    #[test]
    fn binomial_p_value_matches_statrs() {
        for (successes, trials, probability) in
            [(0, 10, 0.3), (3, 40, 0.2), (299_000, 1_000_000, 0.3)]
        {
            let expected = 2.0 * Binomial::new(probability, trials).unwrap().cdf(successes);
            assert!(
                (compute_binomial_p_value(successes as f64, trials as f64, probability) - expected)
                    .abs()
                    < 1e-7
            );
        }
    }
}
