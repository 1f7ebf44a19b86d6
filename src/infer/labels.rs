//! Outcomes written as class labels, such as `Good` and `Poor`.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{Spec, note::SuggestedFix};
use forecheck_table::{
    Column,
    formula::{Formula, OutcomeToken, TableView, quote_name, quote_text},
    parse_number,
};
use hashbrown::HashMap;

use super::{
    names::{ColumnName, FORECAST_KEYWORDS, Keywords},
    prompt::MAX_CHOICE_COUNT,
};

/// A column with more distinct values than this holds names or measurements, not classes.
const MAX_LABEL_COUNT: usize = 200;

/// The label that a forecast is named after: `Class1` for `.pred_Class1`, `H` for `p_home`.
pub fn find_label_in_forecast_name(
    view: &TableView,
    forecast: &str,
    column: &Column,
) -> Option<String> {
    if column.get_entry_count() > MAX_LABEL_COUNT {
        return None;
    }
    let entries =
        (0..column.get_entry_count() as u32).map(|code| column.get_entry(code).into_owned());
    let mut labels: Vec<_> =
        entries.filter(|entry| !OutcomeToken::from_word(entry).is_absent()).collect();
    labels.sort_shared();
    let label = labels.iter().find(|label| is_named_after(forecast, label))?;
    if label.trim_end_matches(".0").chars().count() > 1 && parse_number(label).is_none() {
        return Some(label.clone());
    }
    // A letter or a number may match by accident, as `prob1` does a score of 1. It counts only
    // where the labels do not read as yes and no, and each of them has a column.
    let columns = view.get_table().get_columns();
    let has_column = |label: &String| {
        columns.iter().any(|other_column| is_named_after(other_column.get_name(), label))
    };
    let has_non_binary_labels =
        OutcomeToken::parse_outcome_column(column).get_values().contains(&OutcomeToken::Other);
    (has_non_binary_labels && labels.iter().all(has_column)).then(|| label.clone())
}

pub fn is_named_after(forecast: &str, label: &str) -> bool {
    let (full_name, label) =
        (ColumnName::new(forecast), ColumnName::new(label.trim_end_matches(".0")));
    let subject =
        full_name.strip_keywords(FORECAST_KEYWORDS).strip_keywords("of score pct percent");
    let side = subject.strip_keywords("win wins");
    let is_initial = match (side.get_words(), label.get_words()) {
        ([word], [letter]) => letter.len() == 1 && word.len() > 2 && word.starts_with(letter),
        _ => false,
    };
    let names = [full_name, subject.strip_keywords("class team y"), side, subject];
    !label.get_words().is_empty() && (is_initial || names.contains(&label))
}

/// Labels that stand for a missing value, beyond those that `OutcomeToken` knows.
const UNKNOWN_KEYWORDS: Keywords = "unk unsure unclear uncertain undetermined indeterminate inconclusive censored none missing nr dk tbc";

pub struct LabelCount {
    pub text: String,
    pub row_count: usize,
}

/// Returns the labels of `column` that are not blank or unresolved, most frequent first. Empty if it exceeds
/// `MAX_LABEL_COUNT`.
pub fn count_labels(view: &TableView, column: &Column) -> Vec<LabelCount> {
    let is_filtered = view.len() < column.get_codes().len();
    if column.get_entry_count() > MAX_LABEL_COUNT && !is_filtered {
        return Vec::new();
    }
    let row_counts = view.filter_column(&column.get_numbers().values).count_rows_per_value();
    let used_entries = || (0..).zip(&row_counts).filter(|entry| *entry.1 > 0);
    if used_entries().count() > MAX_LABEL_COUNT {
        return Vec::new();
    }
    let mut totals = HashMap::<String, usize>::new();
    for (code, &row_count) in used_entries() {
        let entry = column.get_entry(code);
        if !OutcomeToken::from_word(&entry).is_absent() {
            *totals.entry(entry.into_owned()).or_default() += row_count as usize;
        }
    }
    let mut labels: Vec<_> =
        totals.into_iter().map(|(text, row_count)| LabelCount { text, row_count }).collect();
    labels.sort_shared_by(|a, b| (b.row_count, &a.text).cmp(&(a.row_count, &b.text)));
    labels
}

/// Whether `number` is a code for a missing measurement, such as −999 or 9999.
fn is_sentinel(number: f64) -> bool {
    let digits = number.abs().to_string().replace('.', "");
    let is_nines = digits.bytes().all(|digit| digit == b'9')
        && digits.len() >= if number < 0.0 { 2 } else { 3 };
    is_nines || [-9998.0, -888.0, -8888.0, -32768.0].contains(&number)
}

fn format_missing_if(column: &Column, literals: &[String]) -> String {
    let name = quote_name(column.get_name());
    if literals.is_empty() { name } else { format!("missing_if({name}, {})", literals.join(", ")) }
}

