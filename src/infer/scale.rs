//! Infers whether a forecast ranges from 0 to 1 or from 0 to 100.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, Result, Spec,
    format::{format_count, quote_and_truncate},
    note::SuggestedFix,
    spec::Scale,
};
use forecheck_table::formula::quote_name;

use super::{names::ColumnName, row_counts::count_rows_where};

/// Infers the scale of the numbers without a percent sign. `has_percent_signs` is whether others have one.
pub fn infer_scale(
    name: &str,
    plain_values: &DictionaryColumn<f64>,
    has_percent_signs: bool,
) -> Result<Scale> {
    let count_rows =
        |predicate: fn(f64) -> bool| count_rows_where(plain_values, |&value| predicate(value));
    let above_one_count = count_rows(|value| value > 1.0 && value <= 100.0);
    let out_of_range_count = count_rows(|value| !value.is_nan() && !(0.0..=100.0).contains(&value));
    if above_one_count + out_of_range_count == 0 && !has_percent_signs {
        return Ok(Scale::Fraction);
    }
    let column_name = ColumnName::new(name);
    let has_percent_hint =
        has_percent_signs || name.contains('%') || column_name.has_keyword("pct percent*");
    let (fraction_count, non_missing_count) =
        (count_rows(|value| value > 0.0 && value < 1.0), count_rows(|value| !value.is_nan()));
    let make_error = |cause: &str| Err(make_ambiguous_scale_error(name, cause));
    if column_name.has_keyword("odds moneyline ml")
        && !has_percent_hint
        && above_one_count + out_of_range_count == non_missing_count
    {
        return Err(make_odds_error(name));
    }
    if out_of_range_count > 1 && out_of_range_count * 5 > non_missing_count {
        return make_error(&format!(
            "has {} below 0 or above 100",
            format_count(out_of_range_count, "value")
        ));
    }
    // Typos in a column of fractions, and model outputs slightly above 1, are excluded row by row.
    let are_outliers =
        above_one_count * 50 <= fraction_count || (above_one_count == 1 && fraction_count > 2);
    if !has_percent_signs
        && (are_outliers || count_rows(|value| value > 1.5 && value <= 100.0) == 0)
    {
        return Ok(Scale::Fraction);
    }
    // Percentages below 1 are accompanied by others from 1 to 10. Fractions mixed with percentages are not.
    if fraction_count > count_rows(|value| value > 1.0 && value < 10.0) * 3
        && fraction_count * 20 > non_missing_count
    {
        return make_error("mixes values below 1 with percentages");
    }
    if !has_percent_hint && count_rows(|value| value > 10.0) == 0 {
        return make_error("goes above 1 but never above 10");
    }
    Ok(Scale::Percent)
}

fn make_ambiguous_scale_error(name: &str, cause: &str) -> Error {
    let message =
        format!("{} {cause}, so its scale is unclear. Say which it is.", quote_and_truncate(name));
    let scales = [
        ("From 0 to 1", Scale::Fraction),
        ("From 0 to 100", Scale::Percent),
        ("Log-odds (logits)", Scale::Logit),
        ("A score that only ranks", Scale::Score),
    ];
    Error::new_prompt("scale", message).with_choices(scales.map(|(label, scale)| {
        SuggestedFix::new(label, Spec { scale: Some(scale), ..Spec::default() })
    }))
}

fn make_odds_error(name: &str) -> Error {
    let message =
        format!("{} looks like betting odds. Say how to read it.", quote_and_truncate(name));
    let make_odds_spec = |function: &str| Spec {
        forecast: vec![format!("{function}({})", quote_name(name))],
        ..Spec::default()
    };
    Error::new_prompt("scale", message).with_choices([
        SuggestedFix::new("Decimal odds", make_odds_spec("decimal_odds")),
        SuggestedFix::new("American odds", make_odds_spec("american_odds")),
        SuggestedFix::new("From 0 to 100", Spec { scale: Some(Scale::Percent), ..Spec::default() }),
    ])
}
