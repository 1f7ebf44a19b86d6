//! Pairs rows: two forecasters' rows for one event, and an event's earliest and latest rows.

use forecheck_numerics::{
    batches::collect_in_batches,
    column::mix_hash,
    overlaps::{RowInterval, find_overlapping_rows},
    shared_sort::SharedSort,
    sort_keys::{collect_sorted_by_bits, pack_u32_pair, sort_by_bits},
};
use hashbrown::HashMap;

use super::{Forecasts, MatchedRows, Standing};

/// A question id and a side id, packed into one integer.
type EventKey = u64;

impl Forecasts {
    /// Returns the rows on which the forecasters at indices `a` and `b` can be compared.
    pub fn match_rows(&self, a: usize, b: usize) -> MatchedRows {
        if self.forecasters[a].rows.is_none() && self.forecasters[b].rows.is_none() {
            return MatchedRows::AllRows;
        }
        let rows = [a, b].map(|index| self.get_forecaster_rows(index));
        let mut is_second = vec![false; self.outcome.len()];
        rows[1].iter().for_each(|&row| is_second[row as usize] = true);
        let common_rows = rows[0].iter().filter(|&&row| is_second[row as usize]);
        let mut pairs: Vec<_> = common_rows.map(|&row| (row, row)).collect();
        if self.forecaster_keys.is_some() && pairs.is_empty() {
            pairs = match self.get_duration_standing() {
                Some(standing) => self.match_standing_rows(standing, &rows),
                None => self.match_rows_by_event([a, b], &rows),
            };
        }
        let pairs = collect_sorted_by_bits(&pairs, |&(a, b)| pack_u32_pair(a, b));
        let first = collect_in_batches(pairs.len(), |index| pairs[index].0);
        let second = collect_in_batches(pairs.len(), |index| pairs[index].1);
        MatchedRows::Rows { first, second }
    }

    /// Under duration weighting, returns how long the two forecasts of each match stood together, as a
    /// fraction of the longest such time.
    pub fn compute_overlaps(&self, matched_rows: &MatchedRows) -> Option<Vec<f64>> {
        let (standing, MatchedRows::Rows { first, second }) =
            (self.get_duration_standing()?, matched_rows)
        else {
            return None;
        };
        let mut max_overlap = 0.0f64;
        let overlaps = collect_in_batches(first.len(), |index| {
            let (a, b) = (first[index] as usize, second[index] as usize);
            let overlap = standing.end.get(a).min(standing.end.get(b))
                - standing.start.get(a).max(standing.start.get(b));
            max_overlap = max_overlap.max(overlap);
            overlap
        });
        Some(collect_in_batches(overlaps.len(), |index| overlaps[index] / max_overlap))
    }

    /// Where most events are forecast at several times: the rows at each one's earliest time, and
    /// at its latest, for each forecaster and side.
    pub fn split_by_lead_time(&self) -> Option<(Vec<u32>, Vec<u32>)> {
        let (questions, issued_at) = (self.questions.as_ref()?, &self.time.as_ref()?.issued_at);
        let series =
            super::rows::split_keys(questions, [self.side.as_ref(), self.forecaster_keys.as_ref()]);
        let spans = series.compute_group_ranges(issued_at);
        let multi_time_count = spans.iter().filter(|(first, last)| first < last).count();
        if multi_time_count <= spans.iter().filter(|(first, last)| first == last).count() {
            return None;
        }
        let select_rows_at = |get_endpoint: fn(&(f64, f64)) -> f64| {
            let rows = (0..).zip(series.get_ids().iter().zip(issued_at.iter()));
            rows.filter(|(_, (id, time))| get_endpoint(&spans[**id as usize]) == *time)
                .map(|entry| entry.0)
                .collect()
        };
        Some((select_rows_at(|span| span.0), select_rows_at(|span| span.1)))
    }

    pub fn get_forecaster_rows(&self, index: usize) -> Vec<u32> {
        let own_rows = self.forecasters[index].rows.clone();
        own_rows.unwrap_or_else(|| (0..self.outcome.len() as u32).collect())
    }

    fn get_issue_time(&self, row: u32) -> f64 {
        self.time.as_ref().map_or(0.0, |time| time.issued_at.get(row as usize))
    }

    fn get_event_key(&self, row: u32) -> EventKey {
        let get_id = |keys: &Option<forecheck_numerics::column::Keys>| {
            keys.as_ref().map_or(0, |keys| keys.get_ids()[row as usize])
        };
        pack_u32_pair(get_id(&self.questions), get_id(&self.side))
    }

    /// Matches every two forecasts of one event and outcome that stood at the same time.
    fn match_standing_rows(&self, standing: &Standing, rows: &[Vec<u32>; 2]) -> Vec<(u32, u32)> {
        let to_interval = |row: u32| RowInterval {
            // Question ids are below 2^30, which leaves the top bits for the outcome.
            series: self.get_event_key(row) | ((self.outcome.get(row as usize) * 2.0) as u64) << 62,
            start: standing.start.get(row as usize),
            end: standing.end.get(row as usize),
            row,
        };
        let [first, second] = rows
            .each_ref()
            .map(|rows| collect_in_batches(rows.len(), |index| to_interval(rows[index])));
        find_overlapping_rows(&first, &second)
    }

