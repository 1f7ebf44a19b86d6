//! One test of calibration, from overall bias, slope and the bins, under a single error rate.

use super::{
    Bootstrap, Series,
    bins::Reliability,
    calibration_score_tests::{self, ScoreTest},
    holm,
};

/// The type I error rate of 0.05, split among the three tests.
const BIAS_ALPHA: f64 = 0.02;
const SLOPE_ALPHA: f64 = 0.02;
const BINS_ALPHA: f64 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MiscalibrationKind {
    TooHigh,
    TooLow,
    Overconfident,
    Underconfident,
    /// Miscalibrated in some bins, with no overall pattern.
    Uneven,
}

#[derive(Debug, Clone)]
pub struct CalibrationTestResult {
    /// `None` when no miscalibration is detected.
    pub miscalibration: Option<MiscalibrationKind>,
    /// For each bin, whether its gap is statistically significant.
    pub flagged: Vec<bool>,
}

/// `alpha_share` scales the type I error rate, for a test that is one of several.
#[inline(never)]
pub fn run_calibration_test(
    series: &Series,
    reliability: &Reliability,
    bootstrap: &Bootstrap,
    alpha_share: f64,
) -> CalibrationTestResult {
    let [bias, slope] = calibration_score_tests::run_score_tests(series, &bootstrap.resamples);
    let get_evidence = |score_test: ScoreTest, alpha: f64, directions: [MiscalibrationKind; 2]| {
        (score_test.p_value <= alpha * alpha_share).then(|| {
            (score_test.statistic.abs(), directions[usize::from(score_test.statistic > 0.0)])
        })
    };
    let patterns = [
        get_evidence(bias, BIAS_ALPHA, [MiscalibrationKind::TooHigh, MiscalibrationKind::TooLow]),
        get_evidence(
            slope,
            SLOPE_ALPHA,
            [MiscalibrationKind::Overconfident, MiscalibrationKind::Underconfident],
        ),
    ];
    let strongest = patterns.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0));
    let p_values: Vec<_> =
        reliability.bins.iter().map(|bin| bin.as_ref().map(|bin| bin.compute_p_value())).collect();
    let flagged = holm::flag_rejections(&p_values, BINS_ALPHA * alpha_share);
    let miscalibration = strongest
        .map(|(_, direction)| direction)
        .or(flagged.contains(&true).then_some(MiscalibrationKind::Uneven));
    CalibrationTestResult { miscalibration, flagged }
}
