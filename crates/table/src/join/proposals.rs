//! Proposes join keys from the values that both tables hold.

use std::cmp::Ordering;

use forecheck_schema::{
    Spec,
    format::{format_count, format_integer},
    note::SuggestedFix,
    spec::DateOrder,
};

use super::{
    key::{JoinInputs, KeyColumnPair, format_key_items, format_key_names},
    key_search::KeySearch,
    matches::JoinMatches,
    respelled_keys::propose_respelled_key,
};

const MAX_PROPOSAL_COUNT: usize = 3;
/// How many of the search's best keys are tried on the whole tables.
const MAX_VERIFIED_KEY_COUNT: usize = 12;

pub struct KeyProposal {
    pub choice: SuggestedFix,
    pub matched_key_count: usize,
}

impl KeyProposal {
    pub fn new(key: &[&KeyColumnPair], matches: &JoinMatches) -> Self {
        let label = format!(
            "Match on {} ({} of {}{})",
            format_key_names(key),
            format_integer(matches.count_matched_rows()),
            format_count(matches.matched_rows.len(), "row"),
            if matches.has_mostly_conflicts() { ", most with several matches" } else { "" }
        );
        let spec = Spec { join_on: format_key_items(key), ..Spec::default() };
        Self {
            choice: SuggestedFix::new(label, spec),
            matched_key_count: matches.count_matched_keys(),
        }
    }
}

/// Returns the keys under which left rows match one right row each, best first.
pub fn propose_keys(inputs: &JoinInputs) -> Vec<KeyProposal> {
    let mut columns = inputs.tables.iter().flat_map(|table| &table.columns);
    if !columns.any(|column| column.get_dates(inputs.date_order).ambiguous.is_some()) {
        return search_keys(inputs);
    }
    // The order under which dates match the other file's is part of the answer.
    let [day_first, month_first] = [DateOrder::Dmy, DateOrder::Mdy].map(Some).map(|date_order| {
        let value_pairs = inputs.value_pairs.clone();
        let mut proposals = search_keys(&JoinInputs { date_order, value_pairs, ..*inputs });
        proposals.iter_mut().for_each(|proposal| proposal.choice.spec.date_order = date_order);
        proposals
    });
    let get_best_count =
        |proposals: &[KeyProposal]| proposals.first().map(|best| best.matched_key_count);
    match get_best_count(&day_first).cmp(&get_best_count(&month_first)) {
        Ordering::Greater => day_first,
        Ordering::Less => month_first,
        Ordering::Equal => search_keys(inputs),
    }
}

fn search_keys(inputs: &JoinInputs) -> Vec<KeyProposal> {
    let search = KeySearch::new(inputs);
    let (mut verified_keys, mut best) = (Vec::<VerifiedKey>::new(), None);
    for scored_key in search.rank_keys().into_iter().take(MAX_VERIFIED_KEY_COUNT) {
        // An alternative must be nearly as good as the best, and no coarser.
        let (count, length) = (scored_key.matched_count, scored_key.pair_indices.len());
        if best.is_some_and(|(best_count, best_length)| {
            count * 5 < best_count * 4 || length < best_length
        }) {
            continue;
        }
        let Some(key) = verify_key_with_time(inputs, &search, &scored_key.pair_indices) else {
            continue;
        };
        let is_new = verified_keys
            .iter()
            .all(|other| other.matches.matched_rows != key.matches.matched_rows);
        if is_new && !key.matches.has_mostly_conflicts() {
            best.get_or_insert((count, length));
            verified_keys.push(key);
        }
    }
    let mut proposals: Vec<KeyProposal> =
        verified_keys.into_iter().map(|key| key.proposal).collect();
    let exact_count = proposals.first().map_or(0, |best| best.matched_key_count);
    let respelled = propose_respelled_key(inputs, &search.pairs);
    proposals.splice(..0, respelled.filter(|proposal| proposal.matched_key_count > exact_count));
    proposals.truncate(MAX_PROPOSAL_COUNT);
    proposals
}

struct VerifiedKey {
    proposal: KeyProposal,
    matches: JoinMatches,
}

/// Two teams alone match more rows than with their season, but in other seasons' games. So a key that the right
/// table repeats is extended with a year or a date, if that removes most of the repeats.
fn verify_key_with_time(
    inputs: &JoinInputs,
    search: &KeySearch,
    pair_indices: &[usize],
) -> Option<VerifiedKey> {
    const MAX_INCIDENTAL_CONFLICT_SHARE: f64 = 0.01;
    let key = verify_key(inputs, search, pair_indices)?;
    let conflict_share = key.matches.compute_conflict_share();
    let is_time =
        |index: &usize| search.pairs[*index].iter().all(|side| side.is_date || side.is_year);
    if conflict_share <= MAX_INCIDENTAL_CONFLICT_SHARE || pair_indices.iter().any(is_time) {
        return Some(key);
    }
    let extensions = (0..search.pairs.len())
        .filter(is_time)
        .filter_map(|index| search.extend_key(pair_indices, index));
    let extended_keys = extensions.filter_map(|extended| verify_key(inputs, search, &extended));
    let precise_keys =
        extended_keys.filter(|key| key.matches.compute_conflict_share() * 2.0 < conflict_share);
    precise_keys.max_by_key(|key| key.proposal.matched_key_count).or(Some(key))
}

/// Matches the whole tables. Returns `None` if no row matches.
fn verify_key(
    inputs: &JoinInputs,
    search: &KeySearch,
    pair_indices: &[usize],
) -> Option<VerifiedKey> {
    let pairs = pair_indices.iter().map(|&index| &search.pairs[index]);
    let items: Vec<String> =
        pairs.map(|[left, right]| format!("{}={}", left.text, right.text)).collect();
    let key = inputs.parse_key(&items).ok()?;
    let key: Vec<&KeyColumnPair> = key.iter().collect();
    let matches = JoinMatches::new(&key, inputs.tables[1]);
    (matches.count_matched_rows() > 0)
        .then(|| VerifiedKey { proposal: KeyProposal::new(&key, &matches), matches })
}
