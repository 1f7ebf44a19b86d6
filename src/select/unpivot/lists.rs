//! Reads categories from list cells: `[0.2, 0.5, 0.3]` beside a list of options.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    spec::{NONE, Scale},
};
use forecheck_table::{
    formula::{Formula, TableView, round_to_12_digits},
    normalize_spelling, parse_list,
};
use hashbrown::HashMap;

use super::{CategoryRows, find_winner, read_labels, to_token};
use crate::{infer::read_probability_lists, select::forecast::UNREADABLE};

/// Returns `None` unless every forecast is a column of lists. Fills in `scale`.
pub fn read_lists(view: &TableView, spec: &mut Spec) -> Result<Option<CategoryRows>> {
    let read_column =
        |text: &String| read_probability_lists(view, view.get_table().get_column(text)?);
    let Some(lists) = spec.forecast.iter().map(read_column).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let has_percentages = lists[0].get_values().iter().any(|list| list.iter().sum::<f64>() > 50.0);
    let scale =
        *spec.scale.get_or_insert(if has_percentages { Scale::Percent } else { Scale::Fraction });
    let scale_max = if scale == Scale::Percent { 100.0 } else { 1.0 };
    let (options, labels) = (read_options(view, spec, &lists[0])?, read_labels(view, spec)?);

    let (mut source_rows, mut categories, mut category_names) =
        (Vec::new(), Vec::new(), Vec::new());
    let (mut forecasts, mut tokens) = (vec![Vec::new(); lists.len()], Vec::new());
    let mut category_indices = HashMap::<String, u32>::new();
    let option_categories = options.map(|names| {
        let intern_name = |name: &String| {
            *category_indices.entry(normalize_spelling(name)).or_insert_with(|| {
                category_names.push(name.clone());
                category_names.len() as u32 - 1
            })
        };
        names.iter().map(intern_name).collect::<Vec<u32>>()
    });
    for row in 0..view.len() {
        let names = options.get_ref(row);
        let winner = find_winner(names, labels.get_ref(row));
        source_rows.extend(std::iter::repeat_n(row as u32, names.len()));
        categories.extend(option_categories.get_ref(row));
        tokens.extend((0..names.len()).map(|index| to_token(winner, index)));
        for (forecast, list) in forecasts.iter_mut().zip(&lists) {
            let probabilities = list.get_ref(row);
            let is_usable = probabilities.len() == names.len()
                && probabilities.iter().all(|value| (0.0..=scale_max).contains(value));
            if is_usable {
                forecast.extend(
                    probabilities.iter().map(|value| round_to_12_digits(value / scale_max)),
                );
            } else {
                forecast.extend(std::iter::repeat_n(
                    if probabilities.is_empty() { f64::NAN } else { UNREADABLE },
                    names.len(),
                ));
            }
        }
    }
    Ok(Some(CategoryRows {
        source_rows,
        categories,
        category_names,
        forecasts: forecasts.into_iter().map(Into::into).collect(),
        forecast_names: spec.forecast.clone(),
        outcome_tokens: tokens.into(),
    }))
}

/// Returns each row's category names: from `side`, from `category`, or else their indices. None is empty.
fn read_options(
    view: &TableView,
    spec: &Spec,
    lists: &DictionaryColumn<Vec<f64>>,
) -> Result<DictionaryColumn<Vec<String>>> {
    let options = match spec.side.as_deref().filter(|text| *text != NONE) {
        Some(text) => {
            let options = Formula::new(view, "side", text)?
                .evaluate_labels()?
                .map(|cell| parse_list(cell).unwrap_or_default());
            if options.get_values().iter().all(Vec::is_empty) {
                let message = "The forecasts are lists, so the side must be a column that lists their options.";
                return Err(Error::for_key(ErrorKind::IncompatibleSetting, "side", message));
            }
            options
        }
        None if spec.get_categories().is_empty() => {
            lists.map(|list| (0..list.len()).map(|index| index.to_string()).collect())
        }
        None => DictionaryColumn::from_constant(spec.category.clone(), view.len()),
    };
    // A row without options still needs a pair, so that it is counted when it is excluded.
    Ok(options.map(|names| if names.is_empty() { vec![" ".to_owned()] } else { names.clone() }))
}
