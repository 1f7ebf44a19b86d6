//! Groups a forecaster's rows into sets: the probabilities of all categories of one question at one time.

use forecheck_numerics::{
    batches::for_each_batch,
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
    sort_keys::{collect_sorted_by_bits, pack_u32_pair, sort_by_bits},
};

use crate::select::Forecasts;

/// The range of a complete set's sum of probabilities, with a tolerance for rounding error.
const MIN_SUM: f64 = 0.9 - 1e-6;
const MAX_SUM: f64 = 1.1 + 1e-6;
/// Probabilities are summed as integers, so that the order of the rows cannot matter.
const FIXED_POINT_SCALE: f64 = 1e12;

/// One forecaster's sets.
#[derive(Debug, Clone, Default)]
pub struct ForecastSets {
    /// The rows of the complete sets, one set after another.
    rows: Vec<u32>,
    /// The exclusive end of each complete set in `rows`.
    end_indices: Vec<u32>,
    /// The first row of each set that cannot be scored, and the reason.
    pub incomplete: Vec<(u32, SetDefect)>,
    pub incomplete_row_count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SetDefect {
    /// The probabilities do not sum to about 1.
    Sum,
    /// No category happened, or several did.
    WinnerCount,
}

impl ForecastSets {
    /// Yields the rows of each complete set.
    pub fn iter_sets(&self) -> impl Iterator<Item = &[u32]> {
        let mut start = 0;
        self.end_indices
            .iter()
            .map(move |&end| &self.rows[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    pub fn count_complete_sets(&self) -> usize {
        self.end_indices.len()
    }

    pub fn count_complete_rows(&self) -> usize {
        self.rows.len()
    }

    /// Sorts each set by category. Unnamed categories are sorted by value, so that row order cannot matter.
    pub(super) fn sort_rows(
        &mut self,
        category_indices: &DictionaryColumn<u32>,
        forecast: &DictionaryColumn<f64>,
        outcome: &DictionaryColumn<f64>,
    ) {
        // Least significant first, because the sort is stable.
        let sort_keys: [&dyn Fn(usize) -> u64; 3] =
            [&|row| outcome.get(row).to_bits(), &|row| forecast.get(row).to_bits(), &|row| {
                category_indices.get(row).into()
            }];
        let (mut start, mut entries) = (0, Vec::new());
        for_each_batch(self.end_indices.len(), &mut |sets| {
            for &end in &self.end_indices[sets] {
                let rows =
                    &mut self.rows[std::mem::replace(&mut start, end as usize)..end as usize];
                entries.clear();
                entries.extend(rows.iter().map(|&row| (0, row)));
                for get_key in sort_keys {
                    entries.iter_mut().for_each(|(key, row)| *key = get_key(*row as usize));
                    sort_by_bits(&mut entries);
                }
                rows.iter_mut().zip(&entries).for_each(|(row, entry)| *row = entry.1);
            }
        });
    }
}

#[inline(never)]
pub fn build_sets(forecasts: &Forecasts, questions: &Keys) -> Vec<ForecastSets> {
    let time_ranks = forecasts.time.as_ref().map(|time| time.issued_at.compute_ranks().1);
    let get_time_rank = |row: u32| time_ranks.as_ref().map_or(0, |ranks| ranks.get(row as usize));
    let get_question = |row: u32| questions.get_ids()[row as usize];
    let mut side_counts = vec![0; forecasts.side.as_ref().map_or(0, Keys::get_id_count)];
    let build_forecaster_sets = |index: usize| {
        let rows = collect_sorted_by_bits(&forecasts.get_forecaster_rows(index), |&row| {
            pack_u32_pair(get_question(row), get_time_rank(row))
        });
        let mut builder = SetBuilder {
            forecasts,
            forecast: &forecasts.forecasters[index].forecast,
            side_counts: &mut side_counts,
            sets: ForecastSets::default(),
        };
        for question_rows in rows.chunk_by(|&a, &b| get_question(a) == get_question(b)) {
            // One row per category is one forecast, even if the rows were recorded at different times.
            if builder.find_defect(question_rows).is_none() && !builder.has_repeats(question_rows) {
                builder.add_set(question_rows);
                continue;
            }
            for time_rows in question_rows.chunk_by(|&a, &b| get_time_rank(a) == get_time_rank(b)) {
                builder.add_sets(time_rows);
            }
        }
        builder.sets
    };
    (0..forecasts.forecasters.len()).map(build_forecaster_sets).collect()
}

struct SetBuilder<'a> {
    forecasts: &'a Forecasts,
    forecast: &'a DictionaryColumn<f64>,
    /// Scratch space, indexed by side id. All zeros between calls.
    side_counts: &'a mut [u32],
    sets: ForecastSets,
}

impl SetBuilder<'_> {
    /// Adds `rows` of one question and time, in file order, as one set or as several repeated ones.
    fn add_sets(&mut self, rows: &[u32]) {
        if !self.has_repeats(rows) {
            return self.add_set(rows);
        }
        let source = &self.forecasts.source;
        let is_same_line =
            |&a: &u32, &b: &u32| source.get_line_number(a) == source.get_line_number(b);
        if rows.array_windows().any(|[a, b]| is_same_line(a, b)) {
            return rows.chunk_by(is_same_line).for_each(|line_rows| self.add_set(line_rows));
        }
        // Only the file's order tells the repeats apart: the nth rows of the sides go together.
        let mut numbered_rows: Vec<(u32, u32)> =
            self.number_occurrences(rows).into_iter().zip(rows.iter().copied()).collect();
        numbered_rows.sort_shared();
        for repeat in numbered_rows.chunk_by(|a, b| a.0 == b.0) {
            self.add_set(&repeat.iter().map(|&(_, row)| row).collect::<Vec<_>>());
        }
    }

    fn add_set(&mut self, rows: &[u32]) {
        if let Some(defect) = self.find_defect(rows) {
            self.sets.incomplete.push((rows[0], defect));
            self.sets.incomplete_row_count += rows.len();
        } else {
            self.sets.rows.extend(rows);
            self.sets.end_indices.push(self.sets.rows.len() as u32);
        }
    }

    fn find_defect(&self, rows: &[u32]) -> Option<SetDefect> {
        let to_fixed_point =
            |&row: &u32| (self.forecast.get(row as usize) * FIXED_POINT_SCALE) as u64;
        let sum =
            rows.iter().map(to_fixed_point).fold(0, u64::saturating_add) as f64 / FIXED_POINT_SCALE;
        // A lone row is an uncontested question only at 100%. Otherwise only the likely winners would count.
        let min_sum = if rows.len() == 1 { 1.0 } else { MIN_SUM };
        if !(min_sum..=MAX_SUM).contains(&sum) {
            return Some(SetDefect::Sum);
        }
        let outcomes = rows.iter().map(|&row| self.forecasts.outcome.get(row as usize));
        let has_one_winner = outcomes.filter(|&outcome| outcome != 0.0).eq([1.0]);
        (!has_one_winner).then_some(SetDefect::WinnerCount)
    }

    fn has_repeats(&mut self, rows: &[u32]) -> bool {
        self.number_occurrences(rows).contains(&2)
    }

    /// Returns, for each row, how many rows up to and including it have its side. Empty without sides.
    fn number_occurrences(&mut self, rows: &[u32]) -> Vec<u32> {
        let Some(side) = &self.forecasts.side else { return Vec::new() };
        let side_ids = rows.iter().map(|&row| side.get_ids()[row as usize] as usize);
        let count_side = |id: usize| {
            self.side_counts[id] += 1;
            self.side_counts[id]
        };
        let occurrences = side_ids.clone().map(count_side).collect();
        side_ids.for_each(|id| self.side_counts[id] = 0);
        occurrences
    }
}
