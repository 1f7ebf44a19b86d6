//! Functions that derive outcomes: `last`, `missing_if`, `which` and `winner`.

use std::{cmp::Ordering, rc::Rc};

use forecheck_numerics::column::{DictionaryColumn, Keys};
use forecheck_schema::{Error, ErrorKind, Result, spec::NONE};

use super::{
    Formula, FormulaValues, TableView,
    operand::Operand,
    syntax::{Expr, Function, Node},
};

/// A value type that can represent a missing value.
pub(super) trait Nullable: Clone {
    fn new_missing() -> Self;
    fn is_missing(&self) -> bool;
}

impl Nullable for f64 {
    fn new_missing() -> Self {
        Self::NAN
    }

    fn is_missing(&self) -> bool {
        self.is_nan()
    }
}

impl Nullable for Rc<str> {
    fn new_missing() -> Self {
        "".into()
    }

    fn is_missing(&self) -> bool {
        self.is_empty()
    }
}

impl<'a> Formula<'a> {
    /// Evaluates `last` or `missing_if`, whose result has the type that `evaluate` gives the first argument.
    pub(super) fn evaluate_selection<T: Nullable>(
        &self,
        call: &Expr,
        evaluate: fn(&Formula<'a>, &Expr) -> Result<Operand<T>>,
    ) -> Result<Operand<T>> {
        let arguments = call.get_arguments();
        if matches!(call.node, Node::Call(Function::MissingIf, _)) {
            let is_listed = self.evaluate_membership(&arguments[0], &arguments[1..])?;
            let select_value = |value: &T, &is_listed: &f64| {
                if is_listed == 1.0 { T::new_missing() } else { value.clone() }
            };
            return Ok(evaluate(self, &arguments[0])?.zip_with(&is_listed, select_value));
        }
        // A filter must not change which row is a question's last, so this reads every row of the table.
        let full_view = self.view.get_full_view();
        let full_formula = Formula {
            view: full_view,
            root: arguments[0].clone(),
            unreadable_entries: self.unreadable_entries.clone(),
            ..*self
        };
        let values = evaluate(&full_formula, &arguments[0])?.broadcast(full_view.len());
        Ok(Operand::Rows(self.view.filter_column(&select_last_values(full_view, &values)?)))
    }

    /// Returns the label after the only true condition. Missing if none is true, or several are.
    pub(super) fn evaluate_which(
        &self,
        call: &Expr,
        arguments: &[Expr],
    ) -> Result<Operand<Rc<str>>> {
        let (pairs, []) = arguments.as_chunks::<2>() else {
            return Err(self.make_error(call, "Each condition needs a label after it.".into()));
        };
        let mut state: Operand<(u8, Rc<str>)> = Operand::Constant((0, "".into()));
        for [condition, label] in pairs {
            let candidate = self
                .evaluate_boolean(condition)?
                .zip_with(&self.evaluate_text(label)?, |&is_true, label| {
                    (is_true == 1.0).then(|| label.clone())
                });
            state = state.zip_with(&candidate, |(true_count, chosen), label| match label {
                Some(label) => (true_count + 1, label.clone()),
                None => (*true_count, chosen.clone()),
            });
        }
        let missing = <Rc<str>>::new_missing();
        Ok(state.map(|(true_count, label)| if *true_count == 1 { label } else { &missing }.clone()))
    }

    /// Returns `home`, `draw` or `away`, from two scores or from one cell such as `2-1`.
    pub(super) fn evaluate_winner(&self, arguments: &[Expr]) -> Result<Operand<Rc<str>>> {
        let orderings = match arguments {
            [home, away] => {
                self.evaluate_number(home)?.zip_with(&self.evaluate_number(away)?, f64::partial_cmp)
            }
            _ => self
                .evaluate_text(&arguments[0])?
                .map(|text| parse_score_line(text).map(|(home, away)| home.cmp(&away))),
        };
        let [home, draw, away, missing] = ["home", "draw", "away", ""].map(Rc::<str>::from);
        Ok(orderings.map(|ordering| {
            match ordering {
                Some(Ordering::Greater) => &home,
                Some(Ordering::Equal) => &draw,
                Some(Ordering::Less) => &away,
                None => &missing,
            }
            .clone()
        }))
    }
}

/// Parses `2-1`, `2 : 1` or `2–1 (1–0)`.
pub fn parse_score_line(text: &str) -> Option<(u8, u8)> {
    let (home, away) = text.split('(').next()?.split_once(['-', '–', '—', '−', ':'])?;
    Some((home.trim().parse().ok()?, away.trim().parse().ok()?))
}

/// Gives each row the last value of its question that is not missing: by time, then by row order.
fn select_last_values<T: Nullable>(
    view: &TableView,
    values: &DictionaryColumn<T>,
) -> Result<DictionaryColumn<T>> {
    let context = view.get_context();
    // The keys are evaluated without a context, so that `last` inside them cannot recurse.
    let plain_view = view.clone().with_context(&Default::default());
    let questions = plain_view.evaluate_keys("question", &context.question)?.ok_or_else(|| {
        let message =
            "To take the last value of each question, choose the columns that name the question.";
        Error::for_key(ErrorKind::MissingSetting, "question", message)
    })?;
    let time = context.time.as_deref().filter(|text| *text != NONE);
    let times = match time
        .map(|text| Formula::new(&plain_view, "time", text)?.evaluate_values())
        .transpose()?
    {
        Some(FormulaValues::Numbers(times) | FormulaValues::Dates(times)) => times,
        _ => DictionaryColumn::from_constant(0.0, view.len()),
    };
    let mut last_values = vec![(f64::MIN, T::new_missing()); questions.get_id_count()];
    for ((&id, &code), time) in
        questions.get_ids().iter().zip(values.get_codes().iter()).zip(times.iter())
    {
        let (value, time) = (&values.get_values()[code as usize], time.max(f64::MIN));
        let has_question = questions.get_identities()[id as usize] != Keys::MISSING;
        if has_question && !value.is_missing() && time >= last_values[id as usize].0 {
            last_values[id as usize] = (time, value.clone());
        }
    }
    Ok(DictionaryColumn::new(
        last_values.into_iter().map(|(_, value)| value).collect(),
        questions.get_ids().clone(),
    ))
}
