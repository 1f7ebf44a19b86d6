//! Histograms of the forecasts.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Estimate;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Distribution {
    /// Inclusive bounds.
    pub window: [f64; 2],
    /// In the order of `Report::forecasters`.
    pub forecasters: Vec<Histograms>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Histograms {
    pub all: Histogram,
    /// Of each cluster's first forecast, where there are clusters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first: Option<Histogram>,
}

/// Unweighted row counts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Histogram {
    /// The rows that round to 0%, 1% and so on to 100%.
    pub bars: Vec<usize>,
    pub overall: WindowShare,
    /// In the order of `Report::groups`; empty without `by`.
    pub groups: Vec<WindowShare>,
}

/// The count and share of rows whose forecast is inside the window.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct WindowShare {
    pub rows: usize,
    pub inside: usize,
    pub share: Estimate,
}