/// Returns a formula term for a measurement, in which its sentinels are missing.
pub fn format_measurement(column: &Column) -> String {
    let numbers = forecheck_numerics::sort_keys::collect_sorted_distinct(
        column.get_numbers().values.get_values().iter().copied(),
    );
    // In a column that is otherwise never negative, a lone negative value is a code.
    let has_one_negative = numbers.iter().take_while(|&&number| number < 0.0).count() == 1;
    let is_outlier = |index: usize| {
        index == 0 || numbers[index] > 2.0 * numbers[index - 1] || numbers[index] < 0.0
    };
    let sentinels = (0..numbers.len()).filter(|&index| {
        (is_sentinel(numbers[index]) && is_outlier(index)) || (has_one_negative && index == 0)
    });
    format_missing_if(
        column,
        &sentinels.map(|index| numbers[index].to_string()).collect::<Vec<_>>(),
    )
}

/// Returns, for each class of `column`, its label and the condition that it happened. No condition turns a
/// label that may mean "unknown" into an outcome. Empty if the column holds measurements or names.
pub fn list_class_conditions(column: &Column, labels: &[LabelCount]) -> Vec<(String, String)> {
    const MAX_CLASS_COUNT: usize = 12;
    let numbers: Vec<Option<f64>> = labels.iter().map(|label| parse_number(&label.text)).collect();
    let is_numeric = numbers.iter().all(Option::is_some);
    if labels.is_empty()
        || labels.len() > if is_numeric { 5 } else { MAX_CLASS_COUNT }
        || numbers.iter().flatten().any(|number| number.fract() != 0.0 && *number != 0.5)
    {
        return Vec::new();
    }
    let format_literal = |label: &LabelCount| {
        parse_number(&label.text)
            .map_or_else(|| quote_text(&label.text), |number| number.to_string())
    };
    let format_condition = |label: &LabelCount, is_excluded: &dyn Fn(&LabelCount) -> bool| {
        let excluded: Vec<String> =
            labels.iter().filter(|other| is_excluded(other)).map(format_literal).collect();
        (
            label.text.clone(),
            format!("{} == {}", format_missing_if(column, &excluded), format_literal(label)),
        )
    };
    let parse_token = |label: &LabelCount| {
        parse_number(&label.text)
            .map_or_else(|| OutcomeToken::from_word(&label.text), OutcomeToken::from_number)
    };
    let is_unknown = |label: &LabelCount| {
        ColumnName::new(&label.text).has_keyword(UNKNOWN_KEYWORDS)
            || parse_number(&label.text)
                .is_some_and(|number| is_sentinel(number) || [9.0, -9.0, 99.0].contains(&number))
    };
    let find_label = |token| labels.iter().find(|label| parse_token(label) == token);
    let Some((yes, _)) = find_label(OutcomeToken::Yes).zip(find_label(OutcomeToken::No)) else {
        let classes = labels.iter().filter(|label| !is_unknown(label));
        return classes.map(|label| format_condition(label, &is_unknown)).collect();
    };
    // Beside yes and no, any other value may be a code for "unknown".
    let is_yes = |label: &LabelCount| parse_token(label) == OutcomeToken::Yes;
    let is_other = |label: &LabelCount| !is_yes(label) && parse_token(label) != OutcomeToken::No;
    let mut conditions = vec![format_condition(yes, &is_other)];
    if labels.iter().filter(|label| is_yes(label)).count() > 1 {
        let (term, literals) = (
            conditions[0].1.rsplit_once(" == ").map_or("", |parts| parts.0),
            labels.iter().filter(|label| is_yes(label)).map(format_literal),
        );
        conditions[0].1 = format!("{term} in ({})", literals.collect::<Vec<_>>().join(", "));
    }
    if numbers.contains(&Some(-1.0)) {
        conditions.push(format_condition(yes, &|label| {
            !is_yes(label) && parse_number(&label.text) != Some(-1.0)
        }));
    }
    conditions
}

/// Returns the conditions that make a yes or a no of `column`: one per class, or a threshold.
pub fn list_outcome_conditions(column: &Column, labels: &[LabelCount]) -> Vec<String> {
    let conditions: Vec<String> =
        list_class_conditions(column, labels).into_iter().map(|(_, condition)| condition).collect();
    let has_numbers =
        column.get_numbers().values.get_values().iter().any(|number| !number.is_nan());
    match conditions[..] {
        [] if has_numbers => vec![format!("{} > 0", format_measurement(column))],
        [] => labels
            .iter()
            .map(|label| {
                format!("{} == {}", quote_name(column.get_name()), quote_text(&label.text))
            })
            .collect(),
        _ => conditions,
    }
}

pub fn suggest_outcome_conditions(view: &TableView, column: &Column) -> Vec<SuggestedFix> {
    let make_fix = |condition: String| {
        let description = Formula::new(view, "outcome", &condition).ok()?.describe_in_words();
        let fix = SuggestedFix::new(
            format!("Score against {description}"),
            Spec { outcome: Some(condition), ..Spec::default() },
        );
        Some(SuggestedFix { columns: vec![column.get_name().to_owned()], ..fix })
    };
    list_outcome_conditions(column, &count_labels(view, column))
        .into_iter()
        .filter_map(make_fix)
        .take(MAX_CHOICE_COUNT)
        .collect()
}
