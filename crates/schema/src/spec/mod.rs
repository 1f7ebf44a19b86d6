//! The analysis settings, shared by the page's controls, the CLI flags, links and embeds.

mod choices;
mod defaults;
mod labels;
mod lenient;
mod migration;
mod recalibration;
mod window;

pub use choices::*;
pub use forecheck_numerics::options::Bins;
pub use recalibration::{AuditThresholds, Method, OutsideBand};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;
pub use window::Window;

/// The version of the spec's format.
pub const VERSION: u32 = 2;

/// The value that disables inference of a column, such as `time` or `question`.
pub const NONE: &str = "none";

/// A key that is left out is guessed or takes its default. Each doc comment is also the flag's help.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "lenient::deserialize_list")],
)]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    #[cfg_attr(not(target_family = "wasm"), arg(skip))]
    pub version: Option<u32>,
    /// Keys whose values were guessed, so that a resolved spec reproduces the notes on them.
    #[cfg_attr(not(target_family = "wasm"), arg(skip))]
    pub guessed: Vec<String>,

    /// The sheet of a workbook, or the file in an archive
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub sheet: Option<String>,
    /// A second file, matched on the columns that both have; or `none` to stack the files
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub join: Option<String>,
    /// Column or formula to match the second file on, or `left=right` where the files name it differently
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub join_on: Vec<String>,
    /// Two key values that mean the same, the first file's then the second's: `LA=LAR`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub join_pair: Vec<String>,
    /// Column or formula that holds a forecast
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub forecast: Vec<String>,
    /// The category that each forecast is for, where categories stand side by side, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub category: Vec<String>,
    /// How odds lose their margin [default: multiplicative]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub margin: Option<Margin>,
    /// Column or condition that says what happened
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub outcome: Option<String>,
    /// What the forecasts are measured in
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub scale: Option<Scale>,
    /// Column or formula: when the forecast was made, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub time: Option<String>,
    /// The order of day and month, where the file cannot tell
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub date_order: Option<DateOrder>,
    /// What a date such as '2019-12' stands for in a comparison [default: period]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub date_literals: Option<DateLiterals>,
    /// Column: when the outcome became known, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub known_at: Option<String>,
    /// How long until the outcome was known: `30 months`, or a number for a numeric time
    #[serde(deserialize_with = "lenient::deserialize_text")]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub lag: Option<String>,
    /// Column: when the question was scheduled to close, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub closes_at: Option<String>,
    /// Columns that together name one question, such as a game or a race, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub question: Vec<String>,
    /// Column that says which questions are yes/no, multiple choice or numeric, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub question_type: Option<String>,
    /// Columns that together name rows which are not independent, or `none` [default: the question]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub cluster: Vec<String>,
    /// Column that names the forecaster in a long file, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub forecaster: Option<String>,
    /// Column that names each row's side or category, or lists the categories, or `none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub side: Option<String>,
    /// A category's name; repeat it to give their natural order, which turns on the ranked probability score
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub category_order: Vec<String>,

    /// Condition: other rows are ignored altogether
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub r#where: Option<String>,
    /// Condition: other rows are not scored, but remain history for the reference
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub score_where: Option<String>,
    /// Which of each question's forecasts to keep [default: all]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub keep: Option<Keep>,
    /// Score the forecasts standing this long before the close: `7 days`, or a number for a numeric time
    #[serde(deserialize_with = "lenient::deserialize_text")]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub horizon: Option<String>,
    /// Add a forecaster named `consensus`, which combines the standing forecasts
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub consensus: Option<Consensus>,
    /// Whether forecasters are scored only on the rows, or in a long file the questions, that they all have
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub forecaster_rows: Option<ForecasterRows>,
    /// What a forecast weighs. `horizon`, `keep`, `weight` and `equal_clusters` imply `rows`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub weighting: Option<Weighting>,
    /// Column of weights
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub weight: Option<String>,
    /// Count each question once, however many rows it has
    #[cfg_attr(
        not(target_family = "wasm"),
        arg(long, num_args = 0, default_missing_value = "true")
    )]
    pub equal_clusters: Option<bool>,
    /// What a tied outcome counts as
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub ties: Option<Ties>,

    /// A count, edges (`0,0.05,0.15,1`), `quantile:10` or `values` [default: 10]
    #[tsify(type = "number | string | number[]")]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub bins: Option<Bins>,
    /// The edge that a bin includes [default: left]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub closed: Option<Closed>,
    /// What skill is measured against: `expanding`, `sample`, a number or a column
    #[serde(deserialize_with = "lenient::deserialize_text")]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub reference: Option<String>,
    /// The expanding reference before there is any history [default: 0.5]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub reference_start: Option<f64>,

    /// How intervals are made [default: adjusted]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub intervals: Option<Intervals>,
    /// Bootstrap resamples [default: 1000]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub resamples: Option<u32>,
    /// The intervals' confidence level [default: 0.95]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub level: Option<f64>,
    /// Seed of the resamples [default: 1]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub seed: Option<u32>,
    /// Resample blocks of this many time steps; 0 resamples rows
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub block: Option<u32>,
    /// Declare that events are independent, whether decided on the same day or on nearby days
    #[cfg_attr(
        not(target_family = "wasm"),
        arg(long, num_args = 0, default_missing_value = "true")
    )]
    pub independent: Option<bool>,

    /// A forecaster to report on alone, beside the leaderboard of all; repeat it for several
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub focus: Vec<String>,
    /// The fewest questions, of those that others also answered, for a rank [default: by the file]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub min_questions: Option<u32>,

    /// A published figure to check, as printed (`brier=0.0837`, `EMOS.auroc=.64`), or a table of them
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub claim: Vec<String>,
    /// For a published table of bins: how many independent events its rows are about
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub independent_events: Option<u32>,
    /// What a column of a table of bins holds: `heading=role`, with count, hits, misses, mean, rate, gap or none
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub bin_column: Vec<String>,
    /// Whose figures these are: `name=forecaster` for a name in the article, `#12=forecaster` for one figure, or `…=none`
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub attribution: Vec<String>,

    /// Column or formula to break the results down by; give two to cross them
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub by: Vec<String>,
    /// `name=text`: the displayed name of a forecaster, category, group or column
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub label: Vec<String>,
    /// The forecasts whose share the distribution view gives [default: 0.45,0.55]
    #[tsify(type = "string | [number, number]")]
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub window: Option<Window>,
    /// Fit a map that corrects the forecasts, and audit it
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub recalibrate: Option<Method>,
    /// The forecaster to recalibrate [default: the first]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub audited: Option<String>,
    /// What is served for a forecast outside the certified band [default: map]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub outside_band: Option<OutsideBand>,
    /// Fit one map to all the rows, even with `by`
    #[cfg_attr(
        not(target_family = "wasm"),
        arg(long, num_args = 0, default_missing_value = "true", help_heading = "Recalibration")
    )]
    pub pool_groups: Option<bool>,
    /// The share of rows that the forward test's fit takes [default: 0.4]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub fit_share: Option<f64>,
    /// The fewest rows to fit an isotonic map to [default: 200]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub isotonic_rows: Option<u32>,
    /// The fewest rows to fit a Platt or beta map to [default: 50]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub logistic_rows: Option<u32>,
    /// The fewest rows in an informative period [default: 20]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub period_rows: Option<u32>,
    /// A favourite is a forecast above this [default: 0.9]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub favourite: Option<f64>,
    /// The fewest periods that can establish a map [default: 40]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub established_periods: Option<u32>,
    /// The fewest rows in each bin of the certified band [default: 30]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub band_rows: Option<u32>,
    /// The largest gap in each bin of the certified band [default: 0.05]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub band_gap: Option<f64>,
    /// A group with fewer outcomes than this is refused [default: 10]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub refuse_under: Option<u32>,
    /// A group with fewer outcomes than this is provisional at best [default: 30]
    #[cfg_attr(not(target_family = "wasm"), arg(long, help_heading = "Recalibration"))]
    pub provisional_under: Option<u32>,
    /// A saved map to apply and re-verify, as the JSON that its file holds.
    #[tsify(type = "unknown")]
    #[cfg_attr(not(target_family = "wasm"), arg(skip))]
    pub map: Option<Value>,

    /// Optional sections of the report to compute
    #[cfg_attr(not(target_family = "wasm"), arg(long))]
    pub views: Vec<View>,
}

