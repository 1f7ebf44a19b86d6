//! Parses and validates a `Spec`. It is apart from `spec`, because an `Error` holds a `Spec`.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::{
    Error, ErrorKind, Result,
    format::quote_and_truncate,
    spec::{Spec, VERSION},
};

impl Spec {
    pub fn from_json(json: &str) -> Result<Self> {
        Self::from_value(&serde_json::from_str(json).map_err(make_spec_error)?)
    }

    pub fn from_value(json: &Value) -> Result<Self> {
        Self::from_object(json).map_err(make_spec_error)
    }

    /// Validates this spec and fills in its defaults, so that later changes to the defaults do not affect it.
    pub fn with_defaults(&self) -> Result<Self> {
        if self.version.is_some_and(|version| version > VERSION) {
            return Err(Error::for_key(
                ErrorKind::UnsupportedVersion,
                "version",
                "This spec was made by a newer Forecheck. Update to open it.",
            ));
        }
        if let Some(entry) = self.label.iter().find(|entry| !entry.contains('=')) {
            let message =
                format!("The label {} needs the form name=text.", quote_and_truncate(entry));
            return Err(Error::for_key(ErrorKind::InvalidSetting, "label", message));
        }
        validate_range("resamples", self.get_resample_count().into(), 100.0..=20_000.0)?;
        validate_range("level", self.get_confidence_level(), 0.5..=0.999)?;
        validate_range("reference_start", self.get_reference_start(), 0.0..=1.0)?;
        Ok(Self {
            version: Some(VERSION),
            keep: Some(self.get_keep()),
            bins: Some(self.get_bins()),
            closed: Some(self.get_closed_edge()),
            reference_start: Some(self.get_reference_start()),
            intervals: Some(self.get_interval_method()),
            resamples: Some(self.get_resample_count()),
            level: Some(self.get_confidence_level()),
            seed: Some(self.get_seed()),
            ..self.with_audit_thresholds()?.with_migrations()
        })
    }
    /// Validates the audit thresholds and fills in their defaults, if an audit is requested.
    fn with_audit_thresholds(&self) -> Result<Self> {
        if self.get_recalibration_method().is_none() {
            return Ok(Self { pool_groups: None, ..self.clone() });
        }
        let thresholds = self.get_audit_thresholds();
        validate_range("fit_share", thresholds.fit_share, 0.05..=0.95)?;
        validate_range("favourite", thresholds.favourite, 0.0..=1.0)?;
        validate_range("band_gap", thresholds.band_gap, 0.0..=1.0)?;
        Ok(Self {
            recalibrate: self.get_recalibration_method(),
            fit_share: Some(thresholds.fit_share),
            isotonic_rows: Some(thresholds.isotonic_rows),
            logistic_rows: Some(thresholds.logistic_rows),
            period_rows: Some(thresholds.period_rows),
            favourite: Some(thresholds.favourite),
            established_periods: Some(thresholds.established_periods),
            band_rows: Some(thresholds.band_rows),
            band_gap: Some(thresholds.band_gap),
            refuse_under: Some(thresholds.refuse_under),
            provisional_under: Some(thresholds.provisional_under),
            ..self.clone()
        })
    }
}

fn make_spec_error(error: serde_json::Error) -> Error {
    Error::new(ErrorKind::InvalidArgument, format!("The spec cannot be used: {error}."))
}

fn validate_range(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(Error::for_key(
        ErrorKind::InvalidSetting,
        key,
        format!("The setting “{key}” must be from {min} to {max}, not {value}."),
    ))
}
