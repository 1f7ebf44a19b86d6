//! Checks of forecasts against outcomes. They can cause a prompt, but never choose between candidates.

use forecheck_numerics::column::histogram::count_outcomes_by_root;

use super::Numbers;

/// A statistic is clearly off if it is this many standard errors from its expected value.
const MIN_STANDARD_SCORE: f64 = 2.5;
/// With fewer rows than this, neither a correlation nor its absence is evidence.
pub const MIN_EVIDENCE_ROW_COUNT: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The AUROC is clearly under 0.5.
    Inverted,
    /// The mean forecast is far from the observed rate.
    Biased,
    /// The AUROC is not clearly over 0.5.
    Uninformative,
    Informative,
}

pub fn assess_fit(forecast: &Numbers, outcome: &Numbers) -> Fit {
    const STEP_COUNT: usize = 255;
    let counts = count_outcomes_by_root(forecast, outcome, STEP_COUNT);
    let (mut negatives, mut positives, mut concordant, mut forecast_sum) = (0.0, 0.0, 0.0, 0.0);
    for (bucket, bucket_counts) in counts.iter().enumerate() {
        let [negative, positive] = bucket_counts.map(f64::from);
        let root = bucket as f64 / STEP_COUNT as f64;
        concordant += positive * (negatives + negative / 2.0);
        forecast_sum += root * root * (negative + positive);
        (negatives, positives) = (negatives + negative, positives + positive);
    }
    let row_count = negatives + positives;
    let pair_count = negatives * positives;
    let auroc_score =
        (concordant / pair_count - 0.5) / ((row_count + 1.0) / (12.0 * pair_count)).sqrt();
    let (mean_forecast, rate) = (forecast_sum / row_count, positives / row_count);
    let gap = (mean_forecast - rate).abs()
        - MIN_STANDARD_SCORE * (mean_forecast * (1.0 - mean_forecast) / row_count).sqrt();
    // The limit shrinks for rare events, where 20% against 2% is as telling as 70% against 40%.
    let max_gap =
        (3.0 * mean_forecast.min(rate).min(1.0 - mean_forecast.max(rate))).clamp(0.03, 0.2);
    match auroc_score {
        _ if auroc_score < -MIN_STANDARD_SCORE => Fit::Inverted,
        _ if gap > max_gap => Fit::Biased,
        _ if auroc_score > MIN_STANDARD_SCORE => Fit::Informative,
        _ => Fit::Uninformative,
    }
}

/// Returns Pearson's correlation on the rows that both have, or NaN if those are too few to tell.
#[inline(never)]
pub fn compute_correlation(a: impl Iterator<Item = f64>, b: impl Iterator<Item = f64>) -> f64 {
    let mut sums = [0.0; 6];
    for (x, y) in a.zip(b).filter(|(x, y)| (x + y).is_finite()) {
        let terms = [1.0, x, y, x * x, y * y, x * y];
        sums = std::array::from_fn(|index| sums[index] + terms[index]);
    }
    let [count, x, y, xx, yy, xy] = sums;
    if count < MIN_EVIDENCE_ROW_COUNT as f64 {
        return f64::NAN;
    }
    (count * xy - x * y) / ((count * xx - x * x) * (count * yy - y * y)).sqrt()
}

/// Whether nearly every forecast is within 2 points of its outcome, for events that happened and for the rest.
/// `get_pair` returns a row's forecast and outcome.
pub fn is_settled(row_count: usize, get_pair: impl Fn(usize) -> (f64, f64)) -> bool {
    const MIN_CLASS_ROW_COUNT: usize = 5;
    let (mut class_counts, mut miss_counts) = ([0; 2], [0; 2]);
    for (forecast, outcome) in
        (0..row_count).map(get_pair).filter(|(forecast, outcome)| !(forecast + outcome).is_nan())
    {
        class_counts[outcome as usize] += 1;
        miss_counts[outcome as usize] += usize::from((forecast - outcome).abs() > 0.0201);
        if (miss_counts[0] + miss_counts[1]) * 5 > row_count {
            return false;
        }
    }
    class_counts.into_iter().zip(miss_counts).all(|(class_count, miss_count)| {
        class_count >= MIN_CLASS_ROW_COUNT && miss_count * 5 <= class_count
    })
}
