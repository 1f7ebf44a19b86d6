//! The selection pipeline: the order in which rows are read and filtered.

use std::rc::Rc;

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    note::Note,
    spec::{Keep, NONE, Weighting},
};
use forecheck_table::formula::{Formula, TableView};

use super::{
    Forecasts, KeyNames, RowSource, categories, checks, consensus,
    exclusions::{ExclusionLog, ExclusionReason},
    forecasters, keep, late_forecasts, outcome, question_types, reference,
    rows::WorkingRows,
    screening, standing, unreadable,
};
use crate::infer;

/// Fills in `spec` incrementally, so that an error can report the keys inferred so far.
pub fn run_selection(frame: TableView, spec: &mut Spec) -> Result<Forecasts> {
    let mut exclusion_log = ExclusionLog::default();
    let mut notes = frame.get_table().get_notes().to_vec();
    let is_known_at_inferred = spec.known_at.is_none();
    let mut rows = read_filtered_rows(frame, spec, &mut exclusion_log, &mut notes)?;
    notes.extend(unreadable::make_unreadable_cell_notes(&rows.frame, spec));
    late_forecasts::exclude_late_rows(
        &mut rows,
        is_known_at_inferred,
        spec,
        &mut exclusion_log,
        &mut notes,
    )?;
    let needs_last_issue_times =
        spec.has_recalibration_map() || spec.get_keep() == Keep::First || spec.horizon.is_some();
    if let (Some(questions), Some(time), true) =
        (rows.get_questions_or_clusters().cloned(), &mut rows.time, needs_last_issue_times)
    {
        time.last_issued_at = Some(DictionaryColumn::new(
            questions.compute_group_max(&time.issued_at),
            questions.get_ids().clone(),
        ));
    }

    select_scored_rows(rows, spec, exclusion_log, notes)
}

fn select_scored_rows(
    mut rows: WorkingRows,
    spec: &mut Spec,
    mut exclusion_log: ExclusionLog,
    mut notes: Vec<Note>,
) -> Result<Forecasts> {
    standing::resolve_weighting(&rows, spec);
    let is_duration_outcome_dependent = standing::test_outcome_dependence(&rows, spec);
    let is_reduced = spec.horizon.is_some() || matches!(spec.get_keep(), Keep::First | Keep::Last);
    let unreduced_rows = (is_duration_outcome_dependent || is_reduced && rows.time.is_some())
        .then(|| Rc::new(rows.clone()));
    standing::add_standing(&mut rows, spec)?;
    standing::apply_horizon(&mut rows, spec, &mut exclusion_log)?;
    keep::apply_keep_rule(&mut rows, spec, &mut exclusion_log)?;
    outcome::exclude_unresolved_rows(&mut rows, spec, &mut exclusion_log)?;
    let history = rows.clone();
    apply_score_filter(&mut rows, spec, &mut exclusion_log)?;
    forecasters::exclude_missing_forecasts(&mut rows, spec, &mut exclusion_log, &mut notes)?;
    standing::apply_duration_weights(&mut rows, spec, &mut exclusion_log)?;
    reference::apply_reference(&mut rows, &history, spec, &mut exclusion_log, &mut notes)?;
    forecasters::compute_row_weights(&mut rows, spec, &mut exclusion_log)?;

    let mut forecasts = build_forecasts(rows.clone(), spec, exclusion_log, notes)?;
    categories::add_categories(&mut forecasts, &rows, &history)?;
    checks::run_checks(&mut forecasts);
    let forecasts = consensus::add_consensus(forecasts, &rows, &history)?;
    let mut forecasts = Forecasts { is_duration_outcome_dependent, unreduced_rows, ..forecasts };
    forecasts.notes.extend(standing::check_early_closes(&forecasts));
    Ok(forecasts)
}

impl Forecasts {
    /// Repeats the selection with every forecast of each question, unweighted unless there is a `weight`.
    /// `None` unless duration depends on the outcome, or `horizon` or `keep` omits forecasts that have times.
    pub fn select_all_forecasts(&self) -> Result<Option<Self>> {
        let Some(rows) = self.unreduced_rows.as_deref() else { return Ok(None) };
        let mut spec = Spec {
            keep: self.spec.keep.filter(|&keep| keep == Keep::Picked),
            weighting: Some(Weighting::Rows),
            horizon: None,
            equal_clusters: None,
            ..self.spec.clone()
        };
        select_scored_rows(rows.clone(), &mut spec, ExclusionLog::default(), Vec::new()).map(Some)
    }

