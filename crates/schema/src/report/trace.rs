//! One cluster's forecasts in time order. It holds row data, so no `Report` stores it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Trace {
    pub name: String,
    /// The unit of `TracePoint::at`.
    #[serde(rename = "clock")]
    pub axis_kind: TimeAxisKind,
    /// One for each forecaster and side.
    pub lines: Vec<TraceSeries>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum TimeAxisKind {
    /// Days since 1970.
    Dates,
    Numbers,
    /// Times are missing or repeat, so forecasts are counted from 1: by time, then by the file's order.
    Count,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct TraceSeries {
    pub name: String,
    pub forecaster: usize,
    /// The forecast count before downsampling, which may exceed `steps.len()`.
    pub rows: usize,
    pub steps: Vec<TracePoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
pub struct TracePoint {
    pub at: f64,
    pub forecast: f64,
    pub outcome: f64,
    pub line: u32,
}
