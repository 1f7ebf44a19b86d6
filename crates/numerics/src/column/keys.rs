//! Group keys: ids for rows with equal values in one or more columns.

use std::rc::Rc;

use super::{DictionaryColumn, identities::encode_distinct};
use crate::batches::{collect_in_batches, for_each_batch};

/// Rows share an id exactly when they share a value. Some ids may have no rows.
///
/// Ids follow the file's order. Each id also has an *identity*, a hash of its value, which is the
/// same on every platform and in any row order.
#[derive(Debug, Clone)]
pub struct Keys(DictionaryColumn<u64>);

/// The hashes of a group's values, folded in two ways that ignore their order.
#[derive(Clone, Copy, Default)]
pub struct Fingerprint {
    pub row_count: usize,
    pub sum: u64,
    /// 0 if each value occurs an even number of times.
    pub parity: u64,
}

impl DictionaryColumn<f64> {
    /// Applies `hash_number` to each value.
    pub fn to_hashes(&self) -> DictionaryColumn<u64> {
        self.map_in_batches(|&value| hash_number(value))
    }

    /// The bits of each value, with −0 as 0.
    pub fn to_bits(&self) -> DictionaryColumn<u64> {
        self.map_in_batches(|value| (value + 0.0).to_bits())
    }
}

impl DictionaryColumn<u64> {
    pub fn to_rows(&self) -> Vec<u64> {
        collect_in_batches(self.len(), |row| self.get(row))
    }

    /// Folds each row's value into its entry of `hashes`.
    pub fn mix_into(&self, hashes: &mut [u64]) {
        for_each_batch(self.len(), &mut |rows| {
            let pairs = hashes[rows.clone()].iter_mut().zip(self.iter_range(rows));
            pairs.for_each(|(hash, value)| *hash = mix_hash(*hash, value));
        });
    }
}

impl Keys {
    /// The identity of a blank cell, and of a combination that includes one.
    pub const MISSING: u64 = 0;

    /// Merges entries that have the same identity.
    pub fn new(identities: DictionaryColumn<u64>) -> Self {
        let (distinct, ids) = encode_distinct(identities.get_values());
        if distinct.len() == ids.len() {
            return Self(identities);
        }
        Self(DictionaryColumn::new(distinct, super::gather_codes(&ids, identities.get_codes())))
    }

    /// Gives each row its own id. No two of `identities` may be equal.
    pub fn from_distinct(identities: Vec<u64>) -> Self {
        Self(identities.into())
    }

    pub fn from_numbers(numbers: &DictionaryColumn<f64>) -> Self {
        Self::new(numbers.to_hashes())
    }

    /// Returns the composite key: rows share an id if they are equal in both `self` and `other`.
    pub fn combine_with(&self, other: &Self) -> Self {
        self.combine_identities(other, 1)
    }

    /// Like `combine_with`, but a blank is a value. The result is missing only where both are.
    pub fn combine_keeping_blanks(&self, other: &Self) -> Self {
        self.combine_identities(other, 2)
    }

    /// A row's result is missing if `min_blank_count` of its two keys are.
    #[inline(never)]
    fn combine_identities(&self, other: &Self, min_blank_count: u8) -> Self {
        let combine_row = |row: usize| {
            let (first, second) = (self.0.get(row), other.0.get(row));
            let blank_count = u8::from(first == Self::MISSING) + u8::from(second == Self::MISSING);
            if blank_count >= min_blank_count { Self::MISSING } else { mix_hash(first, second) }
        };
        let pair_count = self.get_id_count().saturating_mul(other.get_id_count());
        if pair_count > self.0.len().saturating_mul(2) {
            let (distinct, ids) = encode_distinct(&collect_in_batches(self.0.len(), combine_row));
            return Self(DictionaryColumn::new(distinct, ids));
        }
        // There are few enough pairs of ids to index an array, which is faster than a hash table.
        let (mut identities, mut missing_id) = (Vec::new(), None);
        let mut ids_by_pair = vec![u32::MAX; pair_count];
        let (first_ids, second_ids) = (self.get_ids().as_slice(), other.get_ids().as_slice());
        let ids = collect_in_batches(self.0.len(), |row| {
            let pair = first_ids[row] as usize * other.get_id_count() + second_ids[row] as usize;
            if ids_by_pair[pair] == u32::MAX {
                let (identity, next_id) = (combine_row(row), identities.len() as u32);
                let id = match identity {
                    Self::MISSING => *missing_id.get_or_insert(next_id),
                    _ => next_id,
                };
                identities.extend((id == next_id).then_some(identity));
                ids_by_pair[pair] = id;
            }
            ids_by_pair[pair]
        });
        Self(DictionaryColumn::new(identities, ids))
    }

    /// The number of ids that have rows.
    pub fn count_used_ids(&self) -> usize {
        self.count_rows_per_id().iter().filter(|&&row_count| row_count > 0).count()
    }

    pub fn get_row_identity(&self, row: usize) -> u64 {
        self.0.get(row)
    }

    /// One id per row, each below `get_id_count()`.
    #[inline(always)]
    pub fn get_ids(&self) -> &Rc<Vec<u32>> {
        self.0.get_codes()
    }

    pub fn get_id_count(&self) -> usize {
        self.0.get_values().len()
    }

    pub fn get_identities(&self) -> &[u64] {
        self.0.get_values()
    }

    /// Returns the row count of each id.
    pub fn count_rows_per_id(&self) -> Vec<u32> {
        self.0.count_rows_per_value()
    }

