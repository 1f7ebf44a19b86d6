//! Expands a row that holds several categories into one row per category, so that later stages see a long file.

mod columns;
mod lists;

use forecheck_numerics::column::{DictionaryColumn, Keys, hash_text};
use forecheck_schema::{
    Error, ErrorKind, Result, Spec, format::quote_and_truncate, note::Note, spec::Scale,
};
use forecheck_table::formula::{Formula, OutcomeToken, TableView};

use super::{KeyNames, reference, rows::WorkingRows};
use crate::infer::count_rows_where;

/// An outcome that is no category in over this fraction of the resolved rows is the wrong column.
const MAX_UNMATCHED_FRACTION: f64 = 0.2;

/// One entry per pair of a source row and one of its categories. Each source row has at least one pair.
pub struct CategoryRows {
    /// Ascending.
    source_rows: Vec<u32>,
    /// Indices into `category_names`.
    categories: Vec<u32>,
    category_names: Vec<String>,
    forecasts: Vec<DictionaryColumn<f64>>,
    forecast_names: Vec<String>,
    outcome_tokens: DictionaryColumn<OutcomeToken>,
}

impl CategoryRows {
    /// Returns `None` if each forecast is of one outcome.
    pub fn read_categories(
        view: &TableView,
        spec: &mut Spec,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Self>> {
        let rows = match lists::read_lists(view, spec)? {
            Some(rows) => rows,
            None if spec.get_categories().is_empty() => return Ok(None),
            None => columns::read_columns(view, spec, notes)?,
        };
        if spec.scale == Some(Scale::Score) {
            let message = "A forecast of several categories must be probabilities, not scores.";
            return Err(Error::for_key(ErrorKind::IncompatibleSetting, "scale", message));
        }
        if spec.reference.as_deref().is_some_and(|text| reference::is_formula(view, text)) {
            let message = "One column cannot be the reference for several categories. Add its columns as another forecaster.";
            return Err(Error::for_key(ErrorKind::IncompatibleSetting, "reference", message));
        }
        rows.check_outcomes(view, spec)?;
        Ok(Some(rows))
    }

    fn check_outcomes(&self, view: &TableView, spec: &Spec) -> Result<()> {
        let (_, tokens) = self.take_first_category();
        let unmatched_count = count_rows_where(&tokens, |&token| token == OutcomeToken::Other);
        if unmatched_count as f64
            <= MAX_UNMATCHED_FRACTION * count_rows_where(&tokens, |token| !token.is_absent()) as f64
        {
            return Ok(());
        }
        let row = tokens.iter().position(|token| token == OutcomeToken::Other).unwrap_or(0) as u32;
        let text = spec.outcome.as_deref().unwrap_or_default();
        let label = Formula::new(view, "outcome", text)?
            .evaluate_values()?
            .format_label(row)
            .unwrap_or_default();
        let message = format!(
            "The outcome {} must name the category that happened, but line {} has {}, which is none of them.",
            quote_and_truncate(text),
            view.get_line_number(row),
            quote_and_truncate(&label)
        );
        Err(Error::for_key(ErrorKind::IncompatibleSetting, "outcome", message))
    }

    /// Returns the forecasts and the outcome of each source row's first category.
    pub fn take_first_category(
        &self,
    ) -> (Vec<DictionaryColumn<f64>>, DictionaryColumn<OutcomeToken>) {
        let is_first = |&pair: &u32| {
            pair == 0 || self.source_rows[pair as usize - 1] != self.source_rows[pair as usize]
        };
        let pairs: Vec<u32> = (0..self.source_rows.len() as u32).filter(is_first).collect();
        (
            self.forecasts.iter().map(|forecast| forecast.take_rows(&pairs)).collect(),
            self.outcome_tokens.take_rows(&pairs),
        )
    }

    pub fn unpivot_rows(self, rows: &WorkingRows) -> WorkingRows {
        let identities = self.category_names.iter().map(|name| hash_text(name)).collect();
        WorkingRows {
            side: Some(Keys::new(DictionaryColumn::new(identities, self.categories))),
            side_names: KeyNames::Listed(self.category_names.into()),
            forecasts: self.forecasts,
            forecast_names: self.forecast_names.into(),
            outcome_tokens: self.outcome_tokens,
            ..rows.take_rows(&self.source_rows)
        }
    }
}

/// Returns each row's outcome as text, which is empty where it is missing.
fn read_labels(view: &TableView, spec: &Spec) -> Result<DictionaryColumn<std::rc::Rc<str>>> {
    Formula::new(view, "outcome", spec.outcome.as_deref().unwrap_or_default())?.evaluate_labels()
}

/// Returns the outcome of the category at `index`, given the index of the one that happened, or why there is none.
fn to_token(winner: std::result::Result<usize, OutcomeToken>, index: usize) -> OutcomeToken {
    match winner {
        Ok(winner) if winner == index => OutcomeToken::Yes,
        Ok(_) => OutcomeToken::No,
        Err(token) => token,
    }
}

/// Returns the index of the category that `label` names, or else why the row has no outcome.
fn find_winner(categories: &[String], label: &str) -> std::result::Result<usize, OutcomeToken> {
    crate::infer::find_category(categories, label).ok_or_else(|| {
        Some(OutcomeToken::from_word(label))
            .filter(|token| token.is_absent())
            .unwrap_or(OutcomeToken::Other)
    })
}
