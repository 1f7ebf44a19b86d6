//! Each group's scores, on the whole file's resamples, reference and bins.

use std::ops::Range;

use forecheck_numerics::{
    column::DictionaryColumn,
    stats::{Sample, bins::BinStatistics},
};
use forecheck_schema::{
    LimitedResource,
    error::{Error, Result},
    format::format_integer,
    report::{Bin, CellIndex, Estimate, Group, Scores},
    spec::{Bins, Closed, Spec},
};

use super::Grouping;
use crate::{
    scoring::{
        binary::{ResampledStatistics, Scope, ScoredForecaster},
        categorical::GroupedLosses,
        comparison,
        scorer::Scorer,
    },
    select::MatchedRows,
};

const MAX_CELL_COUNT: usize = 100_000;
const NO_ROWS_REASON: &str = "This forecaster has no rows in this group.";

/// The statistics of a non-empty cell.
pub struct CellStatistics {
    pub index: CellIndex,
    pub bin: BinStatistics,
    /// The group's cluster count, if the effective size depends on a correlation estimated from the group.
    pub correlation_cluster_count: Option<usize>,
}

/// One forecaster's inputs, shared by all groups.
struct ForecasterGroupInputs<'a> {
    overall: &'a Scores,
    full_sample: Sample,
    /// The forecaster's rows in each group; `None` if it has every row.
    rows: Option<Vec<Vec<u32>>>,
    bins: Bins,
    /// The overall base rate, used as the reference if there is no other.
    base_rate: Option<f64>,
}

/// Two forecasters, and their matched rows in each group unless they have the same rows.
struct ForecasterPair {
    a: usize,
    b: usize,
    matches: Option<Vec<Vec<(u32, u32)>>>,
}

pub fn score_groups(
    scorer: &Scorer,
    grouping: &Grouping,
    overall: &[Scores],
    base_rates: &[Option<f64>],
) -> Result<(Vec<Group>, Vec<CellStatistics>)> {
    validate_cell_count(grouping, overall)?;
    let build_inputs = |index| {
        ForecasterGroupInputs::new(scorer, grouping, index, &overall[index], base_rates[index])
    };
    let inputs: Vec<ForecasterGroupInputs> = (0..overall.len()).map(build_inputs).collect();
    let pairs: Vec<ForecasterPair> = comparison::select_pairs(overall.iter())
        .map(|(a, b)| ForecasterPair::new(scorer, grouping, a, b))
        .collect();

    let mut grouped_losses = GroupedLosses::new(scorer, grouping);
    let (mut groups, mut cells) = (Vec::new(), Vec::new());
    for (group, samples) in iter_group_samples(&inputs, grouping).enumerate() {
        let score_forecaster = |(forecaster_inputs, sample): (&ForecasterGroupInputs, Sample)| {
            forecaster_inputs.score_group(scorer, sample)
        };
        let mut scored: Vec<ScoredForecaster> =
            inputs.iter().zip(samples).map(score_forecaster).collect::<Result<_>>()?;
        if let Some(grouped_losses) = &mut grouped_losses {
            grouped_losses.add_group_scores(scorer, group, &mut scored);
        }
        let compare_in_group = |pair: &ForecasterPair| {
            comparison::compare_pair(scorer, &scored, pair.a, pair.b, pair.get_matched_rows(group))
        };
        let comparisons = pairs.iter().filter_map(compare_in_group).collect();
        for (forecaster, result) in scored.iter_mut().enumerate() {
            let Some(reliability) = result.reliability.take() else { continue };
            let correlation_cluster_count =
                (reliability.correlation < 1.0).then_some(result.scores.clusters);
            let bins = reliability.bins.into_iter().enumerate();
            cells.extend(bins.filter_map(|(bin, statistics)| {
                Some(CellStatistics {
                    index: CellIndex { group, forecaster, bin },
                    bin: statistics?,
                    correlation_cluster_count,
                })
            }));
        }
        groups.push(Group {
            name: grouping.get_group_name(group),
            levels: grouping.levels[group].clone(),
            forecasters: scored.into_iter().map(|result| result.scores).collect(),
            comparisons,
        });
    }
    Ok((groups, cells))
}

/// Yields, for each group, one sample per forecaster.
fn iter_group_samples(
    inputs: &[ForecasterGroupInputs],
    grouping: &Grouping,
) -> impl Iterator<Item = Vec<Sample>> {
    // More batches need more passes over the file; fewer need larger fresh allocations, which are slow.
    const BATCH_COUNT: usize = 6;
    let (group_count, batch_size) =
        (grouping.get_group_count(), grouping.get_group_count().div_ceil(BATCH_COUNT));
    (0..group_count).step_by(batch_size).flat_map(move |first| {
        let (batch, mut shared_samples) = (first..group_count.min(first + batch_size), None);
        let take_batch = |forecaster_inputs: &ForecasterGroupInputs| {
            forecaster_inputs.take_samples(grouping, batch.clone(), &mut shared_samples)
        };
        let batch_samples: Vec<Vec<Sample>> = inputs.iter().map(take_batch).collect();
        (0..batch.len())
            .map(move |index| batch_samples.iter().map(|samples| samples[index].clone()).collect())
    })
}

