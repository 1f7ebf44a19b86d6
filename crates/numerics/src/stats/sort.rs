//! Sorting rows by forecast and outcome, which every statistic then shares.

use std::ops::Range;

use super::series::Run;
use crate::{
    batches::{collect_in_batches, for_each_batch},
    column::DictionaryColumn,
    sort_keys::{from_ordered_bits, sort_by_bits, to_ordered_bits},
};

/// Outcome classes: negative, tie and positive.
const CLASS_COUNT: usize = 3;
/// The outcome class is stored above these low bits of a payload. Row counts are below 2^30.
pub const PAYLOAD_BITS: u32 = 30;

/// Returns the runs of equal forecast and outcome, ascending, and each row's `payload` in that order.
pub fn sort_rows(
    forecast: &DictionaryColumn<f64>,
    outcome: &DictionaryColumn<f64>,
    payload: &DictionaryColumn<u32>,
) -> (Vec<Run>, Vec<u32>) {
    let class = outcome.map(|&outcome| (outcome * 2.0) as u8);
    if is_counting_sort_faster(forecast.get_values().len(), forecast.len()) {
        sort_by_counting(forecast, &class, payload)
    } else {
        sort_by_comparison(forecast, &class, payload)
    }
}

pub fn is_counting_sort_faster(value_count: usize, row_count: usize) -> bool {
    value_count <= row_count / 2
}

/// Counting sort: sorts only the distinct forecasts, then writes each row at its final index.
#[inline(never)]
fn sort_by_counting(
    forecast: &DictionaryColumn<f64>,
    class: &DictionaryColumn<u8>,
    payload: &DictionaryColumn<u32>,
) -> (Vec<Run>, Vec<u32>) {
    let iter_slots = |rows: Range<usize>| {
        let pairs = forecast.get_codes()[rows.clone()].iter().zip(class.iter_range(rows));
        pairs.map(|(&code, class)| code as usize * CLASS_COUNT + usize::from(class))
    };
    let mut offsets = vec![0u32; forecast.get_values().len() * CLASS_COUNT];
    for_each_batch(forecast.len(), &mut |rows| {
        let offsets = offsets.as_mut_slice();
        iter_slots(rows).for_each(|slot| offsets[slot] += 1);
    });

    let mut values: Vec<_> =
        forecast.get_values().iter().copied().map(to_ordered_bits).zip(0..).collect();
    sort_by_bits(&mut values);
    let (mut runs, mut run_count, mut end) = (vec![Run::new(0.0, 0, 0); offsets.len()], 0, 0);
    for equal_values in values.chunk_by(|a, b| a.0 == b.0) {
        for class in 0..CLASS_COUNT {
            let start = end;
            for &(_, code) in equal_values {
                end += std::mem::replace(&mut offsets[code as usize * CLASS_COUNT + class], end);
            }
            // An empty run is overwritten, which costs less than a branch that cannot be predicted.
            runs[run_count] = Run::new(from_ordered_bits(equal_values[0].0), class as u8, end);
            run_count += usize::from(end > start);
        }
    }
    runs.truncate(run_count);

    let mut sorted = vec![0; forecast.len()];
    for_each_batch(forecast.len(), &mut |rows| {
        let (sorted, offsets) = (sorted.as_mut_slice(), offsets.as_mut_slice());
        for (slot, payload) in iter_slots(rows.clone()).zip(payload.iter_range(rows)) {
            sorted[offsets[slot] as usize] = payload;
            offsets[slot] += 1;
        }
    });
    (runs, sorted)
}

#[inline(never)]
fn sort_by_comparison(
    forecast: &DictionaryColumn<f64>,
    class: &DictionaryColumn<u8>,
    payload: &DictionaryColumn<u32>,
) -> (Vec<Run>, Vec<u32>) {
    let mut rows = collect_in_batches(forecast.len(), |row| {
        (
            to_ordered_bits(forecast.get(row)),
            u32::from(class.get(row)) << PAYLOAD_BITS | payload.get(row),
        )
    });
    sort_by_bits(&mut rows);
    let (mut runs, mut end) = (Vec::with_capacity(rows.len()), 0);
    let mut levels = rows.chunk_by_mut(|a, b| a.0 == b.0);
    for_each_batch(forecast.len(), &mut |batch| {
        for tied in levels.by_ref().take(batch.len()) {
            let forecast = from_ordered_bits(tied[0].0);
            if let [(_, tagged_payload)] = *tied {
                end += 1;
                runs.push(Run::new(forecast, (tagged_payload >> PAYLOAD_BITS) as u8, end));
                continue;
            }
            tied.iter_mut().for_each(|(class, tagged_payload)| {
                *class = (*tagged_payload >> PAYLOAD_BITS).into()
            });
            sort_by_bits(tied);
            for run in tied.chunk_by(|a, b| a.0 == b.0) {
                end += run.len() as u32;
                runs.push(Run::new(forecast, run[0].0 as u8, end));
            }
        }
    });
    (runs, collect_in_batches(rows.len(), |index| rows[index].1 % (1 << PAYLOAD_BITS)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn both_sorts_match_standard_sort(rows in prop::collection::vec((0..7u32, 0..3u8), 1..200)) {
            let values = vec![0.5, -2.0, 0.0, 1e-300, -0.0, 0.5, 9.0, f64::NAN];
            let forecast = DictionaryColumn::new(values, rows.iter().map(|row| row.0).collect::<Vec<_>>());
            let class: DictionaryColumn<u8> = rows.iter().map(|row| row.1).collect();
            let get_sort_key = |row: usize| (forecast.get(row), f64::from(class.get(row)) / 2.0);
            let mut expected: Vec<_> = (0..rows.len()).map(get_sort_key).collect();
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let mut expected_runs = expected.clone();
            expected_runs.dedup();

            let row_indices = (0..rows.len() as u32).collect();
            for (runs, order) in [sort_by_counting(&forecast, &class, &row_indices), sort_by_comparison(&forecast, &class, &row_indices)] {
                prop_assert_eq!(&order.into_iter().map(|row| get_sort_key(row as usize)).collect::<Vec<_>>(), &expected);
                prop_assert_eq!(&runs.iter().map(|run| (run.forecast, run.get_outcome())).collect::<Vec<_>>(), &expected_runs);
                for run in runs {
                    prop_assert_eq!(expected.partition_point(|row| *row <= (run.forecast, run.get_outcome())), run.get_end_row());
                }
            }
        }
    }
}
