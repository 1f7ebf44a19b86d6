//! Groups forecast columns into sets that sum to 1: the sides or categories of one forecast.

use std::collections::BTreeMap;

use forecheck_numerics::shared_sort::SharedSort;

use super::{
    forecast_columns::ForecastColumn,
    names::NameHint,
    row_counts::{holds_for_nearly_all_rows, is_near_zero},
    sides::{Axis, SideFamily, find_side_families},
};

/// Columns with no name in common are tried in every combination only up to these counts.
const MAX_PAIR_SEARCH_COUNT: usize = 100;
const MAX_TRIPLE_SEARCH_COUNT: usize = 20;

#[derive(Clone)]
pub struct ForecastSet {
    /// One for a lone column. In the order of their positions if there is an `axis`.
    pub members: Vec<ForecastColumn>,
    pub axis: Option<Axis>,
    pub is_odds: bool,
}

impl ForecastSet {
    pub fn from_column(column: ForecastColumn) -> Self {
        Self { members: vec![column], axis: None, is_odds: false }
    }

    /// Gives each of `members` the position and the canonical name of its side in `family`.
    pub fn from_family(
        family: &SideFamily,
        mut members: Vec<ForecastColumn>,
        is_odds: bool,
    ) -> Self {
        for (member, &(_, position)) in members.iter_mut().zip(&family.members) {
            member.position = family.axis.is_contest().then_some(position);
            if family.axis != Axis::Number {
                member.name = family.stem.with_word(family.axis.get_side_name(position));
            }
        }
        Self { members, axis: Some(family.axis), is_odds }
    }

    pub fn get_hint(&self) -> NameHint {
        self.members.iter().map(|member| member.hint).max().unwrap_or(NameHint::Negative)
    }

    pub fn list_texts(&self) -> impl Iterator<Item = String> {
        self.members.iter().map(|member| member.text.clone())
    }
}

/// Returns the sets in column order. Names propose a set, and its values confirm it.
pub fn group_into_sets(columns: Vec<ForecastColumn>) -> Vec<ForecastSet> {
    let headers: Vec<&str> = columns.iter().map(|column| column.header.as_str()).collect();
    let mut is_taken = vec![false; columns.len()];
    let mut sets = BTreeMap::new();
    let mut try_set = |indices: &[usize], family: Option<&SideFamily>| {
        // Sides with matching names may be prices, which include a margin.
        let tolerance =
            if family.is_some() { 0.1 } else { (0.011 + 0.005 * indices.len() as f64).min(0.1) };
        if indices.len() < 2
            || indices.iter().any(|&index| is_taken[index])
            || !sums_to_one(&columns, indices, tolerance)
        {
            return;
        }
        indices.iter().for_each(|&index| is_taken[index] = true);
        let mut members: Vec<_> = indices.iter().map(|&index| columns[index].clone()).collect();
        if members.len() > 2 {
            // That three columns sum to 1 or to 100 is evidence in itself.
            let hint = members
                .iter()
                .map(|member| member.hint)
                .max()
                .filter(|&hint| hint > NameHint::Negative);
            for member in &mut members {
                (member.hint, member.has_known_scale) =
                    (hint.map_or(NameHint::Negative, |hint| hint.max(NameHint::Weak)), true);
            }
        }
        let set = match family {
            Some(family) => ForecastSet::from_family(family, members, false),
            None => ForecastSet { members, axis: None, is_odds: false },
        };
        sets.insert(indices.iter().copied().min(), set);
    };
    let families = find_side_families(&headers);
    let list_indices =
        |family: &SideFamily| family.members.iter().map(|member| member.0).collect::<Vec<_>>();
    families
        .iter()
        .filter(|family| family.members.len() == 3)
        .for_each(|family| try_set(&list_indices(family), Some(family)));
    // Before pairs, because two of many classes can hold nearly all the probability.
    list_affix_groups(&columns)
        .iter()
        .filter(|group| group.len() > 2)
        .for_each(|group| try_set(group, None));
    families.iter().for_each(|family| try_set(&list_indices(family), Some(family)));
    let count = columns.len().min(MAX_PAIR_SEARCH_COUNT);
    for (first, second) in
        (0..count).flat_map(|first| (first + 1..count).map(move |second| (first, second)))
    {
        try_set(&[first, second], None);
        try_set(&(first..=second).collect::<Vec<_>>(), None);
        if count <= MAX_TRIPLE_SEARCH_COUNT {
            (second + 1..count).for_each(|third| try_set(&[first, second, third], None));
        }
    }
    for (index, column) in columns.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
        sets.insert(Some(index), ForecastSet::from_column(column.clone()));
    }
    sets.into_values().collect()
}

/// Returns the groups of columns that share their leading or their trailing words, smallest first.
fn list_affix_groups(columns: &[ForecastColumn]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<(u8, &[String], &[String]), Vec<usize>>::new();
    for (index, column) in columns.iter().enumerate() {
        let words = column.name.get_words();
        for (prefix_length, suffix_length) in (0..words.len().min(6))
            .flat_map(|total| (0..=total).map(move |prefix| (prefix, total - prefix)))
        {
            groups
                .entry((
                    column.scale_max,
                    &words[..prefix_length],
                    &words[words.len() - suffix_length..],
                ))
                .or_default()
                .push(index);
        }
    }
    let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
    groups.sort_shared_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    groups.dedup();
    groups
}

fn sums_to_one(columns: &[ForecastColumn], indices: &[usize], tolerance: f64) -> bool {
    let first = &columns[indices[0]];
    let compute_sum =
        |row| indices.iter().map(|&index| columns[index].values.get(row)).sum::<f64>();
    indices.iter().all(|&index| columns[index].scale_max == first.scale_max)
        && holds_for_nearly_all_rows(first.values.len(), |row| {
            is_near_zero(compute_sum(row) - 1.0, tolerance)
        })
}
