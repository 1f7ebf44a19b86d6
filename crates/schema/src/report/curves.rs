//! The points of the diagnostic charts.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// One forecaster's curves. Scores that are not probabilities have only `roc`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Curves {
    /// Forecast, and observed rate.
    pub corp: Vec<[f64; 2]>,
    /// Forecast, and the range in which a calibrated forecaster's `corp` would lie.
    pub corp_band: Vec<[f64; 3]>,
    /// False alarm rate, hit rate, and the threshold that gives them.
    pub roc: Vec<[f64; 3]>,
    /// Threshold, and mean loss.
    pub murphy: Vec<[f64; 2]>,
    /// The same for always forecasting the overall rate.
    pub murphy_base_rate: Vec<[f64; 2]>,
    /// Empty without a time column.
    pub over_time: Vec<SkillTimePoint>,
    /// Whether times are days since 1970.
    pub is_calendar: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct SkillTimePoint {
    pub time: f64,
    /// Over all rows so far.
    pub skill: Option<f64>,
    /// The cumulative observed rate.
    pub observed: f64,
    /// The reference forecast at this time.
    pub reference: f64,
}
