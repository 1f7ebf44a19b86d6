//! Ranges of the raw forecast: the certified range, and bands with distinguishable outcome rates.

use std::ops::Range;

use forecheck_numerics::stats::{
    Interval, IntervalEstimate, Series, edges,
    edges::{BinRange, EDGE_TOLERANCE},
    effective_size::BinnedMoments,
};
use forecheck_schema::{
    LimitedResource,
    error::{Error, Result},
    format::{format_count, format_percent},
    report::{CertifiedRange, DeploymentStatus, RateBand},
    spec::{Bins, Closed},
};

use super::{
    rows::{AuditDataset, AuditRow},
    sums,
    sums::compute_total,
};

/// Rows assigned to the report's bins. `series` and `rows` are both sorted by forecast, so indices match.
pub struct BinnedRows<'a> {
    subject: &'a AuditDataset<'a>,
    rows: &'a [AuditRow],
    series: Series,
    bins: Vec<BinRange>,
}

/// A forecast range with its weighted outcome sums and effective sample size.
#[derive(Clone)]
struct BandStatistics {
    band: BinRange,
    outcome_sums: [f64; 2],
    effective_size: f64,
}

impl<'a> BinnedRows<'a> {
    pub fn new(subject: &'a AuditDataset, rows: &'a [AuditRow]) -> Result<Self> {
        let series = subject.build_series(rows);
        let bins = edges::compute_bin_ranges(
            &series,
            &subject.spec.get_bins(),
            subject.spec.get_closed_edge().into(),
        );
        let bins = bins.ok_or_else(|| {
            Error::for_key(
                LimitedResource::Bins.to_error_kind(Bins::MAX_COUNT),
                "bins",
                "There are too many bins.",
            )
        })?;
        Ok(Self { subject, rows, series, bins })
    }

    pub fn count_outcomes(&self) -> usize {
        self.series.sample.units.get_unit_count()
    }

    /// Returns the widest run of bins that each have at least `band_rows` rows and an absolute gap of at
    /// most `band_gap` after recalibration.
    pub fn find_certified_range(&self, predicted: &[f64]) -> Option<CertifiedRange> {
        let (spec, rules) = (self.subject.spec, &self.subject.rules);
        let is_within_tolerance = |bin: &BinRange| {
            let gap = self.compute_weighted_sum(bin, |index, row| row.outcome - predicted[index]);
            self.get_row_range(bin).len() >= rules.band_rows as usize
                && sums::compute_mean(gap)
                    .is_some_and(|gap| gap.abs() <= rules.band_gap + EDGE_TOLERANCE)
        };
        let bins: Vec<(&BinRange, bool)> =
            self.bins.iter().map(|bin| (bin, is_within_tolerance(bin))).collect();
        let runs = bins.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        let runs = runs.map(|run| join_bands(run[0].0, run[run.len() - 1].0));
        let get_size_key = |run: &BinRange| {
            (((run.upper - run.lower) * 1e9).round() as u64, self.get_row_range(run).len())
        };
        let BinRange { lower: from, upper: to, .. } = runs.max_by_key(get_size_key)?;
        let has_edges = matches!(spec.get_bins(), Bins::EqualWidth(_) | Bins::Edges(_));
        let is_inclusive = |side: Closed, is_outermost| {
            !has_edges || is_outermost || spec.get_closed_edge() == side
        };
        let includes_from = is_inclusive(Closed::Left, from <= 0.0);
        Some(CertifiedRange {
            from,
            to,
            includes_from,
            includes_to: is_inclusive(Closed::Right, to >= 1.0),
        })
    }

    /// Returns the non-empty bins, and the same bins merged until adjacent intervals are disjoint.
    pub fn compute_bins_and_bands(&self) -> [Vec<RateBand>; 2] {
        let bins =
            self.compute_statistics(self.bins.iter().filter(|bin| !bin.runs.is_empty()).cloned());
        let mut bands = bins.clone();
        // Merging adds up effective sizes, which overstates them where a cluster spans both bands.
        while self.merge_overlapping(&mut bands) {
            bands = self.compute_statistics(bands.into_iter().map(|statistics| statistics.band));
        }
        [bins, bands].map(|statistics_list| {
            statistics_list.iter().map(|statistics| self.to_rate_band(statistics)).collect()
        })
    }

