//! Serialized types for a recalibration audit, its saved map, and the replay of that map.
//!
//! A *delta* is the recalibrated Brier score minus the raw one, so negative is better.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Estimate, mapping::Mapping};
use crate::spec::{Method, Spec};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Recalibration {
    pub forecaster: String,
    pub method: Method,
    /// Which rows were audited, and what the tests cannot show.
    pub remarks: Vec<String>,
    /// The audit of all those rows together.
    #[serde(flatten)]
    pub audit: Audit,
    /// With `by`, the audit of each group.
    #[serde(deserialize_with = "deserialize_audits")]
    pub groups: Vec<Audit>,
    pub saved: SavedMap,
}

/// Reads each audit as `Recalibration::audit` is read, so that the wasm module has one deserializer for both.
fn deserialize_audits<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Audit>, D::Error> {
    #[derive(Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        audit: Audit,
    }
    Ok(Vec::<Flattened>::deserialize(deserializer)?.into_iter().map(|group| group.audit).collect())
}

/// Whether a map may be deployed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DeploymentStatus {
    Refused,
    Provisional,
    Established,
}

impl DeploymentStatus {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::Provisional => "provisional",
            Self::Established => "established",
        }
    }
}

/// The reason for an audit's verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionReason {
    Passed,
    NoTime,
    TooFewOutcomes,
    NoForwardTest,
    NoGain,
    #[serde(rename = "thin-periods")]
    TooFewInformativePeriods,
    Reversal,
    SignFlip,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Audit {
    /// The group name; empty for the audit of all rows.
    pub name: String,
    pub rows: usize,
    pub periods: usize,
    /// `None` without a time column.
    pub verdict: Option<DeploymentStatus>,
    #[serde(rename = "ground")]
    pub decision_reason: DecisionReason,
    /// A short description of `decision_reason`, for a table.
    pub reason: String,
    pub sentence: String,
    pub forward: Option<HoldoutTest>,
    /// Replaces the forward test when there is no time column.
    pub cross_validation: Option<HoldoutTest>,
    /// Every method's result on the same test.
    pub methods: Vec<MethodCandidate>,
    /// The forward delta if the base rate is served outside `certified`. Absent if no row is outside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_rate_delta: Option<Estimate>,
    pub leave_one_out: Vec<HeldOutPeriod>,
    /// The delta with each period, or block of periods, held out in turn. Its interval is at
    /// `Spec::get_gain_test_level`. Absent with too few of them, or for blocks if the forward test is decisive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leave_one_out_delta: Option<Estimate>,
    pub reversals: usize,
    pub sign_flips: usize,
    /// The verdict if informative periods needed more rows, or fewer.
    pub thresholds: Vec<ThresholdResult>,
    pub favourites: Option<HighProbabilityGap>,
    /// The range of raw forecasts for which the map passed the forward test.
    pub certified: Option<CertifiedRange>,
    pub base_rate: f64,
    /// The raw forecasts' reliability, in the report's bins.
    pub bins: Vec<RateBand>,
    /// `bins`, merged until their observed rates differ significantly.
    pub bands: Vec<RateBand>,
    #[serde(rename = "bands_standing")]
    pub bands_status: DeploymentStatus,
    pub bands_sentence: String,
}

/// The chosen method's served values, scored on rows that it was not fitted to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct HoldoutTest {
    pub rows: usize,
    pub raw_brier: Option<f64>,
    pub delta: Estimate,
    /// How the rows were split.
    pub sentence: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct MethodCandidate {
    pub method: Method,
    pub delta: Estimate,
    /// Fitted to every row.
    pub map: Option<Mapping>,
}

/// One period, scored by a map fitted to all the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct HeldOutPeriod {
    pub period: String,
    pub rows: usize,
    /// `None` if the other periods are too few to fit a map to.
    pub delta: Option<f64>,
    /// Observed minus forecast, over the other periods' forecasts above the `favourite` threshold.
    pub favourite_gap: Option<f64>,
    pub uninformative: bool,
    pub reversal: bool,
    pub sign_flip: bool,
}

