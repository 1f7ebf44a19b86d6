//! Dictionary-encoded columns. Per-value work runs once per dictionary entry, not once per row.

mod code_table;
pub mod dictionary;
mod dictionary_builder;
pub mod histogram;
mod identities;
mod inline_cell;
mod keys;

use std::{ops::Range, rc::Rc};

pub use identities::{find_first_rows, make_hashes_distinct};
pub use keys::{Fingerprint, Keys, hash_number, hash_text, mix_hash};

use crate::{
    batches::{collect_in_batches, for_each_batch},
    sort_keys::{collect_sorted_distinct, sort_by_bits, to_ordered_bits},
};

/// One value per row. `values` may contain duplicates and entries that no row uses.
///
/// In a `DictionaryColumn<f64>`, NaN is a missing value. Cloning copies no rows.
#[derive(Debug)]
pub struct DictionaryColumn<T> {
    values: Rc<Vec<T>>,
    codes: Rc<Vec<u32>>,
}

impl<T> Clone for DictionaryColumn<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), codes: self.codes.clone() }
    }
}

impl<T> DictionaryColumn<T> {
    pub fn new(values: Vec<T>, codes: impl Into<Rc<Vec<u32>>>) -> Self {
        Self { values: Rc::new(values), codes: codes.into() }
    }

