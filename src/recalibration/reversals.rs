//! How many reversals chance gives, and how large, if every period has the same true delta.

use forecheck_numerics::{
    shared_sort::SharedSort, sort_keys::collect_sorted_by_bits,
    stats::distributions::compute_t_p_value,
};

use super::{
    sums,
    sums::{add_sums, compute_total},
};

const MAX_DEGREES_OF_FREEDOM: f64 = 1000.0;

/// The null probabilities of one period's delta.
#[derive(Debug, Clone, Copy)]
pub struct TailProbabilities {
    /// Of a delta of zero or more.
    pub reversal: f64,
    /// Of a delta at least as far above the median period's as the observed one.
    pub observed: f64,
}

/// Models a period's delta as the mean of independent clusters plus a shock that they share, and
/// approximates its upper tail by an Edgeworth expansion. `scored` holds each row's cluster, period and
/// sums. The shock is estimated from the periods for which `is_informative` holds.
pub fn estimate_tail_probabilities(
    scored: Vec<(u32, u32, [f64; 2])>,
    deltas: &[[f64; 2]],
    is_informative: &dyn Fn(usize) -> bool,
) -> Vec<TailProbabilities> {
    let delta = sums::compute_mean(compute_total(deltas.iter().copied())).unwrap_or(0.0);
    let moments = compute_sampling_moments(scored, deltas, delta);
    let informative_periods = (0..deltas.len()).filter(|&period| is_informative(period));
    let observations: Vec<[f64; 2]> = informative_periods
        .filter_map(|period| Some([sums::compute_mean(deltas[period])?, moments[period][0]]))
        .collect();
    let (median, shock_variance) = estimate_shock_variance(&observations);

    let compute_tails =
        |(&[sampling_variance, third_moment], [sum, weight]): (&[f64; 2], &[f64; 2])| {
            let variance = sampling_variance + shock_variance;
            let z = -delta / variance.sqrt();
            let skew = third_moment / (variance * variance.sqrt());
            let density = libm::exp(-z * z / 2.0) / std::f64::consts::TAU.sqrt();
            let tail = libm::erfc(z / std::f64::consts::SQRT_2) / 2.0;
            let reversal = tail + density * skew * (z * z - 1.0) / 6.0;
            if !reversal.is_finite() {
                return TailProbabilities { reversal: f64::from(delta >= 0.0), observed: 1.0 };
            }
            // Satterthwaite's approximation: only the shock's variance is uncertain, and half the periods give it.
            let shock_share = shock_variance / variance;
            let degrees_of_freedom =
                (observations.len() as f64 / 2.0 / (shock_share * shock_share))
                    .clamp(1.0, MAX_DEGREES_OF_FREEDOM);
            let deviation = (sum / weight - median).max(0.0) / variance.sqrt();
            TailProbabilities {
                reversal: reversal.clamp(0.0, 1.0),
                observed: compute_t_p_value(deviation, degrees_of_freedom) / 2.0,
            }
        };
    moments.iter().zip(deltas).map(compute_tails).collect()
}

/// Returns the variance and third central moment of each period's delta, from the sampling of its clusters.
fn compute_sampling_moments(
    scored: Vec<(u32, u32, [f64; 2])>,
    deltas: &[[f64; 2]],
    delta: f64,
) -> Vec<[f64; 2]> {
    let scored = collect_sorted_by_bits(&scored, |&(cluster, ..)| cluster.into());
    let compute_powers = |value: f64| [value * value, value * value * value];
    // Σ residual² and Σ residual³ over all clusters, and Σ weight² and Σ weight³ in each period.
    let (mut residual_moments, mut weights) = ([0.0; 2], vec![[0.0; 2]; deltas.len()]);
    for rows in scored.chunk_by(|a, b| a.0 == b.0) {
        let [sum, weight] = compute_total(rows.iter().map(|row| row.2));
        add_sums(&mut residual_moments, compute_powers(sum - delta * weight));
        add_sums(&mut weights[rows[0].1 as usize], compute_powers(weight));
    }
    let total_moments = compute_total(weights.iter().copied());
    let compute_moments = |(period_moments, &[_, weight]): (&[f64; 2], &[f64; 2])| {
        [0, 1].map(|power| {
            residual_moments[power] * period_moments[power]
                / total_moments[power]
                / compute_powers(weight)[power]
        })
    };
    weights.iter().zip(deltas).map(compute_moments).collect()
}

/// Returns the median of the periods' `[delta, sampling variance]`, and the variance between periods
/// beyond sampling. That is a moment estimate from the deltas below the median only, so that the
/// reversals under test cannot inflate it.
fn estimate_shock_variance(observations: &[[f64; 2]]) -> (f64, f64) {
    let mut deltas: Vec<f64> = observations.iter().map(|observation| observation[0]).collect();
    deltas.sort_shared_by(f64::total_cmp);
    let Some(last_index) = deltas.len().checked_sub(1) else { return (0.0, 0.0) };
    let median = f64::midpoint(deltas[last_index / 2], deltas[deltas.len() / 2]);
    let [chi_squared, precision] = compute_total(observations.iter().map(|&[delta, variance]| {
        let deviation = (delta - median).min(0.0);
        [2.0 * deviation * deviation / variance, 1.0 / variance]
    }));
    let mean_precision = precision / deltas.len() as f64;
    (median, ((chi_squared / last_index as f64 - 1.0) / mean_precision).max(0.0))
}

/// Returns the `level` quantile of the Poisson binomial distribution with these `probabilities`.
pub fn compute_count_quantile(probabilities: &[f64], level: f64) -> usize {
    let mut count_distribution = vec![1.0];
    for probability in probabilities {
        let mut previous_mass = 0.0;
        for mass in &mut count_distribution {
            (*mass, previous_mass) =
                (*mass * (1.0 - probability) + previous_mass * probability, *mass);
            // Flush negligible values to zero, because subnormal arithmetic is slow.
            *mass *= f64::from(*mass > 1e-100);
        }
        count_distribution.push(previous_mass * probability);
    }
    let mut cumulative = 0.0;
    let quantile = count_distribution.iter().position(|mass| {
        cumulative += mass;
        cumulative >= level
    });
    quantile.unwrap_or(probabilities.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shock_variance_ignores_deltas_above_median() {
        let estimate =
            |deltas: [f64; 5]| estimate_shock_variance(&deltas.map(|delta| [delta, 1.0]));
        // 2 × (4² + 2²) ÷ 4 − 1
        assert_eq!(estimate([-4.0, -2.0, 0.0, 2.0, 4.0]), (0.0, 9.0));
        assert_eq!(estimate([-1.0, -0.5, 0.0, 0.5, 90.0]), (0.0, 0.0));
        assert_eq!(estimate_shock_variance(&[[0.3, 1.0]]), (0.3, 0.0));
    }

    #[test]
    fn equal_probabilities_give_binomial_quantile() {
        // scipy.stats.binom.ppf(0.95, [40, 1000], [0.1, 0.3])
        assert_eq!(compute_count_quantile(&[0.1; 40], 0.95), 7);
        assert_eq!(compute_count_quantile(&[0.3; 1000], 0.95), 324);
        assert_eq!(compute_count_quantile(&[], 0.95), 0);
    }
}