    /// Matched on event and time or, if times rarely match, on the last forecast of each event.
    fn match_rows_by_event(&self, indices: [usize; 2], rows: &[Vec<u32>; 2]) -> Vec<(u32, u32)> {
        let get_outcome_bits = |row: u32| self.outcome.get(row as usize).to_bits();
        let get_time_key =
            |row| mix_hash(mix_hash(0, self.get_issue_time(row).to_bits()), get_outcome_bits(row));
        let get_order_key = |position: usize, row: u32| {
            self.forecasters[indices[position]].forecast.get(row as usize).to_bits()
        };
        if self.questions.is_none() {
            // Without questions, a time identifies an event only if each forecaster has exactly one row at it.
            let mut counts = HashMap::<u64, u32>::new();
            rows.iter().flatten().for_each(|&row| {
                *counts.entry(self.get_issue_time(row).to_bits()).or_default() += 1
            });
            let is_single_pair =
                |row| self.time.is_some() && counts[&self.get_issue_time(row).to_bits()] == 2;
            return match_by_event_and_time(
                rows,
                &|row| is_single_pair(row).then_some(0),
                &get_time_key,
                &get_order_key,
            );
        }
        let same_time_pairs = match_by_event_and_time(
            rows,
            &|row| Some(self.get_event_key(row)),
            &get_time_key,
            &get_order_key,
        );
        // Without times, no row is the last.
        if self.time.is_none() || same_time_pairs.len() * 2 >= rows[0].len().min(rows[1].len()) {
            return same_time_pairs;
        }
        let last_rows = [0, 1].map(|position| {
            let mut last_rows = HashMap::<EventKey, u32>::new();
            let get_sort_key = |row| {
                (
                    self.get_issue_time(row).max(f64::MIN),
                    get_order_key(position, row),
                    get_outcome_bits(row),
                )
            };
            for &row in &rows[position] {
                let last = last_rows.entry(self.get_event_key(row)).or_insert(row);
                *last = if get_sort_key(row) > get_sort_key(*last) { row } else { *last };
            }
            last_rows
        });
        let count_shared_event_rows = |position: usize| {
            rows[position]
                .iter()
                .filter(|&&row| last_rows[1 - position].contains_key(&self.get_event_key(row)))
                .count()
        };
        if same_time_pairs.len() * 2 >= count_shared_event_rows(0).min(count_shared_event_rows(1)) {
            return same_time_pairs;
        }
        let pairs =
            last_rows[0].iter().filter_map(|(event, &row)| Some((row, *last_rows[1].get(event)?)));
        pairs
            .filter(|&(first, second)| get_outcome_bits(first) == get_outcome_bits(second))
            .collect()
    }
}

/// Pairs the rows of each event and time key that both forecasters have equally often, by `get_order_key`.
fn match_by_event_and_time(
    rows: &[Vec<u32>; 2],
    get_event_key: &dyn Fn(u32) -> Option<EventKey>,
    get_time_key: &dyn Fn(u32) -> u64,
    get_order_key: &dyn Fn(usize, u32) -> u64,
) -> Vec<(u32, u32)> {
    // Row indices are below 2^31, so the top bit identifies the forecaster.
    const SECOND_FORECASTER_BIT: u32 = 1 << 31;
    let mut entries = Vec::with_capacity(rows[0].len() + rows[1].len());
    for (rows, forecaster_bit) in rows.iter().zip([0, SECOND_FORECASTER_BIT]) {
        entries.extend(
            rows.iter().filter_map(|&row| Some((get_event_key(row)?, row | forecaster_bit))),
        );
    }
    sort_by_bits(&mut entries);
    let time_groups = entries.chunk_by_mut(|a, b| a.0 == b.0).flat_map(|event| {
        event
            .iter_mut()
            .for_each(|(key, entry)| *key = get_time_key(*entry % SECOND_FORECASTER_BIT));
        sort_by_bits(event);
        event.chunk_by_mut(|a, b| a.0 == b.0)
    });
    let mut pairs = Vec::new();
    for time_group in time_groups {
        if let [(_, a), (_, b)] = *time_group {
            pairs.extend(
                ((a ^ b) >= SECOND_FORECASTER_BIT)
                    .then(|| (a.min(b), a.max(b) - SECOND_FORECASTER_BIT)),
            );
        } else if 2 * time_group.iter().filter(|(_, row)| *row < SECOND_FORECASTER_BIT).count()
            == time_group.len()
        {
            time_group.sort_shared_by_key(|&(_, entry)| {
                let (position, row) =
                    (entry / SECOND_FORECASTER_BIT, entry % SECOND_FORECASTER_BIT);
                (position, get_order_key(position as usize, row), row)
            });
            let (first, second) = time_group.split_at(time_group.len() / 2);
            pairs.extend(first.iter().zip(second).map(|(a, b)| (a.1, b.1 - SECOND_FORECASTER_BIT)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn matching_agrees_with_brute_force_search(
            table in prop::collection::vec((any::<bool>(), prop::option::of(0..4u64), 0..3u64, 0..3u64), 0..60),
        ) {
            let get_record = |row: u32| table[row as usize];
            let rows = [false, true].map(|is_second| (0..table.len() as u32).filter(|&row| get_record(row).0 == is_second).collect::<Vec<_>>());
            let mut expected = Vec::new();
            for (event, time_key) in (0..4).flat_map(|event| (0..3).map(move |time_key| (Some(event), time_key))) {
                let [first, second] = rows.clone().map(|mut rows| {
                    rows.retain(|&row| (get_record(row).1, get_record(row).2) == (event, time_key));
                    rows.sort_by_key(|&row| get_record(row).3);
                    rows
                });
                if first.len() == second.len() {
                    expected.extend(first.into_iter().zip(second));
                }
            }
            prop_assert_eq!(match_by_event_and_time(&rows, &|row| get_record(row).1, &|row| get_record(row).2, &|_, row| get_record(row).3), expected);
        }
    }
}
