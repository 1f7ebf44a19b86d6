//! In a file that mixes yes/no, multiple-choice and numeric questions, keeps one type.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    Result, Spec,
    format::{format_count, format_list},
    note::{Note, SuggestedFix},
    spec::NONE,
};
use forecheck_table::formula::{Formula, TableView, combine_conditions, quote_name, quote_text};

use super::exclusions::ExclusionLog;
use crate::infer::{self, QuestionType};

/// Keeps the commonest type that can be scored, among the rows that have the given forecast. Fills in
/// `question_type` if a column names several types.
pub fn keep_one_type(
    view: TableView,
    spec: &mut Spec,
    exclusion_log: &mut ExclusionLog,
    notes: &mut Vec<Note>,
) -> Result<TableView> {
    spec.question_type =
        spec.question_type.take().or_else(|| infer::find_question_type_column(&view));
    let Some(text) = spec.question_type.as_deref().filter(|text| *text != NONE) else {
        return Ok(view);
    };
    let formula = Formula::new(&view, "question_type", text)?;
    let labels = formula.evaluate_labels()?;
    let types = labels.map(|label| QuestionType::from_label(label));
    let questions = view
        .evaluate_keys("question", &spec.question)?
        .or_else(|| infer::read_named_question_keys(&view));
    let count_questions = |rows: &[u32]| {
        questions.as_ref().map_or(rows.len(), |keys| keys.take_rows(rows).count_used_ids())
    };
    let list_rows = |question_type| -> Vec<u32> {
        (0..)
            .zip(types.iter())
            .filter(|entry| entry.1 == question_type)
            .map(|entry| entry.0)
            .collect()
    };

    let forecast_keys = view.evaluate_keys("forecast", &spec.forecast)?;
    let has_forecast = |row: &u32| {
        forecast_keys
            .as_ref()
            .is_none_or(|keys| keys.get_row_identity(*row as usize) != Keys::MISSING)
    };
    let count_forecast_questions = |question_type| {
        count_questions(
            &list_rows(question_type).into_iter().filter(has_forecast).collect::<Vec<_>>(),
        )
    };
    let scorable_types = [QuestionType::MultipleChoice, QuestionType::Binary];
    let Some(kept_type) = scorable_types
        .into_iter()
        .max_by_key(|&question_type| count_forecast_questions(question_type))
    else {
        return Ok(view);
    };

    let get_reason = |question_type: QuestionType| {
        (question_type != kept_type).then(|| question_type.get_noun())
    };
    let Some(kept_rows) = exclusion_log.filter_rows(&view, "question_type", &types, get_reason)?
    else {
        return Ok(view);
    };
    let other_types =
        QuestionType::ALL.into_iter().filter(|&question_type| question_type != kept_type);
    let other_counts: Vec<_> = other_types
        .map(|question_type| (question_type, count_questions(&list_rows(question_type))))
        .filter(|entry| entry.1 > 0)
        .collect();
    let phrases: Vec<String> = other_counts
        .iter()
        .map(|&(question_type, count)| format_count(count, question_type.get_noun()))
        .collect();
    let message = format!(
        "This report is on {}. The file also has {}, left out here.",
        format_count(count_questions(&kept_rows), kept_type.get_noun()),
        format_list(&phrases, "and")
    );
    let mut note = Note::new_warning("other-question-types", message);
    let term = if formula.as_column().is_some() { quote_name(text) } else { format!("({text})") };
    for (question_type, _) in
        other_counts.into_iter().filter(|entry| scorable_types.contains(&entry.0))
    {
        note.evidence.suggested_fixes.push(make_type_fix(
            &view,
            spec,
            &term,
            &labels,
            question_type,
        ));
    }
    notes.push(note);
    Ok(view.select_rows(&kept_rows))
}

fn make_type_fix(
    view: &TableView,
    spec: &Spec,
    term: &str,
    labels: &DictionaryColumn<std::rc::Rc<str>>,
    question_type: QuestionType,
) -> SuggestedFix {
    let matching =
        labels.get_values().iter().filter(|label| QuestionType::from_label(label) == question_type);
    let mut literals: Vec<String> = matching.map(|label| quote_text(label)).collect();
    literals.sort_shared();
    literals.dedup();
    let condition = combine_conditions(
        spec.r#where.as_deref(),
        &format!("{term} in ({})", literals.join(", ")),
        |name| view.get_table().get_column(name).is_some(),
    );
    SuggestedFix::new(
        format!("Score the {}s", question_type.get_noun()),
        Spec { r#where: Some(condition), ..Spec::default() },
    )
}
