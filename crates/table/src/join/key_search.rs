//! Beam search for the combinations of candidate columns that match the most distinct values.

use std::{cmp::Reverse, rc::Rc};

use forecheck_numerics::{column::Keys, shared_sort::SharedSort};
use hashbrown::HashSet;

use super::{
    candidates::{CandidatePair, list_candidate_pairs},
    key::{JoinInputs, combine_identities},
};

const MAX_KEY_LENGTH: usize = 4;
/// The search reads evenly spaced rows: at most this many of the smaller table, and of the larger.
const MAX_SAMPLE_SIZES: [usize; 2] = [5_000, 200_000];
/// The beam narrows until one step of the search hashes about this many rows.
const ROW_BUDGET_PER_STEP: usize = 5_000_000;

pub struct ScoredKey {
    /// Ascending indices into `KeySearch::pairs`.
    pub pair_indices: Vec<usize>,
    /// Distinct key values in both tables' samples.
    pub matched_count: usize,
    /// Whether too few values match to rule out chance.
    is_sparse: bool,
}

pub struct KeySearch {
    pub pairs: Vec<CandidatePair>,
    /// The side and the sampled rows of the smaller table, then of the larger.
    samples: [(usize, Vec<usize>); 2],
    /// The fraction of the larger table's rows in its sample is 1 ÷ this.
    larger_stride: usize,
}

impl KeySearch {
    pub fn new(inputs: &JoinInputs) -> Self {
        let smaller_side = usize::from(inputs.tables[1].len() < inputs.tables[0].len());
        let sides = [smaller_side, 1 - smaller_side];
        let row_counts = sides.map(|side| inputs.tables[side].len());
        let strides =
            [0, 1].map(|index| row_counts[index].div_ceil(MAX_SAMPLE_SIZES[index]).max(1));
        let samples = [0, 1]
            .map(|index| (sides[index], (0..row_counts[index]).step_by(strides[index]).collect()));
        Self { pairs: list_candidate_pairs(inputs), samples, larger_stride: strides[1] }
    }

    /// Returns the keys that the search tried, best first. Of keys that match equally, the longer is safer.
    pub fn rank_keys(&self) -> Vec<ScoredKey> {
        let rows_per_key = self.samples[0].1.len() + self.samples[1].1.len();
        let beam_width =
            (ROW_BUDGET_PER_STEP / (rows_per_key * self.pairs.len()).max(1)).clamp(2, 24);
        let (mut ranked, mut beam) = (Vec::new(), vec![Vec::new()]);
        for _ in 0..MAX_KEY_LENGTH {
            let mut seen = HashSet::new();
            let extensions = beam.iter().flat_map(|key| {
                (0..self.pairs.len()).filter_map(|index| self.extend_key(key, index))
            });
            let mut scored: Vec<ScoredKey> = extensions
                .filter(|key| seen.insert(key.clone()))
                .map(|key| self.score_key(key))
                .collect();
            scored.retain(|key| key.matched_count > 0);
            scored.sort_shared_by_key(|key| self.compute_rank(key));
            beam = scored.iter().take(beam_width).map(|key| key.pair_indices.clone()).collect();
            ranked.extend(scored.into_iter().filter(|key| !key.is_sparse));
        }
        ranked.sort_shared_by_key(|key| self.compute_rank(key));
        ranked
    }

    /// Lower is better. A lone number with two names may be two unrelated row counters, so it counts for half.
    fn compute_rank(&self, key: &ScoredKey) -> (Reverse<usize>, Reverse<usize>, usize) {
        let is_lone_number =
            matches!(key.pair_indices[..], [index] if self.pairs[index][0].is_numeric);
        let score = key.matched_count * if is_lone_number { 1 } else { 2 };
        (Reverse(score), Reverse(key.pair_indices.len()), key.pair_indices.iter().sum())
    }

    /// Returns `None` if `key` already uses either side of the pair at `index`.
    pub fn extend_key(&self, key: &[usize], index: usize) -> Option<Vec<usize>> {
        let overlaps = |&other: &usize| {
            (0..2).any(|side| Rc::ptr_eq(&self.pairs[other][side], &self.pairs[index][side]))
        };
        let mut extended = (!key.iter().any(overlaps)).then(|| key.to_vec())?;
        extended.insert(key.partition_point(|&other| other < index), index);
        Some(extended)
    }

    fn score_key(&self, pair_indices: Vec<usize>) -> ScoredKey {
        let compute_identity = |side: usize, row: usize| {
            combine_identities(
                pair_indices.iter().map(|&index| self.pairs[index][side].identities.get(row)),
            )
        };
        let [(smaller_side, smaller_rows), (larger_side, larger_rows)] = &self.samples;
        let mut unmatched: HashSet<u64> =
            smaller_rows.iter().map(|&row| compute_identity(*smaller_side, row)).collect();
        unmatched.remove(&Keys::MISSING);
        let distinct_count = unmatched.len();
        larger_rows
            .iter()
            .for_each(|&row| _ = unmatched.remove(&compute_identity(*larger_side, row)));
        let matched_count = distinct_count - unmatched.len();
        let has_only_numbers = pair_indices.iter().all(|&index| self.pairs[index][0].is_numeric);
        let is_sparse = matched_count * self.larger_stride * if has_only_numbers { 20 } else { 50 }
            < distinct_count;
        ScoredKey { pair_indices, matched_count, is_sparse }
    }
}
