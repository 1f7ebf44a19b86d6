//! Removes a bookmaker's margin. Each function takes the implied probabilities of a whole book, and returns
//! the fair probability of its first side, or NaN if there is none.

const MAX_ITERATION_COUNT: usize = 100;
const CONVERGENCE_TOLERANCE: f64 = 1e-14;

pub fn remove_proportionally(implied: &[f64]) -> f64 {
    implied[0] / implied.iter().sum::<f64>()
}

/// p = rᶜ.
pub fn remove_by_power(implied: &[f64]) -> f64 {
    solve_book(implied, [1e-3, 1e3], libm::pow)
}

/// p = r ÷ (c + r − c·r).
pub fn remove_by_odds_ratio(implied: &[f64]) -> f64 {
    solve_book(implied, [1e-6, 1e6], |rate, ratio| rate / (ratio + rate - ratio * rate))
}

/// Shin (1993), with z the share of insiders. NaN for a book that sums to less than 1.
pub fn remove_by_shin(implied: &[f64]) -> f64 {
    let total: f64 = implied.iter().sum();
    // The rationalized form of (√(z² + 4(1 − z)q) − z) ÷ 2(1 − z), which stays finite at z = 1.
    solve_book(implied, [0.0, 1.0], |rate, z| {
        let quotient = rate * rate / total;
        2.0 * quotient / ((z * z + 4.0 * (1.0 - z) * quotient).sqrt() + z)
    })
}

/// Finds the parameter in `bracket` at which `transform`, which decreases in it, makes the book sum to 1.
/// Uses the secant method, with bisection whenever a step would leave the bracket.
fn solve_book(implied: &[f64], bracket: [f64; 2], transform: impl Fn(f64, f64) -> f64) -> f64 {
    let compute_excess =
        |parameter| implied.iter().map(|&rate| transform(rate, parameter)).sum::<f64>() - 1.0;
    let [mut low, mut high] = bracket;
    let (mut parameter, mut excess) = (low, compute_excess(low));
    if !(excess >= -CONVERGENCE_TOLERANCE && compute_excess(high) < 0.0) {
        return f64::NAN;
    }
    let mut next = high.min(1.0);
    for _ in 0..MAX_ITERATION_COUNT {
        if excess.abs() <= CONVERGENCE_TOLERANCE {
            break;
        }
        let next_excess = compute_excess(next);
        *(if next_excess > 0.0 { &mut low } else { &mut high }) = next;
        let secant = next - next_excess * (next - parameter) / (next_excess - excess);
        (parameter, excess) = (next, next_excess);
        next = if low < secant && secant < high { secant } else { low.midpoint(high) };
    }
    transform(implied[0], parameter)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const METHODS: [fn(&[f64]) -> f64; 4] =
        [remove_proportionally, remove_by_power, remove_by_odds_ratio, remove_by_shin];

    proptest! {
        #[test]
        fn fair_probabilities_sum_to_one(weights in prop::collection::vec(0.3..1.0, 2..8), overround in 1.0..1.2) {
            let total: f64 = weights.iter().sum();
            let mut implied: Vec<f64> = weights.iter().map(|weight| weight / total * overround).collect();
            for remove_margin in METHODS {
                let sum: f64 = (0..implied.len()).map(|_| { implied.rotate_left(1); remove_margin(&implied) }).sum();
                prop_assert!((sum - 1.0).abs() < 1e-10, "{sum}");
            }
        }
    }

    #[test]
    fn only_shin_is_undefined_for_a_book_under_one() {
        assert_eq!(
            METHODS.map(|remove_margin| remove_margin(&[0.5, 0.45]).is_nan()),
            [false, false, false, true]
        );
    }
}