    pub fn find_forecaster(&self, name: &str) -> Option<usize> {
        self.forecasters.iter().position(|forecaster| forecaster.name == name)
    }
}

pub fn apply_score_filter(
    rows: &mut WorkingRows,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
) -> Result<()> {
    let Some(condition) = &spec.score_where else { return Ok(()) };
    let condition_value =
        Formula::new(&rows.frame, "score_where", condition)?.evaluate_condition()?;
    let reasons = ["outside the rows chosen for scoring", "no value to choose scored rows by"];
    rows.filter_rows(exclusion_log, "score_where", &condition_value, |condition_value| {
        get_exclusion_reason(condition_value, reasons)
    })
}

pub fn build_forecasts(
    rows: WorkingRows,
    spec: &Spec,
    exclusion_log: ExclusionLog,
    notes: Vec<Note>,
) -> Result<Forecasts> {
    let has_question = spec.question.iter().any(|text| text != NONE);
    let question = if has_question { &spec.question } else { &spec.cluster }.clone();
    let has_repeated_rows = matches!(rows.side_names, KeyNames::Listed(_));
    Ok(Forecasts {
        rows_scored: if has_repeated_rows {
            rows.frame.list_distinct_rows().count()
        } else {
            rows.len()
        },
        rows_read: rows.frame.get_table().len(),
        forecasters: forecasters::build_forecasters(&rows, spec)?,
        outcome: rows.compute_outcome_values(),
        spec: spec.clone(),
        source: RowSource { frame: rows.frame, question },
        time: rows.time,
        questions: rows.questions,
        clusters: rows.clusters,
        side_names: rows.side_names,
        side: rows.side,
        forecaster_keys: rows.forecaster,
        weight: rows.weight,
        reference: rows.reference,
        has_all_sides: false,
        categories: None,
        consensus_count: 0,
        is_duration_outcome_dependent: false,
        unreduced_rows: None,
        excluded_rows: exclusion_log.entries,
        notes,
    })
}

/// Reads the rows that `where` keeps, of one type of question. Fills in the roles of the columns.
pub fn read_filtered_rows(
    frame: TableView,
    spec: &mut Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<WorkingRows> {
    infer::infer_question_by_name(&frame, spec);
    let frame = apply_row_filter(frame.with_context(spec), spec, exclusion_log)?;
    let frame = question_types::keep_one_type(frame, spec, exclusion_log, notes)?;
    screening::read_rows(frame, spec, notes)
}

/// The rows that could be read and that `where` keeps.
fn apply_row_filter(
    mut frame: TableView,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
) -> Result<TableView> {
    if frame.is_empty() {
        return Err(Error::new(ErrorKind::NoRows, "The file has a header but no rows."));
    }
    if !frame.get_table().get_unreadable_rows().is_empty() {
        let mut reasons = vec![None; frame.len()];
        frame
            .get_table()
            .get_unreadable_rows()
            .iter()
            .for_each(|&(row, reason)| reasons[row as usize] = Some(reason));
        let kept = exclusion_log.filter_rows(&frame, "sheet", &reasons.into(), |reason| reason)?;
        frame = frame.select_rows(&kept.unwrap_or_default());
    }
    let Some(condition) = &spec.r#where else { return Ok(frame) };
    let condition_value = Formula::new(&frame, "where", condition)?.evaluate_condition()?;
    let reasons = ["filtered out", "no value to filter by"];
    let kept = exclusion_log.filter_rows(&frame, "where", &condition_value, |condition_value| {
        get_exclusion_reason(condition_value, reasons)
    })?;
    Ok(kept.map_or_else(|| frame.clone(), |kept| frame.select_rows(&kept)))
}

fn get_exclusion_reason(
    condition_value: f64,
    [if_false, if_missing]: [&'static str; 2],
) -> ExclusionReason {
    (condition_value != 1.0).then_some(if condition_value == 0.0 { if_false } else { if_missing })
}
