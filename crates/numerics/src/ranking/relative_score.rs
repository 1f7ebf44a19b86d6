//! One forecaster's relative score, as a ratio of sums over the buckets in which it has questions.

use super::reproducible_sum::WeightedSum;
use crate::stats::{Interval, Resamples, distributions::compute_t_critical_value};

#[derive(Debug, Clone)]
pub struct RelativeScore {
    /// NaN if `question_count` is 0.
    pub value: f64,
    /// The number of questions that another forecaster also answered.
    pub question_count: usize,
    /// Of the variance, by Satterthwaite's approximation. At least 1.
    pub degrees_of_freedom: usize,
    /// Ascending by index.
    pub(super) buckets: Vec<BucketSum>,
    /// The sums of the second and third powers of `BucketSum::influence`.
    pub(super) influence_moments: [f64; 2],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BucketSum {
    pub index: usize,
    difference: f64,
    weight: f64,
    /// The score less the score without this bucket.
    pub influence: f64,
}

/// Accumulates one score at a time, in time proportional to its questions.
pub(super) struct ScoreBuilder {
    sums: Vec<WeightedSum>,
    /// One bit per bucket.
    used_buckets: Vec<u64>,
    question_count: usize,
}

impl ScoreBuilder {
    pub fn new(resamples: &Resamples) -> Self {
        let bucket_count = resamples.get_bucket_count();
        Self {
            sums: vec![WeightedSum::default(); bucket_count],
            used_buckets: vec![0; bucket_count.div_ceil(64)],
            question_count: 0,
        }
    }

    #[inline]
    pub fn add_question(&mut self, bucket_index: usize, difference: f64, weight: f64) {
        self.sums[bucket_index].add_value(difference, weight);
        self.used_buckets[bucket_index / 64] |= 1 << (bucket_index % 64);
        self.question_count += 1;
    }

    /// Returns the score of the questions added since the last call.
    pub fn take_score(&mut self) -> RelativeScore {
        let question_count = std::mem::take(&mut self.question_count);
        let mut buckets = Vec::with_capacity(question_count.min(self.sums.len()));
        for (word_index, word) in self.used_buckets.iter_mut().enumerate() {
            while *word != 0 {
                let index = word_index * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                let sum = std::mem::take(&mut self.sums[index]);
                let [difference, weight] = [sum.numerator.get_total(), sum.denominator.get_total()];
                buckets.push(BucketSum { index, difference, weight, influence: 0.0 });
            }
        }
        RelativeScore::new(buckets, question_count)
    }
}

impl RelativeScore {
    fn new(mut buckets: Vec<BucketSum>, question_count: usize) -> Self {
        let (difference, weight) = buckets.iter().fold((0.0, 0.0), |totals, bucket| {
            (totals.0 + bucket.difference, totals.1 + bucket.weight)
        });
        let (value, count) = (difference / weight, buckets.len() as f64);
        let [mut squares, mut cubes, mut fourth_powers] = [0.0; 3];
        for bucket in &mut buckets {
            bucket.influence =
                (bucket.difference - value * bucket.weight) / (weight - bucket.weight);
            let square = bucket.influence * bucket.influence;
            squares += square;
            cubes += square * bucket.influence;
            fourth_powers += square * square;
        }
        let dispersion = fourth_powers / (squares * squares) - 1.0 / count;
        let degrees_of_freedom = (2.0 / dispersion.max(0.0)).max(2.0).min(count - 1.0).max(1.0);
        Self {
            value,
            question_count,
            degrees_of_freedom: degrees_of_freedom as usize,
            buckets,
            influence_moments: [squares, cubes],
        }
    }

    /// The number of buckets that hold any of its questions.
    pub fn get_bucket_count(&self) -> usize {
        self.buckets.len()
    }

    /// Returns the numerator and the denominator of the score in every bucket of `resamples`.
    pub fn to_bucket_sums(&self, resamples: &Resamples) -> [Vec<f64>; 2] {
        let [mut differences, mut weights] =
            [(); 2].map(|()| vec![0.0; resamples.get_bucket_count()]);
        for bucket in &self.buckets {
            (differences[bucket.index], weights[bucket.index]) = (bucket.difference, bucket.weight);
        }
        [differences, weights]
    }

    /// The jackknife t interval, extended on the side of the skew by the first Cornish–Fisher term. It needs
    /// no resamples. `None` if the buckets are too few or too alike to give a variance.
    #[inline(never)]
    pub fn compute_jackknife_interval(
        &self,
        critical_values: &mut CriticalValues,
    ) -> Option<Interval> {
        let ([squares, cubes], count) = (self.influence_moments, self.buckets.len() as f64);
        let standard_error = (squares * (count - 1.0) / count).sqrt();
        let critical_value = critical_values.get_value(self.degrees_of_freedom);
        let normal_value = critical_values.get_value(usize::MAX);
        let skew_shift =
            cubes / (squares * squares.sqrt()) * (2.0 * normal_value * normal_value + 1.0) / 6.0;
        Interval {
            low: self.value - standard_error * (critical_value - skew_shift.min(0.0)),
            high: self.value + standard_error * (critical_value + skew_shift.max(0.0)),
        }
        .into_non_degenerate()
    }
}

/// Memoizes the two-sided critical values of Student's t at one confidence level.
pub struct CriticalValues {
    level: f64,
    /// Indexed by degrees of freedom; 0 where not yet computed.
    values: Vec<f64>,
}

impl CriticalValues {
    /// Beyond this, the 95% critical value changes by under 1%.
    const MAX_DEGREES_OF_FREEDOM: usize = 200;

    pub fn new(level: f64) -> Self {
        Self { level, values: vec![0.0; Self::MAX_DEGREES_OF_FREEDOM + 1] }
    }

    pub fn get_value(&mut self, degrees_of_freedom: usize) -> f64 {
        let degrees_of_freedom = degrees_of_freedom.min(Self::MAX_DEGREES_OF_FREEDOM);
        let value = &mut self.values[degrees_of_freedom];
        if *value == 0.0 {
            *value = compute_t_critical_value(self.level, degrees_of_freedom as f64);
        }
        *value
    }
}
