//! Partitions the forecasters into groups that share no question with one another.

use super::Field;

impl Field<'_> {
    /// Returns, for each forecaster, the lowest index in its connected component. A consensus links no one.
    #[inline(never)]
    pub fn find_group_roots(&self) -> Vec<usize> {
        const UNANSWERED: u32 = u32::MAX;
        let mut parents: Vec<usize> = (0..self.forecasters.len()).collect();
        let mut first_forecasters = vec![UNANSWERED; self.question_units.len()];
        for forecaster in 0..self.peer_count {
            let mut root = forecaster;
            self.for_each_loss(forecaster, |row| {
                let first = &mut first_forecasters[self.get_question(row.row) as usize];
                if *first == UNANSWERED {
                    *first = forecaster as u32;
                }
                let other_root = find_root(&mut parents, *first as usize);
                parents[root.max(other_root)] = root.min(other_root);
                root = root.min(other_root);
            });
        }
        (0..parents.len()).map(|index| find_root(&mut parents, index)).collect()
    }
}

/// Union-find with path halving.
#[inline]
fn find_root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
