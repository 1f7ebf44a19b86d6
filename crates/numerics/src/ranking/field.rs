//! The input of the relative scores: every forecaster's losses, and the question of each row.

use super::reproducible_sum::WeightedSum;
use crate::{
    column::{DictionaryColumn, Keys, mix_hash},
    stats::Resamples,
};

/// All the forecasters of one file.
pub struct Field<'a> {
    pub forecasters: Vec<Losses<'a>>,
    /// The forecasters from this index on are a consensus of the rest, and so never among "the others".
    pub peer_count: usize,
    pub outcome: &'a DictionaryColumn<f64>,
    /// Each row's weight, at most 1.
    pub weight: Option<&'a DictionaryColumn<f64>>,
    /// `None` if each row is its own question.
    pub questions: Option<&'a Keys>,
    /// The resampling unit of each question id.
    pub question_units: Vec<u32>,
    pub resamples: &'a Resamples,
}

/// One forecaster's losses.
pub enum Losses<'a> {
    /// The squared errors of `forecast` on `rows`, or on every row.
    Binary {
        forecast: &'a DictionaryColumn<f64>,
        rows: Option<&'a [u32]>,
    },
    Listed(Vec<RowLoss>),
}

#[derive(Debug, Clone, Copy)]
pub struct RowLoss {
    pub row: u32,
    /// From 0 to about 2.
    pub loss: f64,
    /// At most 1.
    pub weight: f64,
}

impl Field<'_> {
    #[inline]
    pub(super) fn for_each_loss(&self, forecaster: usize, mut visit: impl FnMut(RowLoss)) {
        let (listed, forecast, rows) = match &self.forecasters[forecaster] {
            Losses::Listed(losses) => (losses.as_slice(), self.outcome, Some(&[][..])),
            &Losses::Binary { forecast, rows } => (&[][..], forecast, rows),
        };
        let compute_loss = |index: usize| {
            let row = rows.map_or(index, |rows| rows[index] as usize);
            let error = forecast.get(row) - self.outcome.get(row);
            let weight = self.weight.map_or(1.0, |weight| weight.get(row));
            RowLoss { row: row as u32, loss: error * error, weight }
        };
        // One loop for both variants, so that `visit` is inlined once.
        for index in 0..listed.len() + rows.map_or(forecast.len(), <[u32]>::len) {
            visit(listed.get(index).copied().unwrap_or_else(|| compute_loss(index)));
        }
    }

    #[inline]
    pub(super) fn get_question(&self, row: u32) -> u32 {
        self.questions.map_or(row, |questions| questions.get_ids()[row as usize])
    }

    #[inline]
    pub(super) fn get_bucket_index(&self, question: u32) -> usize {
        self.resamples.get_bucket_index(self.question_units[question as usize])
    }

    /// Returns the weighted mean loss over all of a forecaster's rows; NaN if it has none.
    #[inline(never)]
    pub fn compute_mean_loss(&self, forecaster: usize) -> f64 {
        let mut sum = WeightedSum::default();
        self.for_each_loss(forecaster, |row| sum.add_value(row.loss, row.weight));
        sum.compute_mean()
    }
}

/// Returns one resampling unit per question id. A question whose rows lie in several units gets one of them,
/// chosen by a hash that does not depend on row order.
#[inline(never)]
pub fn assign_question_units(
    questions: Option<&Keys>,
    unit_ids: &DictionaryColumn<u32>,
) -> Vec<u32> {
    let Some(questions) = questions else { return unit_ids.iter().collect() };
    if std::rc::Rc::ptr_eq(questions.get_ids(), unit_ids.get_codes()) {
        return unit_ids.get_values().to_vec();
    }
    let mut choices = vec![(0, 0); questions.get_id_count()];
    for (&question, unit) in questions.get_ids().iter().zip(unit_ids.iter()) {
        let hash = mix_hash(questions.get_identities()[question as usize], unit.into());
        choices[question as usize] = choices[question as usize].max((hash, unit));
    }
    choices.into_iter().map(|(_, unit)| unit).collect()
}
