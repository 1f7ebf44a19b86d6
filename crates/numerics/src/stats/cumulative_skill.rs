//! Cumulative skill over time: each point includes every row forecast up to that time.

use super::Sample;
use crate::column::DictionaryColumn;

const MAX_POINT_COUNT: usize = 300;
/// Terms are summed in fixed point with this scale, so that the sum is independent of row order.
const FIXED_POINT_SCALE: f64 = (1u64 << 32) as f64;

#[derive(Debug, Clone, Copy)]
pub struct CumulativeSkillPoint {
    pub time: f64,
    /// `None` while the reference has made no error.
    pub skill: Option<f64>,
    /// The mean reference forecast since the previous point.
    pub reference: f64,
    pub observed: f64,
}

/// Rows with no time are excluded. `base_rate` is the reference if `sample` has none.
pub fn compute_cumulative_skill(
    sample: &Sample,
    forecast_times: &DictionaryColumn<f64>,
    base_rate: f64,
) -> Vec<CumulativeSkillPoint> {
    let (times, time_ranks) = forecast_times.compute_ranks();
    let stride = times.len().div_ceil(MAX_POINT_COUNT).max(1);
    let mut period_sums = vec![[0u64; 5]; times.len().div_ceil(stride)];
    for (row, time_rank) in
        time_ranks.iter().enumerate().filter(|&(_, time_rank)| (time_rank as usize) < times.len())
    {
        let (p, y) = (sample.forecast.get(row), sample.outcome.get(row));
        let reference = sample.reference.as_ref().map_or(base_rate, |column| column.get(row));
        let weight = sample.weight.as_ref().map_or(1.0, |column| column.get(row));
        let terms = [1.0, reference, y, (p - y) * (p - y), (reference - y) * (reference - y)];
        let sums = &mut period_sums[time_rank as usize / stride];
        *sums =
            std::array::from_fn(|k| sums[k] + (weight * terms[k] * FIXED_POINT_SCALE + 0.5) as u64);
    }
    let mut cumulative_sums = [0.0; 5];
    let make_point = |(sums, times): ([u64; 5], &[f64])| {
        cumulative_sums = std::array::from_fn(|k| cumulative_sums[k] + sums[k] as f64);
        let [weight, _, outcome, error, reference_error] = cumulative_sums;
        CumulativeSkillPoint {
            time: times[times.len() - 1],
            skill: (reference_error > 0.0).then(|| 1.0 - error / reference_error),
            reference: sums[1] as f64 / sums[0] as f64,
            observed: outcome / weight,
        }
    };
    let period_sums = period_sums.into_iter().zip(times.chunks(stride));
    period_sums.filter(|(sums, _)| sums[0] > 0).map(make_point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::make_clustered_sample;

    #[test]
    fn each_point_includes_all_earlier_rows() {
        let sample = make_clustered_sample(&[(0.5, 0.0, 0), (0.75, 1.0, 1), (0.0, 1.0, 2)]);
        let points = compute_cumulative_skill(&sample, &vec![7.0, 3.0, f64::NAN].into(), 0.5);
        let actual: Vec<_> =
            points.iter().map(|point| (point.time, point.skill, point.observed)).collect();
        assert_eq!(actual, [(3.0, Some(0.75), 1.0), (7.0, Some(0.375), 0.5)]);
    }
}
