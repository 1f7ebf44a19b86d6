//! One recognizer per layout. Each yields complete candidates.

mod binary;
mod categories;
mod confidence;
mod forecast_choice;
pub mod lists;
mod winner_first;

use forecheck_schema::Spec;
use forecheck_table::formula::TableView;

use super::{
    candidate::Candidate, forecast_sets::ForecastSet, outcomes::BinaryOutcome,
    profile::ColumnProfile, scores::ScoreColumns,
};

/// What the recognizers know of a table.
pub struct LayoutInputs<'a> {
    pub view: &'a TableView,
    /// The keys that the user gave, which no candidate changes.
    pub spec: &'a Spec,
    pub profiles: &'a [ColumnProfile<'a>],
    /// Only those of `spec.forecast`, if it is set.
    pub sets: Vec<ForecastSet>,
    /// Only that of `spec.outcome`, if it is set.
    pub outcomes: Vec<BinaryOutcome>,
    pub scores: ScoreColumns,
}

impl LayoutInputs<'_> {
    pub fn has_given_forecast(&self) -> bool {
        !self.spec.forecast.is_empty()
    }
}

/// Of candidates with equal ranks, those of an earlier layout come first.
pub fn find_candidates(inputs: &LayoutInputs) -> Vec<Candidate> {
    let recognizers = [
        categories::find_candidates,
        lists::find_candidates,
        winner_first::find_candidates,
        confidence::find_candidates,
        binary::find_candidates,
    ];
    recognizers.iter().flat_map(|recognize| recognize(inputs)).collect()
}

/// Returns the ways to score interchangeable `items`: the first, all of them, and then each other one.
fn list_selections<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut selections: Vec<Vec<T>> = items.iter().take(3).map(|item| vec![item.clone()]).collect();
    if items.len() > 1 {
        selections.insert(1, items.to_vec());
    }
    selections
}
