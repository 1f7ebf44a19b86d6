//! Assigns each scored row to a group.

use forecheck_numerics::column::{DictionaryColumn, Keys};
use forecheck_schema::{
    ErrorKind,
    error::{Error, Result},
    format::quote_and_truncate,
    report::{Level, LevelOrder},
    spec::NONE,
};
use forecheck_table::formula::combine_columns;

use super::{
    group_limit,
    levels::{Levels, MISSING_LEVEL_INDEX},
};
use crate::select::Forecasts;

pub struct Grouping {
    pub orders: Vec<LevelOrder>,
    /// Each group's value of each `by`. Groups are in their natural order, and none is empty.
    pub levels: Vec<Vec<Level>>,
    /// Each row's group index; the group count for an ungrouped row.
    pub group_indices: DictionaryColumn<u32>,
    /// Each group's rows in ascending order, followed by the ungrouped rows.
    rows: Vec<Vec<u32>>,
}

impl Grouping {
    /// `None` when no breakdown is asked for.
    pub fn new(forecasts: &Forecasts) -> Result<Option<Self>> {
        let by = &forecasts.spec.by;
        if by.iter().all(|by| by == NONE || by.trim().is_empty()) {
            return Ok(None);
        }
        if by.len() > 2 {
            return Err(Error::for_key(
                ErrorKind::InvalidSetting,
                "by",
                "A breakdown can cross two columns at most.",
            ));
        }
        let dimensions = (0..by.len()).map(|by_index| Levels::new(&forecasts.source, by, by_index));
        let dimensions: Vec<Levels> = dimensions.collect::<Result<_>>()?;
        let grouping = Self::from_dimensions(&dimensions);
        let largest_index = (0..dimensions.len())
            .max_by_key(|&by_index| dimensions[by_index].levels.len())
            .unwrap_or(0);
        match grouping.levels.len() {
            0 => {
                let by = quote_and_truncate(&by.join(" × "));
                Err(Error::for_key(
                    ErrorKind::NoGroups,
                    "by",
                    format!("No scored row has a value of {by} to group by."),
                ))
            }
            group_count @ 1..=group_limit::MAX_GROUP_COUNT => {
                group_limit::check_resample_count(group_count, &forecasts.spec)
                    .map(|()| Some(grouping))
            }
            group_count => Err(group_limit::make_too_many_groups_error(
                group_count,
                &forecasts.source,
                by,
                largest_index,
            )),
        }
    }

    fn from_dimensions(dimensions: &[Levels]) -> Self {
        let (first, second) = (&dimensions[0], dimensions.get(1));
        let second_level_count = second.map_or(1, |second| second.levels.len());
        let pair_count = first.levels.len() * second_level_count;
        let get_pair_index = |&a: &u32, &b: &u32| {
            if a == MISSING_LEVEL_INDEX || b == MISSING_LEVEL_INDEX {
                pair_count
            } else {
                a as usize * second_level_count + b as usize
            }
        };
        let pair_indices = match second {
            Some(second) => {
                combine_columns(&first.level_indices, &second.level_indices, get_pair_index)
            }
            None => first.level_indices.map(|level_index| get_pair_index(level_index, &0)),
        };

        let mut sizes = vec![0; pair_count + 1];
        let counts = pair_indices.get_values().iter().zip(pair_indices.count_rows_per_value());
        counts.for_each(|(&pair_index, row_count)| sizes[pair_index] += row_count as usize);
        let used_pairs: Vec<usize> = (0..pair_count).filter(|&pair| sizes[pair] > 0).collect();
        let mut group_by_pair = vec![used_pairs.len() as u32; pair_count + 1];
        used_pairs.iter().zip(0..).for_each(|(&pair, group)| group_by_pair[pair] = group);
        let group_indices = pair_indices.map(|&pair| group_by_pair[pair]);

        let allocate_rows = |&pair: &usize| Vec::with_capacity(sizes[pair]);
        let mut rows: Vec<Vec<u32>> =
            used_pairs.iter().chain([&pair_count]).map(allocate_rows).collect();
        group_indices.iter().zip(0..).for_each(|(group, row)| rows[group as usize].push(row));
        let get_levels = |&pair: &usize| {
            let level_indices =
                dimensions.iter().zip([pair / second_level_count, pair % second_level_count]);
            level_indices
                .map(|(dimension, level_index)| dimension.levels[level_index].clone())
                .collect()
        };
        let orders = dimensions.iter().map(|dimension| dimension.order).collect();
        Self { orders, levels: used_pairs.iter().map(get_levels).collect(), group_indices, rows }
    }

    pub fn get_group_count(&self) -> usize {
        self.levels.len()
    }

    pub fn get_group_name(&self, group: usize) -> String {
        let names: Vec<&str> = self.levels[group].iter().map(|level| level.name.as_str()).collect();
        names.join(" × ")
    }

    pub fn get_rows_by_group(&self) -> &[Vec<u32>] {
        &self.rows[..self.get_group_count()]
    }

    pub fn get_ungrouped_rows(&self) -> &[u32] {
        &self.rows[self.get_group_count()]
    }

    /// Partitions `(row, item)` pairs by the row's group, preserving order. Ungrouped rows are dropped.
    pub fn partition_by_group<T>(&self, items: impl Iterator<Item = (u32, T)>) -> Vec<Vec<T>> {
        let mut groups: Vec<Vec<T>> = (0..=self.get_group_count()).map(|_| Vec::new()).collect();
        items.for_each(|(row, item)| {
            groups[self.group_indices.get(row as usize) as usize].push(item)
        });
        groups.truncate(self.get_group_count());
        groups
    }

    /// Uses the group index as the key identity, because it is independent of row order.
    pub fn to_keys(&self) -> Keys {
        Keys::new(self.group_indices.map(|&group| u64::from(group) + 1))
    }
}
