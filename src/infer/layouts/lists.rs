//! List cells: `[0.2, 0.5, 0.3]` beside a list of options, against the option that happened.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::Spec;
use forecheck_table::{
    Column,
    formula::{Formula, TableView},
    parse_list, parse_number,
};

use super::LayoutInputs;
use crate::infer::{
    Numbers,
    candidate::{Candidate, Evidence, Rank},
    forecast_columns,
    names::{Affinity, ColumnName, NameHint},
    outcomes,
    row_counts::{compute_share_where, holds_for_nearly_all_rows},
    sides::find_category,
};

/// A longer list is a distribution over a numeric range.
const MAX_OPTION_COUNT: usize = 200;

/// Parses each row's list, which is empty if the cell holds none. Returns `None` unless some row has a list.
fn read_lists(view: &TableView, column: &Column) -> Option<DictionaryColumn<Vec<String>>> {
    let text_codes = &column.get_numbers().unreadable;
    text_codes.iter().take(100).find(|&&code| column.get_entry(code).starts_with('['))?;
    let cells = Formula::new(view, "forecast", column.get_name()).ok()?.evaluate_labels().ok()?;
    let lists = cells.map(|cell| {
        parse_list(cell).filter(|items| items.len() <= MAX_OPTION_COUNT).unwrap_or_default()
    });
    (0..view.len()).any(|row| lists.get_ref(row).len() > 1).then_some(lists)
}

/// Returns each row's list of numbers, if `column` holds such lists. An item that is no number is NaN.
pub fn read_probability_lists(
    view: &TableView,
    column: &Column,
) -> Option<DictionaryColumn<Vec<f64>>> {
    let lists = read_lists(view, column)?.map(|items| {
        items.iter().map(|item| parse_number(item).unwrap_or(f64::NAN)).collect::<Vec<f64>>()
    });
    lists.get_values().iter().flatten().any(|value| !value.is_nan()).then_some(lists)
}

/// Returns the column whose lists are as long as those of `forecast`, and are not themselves probabilities.
pub fn find_options_column<'a>(view: &'a TableView, forecast: &Column) -> Option<&'a Column> {
    let probabilities = read_probability_lists(view, forecast)?;
    let is_options = |column: &&Column| {
        let has_same_lengths = |options: DictionaryColumn<Vec<String>>| {
            let lengths = |row| {
                Some((options.get_ref(row).len(), probabilities.get_ref(row).len()))
                    .filter(|lengths| lengths.1 > 0)
            };
            holds_for_nearly_all_rows(view.len(), |row| {
                lengths(row).map(|(options, probabilities)| options == probabilities)
            })
        };
        read_lists(view, column).is_some_and(has_same_lengths)
            && read_first_probabilities(view, column).is_none()
    };
    let columns = view.list_candidate_columns().into_iter().rev().filter(is_options);
    columns.max_by_key(|column| {
        ColumnName::new(column.get_name())
            .has_keyword("option* outcomes choices categories answers labels classes")
    })
}

/// Returns each row's first probability, if the lists of `column` sum to 1 or to 100.
fn read_first_probabilities(view: &TableView, column: &Column) -> Option<Numbers> {
    let lists = read_probability_lists(view, column)?;
    let sums = lists.map(|list| if list.is_empty() { f64::NAN } else { list.iter().sum() });
    let scale_max = [1.0, 100.0]
        .into_iter()
        .find(|total| compute_share_where(&sums, |sum| (sum / total - 1.0).abs() <= 0.1) > 0.8)?;
    Some(lists.map(|list| list.first().map_or(f64::NAN, |first| first / scale_max)))
}

pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    let (view, spec) = (inputs.view, inputs.spec);
    let columns = view.list_candidate_columns().into_iter();
    let is_eligible = |column: &&Column| {
        !inputs.has_given_forecast() || spec.forecast.iter().any(|text| text == column.get_name())
    };
    let forecasts: Vec<(&Column, Numbers)> = columns
        .filter(is_eligible)
        .filter_map(|column| Some((column, read_first_probabilities(view, column)?)))
        .collect();
    let Some((first_column, first_values)) = forecasts.first() else { return Vec::new() };
    let options_column = spec
        .side
        .as_deref()
        .and_then(|side| view.get_table().get_column(side))
        .or_else(|| find_options_column(view, first_column));
    let list_indices = || {
        read_lists(view, first_column)
            .map(|lists| lists.map(|list| (0..list.len()).map(|index| index.to_string()).collect()))
    };
    let Some(options) = options_column.map_or_else(list_indices, |column| read_lists(view, column))
    else {
        return Vec::new();
    };

    let build_candidate = |text: &str| {
        let hint = if spec.outcome.is_some() {
            NameHint::Strong
        } else {
            outcomes::classify_name(&ColumnName::new(text))
        };
        let labels = Formula::new(view, "outcome", text)
            .ok()
            .filter(|_| hint > NameHint::Negative)?
            .evaluate_labels()
            .ok()?;
        let is_resolved = |row| {
            !first_values.get(row).is_nan()
                && !forecheck_table::formula::OutcomeToken::from_word(labels.get_ref(row))
                    .is_absent()
        };
        let find_winner = |row| find_category(options.get_ref(row), labels.get_ref(row));
        holds_for_nearly_all_rows(view.len(), |row| {
            is_resolved(row).then(|| find_winner(row).is_some())
        })
        .then_some(())?;
        let has_names = options_column.is_some() && hint == NameHint::Strong;
        let forecast_hint =
            forecast_columns::classify_name(&ColumnName::new(first_column.get_name()))
                .max(NameHint::Weak);
        Some(Candidate {
            spec: Spec {
                forecast: forecasts
                    .iter()
                    .map(|(column, _)| column.get_name().to_owned())
                    .collect(),
                outcome: Some(text.to_owned()),
                side: options_column.map(|column| column.get_name().to_owned()),
                ..Spec::default()
            },
            // Beside a column of single probabilities, neither is the obvious one.
            rank: Rank {
                outcome: hint,
                forecast: forecast_hint,
                is_whole: inputs.sets.iter().all(|set| set.get_hint() < forecast_hint),
                affinity: Affinity::None,
                is_conventional: true,
            },
            evidence: if has_names { Evidence::Named } else { Evidence::Structural },
            forecasts: forecasts.iter().map(|(_, values)| values.clone()).collect(),
            outcome: (0..view.len())
                .map(|row| find_winner(row).map_or(f64::NAN, |index| f64::from(index == 0)))
                .collect(),
        })
    };
    match &spec.outcome {
        Some(text) => build_candidate(text).into_iter().collect(),
        None => inputs
            .profiles
            .iter()
            .filter_map(|profile| build_candidate(profile.get_header()))
            .collect(),
    }
}
