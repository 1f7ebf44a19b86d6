//! The units that are resampled: clusters, blocks of time, or single rows.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::sort::PAYLOAD_BITS;
use crate::{
    batches::for_each_batch,
    column::{DictionaryColumn, Keys, mix_hash},
    shared_sort::SharedSort,
    sort_keys::{sort_by_bits, sort_indices_by_bits},
};

/// Each row's unit. Unit ids are a seeded permutation that depends on the units' contents and not on
/// their row indices, so that reordering the rows changes no resample.
#[derive(Debug, Clone)]
pub struct Units {
    unit_ids: DictionaryColumn<u32>,
    /// Exclusive upper bound of the unit indices. A subset of the rows keeps its parent's ids.
    id_bound: usize,
    unit_count: usize,
    /// The number of low bits of an id that hold the row's bucket. The others hold the unit's index.
    bucket_bits: u32,
}

impl Units {
    #[inline(never)]
    pub fn from_keys(keys: &Keys, seed: u32) -> Self {
        let ids = keys.get_identities().iter().zip(keys.count_rows_per_id()).zip(0..);
        let used_keys =
            ids.filter(|((_, rows), _)| *rows > 0).map(|((&identity, _), id)| (identity, id));
        let mut used_keys: Vec<_> = used_keys.collect();
        sort_by_bits(&mut used_keys);
        let unit_ids = shuffle_unit_ids(&used_keys, keys.get_id_count(), seed);
        Self {
            unit_ids: DictionaryColumn::new(unit_ids, keys.get_ids().clone()),
            id_bound: used_keys.len(),
            unit_count: used_keys.len(),
            bucket_bits: 0,
        }
    }

    /// Every row is a unit. `row_hashes` covers all values of a row that a statistic reads, and
    /// `tie_break` orders rows with equal hashes.
    #[inline(never)]
    pub fn from_rows(row_hashes: Vec<u64>, tie_break: Option<&Keys>, seed: u32) -> Self {
        let mut rows = sort_indices_by_bits(row_hashes.len(), &|row| row_hashes[row]);
        drop(row_hashes);
        if let Some(keys) = tie_break {
            let get_identity = |&(_, row): &(u64, u32)| {
                [keys.get_identities()[keys.get_ids()[row as usize] as usize]]
            };
            rows.chunk_by_mut(|a, b| a.0 == b.0)
                .filter(|equal_rows| equal_rows.len() > 1)
                .for_each(|equal_rows| equal_rows.sort_shared_by_key(get_identity));
        }
        Self {
            unit_ids: shuffle_unit_ids(&rows, rows.len(), seed).into(),
            id_bound: rows.len(),
            unit_count: rows.len(),
            bucket_bits: 0,
        }
    }

    pub fn take_rows(&self, rows: &[u32]) -> Self {
        self.make_subset(self.unit_ids.take_rows(rows))
    }

    pub fn take_row_lists(&self, row_lists: &[Vec<u32>]) -> Vec<Self> {
        self.unit_ids
            .take_row_lists(row_lists)
            .into_iter()
            .map(|unit_ids| self.make_subset(unit_ids))
            .collect()
    }

    fn make_subset(&self, unit_ids: DictionaryColumn<u32>) -> Self {
        let unit_count = if self.has_single_row_units() {
            unit_ids.len()
        } else {
            let mut seen = vec![0u64; self.id_bound.div_ceil(64)];
            unit_ids
                .iter()
                .map(|id| self.to_unit_index(id))
                .for_each(|unit| seen[unit as usize / 64] |= 1 << (unit % 64));
            seen.iter().map(|word| word.count_ones() as usize).sum()
        };
        Self { unit_ids, unit_count, ..*self }
    }

    /// Each row's id, for `Resamples::get_bucket_index`. To identify its unit, use `to_unit_index`.
    pub fn get_unit_ids(&self) -> &DictionaryColumn<u32> {
        &self.unit_ids
    }

    /// Returns a number below `get_id_bound()` that all rows of one unit share.
    #[inline]
    pub fn to_unit_index(&self, id: u32) -> u32 {
        id >> self.bucket_bits
    }

    /// The number of bits that the ids can grow by, and remain a payload of `sort_rows`.
    pub(super) fn count_free_id_bits(&self) -> u32 {
        PAYLOAD_BITS - self.id_bound.next_power_of_two().ilog2()
    }

    pub(super) fn set_encoded_ids(&mut self, unit_ids: DictionaryColumn<u32>, bucket_bits: u32) {
        (self.unit_ids, self.bucket_bits) = (unit_ids, bucket_bits);
    }

    pub(super) fn get_bucket_bits(&self) -> u32 {
        self.bucket_bits
    }

    pub fn get_id_bound(&self) -> usize {
        self.id_bound
    }

    /// Returns the number of units that have rows.
    pub fn get_unit_count(&self) -> usize {
        self.unit_count
    }

    pub fn has_single_row_units(&self) -> bool {
        self.unit_count == self.unit_ids.len()
    }
}

/// Returns a random unit id for each key id. Assigning ids in sorted order instead would spread equal
/// rows evenly over the buckets, and underestimate their variance.
#[inline(never)]
fn shuffle_unit_ids(sorted: &[(u64, u32)], key_count: usize, seed: u32) -> Vec<u32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(mix_hash(seed.into(), u64::MAX));
    let (permutation, mut unit_ids) =
        (draw_permutation(sorted.len(), &mut rng), vec![0; key_count]);
    for_each_batch(sorted.len(), &mut |ranks| {
        let pairs = sorted[ranks.clone()].iter().zip(&permutation[ranks]);
        pairs.for_each(|(&(_, id), &unit_id)| unit_ids[id as usize] = unit_id);
    });
    unit_ids
}

/// Equivalent to one `shuffle` of `0..length`, in batches.
fn draw_permutation(length: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<u32> {
    // Below this index, `rand` takes several indices from one random number.
    const FIRST_BATCHED_INDEX: usize = 1 << 16;
    let mut permutation: Vec<u32> = (0..length as u32).collect();
    let start = length.min(FIRST_BATCHED_INDEX);
    permutation[..start].shuffle(rng);
    for_each_batch(length - start, &mut |indices| {
        _ = permutation[..start + indices.end].partial_shuffle(rng, indices.len());
    });
    permutation
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batched_permutation_equals_one_shuffle() {
        for length in [0, 9, 65_536, 65_537, 80_000] {
            let create_rng = || Xoshiro256PlusPlus::seed_from_u64(1);
            let mut expected: Vec<u32> = (0..length as u32).collect();
            expected.shuffle(&mut create_rng());
            assert_eq!(draw_permutation(length, &mut create_rng()), expected);
        }
    }

    #[test]
    fn unit_id_is_independent_of_row_order() {
        let make_units =
            |ids: [f64; 5]| Units::from_keys(&Keys::from_numbers(&ids.to_vec().into()), 1);
        let forward = make_units([7.0, 7.0, 8.0, 9.0, 5.0]);
        let mut backward: Vec<_> =
            make_units([5.0, 9.0, 8.0, 7.0, 7.0]).get_unit_ids().iter().collect();
        backward.reverse();
        assert_eq!(forward.get_unit_ids().iter().collect::<Vec<_>>(), backward);
        assert_eq!(
            (forward.get_unit_count(), forward.take_rows(&[0, 1, 4]).get_unit_count()),
            (4, 2)
        );
    }
}
