//! Determines whether sibling JSON objects form a table, and whether they are its rows or its columns.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::value::{Entry, Kind};

/// Returns the name of the column for the rows' `keys`, or `None` if they are only positions. pandas writes
/// 0, 1, 2 and so on for a table with no index, and Unix milliseconds for an index of dates.
pub fn name_key_column<'a>(
    mut keys: impl Iterator<Item = &'a Cow<'a, str>> + Clone,
) -> Option<&'static str> {
    if keys.clone().enumerate().all(|(index, key)| key.is_empty() || key.parse() == Ok(index)) {
        return None;
    }
    let is_unix_time = |key: &Cow<str>| {
        key.ends_with("000") && matches!(key.parse::<u64>(), Ok(100_000_000_000..4_000_000_000_000))
    };
    Some(if keys.all(is_unix_time) { "time" } else { "key" })
}

/// Whether there are several `objects`, and most share at least half their keys with the first.
pub fn have_similar_keys(objects: &[Vec<Entry>]) -> bool {
    let [first, others @ ..] = objects else { return false };
    let keys: hashbrown::HashSet<&str> = first.iter().map(|(key, _)| &**key).collect();
    let is_similar = |object: &&Vec<Entry>| {
        let shared_count = object.iter().filter(|(key, _)| keys.contains(&**key)).count();
        shared_count > 0 && shared_count * 2 >= object.len().min(keys.len())
    };
    others.iter().filter(is_similar).count() * 2 > others.len()
}

/// Whether each of `objects` is a column, as pandas writes by default, rather than a row. A column's
/// values have one type. If that does not decide, a table has more rows than columns.
pub fn is_column_oriented(objects: &[Vec<Entry>]) -> bool {
    let mut types_by_key = HashMap::new();
    let (mut object_conflicts, mut key_conflicts) = (0, 0);
    for object in objects {
        let mut object_type = None;
        for (key, value) in object.iter().filter(|(_, value)| value.get_kind() != Kind::Null) {
            let kind = value.get_kind();
            let value_type = (kind, kind == Kind::Number && value.as_str().contains(['.', 'e']));
            object_conflicts += usize::from(*object_type.get_or_insert(value_type) != value_type);
            key_conflicts +=
                usize::from(*types_by_key.entry(key).or_insert(value_type) != value_type);
        }
    }
    let has_only_lists = types_by_key.values().all(|(kind, _)| *kind == Kind::Array);
    object_conflicts < key_conflicts
        || object_conflicts == key_conflicts
            && types_by_key.len() > objects.len()
            && !has_only_lists
}
