//! The metric registry: what reports, tables, charts and claims know about each metric.

mod registry;

pub use registry::{EstimateField, Metric, MetricEstimates};

use crate::format::NumberFormat;

#[derive(Debug)]
pub struct MetricDefinition {
    /// The key in reports, claims and chart parameters: the variant's name in snake case.
    pub id: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    /// Other names that a claim may use.
    pub aliases: &'static [&'static str],
    pub direction: MetricDirection,
    /// The inclusive range of possible values.
    pub bounds: [f64; 2],
    pub format: NumberFormat,
    /// Replaces the sentence for `direction` in a trend chart's caption.
    pub trend_hint: Option<&'static str>,
    /// The value at which a trend chart draws a horizontal line.
    pub reference_line: Option<f64>,
    /// Whether groups have it only with `View::Diagnostics`.
    pub is_secondary: bool,
    /// Whether it is the same for all forecasters who are scored on the same rows.
    pub is_outcome_only: bool,
    /// Whether it can be claimed of one bin.
    pub is_bin_metric: bool,
    /// Whether it is in the Brier score's units, and so grows when that is summed over classes.
    pub is_squared_error: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MetricDirection {
    LowerIsBetter,
    HigherIsBetter,
    Neutral,
}

impl MetricDefinition {
    const DEFAULT: Self = Self {
        id: "",
        label: "",
        description: "",
        aliases: &[],
        direction: MetricDirection::Neutral,
        bounds: [0.0, 1.0],
        format: NumberFormat::Score,
        trend_hint: None,
        reference_line: None,
        is_secondary: false,
        is_outcome_only: false,
        is_bin_metric: false,
        is_squared_error: false,
    };
}

impl Metric {
    pub fn get_id(self) -> &'static str {
        self.get_definition().id
    }

    pub fn get_label(self) -> &'static str {
        self.get_definition().label
    }

    /// Looks up an id or alias. Case, spaces, hyphens and underscores do not matter.
    pub fn from_name(name: &str) -> Option<Self> {
        let normalize = |name: &str| name.to_lowercase().replace([' ', '_', '-', '↓', '↑'], "");
        let name = normalize(name);
        Self::ALL.iter().copied().find(|metric| {
            let MetricDefinition { id, aliases, .. } = metric.get_definition();
            aliases.iter().chain([id]).any(|alias| normalize(alias) == name)
        })
    }

    /// Splits `text`, such as `EMOS.brier`, into a prefix and the longest metric name that it ends with.
    pub fn parse_suffix(text: &str) -> Option<(&str, Self)> {
        let splits = text
            .match_indices(['.', ' ', '_'])
            .map(|(index, _)| (&text[..index], &text[index + 1..]));
        let mut splits = [("", text)].into_iter().chain(splits);
        splits.find_map(|(prefix, name)| Some((prefix.trim(), Self::from_name(name)?)))
    }

    /// Whether a categorical report has it both for whole forecasts and for the pooled yes/no rows.
    pub fn has_pooled_variant(self) -> bool {
        use Metric::*;
        matches!(self, Brier | ReferenceBrier | Skill | SkillInSample | LogLoss)
    }

    pub fn is_count(self) -> bool {
        self.get_definition().format == NumberFormat::Integer
    }

    /// Whether it is at most 1, so that a larger figure may be in percent.
    pub fn is_proportion(self) -> bool {
        self.get_definition().bounds[1] <= 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::{Metric::*, *};

    #[test]
    fn every_id_is_the_serialized_name_and_every_name_is_unique() {
        for &metric in Metric::ALL {
            let MetricDefinition { id, aliases, .. } = metric.get_definition();
            assert_eq!(serde_json::to_value(metric).unwrap(), *id);
            for name in aliases.iter().chain([id]) {
                assert_eq!(Metric::from_name(name), Some(metric), "{name}");
            }
        }
    }

    #[test]
    fn parse_suffix_prefers_longest_name_and_splits_forecaster_at_dot() {
        assert_eq!(Metric::parse_suffix("Brier skill score"), Some(("", Skill)));
        assert_eq!(Metric::parse_suffix("v1.2 Reference Brier"), Some(("v1.2", ReferenceBrier)));
        assert_eq!(Metric::parse_suffix("reference.brier"), Some(("reference", Brier)));
        assert_eq!(Metric::parse_suffix("season"), None);
    }
}
