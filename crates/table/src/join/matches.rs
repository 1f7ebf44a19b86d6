//! Matches each left row with a right row.

use forecheck_numerics::{batches::for_each_batch, column::find_first_rows};
use hashbrown::HashSet;

use super::key::{KeyColumnPair, compute_row_identities};
use crate::{Column, Table};

/// Right rows that share a key are represented by the first of them.
pub struct JoinMatches {
    /// The matching right row for each left row.
    pub matched_rows: Vec<Option<u32>>,
    /// Whether each right row has the key of a left row.
    pub is_used: Vec<bool>,
    /// `(row, first_row)` for each used right row whose key duplicates that of `first_row`.
    pub duplicates: Vec<(u32, u32)>,
    /// First rows whose duplicates differ from them in some column.
    pub conflicting_rows: HashSet<u32>,
}

impl JoinMatches {
    pub fn new(key: &[&KeyColumnPair], right: &Table) -> Self {
        let identities = [0, 1].map(|side| compute_row_identities(key, side));
        let [matched_rows, first_rows] = find_first_rows([&identities[0], &identities[1]]);
        let (mut is_used, mut duplicates) = (vec![false; right.len()], Vec::new());
        for_each_batch(matched_rows.len(), &mut |rows| {
            matched_rows[rows].iter().flatten().for_each(|&row| is_used[row as usize] = true)
        });
        for_each_batch(first_rows.len(), &mut |rows| {
            for row in rows {
                let is_used_duplicate =
                    |&first: &u32| first != row as u32 && is_used[first as usize];
                if let Some(first) = first_rows[row].filter(is_used_duplicate) {
                    duplicates.push((row as u32, first));
                    is_used[row] = true;
                }
            }
        });

        let mut matches =
            Self { matched_rows, is_used, duplicates, conflicting_rows: HashSet::new() };
        let is_key = |column: &&Column| {
            key.iter().any(|pair| pair.columns[1].get_name() == column.get_name())
        };
        let other_columns = right.columns.iter().filter(|column| !is_key(column));
        matches.conflicting_rows =
            other_columns.flat_map(|column| matches.list_conflicts(column)).collect();
        matches
    }

    pub fn count_matched_rows(&self) -> usize {
        self.matched_rows.iter().flatten().count()
    }

    /// The number of distinct key values that both tables have.
    pub fn count_matched_keys(&self) -> usize {
        self.is_used.iter().filter(|&&is_used| is_used).count() - self.duplicates.len()
    }

    /// The fraction of matched left rows that match several right rows that differ.
    pub fn compute_conflict_share(&self) -> f64 {
        let conflicts =
            self.matched_rows.iter().flatten().filter(|row| self.conflicting_rows.contains(*row));
        conflicts.count() as f64 / self.count_matched_rows().max(1) as f64
    }

    pub fn has_mostly_conflicts(&self) -> bool {
        self.compute_conflict_share() > 0.5
    }

    /// Returns the first rows whose duplicates differ from them in the right table's `column`.
    pub fn list_conflicts(&self, column: &Column) -> Vec<u32> {
        let mut conflicts = Vec::new();
        let mut is_reported =
            vec![false; if self.duplicates.is_empty() { 0 } else { self.is_used.len() }];
        for_each_batch(self.duplicates.len(), &mut |indices| {
            let ids = column.get_keys().get_ids().as_slice();
            for &(row, first) in &self.duplicates[indices] {
                if ids[row as usize] != ids[first as usize]
                    && !std::mem::replace(&mut is_reported[first as usize], true)
                {
                    conflicts.push(first);
                }
            }
        });
        conflicts
    }

    /// Gathers the right table's `column` in left row order. Cells are blank where duplicates conflict.
    pub fn gather_column(&self, column: &Column) -> Column {
        let mut codes: Vec<Option<u32>> = column.get_codes().iter().copied().map(Some).collect();
        self.list_conflicts(column).into_iter().for_each(|first| codes[first as usize] = None);
        column.gather_entries(self.matched_rows.iter().map(|&row| codes[row? as usize]))
    }
}
