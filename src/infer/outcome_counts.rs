//! Sums outcomes and forecasts by key, to test whether that key identifies events.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    sort_keys::sort_integers,
};

/// Forecasts are summed as integers, so that the order of the rows cannot matter.
const FIXED_POINT_SCALE: f64 = 1e6;

/// Counts over one id's rows that have an outcome. A row with a missing key belongs to no group.
#[derive(Debug, Clone, Copy, Default)]
pub struct GroupCounts {
    pub row_count: u32,
    /// Twice the sum of the outcomes, so that a tie (0.5) is an integer.
    pub doubled_outcome_sum: u32,
}

impl GroupCounts {
    /// Whether its outcomes are other than all 1, all 0, or (as far as sums can tell) all ties.
    pub fn is_mixed(&self, has_ties: bool) -> bool {
        let is_tie = has_ties && self.doubled_outcome_sum == self.row_count;
        !(self.doubled_outcome_sum == 0 || self.doubled_outcome_sum == 2 * self.row_count || is_tie)
    }
}

pub struct OutcomeCounts {
    /// Indexed by key id.
    pub groups: Vec<GroupCounts>,
    pub has_ties: bool,
}

impl OutcomeCounts {
    pub fn new(keys: &Keys, outcome: &DictionaryColumn<f64>) -> Self {
        // Packs `row_count` in the high 32 bits and `doubled_outcome_sum` in the low 32: one addition per row.
        let pack = |y: &f64| if y.is_nan() { 0 } else { 1 << 32 | (y * 2.0) as u64 };
        let sums = keys.sum_by_id(&outcome.map(pack));
        let unpack = |sum: u64| GroupCounts {
            row_count: (sum >> 32) as u32,
            doubled_outcome_sum: sum as u32,
        };
        Self {
            groups: sums.into_iter().map(unpack).collect(),
            has_ties: outcome.get_values().contains(&0.5),
        }
    }

    pub fn count_groups(&self, predicate: impl Fn(&GroupCounts) -> bool) -> usize {
        self.groups.iter().filter(|group| group.row_count > 0 && predicate(group)).count()
    }

    /// Counts the rows in the groups that satisfy `predicate`.
    pub fn count_rows(&self, predicate: impl Fn(&GroupCounts) -> bool) -> usize {
        self.groups
            .iter()
            .filter(|group| predicate(group))
            .map(|group| group.row_count as usize)
            .sum()
    }

    pub fn count_mixed_groups(&self) -> usize {
        self.count_groups(|group| group.is_mixed(self.has_ties))
    }

    /// Returns the expected number of mixed groups if outcomes were assigned to rows at random.
    pub fn compute_expected_mixed_count(&self) -> f64 {
        let doubled_outcome_sum: f64 =
            self.groups.iter().map(|group| f64::from(group.doubled_outcome_sum)).sum();
        let rate = doubled_outcome_sum / (2 * self.count_rows(|_| true)).max(1) as f64;
        let mut sizes: Vec<u32> =
            self.groups.iter().map(|entry| entry.row_count).filter(|&entry| entry > 1).collect();
        sort_integers(&mut sizes);
        let compute_mixed_probability =
            |size: f64| 1.0 - libm::pow(rate, size) - libm::pow(1.0 - rate, size);
        sizes
            .chunk_by(|a, b| a == b)
            .map(|run| run.len() as f64 * compute_mixed_probability(run[0].into()))
            .sum()
    }

    /// Whether most rows are in groups that hold every side of an event, once or many times over:
    /// then the forecasts sum to the outcomes within each group, not merely on average.
    pub fn is_balanced(
        &self,
        keys: &Keys,
        forecast: &DictionaryColumn<f64>,
        outcome: &DictionaryColumn<f64>,
    ) -> bool {
        let could_be_balanced = |group: &GroupCounts| {
            group.doubled_outcome_sum >= 2 && group.doubled_outcome_sum <= group.row_count
        };
        let covers_most_rows =
            |row_count: usize| row_count > 0 && row_count * 5 >= self.count_rows(|_| true) * 4;
        if !covers_most_rows(self.count_rows(could_be_balanced)) {
            return false;
        }
        let to_fixed_point = |p: &f64, y: &f64| {
            if y.is_nan() { 0 } else { (p.clamp(0.0, 1.0) * FIXED_POINT_SCALE) as u64 }
        };
        let sums = keys.sum_by_id(&forecheck_table::formula::combine_columns(
            forecast,
            outcome,
            to_fixed_point,
        ));
        let is_group_balanced = |(group, sum): &(&GroupCounts, u64)| {
            let ratio =
                *sum as f64 / FIXED_POINT_SCALE / (f64::from(group.doubled_outcome_sum) / 2.0);
            could_be_balanced(group) && (0.93..=1.12).contains(&ratio)
        };
        covers_most_rows(
            self.groups
                .iter()
                .zip(sums)
                .filter(is_group_balanced)
                .map(|entry| entry.0.row_count as usize)
                .sum(),
        )
    }
}

/// Whether the rows of each id share one outcome. Returns at the first row that differs.
pub fn determines_outcome(keys: &Keys, outcome: &DictionaryColumn<f64>) -> bool {
    let mut first_outcomes = vec![None; keys.get_id_count()];
    iter_resolved_rows(keys, outcome).all(|(id, y)| *first_outcomes[id].get_or_insert(y) == y)
}

/// Whether all the rows that are not losses have one id. Returns at the second such id.
pub fn has_one_winning_id(keys: &Keys, outcome: &DictionaryColumn<f64>) -> bool {
    let mut winning_ids = iter_resolved_rows(keys, outcome).filter(|row| row.1 > 0.0);
    winning_ids.next().is_some_and(|(first_id, _)| winning_ids.all(|(id, _)| id == first_id))
}

/// The id and the outcome of each row that has both.
fn iter_resolved_rows(
    keys: &Keys,
    outcome: &DictionaryColumn<f64>,
) -> impl Iterator<Item = (usize, f64)> {
    let rows = keys.get_ids().iter().map(|&id| id as usize).zip(outcome.iter());
    rows.filter(|&(id, y)| !y.is_nan() && keys.get_identities()[id] != Keys::MISSING)
}
