//! Operations on one 64-bit identity per row.

use hashbrown::HashMap;

use super::{Keys, mix_hash};
use crate::{
    batches::{collect_in_batches, for_each_batch},
    sort_keys::sort_indices_by_bits,
};

/// Returns the distinct `identities` in order of first appearance, and each item's index into them.
pub(super) fn encode_distinct(identities: &[u64]) -> (Vec<u64>, Vec<u32>) {
    let mut distinct = Vec::new();
    let mut index_by_identity = HashMap::<u64, u32>::new();
    let mut previous = None;
    let mut find_index = |identity| match previous {
        // Files are mostly sorted by their keys, so this saves most look-ups.
        Some((previous_identity, index)) if previous_identity == identity => index,
        _ => {
            let index = *index_by_identity.entry(identity).or_insert_with(|| {
                distinct.push(identity);
                distinct.len() as u32 - 1
            });
            previous = Some((identity, index));
            index
        }
    };
    let ids = collect_in_batches(identities.len(), |index| find_index(identities[index]));
    (distinct, ids)
}

/// For each row of both `tables`, returns the first row of the second table that has its identity.
/// `Keys::MISSING` matches nothing.
#[inline(never)]
pub fn find_first_rows(tables: [&[u64]; 2]) -> [Vec<Option<u32>>; 2] {
    let mut first_rows = HashMap::<u64, u32>::new();
    let find_rows = |identities: &[u64], find_row: &mut dyn FnMut(u64, u32) -> Option<u32>| {
        let mut previous = (Keys::MISSING, None);
        collect_in_batches(identities.len(), |row| {
            if identities[row] != previous.0 {
                let identity = Some(identities[row]).filter(|&identity| identity != Keys::MISSING);
                previous =
                    (identities[row], identity.and_then(|identity| find_row(identity, row as u32)));
            }
            previous.1
        })
    };
    let second_rows =
        find_rows(tables[1], &mut |identity, row| Some(*first_rows.entry(identity).or_insert(row)));
    [find_rows(tables[0], &mut |identity, _| first_rows.get(&identity).copied()), second_rows]
}

/// Mixes into each hash the number of earlier ones that equal it. The set of results is independent of order.
#[inline(never)]
pub fn make_hashes_distinct(mut hashes: Vec<u64>) -> Vec<u64> {
    let sorted = sort_indices_by_bits(hashes.len(), &|row| hashes[row]);
    let mut occurrence = 0;
    for_each_batch(sorted.len(), &mut |ranks| {
        for rank in ranks {
            let (hash, row) = sorted[rank];
            occurrence = if rank > 0 && sorted[rank - 1].0 == hash { occurrence + 1 } else { 0 };
            hashes[row as usize] = mix_hash(hash, occurrence);
        }
    });
    hashes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn first_rows_match_linear_search(left in prop::collection::vec(0..6u64, 0..30), right in prop::collection::vec(0..5u64, 0..30)) {
            let find_row = |identity: &u64| right.iter().position(|other| other == identity && *other != Keys::MISSING).map(|row| row as u32);
            let expected = [&left, &right].map(|table| table.iter().map(find_row).collect::<Vec<_>>());
            prop_assert_eq!(find_first_rows([&left, &right]), expected);
        }

        #[test]
        fn distinct_hashes_mix_in_the_occurrence_count(hashes in prop::collection::vec(0..9u64, 0..80)) {
            let count_earlier = |row: usize| hashes[..row].iter().filter(|&&hash| hash == hashes[row]).count() as u64;
            let expected: Vec<_> = (0..hashes.len()).map(|row| mix_hash(hashes[row], count_earlier(row))).collect();
            prop_assert_eq!(make_hashes_distinct(hashes), expected);
        }
    }
}