    /// Merges the adjacent pair with the largest overlap until none overlaps. Returns whether any merged.
    fn merge_overlapping(&self, bands: &mut Vec<BandStatistics>) -> bool {
        let initial_count = bands.len();
        let mut intervals: Vec<Interval> =
            bands.iter().map(|statistics| self.compute_interval(statistics)).collect();
        loop {
            let overlaps = intervals.array_windows().map(|[left, right]| {
                let overlap = left.high.min(right.high) - left.low.max(right.low);
                overlap / (left.high - left.low).min(right.high - right.low)
            });
            let max_overlap = overlaps.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((0.0.., index)) = max_overlap else { return bands.len() < initial_count };
            let (next, _) = (bands.remove(index + 1), intervals.remove(index + 1));
            bands[index].band = join_bands(&bands[index].band, &next.band);
            bands[index].effective_size += next.effective_size;
            sums::add_sums(&mut bands[index].outcome_sums, next.outcome_sums);
            intervals[index] = self.compute_interval(&bands[index]);
        }
    }

    fn compute_statistics(&self, bands: impl Iterator<Item = BinRange>) -> Vec<BandStatistics> {
        let bands: Vec<BinRange> = bands.collect();
        let variances =
            BinnedMoments::new(&self.series, bands.iter().map(|band| band.runs.clone()));
        let to_statistics = |(index, band)| BandStatistics {
            outcome_sums: self.compute_weighted_sum(&band, |_, row| row.outcome),
            effective_size: variances.compute_effective_size(index),
            band,
        };
        bands.into_iter().enumerate().map(to_statistics).collect()
    }

    fn compute_interval(&self, statistics: &BandStatistics) -> Interval {
        let observed = statistics.outcome_sums[0] / statistics.outcome_sums[1];
        Interval::compute_wilson(
            observed,
            statistics.effective_size,
            self.subject.spec.get_confidence_level(),
        )
    }

    fn to_rate_band(&self, statistics: &BandStatistics) -> RateBand {
        let [outcome_sum, weight] = statistics.outcome_sums;
        RateBand {
            from: statistics.band.lower,
            to: statistics.band.upper,
            rows: self.get_row_range(&statistics.band).len(),
            mean_forecast: self.compute_weighted_sum(&statistics.band, |_, row| row.forecast)[0]
                / weight,
            observed: IntervalEstimate {
                value: outcome_sum / weight,
                interval: self.compute_interval(statistics),
            }
            .into(),
        }
    }

    fn get_row_range(&self, band: &BinRange) -> Range<usize> {
        self.series.get_row_range(band.runs.clone())
    }

    fn compute_weighted_sum(
        &self,
        band: &BinRange,
        term: impl Fn(usize, &AuditRow) -> f64,
    ) -> [f64; 2] {
        let rows = self.get_row_range(band).map(|index| (index, &self.rows[index]));
        compute_total(rows.map(|(index, row)| row.to_weighted_term(term(index, row))))
    }
}

fn join_bands(first: &BinRange, last: &BinRange) -> BinRange {
    BinRange { lower: first.lower, upper: last.upper, runs: first.runs.start..last.runs.end }
}

pub fn describe_bands(
    band_count: usize,
    status: DeploymentStatus,
    outcome_count: usize,
    base_rate: f64,
) -> String {
    let outcome_count_text = format_count(outcome_count, "outcome");
    let summary = match band_count {
        ..=1 => format!(
            "The forecasts are indistinguishable from the base rate of {}",
            format_percent(base_rate)
        ),
        _ => format!("The outcomes tell {band_count} bands of forecasts apart"),
    };
    match status {
        DeploymentStatus::Refused => format!("Bands are refused on only {outcome_count_text}."),
        DeploymentStatus::Provisional => {
            format!("{summary}. This is provisional, on only {outcome_count_text}.")
        }
        DeploymentStatus::Established => format!("{summary}."),
    }
}
