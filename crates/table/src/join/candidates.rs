//! Finds the pairs of a left and a right column, or simple formula, that hold the same values.

use std::{cmp::Reverse, rc::Rc};

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
    sort_keys::collect_sorted_by_bits,
};

use super::key::{JoinInputs, compute_value_identities};
use crate::{
    Column,
    formula::{OutcomeToken, quote_name},
};

const MAX_SEARCHED_COLUMN_COUNT: usize = 200;
const MAX_PAIR_COUNT: usize = 48;
const OVERLAP_SAMPLE_SIZE: usize = 256;

/// A column or formula of one table that could be part of a key.
pub struct KeyCandidate {
    pub text: String,
    pub identities: DictionaryColumn<u64>,
    /// Ascending, and so in an order that is unrelated to the values.
    distinct_identities: Vec<u64>,
    /// Unrelated columns of numbers often overlap; those of dates or text rarely do.
    pub is_numeric: bool,
    pub is_date: bool,
    pub is_year: bool,
}

pub type CandidatePair = [Rc<KeyCandidate>; 2];

/// Returns at most `MAX_PAIR_COUNT` pairs, likeliest first.
pub fn list_candidate_pairs(inputs: &JoinInputs) -> Vec<CandidatePair> {
    let [left, mut right] = [0, 1].map(|side| list_candidates(inputs, side));
    right.extend(list_ordered_id_candidates(inputs, &left, &right));
    let mut pairs = Vec::new();
    for pair in left.iter().flat_map(|left| right.iter().map(move |right| [left, right])) {
        let has_one_name =
            Column::normalize_name(&pair[0].text) == Column::normalize_name(&pair[1].text);
        let percent = estimate_overlap_percent(pair[0], pair[1]);
        if percent >= 25 && pair.iter().any(|candidate| candidate.distinct_identities.len() > 1) {
            pairs
                .push(((!has_one_name, pair[0].is_numeric, Reverse(percent)), pair.map(Rc::clone)));
        }
    }
    pairs.sort_shared_by_key(|(rank, _)| *rank);
    pairs.into_iter().take(MAX_PAIR_COUNT).map(|(_, pair)| pair).collect()
}

fn list_candidates(inputs: &JoinInputs, side: usize) -> Vec<Rc<KeyCandidate>> {
    let columns = inputs.tables[side].columns.iter().filter(|column| can_be_key(column));
    let list_texts = |column: &Column| {
        [column.get_name().to_owned()].into_iter().chain(list_derived_formulas(column, inputs))
    };
    let texts = columns.flat_map(list_texts).take(MAX_SEARCHED_COLUMN_COUNT);
    texts.filter_map(|text| build_candidate(inputs, side, text)).collect()
}

fn build_candidate(inputs: &JoinInputs, side: usize, text: String) -> Option<Rc<KeyCandidate>> {
    let column = inputs.evaluate_side(side, &text).ok()?;
    let column = inputs.value_pairs.respell_column(&column).map_or(column, std::borrow::Cow::Owned);
    let dates = column.get_dates(inputs.date_order).values;
    let identities = compute_value_identities(&column, Some(&dates), true);
    let mut distinct_identities = identities.get_values().to_vec();
    distinct_identities.retain(|&identity| identity != Keys::MISSING);
    distinct_identities = collect_sorted_by_bits(&distinct_identities, |&identity| identity);
    distinct_identities.dedup();
    let is_date = dates.get_values().iter().any(|day| !day.is_nan());
    let is_numeric = column.get_numbers().unreadable.is_empty() && !is_date;
    let is_year = has_only_years(&column);
    Some(Rc::new(KeyCandidate {
        text,
        identities,
        distinct_identities,
        is_numeric,
        is_date,
        is_year,
    }))
}

/// Whether every filled cell is a year, or a season such as `2023-24`.
pub fn has_only_years(column: &Column) -> bool {
    (0..column.get_entry_count() as u32).all(|code| {
        let text = column.get_entry(code);
        let (year, end) = text.split_once(['-', '/', '–']).unwrap_or((&text, ""));
        text.is_empty()
            || matches!(crate::parse_number(year), Some(1800.0..2200.0)) && end.len() <= 4
    })
}

/// Probabilities and outcomes never identify a row, and matching on them would bias the scores.
fn can_be_key(column: &Column) -> bool {
    let tokens = OutcomeToken::parse_column(column);
    let mut entries = tokens.get_values().iter().zip(column.get_numbers().values.get_values());
    !column.is_unnamed()
        && !column.is_source_label
        && entries
            .any(|(&token, number)| token == OutcomeToken::Other && !(0.0..=1.0).contains(number))
}

/// Returns the day of a timestamp, or the parts of a compound id such as `2031_1101_1103`.
fn list_derived_formulas(column: &Column, inputs: &JoinInputs) -> Vec<String> {
    const MAX_PART_COUNT: usize = 5;
    let (name, dates) = (quote_name(column.get_name()), column.get_dates(inputs.date_order).values);
    if dates.get_values().iter().any(|day| !day.is_nan()) {
        let has_times = dates.get_values().iter().any(|day| day.fract().abs() > 0.0);
        return Vec::from_iter(has_times.then(|| format!("floor({name})")));
    }
    let find_part_count = |separator: char| {
        let entries = column.get_numbers().unreadable.iter().map(|&code| column.get_entry(code));
        let mut counts = entries.map(|entry| entry.split(separator).count());
        let count = counts.next().filter(|count| (2..=MAX_PART_COUNT).contains(count))?;
        counts.all(|other| other == count).then_some((separator, count))
    };
    let (separator, count) = "_-|/:@".chars().find_map(find_part_count).unwrap_or_default();
    (1..=count).map(|position| format!("split({name}, '{separator}', {position})")).collect()
}

/// A compound id often lists the lower of two team ids first, where results list the winner first. Matching
/// those directly would keep only the games that the lower id won, so their `min` and `max` are candidates.
fn list_ordered_id_candidates(
    inputs: &JoinInputs,
    left: &[Rc<KeyCandidate>],
    right: &[Rc<KeyCandidate>],
) -> Vec<Rc<KeyCandidate>> {
    let mut texts: Vec<String> = Vec::new();
    for left_id in left.iter().filter(|candidate| candidate.is_numeric) {
        let mut right_ids =
            right.iter().filter(|right_id| estimate_overlap_percent(left_id, right_id) >= 75);
        if let (Some(first), Some(second), None) =
            (right_ids.next(), right_ids.next(), right_ids.next())
        {
            let (first, second) = (quote_name(&first.text), quote_name(&second.text));
            let formulas = ["min", "max"].map(|function| format!("{function}({first}, {second})"));
            if !texts.contains(&formulas[0]) {
                texts.extend(formulas);
            }
        }
    }
    texts
        .into_iter()
        .take(MAX_PAIR_COUNT)
        .filter_map(|text| build_candidate(inputs, 1, text))
        .collect()
}

/// Estimates how many of the distinct values of the candidate with fewer are also in the other.
fn estimate_overlap_percent(left: &KeyCandidate, right: &KeyCandidate) -> usize {
    let (left, right) = (&left.distinct_identities, &right.distinct_identities);
    let (fewer, more) = if left.len() < right.len() { (left, right) } else { (right, left) };
    let sample = &fewer[..fewer.len().min(OVERLAP_SAMPLE_SIZE)];
    sample.iter().filter(|identity| more.binary_search(identity).is_ok()).count() * 100
        / sample.len().max(1)
}
