//! One forecaster's rows, sorted by forecast and outcome.
//!
//! Terms that depend only on those two are computed once per run of equal rows, a bin is a slice,
//! and the summation order is independent of the file's row order.

use std::ops::Range;

use super::{
    Resamples, Units,
    sort::{is_counting_sort_faster, sort_rows},
};
use crate::{
    batches::{collect_in_batches, for_each_batch},
    column::DictionaryColumn,
};

/// One forecaster's rows, in any order.
#[derive(Debug, Clone)]
pub struct Sample {
    pub forecast: DictionaryColumn<f64>,
    /// 0, 0.5 or 1.
    pub outcome: DictionaryColumn<f64>,
    /// Above 0 and at most 1.
    pub weight: Option<DictionaryColumn<f64>>,
    /// `None` stands for this sample's own base rate.
    pub reference: Option<DictionaryColumn<f64>>,
    pub units: Units,
}

impl Sample {
    pub fn take_rows(&self, rows: &[u32]) -> Self {
        Self {
            forecast: self.forecast.take_rows(rows),
            outcome: self.outcome.take_rows(rows),
            weight: self.weight.as_ref().map(|weight| weight.take_rows(rows)),
            reference: self.reference.as_ref().map(|reference| reference.take_rows(rows)),
            units: self.units.take_rows(rows),
        }
    }

    /// Equivalent to `take_rows` for each of `row_lists`. Each list must be ascending.
    pub fn take_row_lists(&self, row_lists: &[Vec<u32>]) -> Vec<Self> {
        let [forecast, outcome] =
            [&self.forecast, &self.outcome].map(|column| column.take_row_lists(row_lists));
        let [weight, reference] = [&self.weight, &self.reference]
            .map(|column| Some(column.as_ref()?.take_row_lists(row_lists)));
        let make_subset = |(index, units): (usize, Units)| Self {
            forecast: forecast[index].clone(),
            outcome: outcome[index].clone(),
            weight: weight.as_ref().map(|subsets| subsets[index].clone()),
            reference: reference.as_ref().map(|subsets| subsets[index].clone()),
            units,
        };
        self.units.take_row_lists(row_lists).into_iter().enumerate().map(make_subset).collect()
    }

    /// Sorts the distinct forecasts once, if that speeds up sorting subsets of `subset_row_count` rows.
    pub fn presort_for_subsets(self, subset_row_count: usize) -> Self {
        if !is_counting_sort_faster(self.forecast.get_values().len(), subset_row_count) {
            return self;
        }
        Self { forecast: self.forecast.with_sorted_values(), ..self }
    }
}

/// Rows with the same forecast and outcome.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub forecast: f64,
    twice_outcome: u8,
    end: u32,
}

impl Run {
    pub(super) fn new(forecast: f64, twice_outcome: u8, end: u32) -> Self {
        Self { forecast, twice_outcome, end }
    }

    #[inline]
    pub fn get_outcome(&self) -> f64 {
        f64::from(self.twice_outcome) * 0.5
    }

    pub(super) fn get_end_row(&self) -> usize {
        self.end as usize
    }
}

#[derive(Debug)]
pub struct Series {
    /// Ascending by forecast, then by outcome.
    pub runs: Vec<Run>,
    /// Each sorted row's unit.
    pub unit: Vec<u32>,
    /// Each sorted row's weight.
    pub weight: Option<Vec<f64>>,
    pub sample: Sample,
    /// Whether each sorted row is the last of its run.
    is_run_end: Vec<bool>,
}

impl Series {
    pub fn new(sample: Sample) -> Self {
        let Sample { forecast, outcome, units, .. } = &sample;
        let (runs, unit, weight) = match &sample.weight {
            None => {
                let (runs, unit) = sort_rows(forecast, outcome, units.get_unit_ids());
                (runs, unit, None)
            }
            Some(weight) => {
                let (runs, rows) =
                    sort_rows(forecast, outcome, &(0..weight.len() as u32).collect());
                let (unit, weight) = sort_within_runs(
                    &runs,
                    &units.get_unit_ids().take_rows(&rows),
                    &weight.take_rows(&rows),
                );
                (runs, unit, Some(weight))
            }
        };
        let mut is_run_end = vec![false; unit.len()];
        for_each_batch(runs.len(), &mut |indices| {
            runs[indices].iter().for_each(|run| is_run_end[run.get_end_row() - 1] = true)
        });
        Self { runs, unit, weight, sample, is_run_end }
    }

    pub fn get_row_count(&self) -> usize {
        self.unit.len()
    }

    pub fn get_run_range(&self) -> Range<usize> {
        0..self.runs.len()
    }

    /// The sorted rows that these runs hold.
    #[inline]
    pub fn get_row_range(&self, runs: Range<usize>) -> Range<usize> {
        let get_start_row = |run: usize| {
            run.checked_sub(1).map_or(0, |previous_index| self.runs[previous_index].get_end_row())
        };
        get_start_row(runs.start)..get_start_row(runs.end)
    }

