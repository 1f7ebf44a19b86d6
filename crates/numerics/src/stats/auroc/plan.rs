//! Partitions the sorted rows into steps for the SIMD scan. Built once, scanned once per batch.

use std::ops::Range;

use crate::stats::{Resamples, Series};

/// Maximum number of negatives, and of positives, in a block.
pub const MAX_BLOCK_SIZE: usize = 128;

/// A forecast value with at least this many rows gets its own step.
const MIN_LONG_LEVEL_ROWS: usize = 32;

/// The sorted rows that share one forecast.
#[derive(Debug, Clone, Default)]
pub struct ForecastLevel {
    pub negatives: Range<usize>,
    pub positives: Range<usize>,
}

/// The ranges index `ScanPlan::negatives` and `ScanPlan::positives`.
pub enum ScanStep {
    SingleLevel(ForecastLevel),
    /// Several short levels.
    Block {
        rows: ForecastLevel,
        first_rank_index: usize,
    },
}

/// Rank of a positive among the negatives of its block.
#[derive(Clone, Copy)]
pub struct PositiveRank {
    /// Number of negatives with a lower forecast.
    pub lower_count: u8,
    /// Number of negatives with a lower or equal forecast.
    pub lower_or_equal_count: u8,
}

#[derive(Default)]
pub struct ScanPlan {
    pub steps: Vec<ScanStep>,
    pub ranks: Vec<PositiveRank>,
    /// Each row's bucket.
    negatives: Vec<u16>,
    positives: Vec<u16>,
    /// Numbers of negatives and positives already assigned to a step.
    assigned_counts: (usize, usize),
}

pub fn iter_levels(series: &Series) -> impl Iterator<Item = ForecastLevel> + '_ {
    let mut start = 0;
    series.runs.chunk_by(|a, b| a.forecast == b.forecast).map(move |runs| {
        let (first, last) = (runs[0], runs[runs.len() - 1]);
        let last_start = runs
            .len()
            .checked_sub(2)
            .map_or(start, |previous_index| runs[previous_index].get_end_row());
        let negatives = start..if first.get_outcome() == 0.0 { first.get_end_row() } else { start };
        let positives = if last.get_outcome() == 1.0 { last_start } else { last.get_end_row() }
            ..last.get_end_row();
        start = last.get_end_row();
        ForecastLevel { negatives, positives }
    })
}

impl ScanPlan {
    #[inline(never)]
    pub fn new(series: &Series, resamples: &Resamples) -> Self {
        let mut plan = Self::default();
        plan.negatives.reserve(series.get_row_count());
        plan.positives.reserve(series.get_row_count());
        let map_to_buckets = |rows: Range<usize>| {
            series.unit[rows].iter().map(|&unit| resamples.get_bucket_index(unit) as u16)
        };
        for ForecastLevel { negatives, positives } in iter_levels(series) {
            let is_long = negatives.len() + positives.len() >= MIN_LONG_LEVEL_ROWS;
            let pending = plan.get_pending_rows();
            if is_long
                || pending.negatives.len() + negatives.len() > MAX_BLOCK_SIZE
                || pending.positives.len() + positives.len() > MAX_BLOCK_SIZE
            {
                plan.close_block();
            }
            if !is_long {
                let lower_count = plan.get_pending_rows().negatives.len() as u8;
                plan.ranks.extend(positives.clone().map(|_| PositiveRank {
                    lower_count,
                    lower_or_equal_count: lower_count + negatives.len() as u8,
                }));
            }
            plan.negatives.extend(map_to_buckets(negatives));
            plan.positives.extend(map_to_buckets(positives));
            if is_long {
                plan.push_step(ScanStep::SingleLevel(plan.get_pending_rows()));
            }
        }
        plan.close_block();
        plan
    }

    pub fn get_negative_buckets(&self, rows: &ForecastLevel) -> &[u16] {
        &self.negatives[rows.negatives.clone()]
    }

    pub fn get_positive_buckets(&self, rows: &ForecastLevel) -> &[u16] {
        &self.positives[rows.positives.clone()]
    }

    fn get_pending_rows(&self) -> ForecastLevel {
        ForecastLevel {
            negatives: self.assigned_counts.0..self.negatives.len(),
            positives: self.assigned_counts.1..self.positives.len(),
        }
    }

    fn push_step(&mut self, step: ScanStep) {
        self.steps.push(step);
        self.assigned_counts = (self.negatives.len(), self.positives.len());
    }

    fn close_block(&mut self) {
        let rows = self.get_pending_rows();
        if !rows.negatives.is_empty() || !rows.positives.is_empty() {
            self.push_step(ScanStep::Block {
                first_rank_index: self.ranks.len() - rows.positives.len(),
                rows,
            });
        }
    }
}