    pub fn from_constant(value: T, row_count: usize) -> Self {
        Self::new(vec![value], vec![0; row_count])
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    #[inline(always)]
    pub fn get_ref(&self, row: usize) -> &T {
        &self.values[self.codes[row] as usize]
    }

    pub fn get_values(&self) -> &[T] {
        &self.values
    }

    pub fn get_codes(&self) -> &Rc<Vec<u32>> {
        &self.codes
    }

    /// Calls `transform` once per entry of `values`, not per row.
    pub fn map<U>(&self, transform: impl FnMut(&T) -> U) -> DictionaryColumn<U> {
        DictionaryColumn::new(self.values.iter().map(transform).collect(), self.codes.clone())
    }

    /// Equivalent to `map`, for a hot path. Each use adds more wasm.
    #[inline]
    pub fn map_in_batches<U>(&self, transform: impl Fn(&T) -> U) -> DictionaryColumn<U> {
        let mut values = Vec::with_capacity(self.values.len());
        for_each_batch(self.values.len(), &mut |codes| {
            values.extend(self.values[codes].iter().map(&transform))
        });
        DictionaryColumn::new(values, self.codes.clone())
    }

    /// Returns a column that shares `values` and uses the given `codes`.
    pub fn with_codes(&self, codes: Rc<Vec<u32>>) -> Self {
        Self { values: self.values.clone(), codes }
    }

    /// The given rows, in the given order.
    pub fn take_rows(&self, rows: &[u32]) -> Self {
        self.with_codes(gather_codes(&self.codes, rows).into())
    }

    /// Equivalent to `take_rows` for each of `row_lists`. Each list must be ascending.
    pub fn take_row_lists(&self, row_lists: &[Vec<u32>]) -> Vec<Self> {
        gather_codes_per_list(&self.codes, row_lists)
            .into_iter()
            .map(|codes| self.with_codes(codes.into()))
            .collect()
    }

    /// How many rows use each entry of `values`.
    pub fn count_rows_per_value(&self) -> Vec<u32> {
        count_codes(&self.codes, self.values.len())
    }
}

// Not generic, so that there is one copy of each, compiled for speed.

#[inline(never)]
fn gather_codes(codes: &[u32], rows: &[u32]) -> Vec<u32> {
    let mut gathered = Vec::with_capacity(rows.len());
    for_each_batch(rows.len(), &mut |indices| {
        gathered.extend(rows[indices].iter().map(|&row| codes[row as usize]))
    });
    gathered
}

/// Copies each block of `codes` first: sequential reads are several times faster, and the
/// random reads from the copy then hit the CPU cache.
fn gather_codes_per_list(codes: &[u32], row_lists: &[Vec<u32>]) -> Vec<Vec<u32>> {
    const BLOCK_SIZE: usize = 1 << 16;
    const STRIDE: usize = 64;
    if row_lists.iter().map(Vec::len).sum::<usize>() < codes.len() / STRIDE {
        return row_lists.iter().map(|rows| gather_codes(codes, rows)).collect();
    }
    let mut gathered: Vec<Vec<u32>> =
        row_lists.iter().map(|rows| Vec::with_capacity(rows.len())).collect();
    for (block, block_start) in
        codes.chunks(BLOCK_SIZE).map(<[u32]>::to_vec).zip((0..).step_by(BLOCK_SIZE))
    {
        for (gathered, rows) in gathered.iter_mut().zip(row_lists) {
            let (remaining_rows, is_in_block) =
                (&rows[gathered.len()..], |&row: &u32| (row as usize) < block_start + BLOCK_SIZE);
            let upper_bound = STRIDE
                * remaining_rows.iter().step_by(STRIDE).take_while(|row| is_in_block(row)).count();
            let in_block_count = remaining_rows[..upper_bound.min(remaining_rows.len())]
                .partition_point(is_in_block);
            gathered.extend(
                remaining_rows[..in_block_count]
                    .iter()
                    .map(|&row| block[row as usize - block_start]),
            );
        }
    }
    gathered
}

/// Returns one code per pair of codes. Those of `second` are below `second_count`.
#[inline(never)]
pub fn combine_codes(first: &[u32], second: &[u32], second_count: u32) -> Vec<u32> {
    collect_in_batches(first.len(), |row| first[row] * second_count + second[row])
}

/// Counts the `codes` whose entry in `is_match` is true.
#[inline(never)]
pub fn count_matching_codes(codes: &[u32], is_match: &[bool]) -> usize {
    let counts = count_codes(codes, is_match.len());
    counts
        .iter()
        .zip(is_match)
        .map(|(&count, &is_match)| count as usize * usize::from(is_match))
        .sum()
}

/// Returns the indices of the `codes` whose entry in `is_match` is true.
#[inline(never)]
pub fn find_matching_codes(codes: &[u32], is_match: &[bool]) -> Vec<u32> {
    let mut matching_rows = Vec::new();
    for_each_batch(codes.len(), &mut |rows| {
        let pairs = (rows.start as u32..).zip(&codes[rows]);
        matching_rows.extend(pairs.filter(|pair| is_match[*pair.1 as usize]).map(|pair| pair.0));
    });
    matching_rows
}

#[inline(never)]
fn count_codes(codes: &[u32], value_count: usize) -> Vec<u32> {
    let mut counts = vec![0; value_count];
    for_each_batch(codes.len(), &mut |rows| {
        let counts = counts.as_mut_slice();
        let (blocks, remainder) = codes[rows].as_chunks::<8>();
        for block in blocks {
            // Files are mostly sorted by their keys, and repeated increments of one count wait for each other.
            if block.iter().fold(0, |bits, code| bits | code ^ block[0]) == 0 {
                counts[block[0] as usize] += block.len() as u32;
            } else {
                block.iter().for_each(|&code| counts[code as usize] += 1);
            }
        }
        remainder.iter().for_each(|&code| counts[code as usize] += 1);
    });
    counts
}

impl<T: Copy> DictionaryColumn<T> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        self.values[self.codes[row] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone + '_ {
        let values = self.values.as_slice();
        self.codes.iter().map(move |&code| values[code as usize])
    }

    #[inline]
    pub(crate) fn iter_range(
        &self,
        rows: Range<usize>,
    ) -> impl ExactSizeIterator<Item = T> + Clone + '_ {
        let values = self.values.as_slice();
        self.codes[rows].iter().map(move |&code| values[code as usize])
    }
}

impl DictionaryColumn<f64> {
    /// Returns 1 minus each value.
    #[inline(never)]
    pub fn to_complements(&self) -> Self {
        self.map_in_batches(|value| 1.0 - value)
    }

    /// Whether every entry, used or not, is a number from 0 to 1.
    #[inline(never)]
    pub fn has_only_probabilities(&self) -> bool {
        let is_probability = |value: &f64| (*value >= 0.0) & (*value <= 1.0);
        // No early exit within a chunk, so that the loop is vectorized.
        self.values
            .chunks(256)
            .all(|chunk| chunk.iter().fold(true, |all, value| all & is_probability(value)))
    }

