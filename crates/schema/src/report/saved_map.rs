//! Parses and validates a saved map, which is untrusted file input.

use std::collections::HashSet;

use forecheck_numerics::stats::edges::EDGE_TOLERANCE;
use serde::Deserialize;
use serde_json::Value;

use super::CertifiedRange;
use crate::{
    ErrorKind,
    error::{Error, Result},
    format::quote_and_truncate,
    report::{DeploymentStatus, SavedGroup, SavedMap},
    spec::OutsideBand,
};

pub const FORMAT: &str = "forecheck-map";
pub const VERSION: u32 = 1;
/// Above this many distinct times, adjacent times are merged into one period.
pub const MAX_PERIOD_COUNT: usize = 5000;

impl SavedMap {
    pub fn from_json(json: &Value) -> Result<Self> {
        let make_error = |reason: &str| {
            Error::for_key(
                ErrorKind::InvalidMap,
                "map",
                format!("This map cannot be used: {reason}."),
            )
        };
        if json["format"] != FORMAT {
            return Err(make_error("it is not one that Forecheck saved"));
        }
        match json["version"].as_u64() {
            Some(1) => {}
            Some(2..) => return Err(make_error("a newer Forecheck saved it. Update to open it")),
            _ => return Err(make_error("it has no version")),
        }
        let map = Self::deserialize(json).map_err(|error| make_error(&error.to_string()))?;
        map.find_validation_error().map_or(Ok(map), |error| Err(make_error(&error)))
    }

    fn find_validation_error(&self) -> Option<String> {
        let names: HashSet<&str> = self.groups.iter().map(|group| group.name.as_str()).collect();
        let has_approved_group = self.groups.iter().any(SavedGroup::is_approved);
        if names.is_empty() || names.len() < self.groups.len() {
            return Some("it needs exactly one entry for each group".to_owned());
        }
        if self.by.is_empty() && names.len() > 1 {
            return Some("it has several groups, but does not say what they are by".to_owned());
        }
        if !is_probability(self.favourite) || (has_approved_group && self.through.is_none()) {
            return Some("its favourite threshold or its last period is wrong".to_owned());
        }
        let (group, error) =
            self.groups.iter().find_map(|group| Some((group, group.find_validation_error()?)))?;
        Some(if self.by.is_empty() {
            error.to_owned()
        } else {
            format!("in the group {}, {error}", quote_and_truncate(&group.name))
        })
    }
}

impl SavedGroup {
    pub fn is_approved(&self) -> bool {
        self.verdict > Some(DeploymentStatus::Refused)
    }

    /// Returns the value that this group's curve serves for `forecast`, whatever its verdict.
    pub fn serve_forecast(&self, forecast: f64, outside_band: OutsideBand) -> Option<f64> {
        let recalibrated = self.map.as_ref()?.map_forecast(forecast);
        let serves_base_rate = outside_band.serves_base_rate(self.certified, forecast);
        Some(if serves_base_rate { self.base_rate } else { recalibrated })
    }

    fn find_validation_error(&self) -> Option<&'static str> {
        // Every term of these sums is a difference between two values in [0, 1].
        let is_valid_sum =
            |[sum, weight]: &[f64; 2]| *weight < 1e100 && sum.abs() <= weight * 1.000_001;
        let checks = [
            (
                self.map.as_ref().is_none_or(|map| map.is_valid()),
                "its curve must rise through probabilities from 0 to 1",
            ),
            (is_probability(self.base_rate), "its base rate is not a probability"),
            (
                self.certified.is_none_or(|band| {
                    is_probability(band.from) && is_probability(band.to) && band.from <= band.to
                }),
                "its certified band is not a range of probabilities",
            ),
            (
                self.held_out_sums.len() <= MAX_PERIOD_COUNT
                    && self.held_out_sums.iter().all(|unit| is_valid_sum(unit) && unit[1] > 0.0)
                    && is_valid_sum(&self.favourites),
                "its recorded sums are impossible",
            ),
            (
                !self.is_approved()
                    || (self.map.is_some()
                        && self.held_out_sums.len() > 1
                        && self.demoted_at.is_none()),
                "it is approved without a curve and a forward test that still stands",
            ),
        ];
        checks.into_iter().find(|(is_valid, _)| !is_valid).map(|(_, error)| error)
    }
}

fn is_probability(value: f64) -> bool {
    (0.0..=1.0).contains(&value)
}

impl CertifiedRange {
    pub fn contains_forecast(&self, forecast: f64) -> bool {
        let is_inside = |margin: f64, is_inclusive: bool| {
            if is_inclusive { margin >= -EDGE_TOLERANCE } else { margin > EDGE_TOLERANCE }
        };
        is_inside(forecast - self.from, self.includes_from)
            && is_inside(self.to - forecast, self.includes_to)
    }
}

impl OutsideBand {
    /// Whether the base rate replaces the map's value for the raw `forecast`.
    pub fn serves_base_rate(self, certified: Option<CertifiedRange>, forecast: f64) -> bool {
        self == Self::BaseRate && !certified.is_some_and(|band| band.contains_forecast(forecast))
    }
}