impl HeldOutPeriod {
    pub fn get_flag_labels(&self) -> Vec<&'static str> {
        let labels = [
            self.uninformative.then_some("uninformative"),
            self.reversal.then_some("reversal"),
            self.sign_flip.then_some("sign flip"),
        ];
        labels.into_iter().flatten().collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ThresholdResult {
    /// The minimum row count of an informative period.
    pub rows: usize,
    pub informative: usize,
    pub reversals: usize,
    /// The expected reversal count from sampling noise and shared shocks, if every period had the same true delta.
    #[serde(rename = "by_chance")]
    pub expected_reversals: f64,
    /// The upper limit of that count at the report's confidence level.
    pub allowed: usize,
    pub sign_flips: usize,
    pub verdict: DeploymentStatus,
}

/// Observed minus forecast, on the holdout rows whose raw forecast is above `favourite`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct HighProbabilityGap {
    pub rows: usize,
    pub before: Estimate,
    pub after: Estimate,
    pub sentence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct CertifiedRange {
    pub from: f64,
    pub to: f64,
    pub includes_from: bool,
    pub includes_to: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct RateBand {
    pub from: f64,
    pub to: f64,
    pub rows: usize,
    pub mean_forecast: f64,
    pub observed: Estimate,
}

/// The file format of a map, with the data required to apply and re-verify it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
#[tsify(missing_as_null)]
pub struct SavedMap {
    pub format: String,
    pub version: u32,
    pub forecaster: String,
    /// The columns and filters that it was fitted with.
    #[serde(deserialize_with = "Spec::deserialize_nested")]
    pub read_as: Spec,
    /// The `by` expressions that define `groups`.
    pub by: Vec<String>,
    /// Whether it was fitted to the likeliest side of each event.
    pub picked_side: bool,
    pub favourite: f64,
    /// Whether `through` is in days since 1970, or in the time column's own numbers.
    pub is_calendar: bool,
    /// The last period that it was fitted to.
    pub through: Option<f64>,
    /// One for each group; without `by`, just one.
    pub groups: Vec<SavedGroup>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
#[tsify(missing_as_null)]
pub struct SavedGroup {
    pub name: String,
    pub verdict: Option<DeploymentStatus>,
    /// The period at which a replay withdrew the verdict.
    pub demoted_at: Option<String>,
    pub map: Option<Mapping>,
    pub certified: Option<CertifiedRange>,
    pub base_rate: f64,
    /// `[Σ delta, Σ weight]` in each period of the forward test or, if that alone does not show the gain,
    /// of the leave-one-out test.
    #[serde(rename = "forward")]
    pub held_out_sums: Vec<[f64; 2]>,
    /// `[Σ (outcome − forecast), Σ weight]` over the forecasts above `favourite`.
    pub favourites: [f64; 2],
}

/// A saved map, tested on the periods since it was fitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Replay {
    pub forecaster: String,
    pub remarks: Vec<String>,
    pub groups: Vec<ReplayedGroup>,
    /// The saved map, updated with any demotion.
    pub saved: SavedMap,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ReplayedGroup {
    pub name: String,
    pub verdict: Option<DeploymentStatus>,
    pub demoted_at: Option<String>,
    pub sentence: String,
    /// The Brier scores over all of `periods`.
    #[serde(default)]
    pub raw_brier: Option<f64>,
    #[serde(default)]
    pub served_brier: Option<f64>,
    pub periods: Vec<ReplayStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ReplayStep {
    pub period: String,
    pub rows: usize,
    pub delta: f64,
    /// Over the saved test and every later period up to this one, at `Spec::get_gain_test_level`.
    pub running: Estimate,
    pub favourite_gap: Option<f64>,
}
