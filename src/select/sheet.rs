//! Infers which sheets, archive members or JSON tables of a file hold the forecasts.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    note::{MAX_EXAMPLE_COUNT, Severity, SuggestedFix},
};
use forecheck_table::{Files, SheetGroup, SheetRole, build_unread_sheets_note};

use super::Forecasts;

/// Joins are tried for every ordered pair of sheets, so only in a file with few.
const MAX_JOINABLE_SHEETS: usize = 5;

/// Runs the selection for a spec whose `sheet` is settled.
type Select<'a> = &'a dyn Fn(&Spec) -> Result<Forecasts>;

struct Attempt<'a> {
    group: &'a SheetGroup<'a>,
    result: Result<Forecasts>,
}

impl Attempt<'_> {
    /// Whether the sheet can be scored, at once or after a prompt is answered.
    fn has_forecasts(&self) -> bool {
        self.result.as_ref().err().is_none_or(|error| {
            *error.get_kind() == ErrorKind::Prompt && !error.0.choices.is_empty()
        })
    }
}

/// Selects from the only group of sheets that has forecasts and outcomes, and prompts if several do.
pub fn select_from_any_sheet(files: &Files, spec: &Spec, select: Select) -> Result<Forecasts> {
    let mut first_error = None;
    for groups in files.group_sheets(spec).filter(|_| spec.sheet.is_none()) {
        match select_from_groups(&groups, spec, select) {
            Err(error) if *error.get_kind() != ErrorKind::Prompt || error.0.choices.is_empty() => {
                first_error.get_or_insert(error);
            }
            result => return result,
        }
    }
    first_error.map_or_else(|| select(spec), Err)
}

fn select_from_groups(groups: &[SheetGroup], spec: &Spec, select: Select) -> Result<Forecasts> {
    let try_roles = |roles: &[SheetRole]| -> Vec<Attempt> {
        let groups = groups.iter().filter(|group| roles.contains(&group.get_role()));
        groups.map(|group| Attempt { group, result: select(&with_sheet(spec, group)) }).collect()
    };
    let mut attempts = try_roles(&[SheetRole::Table, SheetRole::NestedList]);
    if attempts.iter().all(|attempt| attempt.result.is_err())
        && let Some(forecasts) = join_sheets(groups, spec, select)
    {
        return Ok(forecasts);
    }
    let mut hidden_attempts = try_roles(&[SheetRole::Hidden]);
    if !attempts.iter().any(Attempt::has_forecasts) {
        attempts.append(&mut hidden_attempts);
        attempts.extend(try_roles(&[SheetRole::Auxiliary]));
    }
    let (mut candidates, mut others): (Vec<_>, Vec<_>) =
        attempts.into_iter().partition(Attempt::has_forecasts);
    // The first sheet with data is usually the one that the user means, so its read error is not a mere warning.
    let first_group = groups.iter().find(|group| group.can_contain_data());
    if let Some(error) = first_group.and_then(SheetGroup::get_read_error) {
        return Err(error
            .with_key("sheet")
            .with_choices(list_choices(&candidates))
            .with_spec(spec.clone()));
    }
    if candidates.len() > 1 {
        candidates.sort_shared_by_key(|attempt| std::cmp::Reverse(attempt.group.count_rows()));
        let message = "The file has several tables with forecasts, and their columns differ. Which should be scored?";
        return Err(Error::new_prompt("sheet", message)
            .with_choices(list_choices(&candidates))
            .with_spec(spec.clone()));
    }
    let Some(selected) = candidates.pop() else { return Err(find_most_resolved_error(others)) };
    others.append(&mut hidden_attempts);
    selected.result.map(|forecasts| add_unread_sheets_note(forecasts, &others, selected.group))
}

fn with_sheet(spec: &Spec, group: &SheetGroup) -> Spec {
    Spec { sheet: Some(group.spec_value.clone()), ..spec.clone() }
}

fn list_choices(attempts: &[Attempt]) -> impl Iterator<Item = SuggestedFix> {
    attempts.iter().take(MAX_EXAMPLE_COUNT).map(|attempt| attempt.group.to_choice())
}

/// Takes the outcomes from another sheet, if only one pair of sheets can be scored that way.
fn join_sheets(groups: &[SheetGroup], spec: &Spec, select: Select) -> Option<Forecasts> {
    let tables: Vec<_> =
        groups.iter().filter(|group| group.get_role() == SheetRole::Table).collect();
    if spec.join.is_some() || tables.len() > MAX_JOINABLE_SHEETS {
        return None;
    }
    let mut selections: Vec<(Forecasts, [usize; 2])> = Vec::new();
    for (left_index, left) in tables.iter().enumerate() {
        for (right_index, right) in tables.iter().enumerate() {
            if left_index != right_index && !right.is_stack() {
                let spec = Spec { join: Some(right.spec_value.clone()), ..with_sheet(spec, left) };
                selections.extend(
                    select(&spec).ok().map(|forecasts| (forecasts, [left_index, right_index])),
                );
            }
        }
    }
    // Either sheet of a pair can be the left one. The one with more rows keeps every forecast.
    let pair = selections.first()?.1;
    let is_one_pair =
        selections.iter().all(|(_, other)| other.iter().all(|index| pair.contains(index)));
    let selections = selections.into_iter().rev().map(|(forecasts, _)| forecasts);
    let mut forecasts =
        selections.max_by_key(|forecasts| forecasts.outcome.len()).filter(|_| is_one_pair)?;
    let unread = tables
        .iter()
        .enumerate()
        .filter(|(index, group)| !pair.contains(index) && group.can_contain_data());
    forecasts
        .notes
        .extend(build_unread_sheets_note(&unread.map(|(_, group)| *group).collect::<Vec<_>>()));
    Some(forecasts)
}

/// The error from the sheet with the most resolved keys is the most useful.
fn find_most_resolved_error(attempts: Vec<Attempt>) -> Error {
    let errors = attempts.into_iter().rev().filter_map(|attempt| attempt.result.err());
    let count_resolved_keys =
        |error: &Error| error.0.spec.as_ref().map_or(0, |spec| spec.to_json_map().len());
    errors.max_by_key(count_resolved_keys).expect("a file's sheet groups are not empty")
}

/// The note is a warning only if an unread sheet has forecasts, or is unreadable and so may have them.
fn add_unread_sheets_note(
    mut forecasts: Forecasts,
    others: &[Attempt],
    selected: &SheetGroup,
) -> Forecasts {
    // The rows of a nested list include the fields of its records.
    let is_included = |group: &SheetGroup| {
        selected.get_role() == SheetRole::NestedList
            && group.get_role() == SheetRole::Table
            && group.get_read_error().is_none()
    };
    let unread = others.iter().map(|attempt| attempt.group);
    let unread: Vec<_> =
        unread.filter(|group| group.can_contain_data() && !is_included(group)).collect();
    if let Some(mut note) = build_unread_sheets_note(&unread) {
        if !others
            .iter()
            .any(|attempt| attempt.has_forecasts() || attempt.group.get_read_error().is_some())
        {
            note.severity = Severity::Detail;
        }
        forecasts.notes.push(note);
    }
    forecasts
}
