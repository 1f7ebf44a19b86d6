//! Reads an outcome column or formula as yes, no, tie or unresolved.

use forecheck_numerics::column::DictionaryColumn;
use forecheck_schema::{
    Error, ErrorKind, Result, Spec,
    format::{format_count, format_percent, quote_and_truncate},
    note::{Note, SuggestedFix},
    spec::Ties,
};
use forecheck_table::{
    Column,
    formula::{
        Formula, FormulaValues, OutcomeToken, TableView, ValueKind, combine_columns, quote_name,
        quote_text,
    },
};

use super::{KeyNames, exclusions::ExclusionLog, rows::WorkingRows};
use crate::{
    infer,
    infer::{count_rows_where, has_row_where},
};

/// Fills in `ties`, if there are any.
pub fn read_outcomes(
    frame: &TableView,
    spec: &mut Spec,
    notes: &mut Vec<Note>,
) -> Result<DictionaryColumn<OutcomeToken>> {
    let text = spec.outcome.clone().unwrap_or_default();
    let formula = Formula::new(frame, "outcome", &text)?;
    let tokens = match formula.as_column() {
        Some(column) => read_column_outcomes(frame, column, spec, notes)?,
        None => read_formula_outcomes(frame, &text)?,
    };
    let tie_count = count_rows_where(&tokens, |&token| token == OutcomeToken::Tie);
    if tie_count == 0 {
        return Ok(tokens);
    }
    let rule = match spec.ties {
        Some(rule) => rule,
        None => infer_tie_rule(
            frame,
            tie_count,
            count_rows_where(&tokens, |token| token.is_resolved()),
            notes,
        )?,
    };
    spec.ties = Some(rule);
    Ok(tokens.map(|&token| {
        if token == OutcomeToken::Tie && rule == Ties::Loss { OutcomeToken::No } else { token }
    }))
}

fn read_formula_outcomes(frame: &TableView, text: &str) -> Result<DictionaryColumn<OutcomeToken>> {
    let formula = Formula::new(frame, "outcome", text)?;
    let (FormulaValues::Boolean(values) | FormulaValues::Numbers(values)) =
        formula.evaluate_values()?
    else {
        return Err(make_non_binary_error(text));
    };
    let mut tokens = values.map(|&value| OutcomeToken::from_number(value));
    if has_row_where(&tokens, |token| token == OutcomeToken::Other) {
        return Err(make_non_binary_error(text));
    }
    let is_constant = [OutcomeToken::Yes, OutcomeToken::No]
        .iter()
        .any(|&expected| !has_row_where(&tokens, |token| token == expected));
    let normalized_text = text.to_lowercase().replace(['"', '‘', '’', '“', '”'], "'");
    for column in formula
        .list_columns()
        .into_iter()
        .filter(|column| frame.infer_column_kind(column) == ValueKind::Text)
    {
        let is_in_formula =
            |code| normalized_text.contains(&quote_text(&column.get_entry(code).to_lowercase()));
        let labels = || {
            (0..column.get_entry_count() as u32).filter(|&code| !column.get_entry(code).is_empty())
        };
        if is_constant
            && normalized_text.contains('\'')
            && labels().count() > 1
            && !labels().any(is_in_formula)
        {
            let message = format!(
                "The outcome {} names no value that {} holds. Check its spelling.",
                quote_and_truncate(text),
                quote_and_truncate(column.get_name())
            );
            return Err(Error::for_key(
                ErrorKind::UnknownOutcomeValue { column: column.get_name().to_owned() },
                "outcome",
                message,
            )
            .with_choices(infer::suggest_outcome_conditions(frame, column)));
        }
        // An unresolved row stays unresolved under `result == 'yes'`, unless the formula names its value.
        let get_unresolved_token = |(code, token): (u32, &OutcomeToken)| {
            (matches!(token, OutcomeToken::Pending | OutcomeToken::Void) && !is_in_formula(code))
                .then_some(*token)
        };
        let unresolved: Vec<_> = (0..)
            .zip(OutcomeToken::parse_column(column).get_values())
            .map(get_unresolved_token)
            .collect();
        if unresolved.iter().any(Option::is_some) {
            let unresolved =
                frame.filter_column(&DictionaryColumn::new(unresolved, column.get_codes().clone()));
            tokens = combine_columns(&tokens, &unresolved, |&token, unresolved| {
                unresolved.unwrap_or(token)
            });
        }
    }
    Ok(tokens)
}

fn make_non_binary_error(text: &str) -> Error {
    let message = format!(
        "The outcome {} gives values other than 1 and 0. Write a condition, such as x > 0.",
        quote_and_truncate(text)
    );
    Error::for_key(ErrorKind::NonBinaryOutcome, "outcome", message)
}

