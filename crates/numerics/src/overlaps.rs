//! Finds the intervals of two lists that overlap.

use crate::{
    batches::for_each_batch,
    sort_keys::{collect_sorted_by_bits, to_ordered_bits},
};

/// The non-empty time `start..end` of one row. Only intervals of one `series` are compared.
#[derive(Debug, Clone, Copy)]
pub struct RowInterval {
    pub series: u64,
    pub start: f64,
    pub end: f64,
    pub row: u32,
}

/// Returns the rows of each interval of `first` and interval of `second` that overlap. Within a series of
/// `second`, no interval may end later and start earlier than another.
#[inline(never)]
pub fn find_overlapping_rows(first: &[RowInterval], second: &[RowInterval]) -> Vec<(u32, u32)> {
    let sort_intervals = |intervals: &[RowInterval], get_time: fn(&RowInterval) -> f64| {
        let by_time =
            collect_sorted_by_bits(intervals, |interval| to_ordered_bits(get_time(interval)));
        collect_sorted_by_bits(&by_time, |interval| interval.series)
    };
    let first = sort_intervals(first, |interval| interval.start);
    let second = sort_intervals(second, |interval| interval.end);
    let (mut pairs, mut remaining) = (Vec::new(), second.as_slice());
    for_each_batch(first.len(), &mut |indices| {
        for a in &first[indices] {
            while remaining.first().is_some_and(|b| (b.series, b.end) <= (a.series, a.start)) {
                remaining = &remaining[1..];
            }
            let overlapping =
                remaining.iter().take_while(|b| b.series == a.series && b.start < a.end);
            pairs.extend(overlapping.map(|b| (a.row, b.row)));
        }
    });
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn overlapping_rows_match_brute_force_search(
            first in prop::collection::vec((0..3u64, 0..20u8, 1..9u8), 0..40),
            second in prop::collection::vec((0..3u64, 0..20u8, Just(3u8)), 0..40),
        ) {
            let [first, second] = [first, second].map(|intervals| {
                let to_interval = |(row, (series, start, length)): (u32, (u64, u8, u8))| RowInterval { series, start: start.into(), end: (start + length).into(), row };
                (0..).zip(intervals).map(to_interval).collect::<Vec<_>>()
            });
            let all_pairs = first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
            let expected = all_pairs.filter(|(a, b)| a.series == b.series && a.start.max(b.start) < a.end.min(b.end));
            let mut pairs = find_overlapping_rows(&first, &second);
            pairs.sort();
            prop_assert_eq!(pairs, expected.map(|(a, b)| (a.row, b.row)).collect::<Vec<_>>());
        }
    }
}
