//! Finds the columns that could hold probabilities.

use forecheck_table::formula::{TableView, ValueKind};

use super::{
    Numbers,
    names::{ColumnName, FORECAST_KEYWORDS, Keywords, NameHint, YEAR_KEYWORDS},
    profile::ColumnProfile,
    row_counts::{compute_share_where, has_row_where},
    sides::{Position, find_name_position},
};

/// Name keywords of columns that range from 0 to 1 but are not forecasts.
const NON_FORECAST_KEYWORDS: Keywords = "brier error* err loss logloss ll residual* resid weight weights wt share diff* \
    margin sd se std* var variance lower upper lo hi ci quantile threshold cutoff id index rating \
    edge ev vig kelly stake wpa change delta shift swing entropy auc accuracy turnout outcome* \
    result* resolution actual* obs observ* count n volume amount cooksd leverage bid ask spread settle* \
    overround limit importance";
const WEAK_FORECAST_KEYWORDS: Keywords = "model* market* mkt price* odds estimate* est crowd community consensus win fitted mid midpoint pd xg";

/// A column or formula that could be a forecast.
#[derive(Clone)]
pub struct ForecastColumn {
    /// As the spec holds it.
    pub text: String,
    /// The column that it is chiefly read from.
    pub header: String,
    pub name: ColumnName,
    /// From 0 to 1, except for out-of-range outliers.
    pub values: Numbers,
    /// The value that means certainty when a formula reads `text`: 1 or 100.
    pub scale_max: u8,
    pub hint: NameHint,
    /// False for numbers from 0 to 100 whose name does not say that they are percentages.
    pub has_known_scale: bool,
    pub position: Option<Position>,
}

impl ForecastColumn {
    pub fn new(text: String, header: &str, values: Numbers, hint: NameHint) -> Self {
        let name = ColumnName::new(header);
        let position = find_name_position(&name);
        Self {
            text,
            header: header.to_owned(),
            name,
            values,
            scale_max: 1,
            hint,
            has_known_scale: true,
            position,
        }
    }

    pub fn is_constant(&self) -> bool {
        let first = self.values.iter().find(|value| !value.is_nan());
        first.is_none_or(|first| {
            !has_row_where(&self.values, |value| !value.is_nan() && value != first)
        })
    }
}

pub fn read_forecast_column(profile: &ColumnProfile) -> Option<ForecastColumn> {
    let (name, header) = (&profile.name, profile.get_header());
    let hint = classify_name(name);
    let has_forecast_name = hint == NameHint::Strong;
    if !has_forecast_name && profile.kind != ValueKind::Number {
        return None;
    }
    let values = profile.get_numbers();
    let is_fractional =
        |value: f64| value > 0.0 && value < 1.0 && (has_forecast_name || value != 0.5);
    let min_share = if has_forecast_name { 0.6 } else { 0.99 };
    if has_row_where(&values, is_fractional)
        && (values.has_only_probabilities()
            || compute_share_where(&values, |value| (0.0..=1.0001).contains(&value)) >= min_share)
    {
        return Some(ForecastColumn::new(header.to_owned(), header, values, hint));
    }
    // A forecast of 23 may be degrees or points, unless its name says otherwise.
    let has_percent_name = header.contains('%') || name.has_keyword("pct percent* cents");
    let is_quantity = name
        .has_keyword("odds temp* high low score points goals spread total time date type day days");
    let has_known_scale =
        (has_forecast_name && !is_quantity) || (has_percent_name && hint > NameHint::Negative);
    let is_in_range = |value: f64| (0.0..=100.0).contains(&value);
    let is_percent = if has_known_scale {
        has_row_where(&values, |value| value > 10.0 || (value > 1.0 && value.fract() > 0.0))
            && compute_share_where(&values, is_in_range) >= 0.8
    } else {
        !name.has_keyword("age week month minute* rank id")
            && !name.has_keyword(YEAR_KEYWORDS)
            && has_row_where(&values, |value| value > 10.0)
            && !has_row_where(&values, |value| !value.is_nan() && !is_in_range(value))
    };
    let is_ambiguous = !has_percent_name
        && name.has_keyword("pred preds predict* forecast* fc fcst")
        && !name.has_keyword("prob* chance*");
    let hint = if is_ambiguous { hint.min(NameHint::Weak) } else { hint };
    is_percent.then(|| ForecastColumn {
        scale_max: 100,
        has_known_scale,
        ..ForecastColumn::new(header.to_owned(), header, values.map(|value| value / 100.0), hint)
    })
}

pub fn classify_name(name: &ColumnName) -> NameHint {
    // `p_loss` and `prob_outcome` are forecasts; `prob_error`, `prob1_outcome` and `p_value` are not.
    let has_forecast_prefix = name
        .get_words()
        .first()
        .is_some_and(|word| ColumnName::new(word).has_keyword(FORECAST_KEYWORDS));
    let remaining_words =
        if has_forecast_prefix { name.strip_keywords("loss") } else { name.clone() };
    // `rating_prob1` is the probability that a rating gives.
    let remaining_words = if name.has_keyword("prob*") {
        remaining_words.strip_keywords("rating")
    } else {
        remaining_words
    };
    let is_p_value = name.has_only_keywords("p value val") && name.get_words().len() == 2;
    // R calls a row's leverage `.hat`.
    if remaining_words.has_keyword(NON_FORECAST_KEYWORDS)
        || is_p_value
        || name.has_only_keywords("hat")
    {
        NameHint::Negative
    } else if name.has_keyword(FORECAST_KEYWORDS) {
        NameHint::Strong
    } else if name.has_keyword(WEAK_FORECAST_KEYWORDS)
        || name.strip_keywords("y").has_only_keywords("score scores value")
    {
        NameHint::Weak
    } else {
        NameHint::Neutral
    }
}

/// Whether the table has a column of draw probabilities or draw odds.
pub fn has_draw_probability(view: &TableView) -> bool {
    view.get_table().get_columns().iter().any(|column| {
        let name = ColumnName::new(column.get_name());
        let is_draw = name.has_keyword("draw tie")
            || (name.has_keyword(FORECAST_KEYWORDS)
                && name.extract_subject().has_only_keywords("tied x d"));
        let is_probability = || {
            read_forecast_column(&ColumnProfile::new(view, column))
                .is_some_and(|forecast| forecast.has_known_scale)
        };
        is_draw && (name.has_keyword("odds") || is_probability())
    })
}

/// Whether the table is of markets or questions. Elsewhere, values at their outcomes are an accurate
/// classifier's, and not settled prices.
pub fn may_hold_prices(view: &TableView) -> bool {
    const MARKET_KEYWORDS: Keywords = "price* market* mkt ticker slug contract* volume bid ask settle* resol* question odds trade*";
    let has_market_name = |column: &forecheck_table::Column| {
        ColumnName::new(column.get_name()).has_keyword(MARKET_KEYWORDS)
    };
    view.get_table().get_columns().iter().any(has_market_name)
}
