//! Reads categories that stand side by side: one forecast column for each, and for each forecaster.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    format::format_count,
    note::{Note, SuggestedFix},
    spec::NONE,
};
use forecheck_table::{
    formula::{Formula, TableView},
    normalize_spelling,
};
use hashbrown::HashSet;

use super::{CategoryRows, find_winner, read_labels, to_token};
use crate::select::forecast;

#[inline(never)]
pub fn read_columns(
    view: &TableView,
    spec: &mut Spec,
    notes: &mut Vec<Note>,
) -> Result<CategoryRows> {
    let category_count = spec.category.len();
    let columns = forecast::read_all_forecasts(view, spec, notes)?;
    let distinct_names: HashSet<String> =
        spec.category.iter().map(|name| normalize_spelling(name)).collect();
    if !columns.len().is_multiple_of(category_count) || distinct_names.len() < category_count {
        let message = format!(
            "Each forecaster needs one forecast for each of {category_count} different categories, in their order, but the settings have {}.",
            format_count(columns.len(), "forecast")
        );
        let fix = SuggestedFix::new(
            "Score each forecast on its own",
            Spec { category: vec![NONE.to_owned()], ..Spec::default() },
        );
        return Err(
            Error::for_key(ErrorKind::IncompatibleSetting, "category", message).with_choices([fix])
        );
    }
    let winners = read_labels(view, spec)?.map(|label| find_winner(&spec.category, label));
    let tokens: Vec<_> =
        (0..category_count).map(|index| winners.map(|&winner| to_token(winner, index))).collect();
    Ok(CategoryRows {
        source_rows: (0..view.len() as u32)
            .flat_map(|row| std::iter::repeat_n(row, category_count))
            .collect(),
        categories: (0..category_count as u32).cycle().take(category_count * view.len()).collect(),
        category_names: spec.category.clone(),
        forecasts: columns.chunks(category_count).map(interleave_forecasts).collect(),
        forecast_names: name_forecasters(view, spec),
        outcome_tokens: interleave_columns(&tokens),
    })
}

/// Returns the first row of each of `columns`, then the second row of each, and so on.
fn interleave_columns<T: Copy>(columns: &[DictionaryColumn<T>]) -> DictionaryColumn<T> {
    let (mut values, mut codes) = (Vec::new(), vec![0; columns.len() * columns[0].len()]);
    for (index, column) in columns.iter().enumerate() {
        for (slot, code) in
            codes.iter_mut().skip(index).step_by(columns.len()).zip(column.get_codes().iter())
        {
            *slot = code + values.len() as u32;
        }
        values.extend(column.get_values());
    }
    DictionaryColumn::new(values, codes)
}

/// One unusable probability makes the row's whole forecast unusable, for the same reason.
fn interleave_forecasts(columns: &[DictionaryColumn<f64>]) -> DictionaryColumn<f64> {
    let forecasts = interleave_columns(columns);
    let is_unusable =
        forecasts.map(|&value| forecast::get_exclusion_reason(value, false).is_some());
    let mut codes = forecasts.get_codes().to_vec();
    for row_codes in codes.chunks_mut(columns.len()) {
        if let Some(&code) = row_codes.iter().find(|&&code| is_unusable.get_values()[code as usize])
        {
            row_codes.fill(code);
        }
    }
    forecasts.with_codes(codes.into())
}

/// Names each forecaster by what its columns' names have in common, if that tells the forecasters apart.
fn name_forecasters(view: &TableView, spec: &Spec) -> Vec<String> {
    let sets = spec.forecast.chunks(spec.category.len());
    let find_stem = |texts: &[String]| {
        let formulas: Vec<Formula> = texts
            .iter()
            .map(|text| Formula::new(view, "forecast", text).ok())
            .collect::<Option<_>>()?;
        let names: Vec<&str> = formulas
            .iter()
            .map(|formula| Some(formula.list_columns().first()?.get_name()))
            .collect::<Option<_>>()?;
        let stem = extract_common_affixes(&names);
        let needs_suffix = formulas[0].is_odds() && !stem.to_lowercase().contains("odds");
        let name = if needs_suffix { format!("{stem} odds").trim().to_owned() } else { stem };
        (!name.is_empty()).then_some(name)
    };
    let stems: Vec<Option<String>> = sets.clone().map(find_stem).collect();
    let is_unique =
        |stem: &String| stems.iter().flatten().filter(|other| *other == stem).count() == 1;
    stems
        .iter()
        .zip(sets)
        .map(|(stem, texts)| stem.clone().filter(is_unique).unwrap_or_else(|| texts.join(", ")))
        .collect()
}

/// Returns the prefix and the suffix that all of `names` share: `xg_prob` for `xg_home_prob` and `xg_away_prob`.
fn extract_common_affixes(names: &[&str]) -> String {
    let first = names[0];
    let boundaries = || first.char_indices().map(|(index, _)| index).chain([first.len()]);
    let prefix_end = boundaries()
        .rfind(|&end| names.iter().all(|name| name.starts_with(&first[..end])))
        .unwrap_or(0);
    let is_common_suffix = |&start: &usize| {
        start >= prefix_end && names.iter().all(|name| name.ends_with(&first[start..]))
    };
    let suffix_start = boundaries().find(is_common_suffix).unwrap_or(first.len());
    let is_separator = |character: char| !character.is_alphanumeric();
    let joined =
        format!("{}{}", first[..prefix_end].trim_end_matches(is_separator), &first[suffix_start..]);
    joined.trim_matches(is_separator).to_owned()
}
