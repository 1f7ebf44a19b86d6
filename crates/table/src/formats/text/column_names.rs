//! Builds column names from the header and the group row above it.

use forecheck_numerics::column::dictionary::DictionaryEntries;
use hashbrown::HashMap;

use crate::values::trim_whitespace;

/// A blank or duplicate name is qualified with its group's name, as under merged spreadsheet cells.
pub fn build_column_names(names: &DictionaryEntries, groups: &DictionaryEntries) -> Vec<String> {
    let normalize_whitespace = |bytes| {
        trim_whitespace(&String::from_utf8_lossy(bytes))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let names: Vec<String> = names.iter().map(normalize_whitespace).collect();
    let mut groups = groups.iter().map(normalize_whitespace);
    let mut name_counts = HashMap::<&str, usize>::new();
    names.iter().for_each(|name| *name_counts.entry(name).or_default() += 1);
    let mut group = String::new();
    let full_name = |name: &String| {
        let group_cell = groups.next().unwrap_or_default();
        if !group_cell.is_empty() {
            group.clone_from(&group_cell);
        }
        match name.as_str() {
            "" => group_cell,
            name if name_counts[name] > 1 && !group.is_empty() => format!("{group} {name}"),
            name => name.to_owned(),
        }
    };
    names.iter().map(full_name).collect()
}
