//! Intervals for ranks. A rank's interval excludes only the places of the forecasters that are significantly
//! better or worse, with Bonferroni's correction (Mogstad, Romano, Shaikh and Wilhelm's marginal sets).

use super::{CriticalValues, RelativeScore};
use crate::{
    sort_keys::{sort_by_bits, to_ordered_bits},
    stats::{Bootstrap, Interval, distributions::compute_normal_quantile, ratio::Ratio},
};

/// A ranked forecaster.
pub struct Contender<'a> {
    pub score: &'a RelativeScore,
    /// Without one, it cannot be told apart from anyone.
    pub interval: Option<Interval>,
}

/// Inclusive bounds, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RankInterval {
    pub low: usize,
    pub high: usize,
}

/// Tests of the differences among two or more contenders.
pub struct RankTests<'a> {
    /// Ascending by score.
    pub contenders: &'a [Contender<'a>],
    pub bootstrap: &'a Bootstrap,
}

/// The critical values of an interval, and of one test among several.
struct Thresholds([CriticalValues; 2]);

impl Thresholds {
    fn new(level: f64, test_count: f64) -> Self {
        Self([level, 1.0 - (1.0 - level) / test_count].map(CriticalValues::new))
    }
}

impl RankTests<'_> {
    /// Returns whether each contender is significantly worse than the first. The correction is for all pairs,
    /// because the first was selected by comparing them all.
    pub fn flag_worse_than_first(&self) -> Vec<bool> {
        let count = self.contenders.len() as f64;
        self.flag_worse_than(
            0,
            &mut Thresholds::new(self.bootstrap.level, count * (count - 1.0) / 2.0),
        )
    }

    /// Tests every pair, so it takes time in proportion to the contenders times their buckets in all.
    pub fn compute_pairwise_intervals(&self) -> Vec<RankInterval> {
        let count = self.contenders.len();
        let mut thresholds = Thresholds::new(self.bootstrap.level, count as f64 - 1.0);
        let mut intervals = vec![RankInterval { low: 1, high: count }; count];
        for better in 0..count {
            let flags = self.flag_worse_than(better, &mut thresholds);
            for worse in (0..count).filter(|&index| flags[index]) {
                intervals[better].high -= 1;
                intervals[worse].low += 1;
            }
        }
        intervals
    }

    /// Takes the scores to be independent, as they nearly are in a large field. A pair then differs about
    /// when its intervals, scaled to the corrected level and divided by √2, are disjoint, which sorting finds.
    #[inline(never)]
    pub fn compute_overlap_intervals(&self) -> Vec<RankInterval> {
        let (count, alpha) = (self.contenders.len(), 1.0 - self.bootstrap.level);
        let [single, corrected] = [alpha, alpha / (count as f64 - 1.0)]
            .map(|alpha| compute_normal_quantile(1.0 - alpha / 2.0));
        let scale = (corrected / single / std::f64::consts::SQRT_2).max(1.0);
        let scale_bounds = |&Contender { score, interval }: &Contender| {
            let bounds = interval.map_or([f64::MIN, f64::MAX], |Interval { low, high }| {
                [low, high].map(|bound| score.value + (bound - score.value) * scale)
            });
            bounds.map(to_ordered_bits)
        };
        let bounds: Vec<[u64; 2]> = self.contenders.iter().map(scale_bounds).collect();
        let [lows, highs] = [0, 1].map(|side| {
            let mut sorted: Vec<(u64, u32)> =
                bounds.iter().map(|bounds| (bounds[side], 0)).collect();
            sort_by_bits(&mut sorted);
            sorted
        });
        let find_ranks = |&[low, high]: &[u64; 2]| RankInterval {
            low: 1 + highs.partition_point(|other| other.0 < low),
            high: lows.partition_point(|other| other.0 <= high),
        };
        bounds.iter().map(find_ranks).collect()
    }

    /// The margin of a difference is recovered from the two intervals and the correlation of the scores
    /// (Zou and Donner's MOVER), so it inherits whatever widened those intervals.
    fn flag_worse_than(&self, index: usize, thresholds: &mut Thresholds) -> Vec<bool> {
        let better = &self.contenders[index];
        let mut influences = vec![0.0; self.bootstrap.resamples.get_bucket_count()];
        better.score.buckets.iter().for_each(|bucket| influences[bucket.index] = bucket.influence);
        let mut is_worse = |other: &Contender| {
            let gap = Some(other.score.value - better.score.value).filter(|&gap| gap > 0.0)?;
            let upper_margin = better.interval?.high - better.score.value;
            let lower_margin = other.score.value - other.interval?.low;
            let buckets = other.score.buckets.iter();
            let covariance: f64 =
                buckets.map(|bucket| bucket.influence * influences[bucket.index]).sum();
            let variances = better.score.influence_moments[0] * other.score.influence_moments[0];
            // Without a variance, the least favorable correlation is assumed.
            let correlation =
                if variances > MIN_VARIANCE_PRODUCT { covariance / variances.sqrt() } else { -1.0 };
            let squared_margin = upper_margin * upper_margin + lower_margin * lower_margin
                - 2.0 * correlation.min(MAX_CORRELATION) * upper_margin * lower_margin;
            let degrees_of_freedom =
                better.score.degrees_of_freedom.min(other.score.degrees_of_freedom);
            let [single, corrected] =
                thresholds.0.each_mut().map(|values| values.get_value(degrees_of_freedom));
            Some(gap * single > squared_margin.sqrt() * corrected)
        };
        self.contenders.iter().map(|other| is_worse(other) == Some(true)).collect()
    }
}

/// Below this, a variance is rounding error.
const MIN_VARIANCE_PRODUCT: f64 = 1e-32;
/// Keeps the margin between two identical forecasters above rounding error.
const MAX_CORRELATION: f64 = 1.0 - 1e-9;

/// Returns the central range of each contender's rank over the resamples. It reproduces published work, but
/// covers too seldom where scores are close.
pub fn compute_bootstrap_ranks(
    contenders: &[Contender],
    bootstrap: &Bootstrap,
) -> Vec<RankInterval> {
    let resamples = &bootstrap.resamples;
    let compute_draws = |contender: &Contender| {
        let [differences, weights] = contender.score.to_bucket_sums(resamples);
        Ratio::new(&differences, &weights).compute_draws(resamples)
    };
    let draws: Vec<Vec<f64>> = contenders.iter().map(compute_draws).collect();
    let find_ranks = |own_draws: &Vec<f64>| {
        let mut counts = vec![0.0; draws.len()];
        for (resample, &draw) in own_draws.iter().enumerate().filter(|(_, draw)| draw.is_finite()) {
            counts[draws.iter().filter(|other| other[resample] < draw).count()] += 1.0;
        }
        let total: f64 = counts.iter().sum();
        let find_quantile = |share: f64| {
            let mut cumulative_count = 0.0;
            let is_below = |count: &&f64| {
                cumulative_count += **count;
                cumulative_count < share * total
            };
            1 + counts.iter().take_while(is_below).count()
        };
        let [low, high] = [-0.5, 0.5].map(|side| find_quantile(0.5 + side * bootstrap.level));
        RankInterval { low, high }
    };
    draws.iter().map(find_ranks).collect()
}
