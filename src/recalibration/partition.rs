//! Rows divided into periods, folds or resample units.

/// No part is empty.
pub struct Partition {
    pub part_by_row: Vec<u32>,
    pub count: usize,
    /// The original id of each part, before renumbering from zero.
    pub ids: Vec<u32>,
}

impl Partition {
    /// Parts are ordered by id. Ids must be small, because they index a lookup table.
    pub fn new(row_ids: impl Iterator<Item = u32> + Clone) -> Self {
        let mut index_by_id =
            vec![None; row_ids.clone().max().map_or(0, |max_id| max_id as usize + 1)];
        row_ids.clone().for_each(|id| index_by_id[id as usize] = Some(0));
        let ids: Vec<u32> = (0..index_by_id.len() as u32)
            .filter(|&id| index_by_id[id as usize].is_some())
            .collect();
        ids.iter().zip(0..).for_each(|(&id, index)| index_by_id[id as usize] = Some(index));
        let part_by_row = row_ids.filter_map(|id| index_by_id[id as usize]).collect();
        Self { part_by_row, count: ids.len(), ids }
    }
}