    /// Each of these runs, with its sorted rows.
    pub fn iter_runs(&self, runs: Range<usize>) -> impl Iterator<Item = (Run, Range<usize>)> + '_ {
        let mut start = self.get_row_range(runs.clone()).start;
        self.runs[runs].iter().map(move |&run| {
            (run, std::mem::replace(&mut start, run.get_end_row())..run.get_end_row())
        })
    }

    #[inline]
    pub fn sum_weights(&self, rows: Range<usize>) -> f64 {
        match &self.weight {
            None => (rows.end - rows.start) as f64,
            Some(weight) => weight[rows].iter().sum(),
        }
    }

    #[inline]
    pub fn sum_squared_weights(&self, rows: Range<usize>) -> f64 {
        match &self.weight {
            None => (rows.end - rows.start) as f64,
            Some(weight) => weight[rows].iter().map(|weight| weight * weight).sum(),
        }
    }

    /// Calls `visit` for each row of `runs` with the result of `map_run` for its run, its unit and its weight.
    #[inline]
    pub fn for_each_row<T: Copy>(
        &self,
        runs: Range<usize>,
        mut map_run: impl FnMut(Run, Range<usize>) -> T,
        mut visit: impl FnMut(T, u32, f64),
    ) {
        const RUN_CHUNK_SIZE: usize = 256;
        let mut run_values = Vec::with_capacity(RUN_CHUNK_SIZE);
        for first in runs.clone().step_by(RUN_CHUNK_SIZE) {
            let runs = first..runs.end.min(first + RUN_CHUNK_SIZE);
            run_values.clear();
            run_values.extend(self.iter_runs(runs.clone()).map(|(run, rows)| map_run(run, rows)));
            // One flat loop: where runs are short, the end of each would be a mispredicted branch.
            let (rows, mut run) = (self.get_row_range(runs), 0);
            let mut visit_row = |(&unit, &is_run_end): (&u32, &bool), weight| {
                visit(run_values[run], unit, weight);
                run += usize::from(is_run_end);
            };
            let units = self.unit[rows.clone()].iter().zip(&self.is_run_end[rows.clone()]);
            match &self.weight {
                None => units.for_each(|row| visit_row(row, 1.0)),
                Some(weight) => {
                    units.zip(&weight[rows]).for_each(|(row, &weight)| visit_row(row, weight))
                }
            }
        }
    }

    /// Splits `runs` into batches of a few thousand rows each, on average.
    pub(super) fn for_each_run_batch(
        &self,
        runs: Range<usize>,
        process: &mut dyn FnMut(Range<usize>),
    ) {
        let row_count = self.get_row_range(runs.clone()).len();
        let to_run =
            |row: usize| runs.start + (row as u64 * runs.len() as u64 / row_count as u64) as usize;
        for_each_batch(row_count, &mut |rows| process(to_run(rows.start)..to_run(rows.end)));
    }

    /// Returns the unweighted count of rows whose forecast and outcome satisfy `predicate`.
    pub fn count_rows_where(&self, predicate: impl Fn(f64, f64) -> bool) -> usize {
        self.fold_runs(0, |count, run, rows| {
            count
                + usize::from(predicate(run.forecast, run.get_outcome())) * (rows.end - rows.start)
        })
    }

    /// Returns the counts of positives, and of forecasts of 0 or 1 that were wrong.
    #[inline(never)]
    pub fn count_positives_and_certain_misses(&self) -> [usize; 2] {
        [self.count_rows_where(|_, outcome| outcome == 1.0), self.count_rows_where(is_certain_miss)]
    }

    /// Folds every run with its sorted rows, in order.
    #[inline]
    pub(super) fn fold_runs<T: Copy>(
        &self,
        mut total: T,
        fold: impl Fn(T, Run, Range<usize>) -> T,
    ) -> T {
        for_each_batch(self.runs.len(), &mut |runs| {
            total = self.iter_runs(runs).fold(total, |total, (run, rows)| fold(total, run, rows));
        });
        total
    }

    /// For each of `terms(forecast, outcome)`, its weighted sum in each bucket of units.
    pub fn sum_by_bucket<const K: usize>(
        &self,
        runs: Range<usize>,
        resamples: &Resamples,
        terms: impl Fn(f64, f64) -> [f64; K],
    ) -> [Vec<f64>; K] {
        let mut sums = vec![[0.0; K]; resamples.get_bucket_count()];
        self.for_each_run_batch(runs, &mut |runs| {
            let sums = sums.as_mut_slice();
            let add_terms = |terms: [f64; K], unit, weight: f64| {
                let sum = &mut sums[resamples.get_bucket_index(unit)];
                *sum = std::array::from_fn(|term| sum[term] + terms[term] * weight);
            };
            self.for_each_row(runs, |run, _| terms(run.forecast, run.get_outcome()), add_terms);
        });
        std::array::from_fn(|term| sums.iter().map(|sum| sum[term]).collect())
    }
}

pub fn is_certain_miss(forecast: f64, outcome: f64) -> bool {
    (forecast == 0.0 || forecast == 1.0) && forecast != outcome
}

/// Sorts the rows of each run by unit and weight, and returns those two columns. Weights differ within
/// a run, so the file's row order would otherwise affect the last bits of a sum.
fn sort_within_runs(
    runs: &[Run],
    unit: &DictionaryColumn<u32>,
    weight: &DictionaryColumn<f64>,
) -> (Vec<u32>, Vec<f64>) {
    let mut rows = collect_in_batches(unit.len(), |row| (unit.get(row), weight.get(row)));
    let mut start = 0;
    for_each_batch(runs.len(), &mut |indices| {
        for run in &runs[indices] {
            rows[start..run.get_end_row()]
                .sort_unstable_by_key(|&(unit, weight)| (unit, weight.to_bits()));
            start = run.get_end_row();
        }
    });
    (
        collect_in_batches(rows.len(), |row| rows[row].0),
        collect_in_batches(rows.len(), |row| rows[row].1),
    )
}
