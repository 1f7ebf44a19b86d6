//! A complete interpretation of a table, and the evidence for it.

use forecheck_schema::Spec;

use super::{
    Numbers,
    names::{Affinity, NameHint},
    row_counts::{holds_for_nearly_all_rows, list_rare_rows},
};

#[derive(Clone)]
pub struct Candidate {
    /// The keys that it sets.
    pub spec: Spec,
    pub rank: Rank,
    pub evidence: Evidence,
    /// Each forecaster's probabilities of `outcome`.
    pub forecasts: Vec<Numbers>,
    /// For several categories, whether the first one happened.
    pub outcome: Numbers,
}

/// Orders candidates by their names and structure. The fit of the forecasts never enters it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub outcome: NameHint,
    pub forecast: NameHint,
    /// Whether it scores every category, and not one side.
    pub is_whole: bool,
    pub affinity: Affinity,
    /// Whether the outcome is named `outcome`, or is of the side that is conventionally scored.
    pub is_conventional: bool,
}

/// What a candidate needs to be accepted without a prompt, apart from having no close rival.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Only the user can confirm it.
    Insufficient,
    /// The forecasts must also be seen to say something about the outcome.
    Structural,
    /// The forecasts must not plainly contradict the outcome.
    Named,
    /// Nothing more: the names are as plain as `forecast` and `outcome`.
    Explicit,
}

impl Candidate {
    /// Whether `other` would give the same scores: the same values, or those of the opposite side.
    pub fn is_equivalent_to(&self, other: &Self) -> bool {
        let agrees = |transform: fn(f64) -> f64| {
            let agrees_on_outcome = |row| {
                let (own, others) = (self.outcome.get(row), transform(other.outcome.get(row)));
                // Ties and blanks are no disagreement.
                (own - others).abs() != 1.0
            };
            let agrees_on_forecast = |row| {
                let difference =
                    self.forecasts[0].get(row) - transform(other.forecasts[0].get(row));
                (!difference.is_nan()).then(|| difference.abs() < 0.021)
            };
            let row_count = self.outcome.len();
            // Any two rare events agree on nearly every row.
            let compute_tolerance =
                || (row_count / 100).min(list_rare_rows(&self.outcome).len() / 10);
            holds_for_nearly_all_rows(row_count, agrees_on_forecast)
                && (0..row_count)
                    .filter(|&row| !agrees_on_outcome(row))
                    .nth(compute_tolerance())
                    .is_none()
        };
        self.forecasts.len() == other.forecasts.len()
            && self.rank.is_whole == other.rank.is_whole
            && (agrees(|value| value) || agrees(|value| 1.0 - value))
    }

    /// Whether the evidence leaves a choice between this candidate and `other`, which ranks no higher.
    pub fn has_close_rival_in(&self, other: &Self) -> bool {
        let (own, others) = (self.rank, other.rank);
        let has_other_outcome = self.spec.outcome != other.spec.outcome;
        let is_close = own == others
            || (has_other_outcome
                && others.affinity > own.affinity.max(Affinity::Overlaps(usize::MAX))
                && others.outcome >= NameHint::Weak
                && !own.is_whole)
            || (has_other_outcome
                && own.outcome < NameHint::Strong
                && own.affinity == Affinity::None
                && others.outcome >= NameHint::Neutral);
        let is_complement =
            others.forecast == NameHint::Negative && own.forecast > NameHint::Negative;
        is_close && !is_complement && !self.is_equivalent_to(other)
    }

    pub fn count_scored_rows(&self) -> usize {
        let is_scored = |&row: &usize| {
            !self.outcome.get(row).is_nan()
                && self.forecasts.iter().any(|forecast| !forecast.get(row).is_nan())
        };
        (0..self.outcome.len()).filter(is_scored).count()
    }
}
