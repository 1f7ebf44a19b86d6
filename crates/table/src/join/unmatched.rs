//! Lists the text values of the key that only one table has, and suggests which of them mean the same.

use std::collections::{BTreeMap, BTreeSet};

use forecheck_schema::{
    Spec,
    format::{format_count, format_list, quote_and_truncate},
    note::{SuggestedFix, UnmatchedValue, UnmatchedValues},
};
use hashbrown::{HashMap, HashSet};

use super::{
    key::{KeyColumnPair, combine_identities},
    matches::JoinMatches,
};

/// Beyond this many on a side, the values are ids rather than names that a person would pair.
pub const MAX_VALUE_COUNT: usize = 500;

/// Returns `None` unless both tables have such values. `pairs` is the current `join_pair`.
pub fn list_unmatched_values(
    key: &[&KeyColumnPair],
    matches: &JoinMatches,
    pairs: &[String],
) -> Option<UnmatchedValues> {
    let rows: [Vec<usize>; 2] = [
        (0..matches.matched_rows.len())
            .filter(|&row| matches.matched_rows[row].is_none())
            .collect(),
        (0..matches.is_used.len()).filter(|&row| !matches.is_used[row]).collect(),
    ];
    rows.iter().all(|rows| !rows.is_empty()).then_some(())?;
    let (mut left, mut right) = (BTreeMap::<String, Option<String>>::new(), BTreeSet::new());
    for index in 0..key.len() {
        let [Some(left_values), Some(right_values)] =
            [0, 1].map(|side| collect_values(key, index, side, &rows[side]))
        else {
            continue;
        };
        for value in &left_values {
            let suggestion = find_counterpart(value, &right_values, key.len() > 1);
            if value.is_one_sided || suggestion.is_some() {
                right.extend(suggestion.clone());
                let listed_suggestion = left.entry(value.text.clone()).or_default();
                *listed_suggestion = listed_suggestion.take().or(suggestion);
            }
        }
        right.extend(
            right_values.into_iter().filter(|value| value.is_one_sided).map(|value| value.text),
        );
    }
    (!left.is_empty() && !right.is_empty()).then(|| UnmatchedValues {
        left: left
            .into_iter()
            .map(|(value, suggestion)| UnmatchedValue { value, suggestion })
            .collect(),
        right: right.into_iter().collect(),
        pairs: pairs.to_vec(),
    })
}

/// Returns a fix that adds every suggested pair, if there are any.
pub fn suggest_pairs(values: &UnmatchedValues) -> Option<SuggestedFix> {
    const MAX_NAMED_PAIR_COUNT: usize = 3;
    let pairs: Vec<[&String; 2]> = values
        .left
        .iter()
        .filter_map(|left| Some([&left.value, left.suggestion.as_ref()?]))
        .collect();
    let format_pair =
        |pair: &[&String; 2]| pair.map(|value| quote_and_truncate(value)).join(" with ");
    let description = match pairs.len() {
        0 => return None,
        1..=MAX_NAMED_PAIR_COUNT => {
            format_list(&pairs.iter().map(format_pair).collect::<Vec<_>>(), "and")
        }
        count => format!("{} as suggested", format_count(count, "value")),
    };
    let new_pairs = pairs.iter().map(|[left, right]| format!("{left}={right}"));
    let join_pair = values.pairs.iter().cloned().chain(new_pairs).collect();
    Some(SuggestedFix::new(format!("Pair {description}"), Spec { join_pair, ..Spec::default() }))
}

/// A text value of one key column in the rows without a match.
struct KeyValue {
    text: String,
    /// Its letters and digits, in lowercase.
    letters: String,
    /// Whether the other table's column lacks it altogether.
    is_one_sided: bool,
    /// The identities of the rest of the key in those rows.
    contexts: HashSet<u64>,
}

/// Returns the text values of `key[index]` in `rows` of table `side`, or `None` if there are too many.
fn collect_values(
    key: &[&KeyColumnPair],
    index: usize,
    side: usize,
    rows: &[usize],
) -> Option<Vec<KeyValue>> {
    let (column, identities) = (&key[index].columns[side], key[index].get_identities(side));
    let other_identities: HashSet<&u64> =
        key[index].get_identities(1 - side).get_values().iter().collect();
    // Numbers and dates are matched by value, so they have no other spelling.
    let (text_codes, non_date_codes) =
        (&column.get_numbers().unreadable, column.get_dates(None).unreadable);
    let mut values = HashMap::<u64, KeyValue>::new();
    for &row in rows {
        let code = column.get_codes()[row];
        if text_codes.binary_search(&code).is_err() || non_date_codes.binary_search(&code).is_err()
        {
            continue;
        }
        let value = values.entry(identities.get(row)).or_insert_with(|| {
            let text = column.get_entry(code).into_owned();
            let letters = text
                .to_lowercase()
                .chars()
                .filter(|character| character.is_alphanumeric())
                .collect();
            let is_one_sided = !other_identities.contains(&identities.get(row));
            KeyValue { text, letters, is_one_sided, contexts: HashSet::new() }
        });
        let other_pairs = key.iter().enumerate().filter(|(other_index, _)| *other_index != index);
        value.contexts.insert(combine_identities(
            other_pairs.map(|(_, pair)| pair.get_identities(side).get(row)),
        ));
        (values.len() <= MAX_VALUE_COUNT).then_some(())?;
    }
    Some(values.into_values().collect())
}

/// Returns the one candidate that takes the place of `value` in most of its rows, or else the one whose
/// spelling starts like it. `has_context` is whether the key has other columns.
fn find_counterpart(
    value: &KeyValue,
    candidates: &[KeyValue],
    has_context: bool,
) -> Option<String> {
    let eligible =
        candidates.iter().filter(|candidate| value.is_one_sided || candidate.is_one_sided);
    let counted: Vec<(usize, &KeyValue)> = eligible
        .map(|candidate| (value.contexts.intersection(&candidate.contexts).count(), candidate))
        .collect();
    let find_only = |predicate: &dyn Fn(usize, &KeyValue) -> bool| {
        let mut found = counted.iter().filter(|(count, candidate)| predicate(*count, candidate));
        found.next().filter(|_| found.next().is_none()).map(|(_, candidate)| candidate.text.clone())
    };
    let max_count = counted.iter().map(|(count, _)| *count).max()?;
    let is_frequent = has_context && max_count >= 3 && max_count * 10 >= value.contexts.len() * 8;
    let is_similar = |count: usize, candidate: &KeyValue| {
        let (letters, other) = (&value.letters, &candidate.letters);
        let is_prefix = letters.starts_with(other) || other.starts_with(letters);
        // `Q1` is no abbreviation of `Q10`.
        let is_numbered = [letters, other].iter().any(|text| text.ends_with(char::is_numeric));
        count > 0
            && value.is_one_sided
            && candidate.is_one_sided
            && !letters.is_empty()
            && !other.is_empty()
            && (letters == other || is_prefix && !is_numbered)
    };
    find_only(&|count, _| is_frequent && count == max_count).or_else(|| find_only(&is_similar))
}
