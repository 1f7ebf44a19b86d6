//! The kinds of recalibration map, and the thresholds that an audit of one applies.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Spec, View};

/// The family of curves that a recalibration map is chosen from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Any curve that never falls
    Isotonic,
    /// A straight line in log odds
    Platt,
    /// Like Platt, with each tail bent separately
    Beta,
}

impl Method {
    pub const ALL: [Self; 3] = [Self::Isotonic, Self::Platt, Self::Beta];

    /// Returns the name as it is written mid-sentence.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Isotonic => "isotonic",
            Self::Platt => "Platt",
            Self::Beta => "beta",
        }
    }
}

/// The value that is served for a forecast outside a map's certified band.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum OutsideBand {
    /// The map's own value, as inside the band
    #[default]
    Map,
    /// The base rate, which usually scores worse
    BaseRate,
}

/// The audit's thresholds, with defaults filled in. Each is the spec key of the same name.
#[derive(Debug, Clone, Copy)]
pub struct AuditThresholds {
    pub fit_share: f64,
    pub isotonic_rows: u32,
    pub logistic_rows: u32,
    pub period_rows: u32,
    pub favourite: f64,
    pub established_periods: u32,
    pub band_rows: u32,
    pub band_gap: f64,
    pub refuse_under: u32,
    pub provisional_under: u32,
}

impl AuditThresholds {
    pub fn get_min_row_count(&self, method: Method) -> usize {
        (if method == Method::Isotonic { self.isotonic_rows } else { self.logistic_rows }) as usize
    }
}

impl Spec {
    pub fn get_recalibration_method(&self) -> Option<Method> {
        self.recalibrate.or(self.has_view(View::Recalibration).then_some(Method::Isotonic))
    }

    /// Whether the spec requests fitting a map or replaying a saved one.
    pub fn has_recalibration_map(&self) -> bool {
        self.get_recalibration_method().is_some() || self.map.is_some()
    }

    /// Returns the level of the two-sided interval whose upper limit is a one-sided limit at `level`.
    /// Only a gain can approve a map, so its test is one-sided.
    pub fn get_gain_test_level(&self) -> f64 {
        (2.0 * self.get_confidence_level() - 1.0).max(0.5)
    }

    pub fn get_audit_thresholds(&self) -> AuditThresholds {
        AuditThresholds {
            fit_share: self.fit_share.unwrap_or(0.4),
            isotonic_rows: self.isotonic_rows.unwrap_or(200),
            logistic_rows: self.logistic_rows.unwrap_or(50),
            period_rows: self.period_rows.unwrap_or(20),
            favourite: self.favourite.unwrap_or(0.9),
            established_periods: self.established_periods.unwrap_or(40),
            band_rows: self.band_rows.unwrap_or(30),
            band_gap: self.band_gap.unwrap_or(0.05),
            refuse_under: self.refuse_under.unwrap_or(10),
            provisional_under: self.provisional_under.unwrap_or(30),
        }
    }
}