    /// Returns the distinct numbers that rows use, ascending, and each row's index into them.
    /// The index of a missing number is one past the end.
    pub fn compute_ranks(&self) -> (Vec<f64>, DictionaryColumn<u32>) {
        let used_values =
            self.values.iter().zip(self.count_rows_per_value()).filter(|(_, rows)| *rows > 0);
        let distinct = collect_sorted_distinct(used_values.map(|(value, _)| *value));
        let find_rank = |value: &f64| {
            distinct.partition_point(|candidate| value.is_nan() || candidate < value) as u32
        };
        let ranks = self.map(find_rank);
        (distinct, ranks)
    }

    /// The same rows, with `values` in ascending order.
    pub fn with_sorted_values(&self) -> Self {
        let mut order: Vec<_> = self.values.iter().copied().map(to_ordered_bits).zip(0..).collect();
        sort_by_bits(&mut order);
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&(_, code), rank)| ranks[code as usize] = rank);
        let values = order.iter().map(|&(_, code)| self.values[code as usize]).collect();
        Self::new(values, gather_codes(&ranks, &self.codes))
    }
}

impl<T> From<Vec<T>> for DictionaryColumn<T> {
    fn from(values: Vec<T>) -> Self {
        let codes: Vec<u32> = (0..values.len() as u32).collect();
        Self::new(values, codes)
    }
}

impl<T> FromIterator<T> for DictionaryColumn<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn counts_and_matches_equal_a_plain_scan(runs in prop::collection::vec((0..4u32, 1..900usize), 0..20), is_match: [bool; 4]) {
            let codes: Vec<u32> = runs.into_iter().flat_map(|(code, length)| std::iter::repeat_n(code, length)).collect();
            let count_code = |code| codes.iter().filter(|&&other| other == code).count() as u32;
            prop_assert_eq!(count_codes(&codes, 4), [0, 1, 2, 3].map(count_code));
            let expected: Vec<u32> = (0..codes.len() as u32).filter(|&row| is_match[codes[row as usize] as usize]).collect();
            prop_assert_eq!(count_matching_codes(&codes, &is_match), expected.len());
            prop_assert_eq!(find_matching_codes(&codes, &is_match), expected);
        }

        #[test]
        fn has_only_probabilities_checks_every_entry(index in 0..600usize, value in prop::sample::select(vec![0.0, 1.0, -1e-9, 1.01, f64::NAN])) {
            let column: DictionaryColumn<f64> = (0..600).map(|other| if other == index { value } else { 0.5 }).collect();
            prop_assert_eq!(column.has_only_probabilities(), (0.0..=1.0).contains(&value));
        }
    }

    #[test]
    fn take_row_lists_matches_take_rows() {
        let column: DictionaryColumn<u32> = (0..200_000).rev().collect();
        let row_lists =
            [1, 3, 65_536, 999_999].map(|step| (7..200_000).step_by(step).collect::<Vec<u32>>());
        for (gathered, rows) in column.take_row_lists(&row_lists).iter().zip(&row_lists) {
            assert!(gathered.iter().eq(column.take_rows(rows).iter()));
        }
    }

    #[test]
    fn with_sorted_values_preserves_row_values() {
        let column = DictionaryColumn::new(vec![0.7, -2.0, 0.1, 0.7, 0.0], vec![3, 0, 2, 2, 1]);
        let sorted = column.with_sorted_values();
        assert_eq!(sorted.get_values(), [-2.0, 0.0, 0.1, 0.7, 0.7]);
        assert!(sorted.iter().eq(column.iter()));
    }

    #[test]
    fn compute_ranks_skips_unused_entries_and_ranks_missing_last() {
        let column = DictionaryColumn::new(vec![0.7, 0.1, f64::NAN, 0.4, 0.7], vec![0, 2, 3, 4]);
        let (distinct, ranks) = column.compute_ranks();
        assert_eq!(distinct, [0.4, 0.7]);
        assert_eq!(ranks.iter().collect::<Vec<_>>(), [1, 2, 0, 1]);
    }
}
