//! Tests every cell for miscalibration, controlling the family-wise error rate.

use forecheck_numerics::{
    shared_sort::SharedSort,
    stats::{
        distributions::{compute_normal_quantile, compute_t_p_value},
        holm,
    },
};
use forecheck_schema::{
    report::{CellIndex, Direction, FlaggedCell, FlaggedCells, Group, Scores, Verdict},
    spec::Intervals,
};

use super::scoring::CellStatistics;
use crate::scoring::scorer::Scorer;

/// The probability of flagging any cell when every forecaster is calibrated in every group.
const FAMILY_WISE_ERROR_RATE: f64 = 0.05;
const MAX_LISTED_CELL_COUNT: usize = 20;

pub const MIN_CELL_CLUSTERS: usize = 5;
/// The minimum cluster count for estimating a group's within-cluster correlation.
pub const MIN_GROUP_CLUSTERS: usize = 10;

pub fn select_testable_cells<'a>(
    scorer: &Scorer,
    cells: &'a [CellStatistics],
    groups: &[Group],
) -> Vec<&'a CellStatistics> {
    let has_outcome_dependent_rule = scorer.forecasts.has_outcome_dependent_rule();
    let is_testable = |cell: &&CellStatistics| {
        let CellIndex { group, forecaster, .. } = cell.index;
        scorer.insufficient_date_count.is_none()
            && !has_outcome_dependent_rule
            && groups[group].forecasters[forecaster].brier.low.is_some()
            && cell.bin.unit_count >= MIN_CELL_CLUSTERS
            && groups[group].forecasters[forecaster].clusters >= MIN_GROUP_CLUSTERS
    };
    cells.iter().filter(is_testable).collect()
}

/// Also sets each group's verdict and bin flags, since separate tests would inflate false positives.
pub fn find_flagged_cells(
    scorer: &Scorer,
    examined: &[&CellStatistics],
    groups: &mut [Group],
) -> FlaggedCells {
    let rejected_cells = select_rejected_cells(examined);

    let sets_flags = scorer.get_spec().get_interval_method() == Intervals::Adjusted;
    for scores in groups.iter_mut().flat_map(|group| &mut group.forecasters) {
        scores.verdict = Verdict::TooLittleData;
    }
    for cell in examined {
        get_scores_mut(groups, cell.index).verdict = Verdict::NoneDetected;
    }
    for (cell, _) in &rejected_cells {
        let scores = get_scores_mut(groups, cell.index);
        scores.bins[cell.index.bin].flagged |= sets_flags;
        mark_miscalibrated(scores, cell.bin.gap.value);
    }

    let listed = rejected_cells
        .iter()
        .take(MAX_LISTED_CELL_COUNT)
        .map(|&(cell, p_value)| FlaggedCell { cell: cell.index, p_value, sentence: String::new() });
    FlaggedCells {
        examined: examined.len(),
        found: rejected_cells.len(),
        sentence: String::new(),
        largest: listed.collect(),
    }
}

/// The rejected cells in order, with their adjusted p-values.
fn select_rejected_cells<'a>(cells: &[&'a CellStatistics]) -> Vec<(&'a CellStatistics, f64)> {
    let mut tests: Vec<_> = cells.iter().map(|&cell| (cell, compute_p_value(cell))).collect();
    // In a large file many p-values underflow to zero, so ties are broken by effect size.
    let compute_effect_size =
        |cell: &CellStatistics| cell.bin.gap.value.abs() * cell.bin.effective_size.sqrt();
    tests.sort_shared_by(|a, b| {
        a.1.total_cmp(&b.1).then(compute_effect_size(b.0).total_cmp(&compute_effect_size(a.0)))
    });
    let adjusted = holm::compute_rejected_p_values(
        tests.iter().map(|test| test.1),
        cells.len() as f64,
        FAMILY_WISE_ERROR_RATE,
    );
    tests.iter().map(|test| test.0).zip(adjusted).collect()
}

/// An estimated correlation can be too low by chance, which matters most at the small p-values that
/// multiple testing requires. In that case the binomial's normal deviate is evaluated on Student's t.
fn compute_p_value(cell: &CellStatistics) -> f64 {
    let binomial = cell.bin.compute_p_value();
    let Some(cluster_count) = cell.correlation_cluster_count else { return binomial };
    let deviate = compute_normal_quantile(binomial.max(1e-15) / 2.0);
    compute_t_p_value(deviate, cluster_count as f64 - 1.0).max(binomial)
}

fn get_scores_mut(groups: &mut [Group], index: CellIndex) -> &mut Scores {
    &mut groups[index.group].forecasters[index.forecaster]
}

fn mark_miscalibrated(scores: &mut Scores, gap: f64) {
    let direction = if gap < 0.0 { Direction::TooHigh } else { Direction::TooLow };
    let is_same_direction = scores.direction.is_none_or(|previous| previous == direction);
    scores.direction = Some(if is_same_direction { direction } else { Direction::Uneven });
    scores.verdict = Verdict::Miscalibrated;
}
