//! Proposes keys of a date and a name that the tables spell differently, such as `NE` and `New England`.

use forecheck_schema::format::format_count;

use super::{
    candidates::CandidatePair,
    key::{JoinInputs, KeyColumnPair},
    matches::JoinMatches,
    proposals::KeyProposal,
    unmatched::{MAX_VALUE_COUNT, list_unmatched_values, suggest_pairs},
    value_pairs::ValuePairs,
};
use crate::Column;

/// Each pair of name columns takes a few passes over both tables.
const MAX_ROW_COUNT: usize = 200_000;
const MAX_NAME_COLUMN_COUNT: usize = 6;

/// Returns the key that matches the most distinct values once its suggested pairs are applied.
pub fn propose_respelled_key(inputs: &JoinInputs, pairs: &[CandidatePair]) -> Option<KeyProposal> {
    inputs.tables.iter().all(|table| table.len() <= MAX_ROW_COUNT).then_some(())?;
    let [left_date, right_date] = pairs.iter().find(|pair| pair[0].is_date)?;
    let date_item = format!("{}={}", left_date.text, right_date.text);
    let [left_names, right_names] = inputs.tables.map(|table| -> Vec<&str> {
        let name_columns = table.columns.iter().filter(|column| can_hold_names(column));
        name_columns.take(MAX_NAME_COLUMN_COUNT).map(Column::get_name).collect()
    });
    let name_items = left_names
        .iter()
        .flat_map(|left| right_names.iter().map(move |right| format!("{left}={right}")));
    let proposals =
        name_items.filter_map(|name_item| try_key(inputs, &[date_item.clone(), name_item]));
    proposals.reduce(
        |best, next| if next.matched_key_count > best.matched_key_count { next } else { best },
    )
}

fn can_hold_names(column: &Column) -> bool {
    (3..=MAX_VALUE_COUNT).contains(&column.get_numbers().unreadable.len())
        && column.get_dates(None).values.get_values().iter().all(|day| day.is_nan())
}

fn try_key(inputs: &JoinInputs, items: &[String]) -> Option<KeyProposal> {
    let key = inputs.parse_key(items).ok()?;
    let key: Vec<&KeyColumnPair> = key.iter().collect();
    let matches = JoinMatches::new(&key, inputs.tables[1]);
    let given_pairs = inputs.value_pairs.get_pairs();
    let join_pair =
        suggest_pairs(&list_unmatched_values(&key, &matches, given_pairs)?)?.spec.join_pair;

    let paired_inputs = JoinInputs { value_pairs: ValuePairs::parse(&join_pair), ..*inputs };
    let key = paired_inputs.parse_key(items).ok()?;
    let key: Vec<&KeyColumnPair> = key.iter().collect();
    let matches = JoinMatches::new(&key, inputs.tables[1]);
    let min_row_count = inputs.tables[0].len().min(inputs.tables[1].len());
    (!matches.has_mostly_conflicts() && matches.count_matched_rows() * 2 > min_row_count)
        .then_some(())?;
    let mut proposal = KeyProposal::new(&key, &matches);
    let pair_count = format_count(join_pair.len() - given_pairs.len(), "name");
    proposal.choice.label += &format!(", pairing {pair_count} spelled differently");
    proposal.choice.spec.join_pair = join_pair;
    Some(proposal)
}