    /// Folds each row's value into its id's total, from `initial`.
    #[inline]
    fn fold_by_id<T: Copy, V: Copy>(
        &self,
        initial: T,
        values: &DictionaryColumn<V>,
        fold: impl Fn(T, V) -> T,
    ) -> Vec<T> {
        let mut totals = vec![initial; self.get_id_count()];
        for_each_batch(values.len(), &mut |rows| {
            let (totals, ids) = (totals.as_mut_slice(), &self.get_ids()[rows.clone()]);
            // Files are mostly sorted by their keys, so a run's total stays in registers.
            let (mut current, mut total) = (ids[0], totals[ids[0] as usize]);
            for (&id, value) in ids.iter().zip(values.iter_range(rows)) {
                if id != current {
                    totals[current as usize] = total;
                    (current, total) = (id, totals[id as usize]);
                }
                total = fold(total, value);
            }
            totals[current as usize] = total;
        });
        totals
    }

    /// Returns each id's fingerprint of its `values`.
    pub fn compute_fingerprints(&self, values: &DictionaryColumn<f64>) -> Vec<Fingerprint> {
        self.fold_by_id(Fingerprint::default(), &values.to_hashes(), |fingerprint, hash| {
            Fingerprint {
                row_count: fingerprint.row_count + 1,
                sum: fingerprint.sum.wrapping_add(hash),
                parity: fingerprint.parity ^ hash,
            }
        })
    }

    /// Folds each row's identity into its entry of `hashes`.
    pub fn mix_into(&self, hashes: &mut [u64]) {
        self.0.mix_into(hashes);
    }

    /// Returns the minimum and maximum of `values` for each id, or `(MAX, MIN)` if it has none.
    pub fn compute_group_ranges(&self, values: &DictionaryColumn<f64>) -> Vec<(f64, f64)> {
        self.fold_by_id((f64::MAX, f64::MIN), values, |(min, max), value| {
            (if value < min { value } else { min }, if value > max { value } else { max })
        })
    }

    /// Like `sum_by_id`, but the missing key is summed too.
    #[inline(never)]
    pub fn sum_with_missing(&self, values: &DictionaryColumn<u64>) -> Vec<u64> {
        self.fold_by_id(0, values, |sum, value| sum + value)
    }

    /// Returns the sum of `values` for each id, and 0 for the missing key.
    pub fn sum_by_id(&self, values: &DictionaryColumn<u64>) -> Vec<u64> {
        let mut sums = self.sum_with_missing(values);
        if let Some(missing) =
            self.get_identities().iter().position(|&identity| identity == Self::MISSING)
        {
            sums[missing] = 0;
        }
        sums
    }

    /// Returns the maximum of `values` for each id, or NaN if it has none.
    pub fn compute_group_max(&self, values: &DictionaryColumn<f64>) -> Vec<f64> {
        // In wasm, `f64::max` is a call.
        let select_max = |current_max: f64, next: f64| {
            if next > current_max || current_max.is_nan() { next } else { current_max }
        };
        self.fold_by_id(f64::NAN, values, select_max)
    }

    pub fn take_rows(&self, rows: &[u32]) -> Self {
        Self(self.0.take_rows(rows))
    }
}

/// Folds `next` into a running hash, with SplitMix64's finaliser.
#[inline]
pub fn mix_hash(hash: u64, next: u64) -> u64 {
    let mut bits = (hash.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ next)
        .wrapping_add(0x2545_f491_4f6c_dd1d);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

pub fn hash_number(number: f64) -> u64 {
    // Adding zero turns −0 into 0.
    if number.is_nan() { Keys::MISSING } else { mix_hash(0, (number + 0.0).to_bits()) }
}

pub fn hash_text(text: &str) -> u64 {
    if text.is_empty() { Keys::MISSING } else { xxhash_rust::xxh3::xxh3_64(text.as_bytes()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn make_keys(numbers: &[f64]) -> Keys {
        Keys::from_numbers(&numbers.to_vec().into())
    }

    proptest! {
        #[test]
        fn combined_ids_follow_the_first_row_of_each_pair(rows in prop::collection::vec((0..5u64, 0..5u64), 1..40)) {
            let [first, second] = [|row: &(u64, u64)| row.0, |row: &(u64, u64)| row.1].map(|get_key| Keys::new(rows.iter().map(get_key).collect()));
            let combine_row = |&(a, b): &(u64, u64)| if a == Keys::MISSING || b == Keys::MISSING { Keys::MISSING } else { mix_hash(a, b) };
            let expected = Keys::new(rows.iter().map(combine_row).collect());
            let combined = first.combine_with(&second);
            prop_assert_eq!((combined.get_ids(), combined.get_identities()), (expected.get_ids(), expected.get_identities()));
        }
    }

    #[test]
    fn equal_values_have_same_id() {
        assert_eq!(**make_keys(&[3.0, 0.0, 3.0, -0.0]).get_ids(), [0, 1, 0, 1]);
    }

    #[test]
    fn combine_with_is_order_sensitive_and_propagates_missing() {
        let combined =
            make_keys(&[1.0, 2.0, 1.0, 1.0]).combine_with(&make_keys(&[2.0, 1.0, 2.0, f64::NAN]));
        assert_eq!(**combined.get_ids(), [0, 1, 0, 2]);
        assert_eq!(combined.get_identities()[2], Keys::MISSING);
    }
}
