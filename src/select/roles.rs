//! Infers the unset roles, and reads the column of every role.

use forecheck_numerics::{
    batches::collect_in_batches,
    column::{Keys, hash_number, make_hashes_distinct, mix_hash},
};
use forecheck_schema::{Result, Spec, note::Note};
use forecheck_table::formula::TableView;

use super::{
    KeyNames, forecast, outcome, rows::WorkingRows, time, unpivot::CategoryRows,
    used_columns::identify_rows,
};
use crate::infer;

pub fn read_rows(view: TableView, spec: &mut Spec, notes: &mut Vec<Note>) -> Result<WorkingRows> {
    // The prompt about columns comes first, but `last` in a candidate outcome needs the time.
    let time_prompt = infer::infer_times(&view, spec);
    infer::infer_interpretation(&view.clone().with_context(spec), spec, notes)?;
    time_prompt?;
    let view = view.with_context(spec);

    let category_rows = CategoryRows::read_categories(&view, spec, notes)?;
    let (forecasts, outcome_tokens) = match &category_rows {
        Some(category_rows) => category_rows.take_first_category(),
        None => (
            forecast::read_all_forecasts(&view, spec, notes)?,
            outcome::read_outcomes(&view, spec, notes)?,
        ),
    };
    let time = time::read_times(&view, spec, notes)?;
    let grouping_inputs = infer::GroupingInputs {
        view: &view,
        outcome: &outcome_tokens.map(|token| token.to_number()),
        forecast: &forecasts[0],
        time: time.as_ref().map(|time| &time.issued_at),
        has_all_categories: category_rows.is_some(),
    };
    infer::infer_grouping(&grouping_inputs, spec, notes)?;

    let view = view.with_context(spec);
    let read_complete_keys = |key, texts| -> Result<_> {
        Ok(view.evaluate_keys(key, texts)?.map(|keys| fill_missing_keys(keys, &view, spec)))
    };
    let mut questions = read_complete_keys("question", &spec.question)?;
    if questions.is_none() && category_rows.is_some() {
        let hash_row =
            |row| mix_hash(hash_number(forecasts[0].get(row)), outcome_tokens.get(row) as u64);
        let identities = make_hashes_distinct(collect_in_batches(view.len(), hash_row));
        questions = Some(Keys::from_distinct(identities));
    }
    let clusters = if spec.cluster == spec.question {
        questions.clone()
    } else {
        read_complete_keys("cluster", &spec.cluster)?
    };
    let rows = WorkingRows {
        // The categories of one row are never independent.
        clusters: clusters.or_else(|| questions.clone().filter(|_| category_rows.is_some())),
        questions,
        side: view.evaluate_keys("side", spec.side.iter().filter(|_| category_rows.is_none()))?,
        side_names: KeyNames::Formula(spec.side.clone().unwrap_or_default()),
        forecaster: view.evaluate_keys("forecaster", &spec.forecaster)?,
        forecast_names: spec.forecast.as_slice().into(),
        reference: None,
        weight: None,
        frame: view,
        outcome_tokens,
        forecasts,
        time,
    };
    Ok(match category_rows {
        Some(category_rows) => category_rows.unpivot_rows(&rows),
        None => rows,
    })
}

/// Gives each row with a missing key its own, identified by a hash of its contents and not by its index.
fn fill_missing_keys(keys: Keys, view: &TableView, spec: &Spec) -> Keys {
    if !keys.get_identities().contains(&Keys::MISSING) {
        return keys;
    }
    let row_identities = identify_rows(view, spec);
    let get_identity = |row: usize| match keys.get_row_identity(row) {
        Keys::MISSING => row_identities[row],
        identity => identity,
    };
    Keys::new(collect_in_batches(view.len(), get_identity).into())
}