impl Spec {
    /// Unlike the derived deserializer, rejects an array of values.
    pub(crate) fn from_object(json: &Value) -> serde_json::Result<Self> {
        Self::deserialize(
            json.as_object().ok_or_else(|| serde::de::Error::custom("it is not an object"))?,
        )
    }

    /// Deserializes a spec nested in another type. It goes through a `Value`, so that unknown keys are
    /// rejected for every input format and only one deserializer is compiled.
    pub(crate) fn deserialize_nested<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        Self::from_object(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }

    /// Returns this spec with every key that is set in `overrides` replaced.
    pub fn merge_with(&self, overrides: &Self) -> Self {
        let mut entries = self.to_json_map();
        entries.extend(overrides.to_json_map());
        Self::from_json_map(entries)
    }

    /// Builds a spec from a subset of the entries of `to_json_map()`.
    pub fn from_json_map(entries: Map<String, Value>) -> Self {
        Self::deserialize(&entries).expect("entries of a serialized Spec must deserialize")
    }

    /// The keys that are set, with their values.
    pub fn to_json_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(entries)) => entries,
            _ => unreachable!("Spec serializes to a JSON object"),
        }
    }

    pub fn has_view(&self, view: View) -> bool {
        self.views.contains(&view)
    }

    pub fn with_view(mut self, view: View) -> Self {
        if !self.has_view(view) {
            self.views.push(view);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lenient_json_values_are_accepted() {
        let spec =
            Spec::from_json(r#"{"forecast": "p", "lag": 3, "bins": [0, 0.2, 1], "where": null}"#)
                .unwrap();
        assert_eq!(spec.forecast, ["p"]);
        assert_eq!(spec.lag.as_deref(), Some("3"));
        assert_eq!(spec.bins, Some(Bins::Edges(vec![0.0, 0.2, 1.0])));
    }

    #[test]
    fn unknown_key_error_names_the_key() {
        assert!(
            Spec::from_json(r#"{"forcast": "p"}"#).unwrap_err().to_string().contains("forcast")
        );
    }

    #[test]
    fn merge_with_overrides_only_set_keys() {
        let base = Spec::from_json(r#"{"forecast": ["a", "b"], "seed": 4, "bins": "quantile:5"}"#)
            .unwrap();
        let merged = base.merge_with(&Spec { forecast: vec!["c".into()], ..Spec::default() });
        assert_eq!(merged, Spec { forecast: vec!["c".into()], ..base });
    }
}
