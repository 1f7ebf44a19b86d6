//! Categorical scores in each group of a breakdown.

use forecheck_schema::report::CategoricalScores;

use super::{ForecastLoss, compute_losses, score_losses};
use crate::{
    scoring::{
        Grouping,
        binary::{Scope, ScoredForecaster},
        scorer::Scorer,
    },
    select::{Categories, ForecastSets},
};

/// Whether no set has rows in two groups. A breakdown by category, for example, splits every set.
pub fn are_sets_within_groups(categories: &Categories, grouping: &Grouping) -> bool {
    let get_group = |&row: &u32| grouping.group_indices.get(row as usize);
    let mut sets = categories.sets.iter().flat_map(ForecastSets::iter_sets);
    sets.all(|set| set.iter().all(|row| get_group(row) == get_group(&set[0])))
}

type PerGroup<T> = Vec<Vec<T>>;

/// The losses of each forecaster in each group.
pub struct GroupedLosses<'a> {
    categories: &'a Categories,
    /// Indexed by forecaster, then by group: the losses, and one entry per incomplete set.
    forecasters: Vec<(PerGroup<ForecastLoss>, PerGroup<()>)>,
}

impl<'a> GroupedLosses<'a> {
    /// `None` if the file has no categories, or if `grouping` splits a set.
    pub fn new(scorer: &Scorer<'a>, grouping: &Grouping) -> Option<Self> {
        let categories = scorer.forecasts.categories.as_deref();
        let categories =
            categories.filter(|categories| are_sets_within_groups(categories, grouping))?;
        let partition_sets = |(index, sets): (usize, &ForecastSets)| {
            let losses = compute_losses(scorer.forecasts, categories, index).into_iter();
            (
                grouping.partition_by_group(losses.map(|loss| (loss.winner_row, loss))),
                grouping.partition_by_group(sets.incomplete.iter().map(|&(row, _)| (row, ()))),
            )
        };
        let forecasters = categories.sets.iter().enumerate().map(partition_sets).collect();
        Some(Self { categories, forecasters })
    }

    /// Moves the losses of `group` into `scored`, which has one entry per forecaster, and scores them.
    pub fn add_group_scores(
        &mut self,
        scorer: &Scorer,
        group: usize,
        scored: &mut [ScoredForecaster],
    ) {
        for (scored, (losses, incomplete_sets)) in scored.iter_mut().zip(&mut self.forecasters) {
            scored.losses = std::mem::take(&mut losses[group]);
            scored.scores.categorical = Some(Box::new(CategoricalScores {
                excluded_count: incomplete_sets[group].len(),
                ..score_losses(scorer, Scope::Group, self.categories, &scored.losses)
            }));
        }
    }
}
