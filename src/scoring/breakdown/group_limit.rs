//! The limits on the size of a breakdown, with their suggested fixes.

use forecheck_schema::{
    LimitedResource,
    error::{Error, Result},
    format::{format_integer, quote_and_truncate, round_up_step},
    note::SuggestedFix,
    spec::Spec,
};
use forecheck_table::formula::{FormulaValues, GroupingMethod, quote_name, round_to_12_digits};

use super::levels::as_numbers;
use crate::select::RowSource;

pub const MAX_GROUP_COUNT: usize = 500;
/// The limit of groups × resamples.
const MAX_GROUP_RESAMPLE_COUNT: usize = 2_000_000;
const DAYS_PER_MONTH: f64 = 30.4;

pub fn check_resample_count(group_count: usize, spec: &Spec) -> Result<()> {
    let max_count = MAX_GROUP_RESAMPLE_COUNT / group_count;
    if spec.get_resample_count() as usize <= max_count {
        return Ok(());
    }
    let (groups, resamples) = (format_integer(group_count), format_integer(max_count));
    let message = format!("A breakdown of {groups} groups can have at most {resamples} resamples.");
    let fix = SuggestedFix::new(
        format!("Use {resamples} resamples"),
        Spec { resamples: Some(max_count as u32), ..Spec::default() },
    );
    Err(Error::for_key(LimitedResource::Resamples.to_error_kind(max_count), "resamples", message)
        .with_choices([fix]))
}

/// Suggests binning `by[by_index]`, or dropping it if `by` has two entries.
pub fn make_too_many_groups_error(
    group_count: usize,
    source: &RowSource,
    by: &[String],
    by_index: usize,
) -> Error {
    let is_column = source.get_table().get_column(by[by_index].trim()).is_some();
    let operand =
        if is_column { quote_name(by[by_index].trim()) } else { format!("({})", by[by_index]) };
    let values = source.evaluate_formula("by", &by[by_index]);
    let coarser_groupings =
        values.map_or_default(|values| suggest_coarser_groupings(&values, &operand));
    let advice = if coarser_groupings.is_empty() {
        "Group by something with fewer values, or keep only some of the rows."
    } else {
        "Cut the values into wider groups."
    };
    let message = format!(
        "{} makes {} groups, and a breakdown can show {MAX_GROUP_COUNT}. {advice}",
        quote_and_truncate(&by.join(" × ")),
        format_integer(group_count)
    );

    let make_fix = |label, by| SuggestedFix::new(label, Spec { by, ..Spec::default() });
    let coarser_groupings = coarser_groupings.into_iter().map(|(label, formula)| {
        let mut by = by.to_vec();
        by[by_index] = formula;
        make_fix(label, by)
    });
    let other = by.get(1 - by_index).cloned();
    let single_column_fix =
        other.map(|other| make_fix(format!("Only by {}", quote_and_truncate(&other)), vec![other]));
    Error::for_key(LimitedResource::Groups.to_error_kind(MAX_GROUP_COUNT), "by", message)
        .with_choices(coarser_groupings.chain(single_column_fix))
}

/// Returns labels and formulas that bin `values` into fewer than `MAX_GROUP_COUNT` groups.
fn suggest_coarser_groupings(values: &FormulaValues, operand: &str) -> Vec<(String, String)> {
    let numeric_values = as_numbers(values).into_iter().flat_map(|column| column.iter());
    let (min, max) = numeric_values.fold((f64::NAN, f64::NAN), |(a, b), x| (a.min(x), b.max(x)));
    match values {
        FormulaValues::Dates(_) => {
            let by_day = ("By day", format!("floor({operand})"), 1.0);
            let month = GroupingMethod::Month.build_formula(operand, "");
            let by_year =
                ("By year", GroupingMethod::Year.build_formula(operand, ""), 12.0 * DAYS_PER_MONTH);
            let spans = [by_day, ("By month", month, DAYS_PER_MONTH), by_year].into_iter();
            let within_limit =
                spans.filter(|(.., days)| (max - min) / days < MAX_GROUP_COUNT as f64 - 2.0);
            within_limit.map(|(label, formula, _)| (label.to_owned(), formula)).collect()
        }
        FormulaValues::Numbers(_) if max > min => [10.0, 100.0]
            .map(|step_count| round_to_12_digits(round_up_step((max - min) / step_count)))
            .map(|width| {
                (
                    format!("In steps of {width}"),
                    GroupingMethod::Width.build_formula(operand, &width.to_string()),
                )
            })
            .into(),
        _ => Vec::new(),
    }
}