/// Returns edges that bin any subset of a forecaster's rows like the `(from, to)` bounds in `overall`.
fn build_shared_bins(spec: &Spec, overall: &[(f64, f64)]) -> Bins {
    let inner_edges = overall.array_windows().map(|[lower, upper]| match spec.get_closed_edge() {
        Closed::Left => upper.0,
        Closed::Right => lower.1,
    });
    Bins::Edges([0.0].into_iter().chain(inner_edges).chain([1.0]).collect())
}

fn make_empty_bin(&Bin { from, to, .. }: &Bin) -> Bin {
    let gap = Estimate::new_absent(NO_ROWS_REASON);
    Bin { from, to, rows: 0, clusters: 0, mean_forecast: None, observed: None, gap, flagged: false }
}

fn validate_cell_count(grouping: &Grouping, overall: &[Scores]) -> Result<()> {
    let cell_count =
        grouping.get_group_count() * overall.iter().map(|scores| scores.bins.len()).sum::<usize>();
    if cell_count <= MAX_CELL_COUNT {
        return Ok(());
    }
    let [cell_count, max_cell_count] = [cell_count, MAX_CELL_COUNT].map(format_integer);
    let message = format!(
        "These groups, forecasters and bins make {cell_count} cells, and a breakdown can show {max_cell_count}. \
         Use fewer of one of them."
    );
    Err(Error::for_key(
        LimitedResource::BreakdownCells.to_error_kind(MAX_CELL_COUNT),
        "by",
        message,
    ))
}

impl<'a> ForecasterGroupInputs<'a> {
    fn new(
        scorer: &Scorer,
        grouping: &Grouping,
        index: usize,
        overall: &'a Scores,
        base_rate: Option<f64>,
    ) -> Self {
        let bin_bounds: Vec<_> = overall.bins.iter().map(|bin| (bin.from, bin.to)).collect();
        let own_rows = scorer.forecasts.forecasters[index].rows.as_ref();
        let full_sample = scorer.get_full_sample(index);
        Self {
            overall,
            full_sample: if own_rows.is_some() {
                full_sample
            } else {
                full_sample.presort_for_subsets(overall.rows / grouping.get_group_count())
            },
            rows: own_rows.map(|own_rows| {
                grouping.partition_by_group(own_rows.iter().map(|&row| (row, row)))
            }),
            bins: build_shared_bins(scorer.get_spec(), &bin_bounds),
            base_rate,
        }
    }

    /// Forecasters with all rows differ only in `forecast`, so other columns are cached in `shared_samples`.
    fn take_samples(
        &self,
        grouping: &Grouping,
        groups: Range<usize>,
        shared_samples: &mut Option<Vec<Sample>>,
    ) -> Vec<Sample> {
        let (full_sample, rows) =
            (&self.full_sample, &grouping.get_rows_by_group()[groups.clone()]);
        match (&self.rows, &*shared_samples) {
            (Some(own_rows), _) => full_sample.take_row_lists(&own_rows[groups]),
            (None, None) => shared_samples.insert(full_sample.take_row_lists(rows)).clone(),
            (None, Some(shared)) => {
                let forecasts = full_sample.forecast.take_row_lists(rows).into_iter().zip(shared);
                forecasts.map(|(forecast, shared)| Sample { forecast, ..shared.clone() }).collect()
            }
        }
    }

    fn score_group(&self, scorer: &Scorer, sample: Sample) -> Result<ScoredForecaster> {
        let name = &self.overall.name;
        if sample.outcome.is_empty() {
            let bins = self.overall.bins.iter().map(make_empty_bin).collect();
            let scores = Scores { bins, ..Scores::new_absent(name, NO_ROWS_REASON) };
            return Ok(ScoredForecaster {
                scores,
                resampled: ResampledStatistics::default(),
                reliability: None,
                losses: Vec::new(),
            });
        }
        let base_rate =
            || Some(DictionaryColumn::from_constant(self.base_rate?, sample.outcome.len()));
        let sample = Sample { reference: sample.reference.clone().or_else(base_rate), ..sample };
        let mut scored = scorer.score_in_scope(Scope::Group, &self.bins, name, sample)?;
        for (bin, overall) in scored.scores.bins.iter_mut().zip(&self.overall.bins) {
            (bin.from, bin.to) = (overall.from, overall.to);
        }
        scored.scores.cell_ece = Some(scored.scores.ece.clone());
        Ok(scored)
    }
}

impl ForecasterPair {
    /// A match whose two rows fall in different groups belongs to neither.
    fn new(scorer: &Scorer, grouping: &Grouping, a: usize, b: usize) -> Self {
        let MatchedRows::Rows { first, second } = scorer.forecasts.match_rows(a, b) else {
            return Self { a, b, matches: None };
        };
        let get_group = |row: u32| grouping.group_indices.get(row as usize);
        let same_group_matches =
            first.into_iter().zip(second).filter(|&(a, b)| get_group(a) == get_group(b));
        Self {
            a,
            b,
            matches: Some(
                grouping.partition_by_group(same_group_matches.map(|rows| (rows.0, rows))),
            ),
        }
    }

    fn get_matched_rows(&self, group: usize) -> MatchedRows {
        self.matches.as_ref().map_or(MatchedRows::AllRows, |matches| {
            let (first, second) = matches[group].iter().copied().unzip();
            MatchedRows::Rows { first, second }
        })
    }
}
