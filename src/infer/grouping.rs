//! Fills in how the rows are grouped: `question`, `side`, `forecaster` and `cluster`.

use forecheck_numerics::column::Keys;
use forecheck_schema::{Result, Spec, note::Note, spec::NONE};
use forecheck_table::formula::{Formula, TableView};

use super::{
    Numbers, clusters, forecaster,
    keys::{self, KeyColumn},
    mirrored_rows::find_mirrored_key,
    question_search::{QuestionKey, QuestionSearch},
};

/// The formula for a table that is all one question.
const SINGLE_QUESTION: &str = "'all rows'";

pub struct GroupingInputs<'a> {
    pub view: &'a TableView,
    /// NaN where unresolved.
    pub outcome: &'a Numbers,
    pub forecast: &'a Numbers,
    pub time: Option<&'a Numbers>,
    /// Whether each row holds every category. `outcome` and `forecast` are then those of the first.
    pub has_all_categories: bool,
}

/// Fills in `question` where a formula needs it before the outcome can be read.
pub fn infer_question_by_name(view: &TableView, spec: &mut Spec) {
    let mut texts = spec.forecast.iter().chain(&spec.outcome).chain(&spec.r#where);
    if spec.question.is_empty()
        && texts
            .any(|text| Formula::new(view, "", text).is_ok_and(|formula| formula.needs_question()))
    {
        spec.question = keys::find_named_question_column(view)
            .map_or_else(|| spec.cluster.clone(), |column| vec![column.get_name().to_owned()]);
    }
}

pub fn infer_grouping(
    inputs: &GroupingInputs,
    spec: &mut Spec,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let view = inputs.view;
    if inputs.has_all_categories {
        spec.side.get_or_insert_with(|| NONE.to_owned());
    }
    if !spec.question.is_empty()
        && !spec.cluster.is_empty()
        && spec.side.is_some()
        && spec.forecaster.is_some()
    {
        return Ok(());
    }
    let roles = spec
        .forecast
        .iter()
        .chain(&spec.question)
        .chain(&spec.side)
        .chain(&spec.forecaster)
        .chain(&spec.weight);
    let key_columns = keys::find_key_columns(view, &list_column_names(view, roles));
    let outcome_columns = list_column_names(view, &spec.outcome);
    let search = QuestionSearch::new(inputs, inputs.outcome, &key_columns, &outcome_columns);

    let mut question = view
        .evaluate_keys("question", &spec.question)?
        .map(|keys| search.evaluate_keys(Vec::new(), keys));
    if spec.question.is_empty() {
        (question, spec.question) = infer_question(inputs, &search, &key_columns, spec)?;
    }
    let get_name = |index: usize| key_columns[index].column.get_name().to_owned();
    let side_index =
        question.as_ref().and_then(QuestionKey::get_side_index).filter(|_| spec.side.is_none());
    spec.side.get_or_insert_with(|| side_index.map_or(NONE.to_owned(), get_name));
    let is_unassigned = |key_column: &&KeyColumn| {
        !spec.question.iter().chain(&spec.side).any(|text| text == key_column.column.get_name())
    };
    let unassigned: Vec<&KeyColumn> = key_columns.iter().filter(is_unassigned).collect();
    if spec.forecaster.is_none() {
        let side =
            view.evaluate_keys("side", spec.side.iter().filter(|_| !inputs.has_all_categories))?;
        let events = question.as_ref().map(|key| {
            side.map_or_else(|| key.keys.clone(), |side| key.keys.combine_keeping_blanks(&side))
        });
        spec.forecaster =
            Some(forecaster::infer_forecaster(inputs, &unassigned, events.as_ref())?.to_owned());
    }
    if spec.cluster.is_empty() {
        let coarser = question
            .is_none()
            .then(|| clusters::infer_cluster(inputs, &key_columns, spec, notes))
            .flatten();
        spec.cluster = coarser.unwrap_or_else(|| spec.question.clone());
    }
    Ok(())
}

/// Returns the key, if rows share questions, and the value of `question`.
fn infer_question(
    inputs: &GroupingInputs,
    search: &QuestionSearch,
    key_columns: &[KeyColumn],
    spec: &Spec,
) -> Result<(Option<QuestionKey>, Vec<String>)> {
    // A given cluster is also the question, unless the outcomes show it to hold several.
    let cluster = inputs
        .view
        .evaluate_keys("cluster", &spec.cluster)?
        .map(|keys| search.evaluate_keys(Vec::new(), keys));
    let is_exact = |key: &QuestionKey| {
        key.violation_count == 0 && key.sides.is_none_or(|sides| sides.column_index.is_some())
    };
    let cluster = match cluster {
        Some(key)
            if is_exact(&key)
                && find_refinement(inputs, search, key_columns, spec, &key).is_none() =>
        {
            return Ok((Some(key), spec.cluster.clone()));
        }
        cluster => {
            cluster.filter(|key| key.sides.is_some() || key.violation_count * 3 <= key.group_count)
        }
    };
    let found = search
        .find_best_key()
        .map(|key| find_refinement(inputs, search, key_columns, spec, &key).unwrap_or(key));
    if found.is_none()
        && cluster.is_none()
        && let Some((key, texts)) = find_mirrored_key(inputs, search, key_columns, spec)
    {
        return Ok((Some(key), texts));
    }
    Ok(match (found, cluster) {
        (found, Some(cluster))
            if found.as_ref().is_none_or(|key| key.group_count <= cluster.group_count) =>
        {
            (Some(cluster), spec.cluster.clone())
        }
        (Some(key), _) if key.column_indices.is_empty() => {
            (Some(key), vec![SINGLE_QUESTION.to_owned()])
        }
        (Some(key), _) => {
            let names = list_key_names(inputs.view, key_columns, &key);
            (Some(key), names)
        }
        (None, _) => {
            // A row's own id makes a wide file's resamples equal to those of its long form.
            let is_row_id = |key_column: &&KeyColumn| {
                key_column.is_id() && key_column.keys.count_used_ids() == inputs.outcome.len()
            };
            let row_ids =
                key_columns.iter().filter(|_| inputs.has_all_categories).filter(is_row_id);
            let row_id = row_ids.min_by_key(|key_column| {
                (!key_column.has_event_name(), key_column.column.get_name())
            });
            (None, vec![row_id.map_or(NONE, |key_column| key_column.column.get_name()).to_owned()])
        }
    })
}

/// A state or a team holds one question per election or season. Returns `key` with the column that tells
/// those apart, if its groups have several resolution dates, or outcomes that change from year to year.
fn find_refinement(
    inputs: &GroupingInputs,
    search: &QuestionSearch,
    key_columns: &[KeyColumn],
    spec: &Spec,
    key: &QuestionKey,
) -> Option<QuestionKey> {
    let has_given_id = spec.cluster.iter().any(|text| {
        key_columns
            .iter()
            .any(|key_column| key_column.is_id() && key_column.column.get_name() == text)
    });
    if search.has_id(key) || (has_given_id && key.column_indices.is_empty()) {
        return None;
    }
    let refine_key = |index: usize| {
        let column_indices = key.column_indices.iter().copied().chain([index]).collect();
        search.evaluate_keys(
            column_indices,
            key.keys.combine_keeping_blanks(&key_columns[index].keys),
        )
    };
    let splits_groups = |keys: &Keys, index: usize| {
        keys.combine_with(&key_columns[index].keys).count_used_ids() * 5 > keys.count_used_ids() * 6
    };
    let known_at = key_columns
        .iter()
        .position(|key_column| spec.known_at.as_deref() == Some(key_column.column.get_name()));
    let mut by_year =
        (0..key_columns.len()).filter(|&index| key_columns[index].has_year_name()).map(refine_key);
    match known_at.filter(|&index| splits_groups(&key.keys, index)) {
        Some(index) => by_year
            .find(|refined| !splits_groups(&refined.keys, index))
            .or_else(|| Some(refine_key(index))),
        None if key.violation_count == 0 => None,
        None => by_year.find(|refined| {
            refined.violation_count * 2 <= key.violation_count
                && refined.group_count < inputs.outcome.len()
        }),
    }
}

/// Returns the names of the key's columns, in the table's order.
pub fn list_key_names(
    view: &TableView,
    key_columns: &[KeyColumn],
    key: &QuestionKey,
) -> Vec<String> {
    let names = view.get_table().get_columns().iter().map(|column| column.get_name());
    names
        .filter(|name| {
            key.column_indices.iter().any(|&index| key_columns[index].column.get_name() == *name)
        })
        .map(str::to_owned)
        .collect()
}

fn list_column_names<'a, 'b>(
    view: &'a TableView,
    texts: impl IntoIterator<Item = &'b String>,
) -> Vec<&'a str> {
    let formulas: Vec<Formula> =
        texts.into_iter().filter_map(|text| Formula::new(view, "", text).ok()).collect();
    let used_names: Vec<&str> =
        formulas.iter().flat_map(Formula::list_columns).map(|column| column.get_name()).collect();
    let names = view.get_table().get_columns().iter().map(|column| column.get_name());
    names.filter(|name| used_names.contains(name)).collect()
}