fn read_column_outcomes(
    frame: &TableView,
    column: &Column,
    spec: &Spec,
    notes: &mut Vec<Note>,
) -> Result<DictionaryColumn<OutcomeToken>> {
    let name = quote_and_truncate(column.get_name());
    let mut labels = spec
        .forecast
        .iter()
        .map(|forecast| infer::find_label_in_forecast_name(frame, forecast, column));
    if let Some(label) = labels
        .next()
        .flatten()
        .filter(|label| !matches!(OutcomeToken::from_word(label), OutcomeToken::Yes))
        && labels.all(|other| other.as_ref() == Some(&label))
    {
        let message = format!(
            "The forecast is named after one of the classes in {name}, so that class counts as “happened”."
        );
        notes.push(Note::new_detail("outcome-class", message).with_examples([label.clone()]));
        return read_formula_outcomes(
            frame,
            &format!("{} == {}", quote_name(column.get_name()), quote_text(&label)),
        );
    }
    let tokens = frame.filter_column(&OutcomeToken::parse_outcome_column(column));
    let unrecognized_count = count_rows_where(&tokens, |&token| token == OutcomeToken::Other);
    if unrecognized_count == 0 {
        return Ok(tokens);
    }
    let rows =
        (0..tokens.len() as u32).filter(|&row| tokens.get(row as usize) == OutcomeToken::Other);
    let first_row = rows.clone().next().unwrap_or_default();
    // A few unrecognized words are typos. A number, such as the −1 of −1/0/1, is more likely a class code.
    let has_numeric_codes = has_row_where(&frame.get_numbers(column), |value| {
        OutcomeToken::from_number(value) == OutcomeToken::Other
    });
    let resolved_count = count_rows_where(&tokens, |token| token.is_resolved());
    let has_minus_one = has_row_where(&frame.get_numbers(column), |value| value == -1.0);
    let are_typos = unrecognized_count * if has_numeric_codes { 100 } else { 20 } <= resolved_count
        || (unrecognized_count == 1 && resolved_count > 3);
    if !are_typos || has_minus_one {
        let (example, line) = (
            quote_and_truncate(&frame.get_entry(column, first_row)),
            frame.get_line_number(first_row),
        );
        let message = format!(
            "The outcome {name} has values other than yes and no, such as {example} on line {line}. \
             Say which value means that it happened."
        );
        return Err(Error::new_prompt("outcome", message)
            .with_choices(infer::suggest_outcome_conditions(frame, column)));
    }
    let message = format!(
        "{name} has {} that cannot be read as yes or no, left out of the scores.",
        format_count(unrecognized_count, "cell")
    );
    let make_note = if unrecognized_count * 100 >= resolved_count {
        Note::new_warning
    } else {
        Note::new_detail
    };
    let note = make_note("unusable-outcomes", message)
        .with_lines(rows.clone().map(|row| frame.get_line_number(row)));
    notes.push(note.with_examples(rows.map(|row| frame.get_entry(column, row))));
    Ok(tokens)
}

fn infer_tie_rule(
    frame: &TableView,
    tie_count: usize,
    resolved_count: usize,
    notes: &mut Vec<Note>,
) -> Result<Ties> {
    let fixes = [
        ("Count a tie as half", Ties::Half),
        ("Count a tie as a loss", Ties::Loss),
        ("Leave ties out", Ties::Drop),
    ];
    let fixes = fixes.map(|(label, ties)| {
        SuggestedFix::new(label, Spec { ties: Some(ties), ..Spec::default() })
    });
    let (rule, description) = if infer::has_draw_probability(frame) {
        (Ties::Loss, "a loss, because the file gives a draw its own probability")
    } else if tie_count * 20 <= resolved_count {
        (Ties::Half, "half a win")
    } else {
        let share = format_percent(tie_count as f64 / resolved_count as f64);
        let message = format!(
            "{share} of the outcomes are ties, enough to change the result. Say what a tie counts as."
        );
        return Err(Error::new_prompt("ties", message).with_choices(fixes));
    };
    let mut note = Note::new_detail(
        "ties",
        format!("A tie ({}) counts as {description}.", format_count(tie_count, "row")),
    );
    note.evidence
        .suggested_fixes
        .extend(fixes.into_iter().filter(|fix| fix.spec.ties != Some(rule)));
    notes.push(note);
    Ok(rule)
}

pub fn exclude_unresolved_rows(
    rows: &mut WorkingRows,
    spec: &Spec,
    exclusion_log: &mut ExclusionLog,
) -> Result<()> {
    let has_listed_categories = matches!(rows.side_names, KeyNames::Listed(_));
    rows.filter_rows(exclusion_log, "outcome", &rows.outcome_tokens.clone(), |token| match token {
        OutcomeToken::Yes | OutcomeToken::No => None,
        OutcomeToken::Tie => (spec.ties == Some(Ties::Drop)).then_some("a tie"),
        OutcomeToken::Blank => Some("no outcome"),
        OutcomeToken::Pending => Some("outcome is still pending"),
        OutcomeToken::Void => Some("outcome is annulled or ambiguous"),
        OutcomeToken::Other if has_listed_categories => Some("outcome is none of the categories"),
        OutcomeToken::Other => Some("outcome is not a yes or a no"),
    })
}
