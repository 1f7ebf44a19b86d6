//! Prompts for `join_on` when the columns that both tables have do not identify their rows.

use forecheck_numerics::column::Keys;
use forecheck_schema::{Error, ErrorKind, Result};
use hashbrown::HashSet;

use super::{
    candidates::has_only_years,
    key::{JoinInputs, KeyColumnPair, compute_row_identities, format_key_names},
    matches::JoinMatches,
    proposals::{KeyProposal, propose_keys},
};

pub fn make_no_key_error(inputs: &JoinInputs) -> Error {
    let cause = "The two files have no column name in common";
    match propose_keys(inputs) {
        proposals if proposals.is_empty() => {
            let message = format!(
                "{cause}, and no columns whose values identify the same rows. Say which columns to match, as left=right."
            );
            Error::for_key(ErrorKind::NoJoinKey, "join_on", message)
        }
        proposals => make_prompt(cause, proposals),
    }
}

/// Returns a prompt if `key`, the columns that both tables have, is doubtful.
pub fn check_shared_key(
    inputs: &JoinInputs,
    key: &[&KeyColumnPair],
    matches: &JoinMatches,
) -> Result<()> {
    let (names, left_row_count) = (format_key_names(key), inputs.tables[0].len());
    let shared_key = (matches.count_matched_rows() > 0).then(|| KeyProposal::new(key, matches));
    let propose_better_keys = |min_ratio: usize| {
        let mut proposals = propose_keys(inputs);
        proposals.retain(|proposal| {
            proposal.matched_key_count > matches.count_matched_keys() * min_ratio
        });
        proposals
    };
    let is_repeated_year = matches!(key, [only] if has_only_years(&only.columns[0]))
        && matches.count_matched_rows() > matches.count_matched_keys();
    if is_repeated_year || matches.has_mostly_conflicts() {
        let proposals = propose_better_keys(1);
        if is_repeated_year || !proposals.is_empty() || !has_determined_column(inputs, key, matches)
        {
            let cause =
                format!("The two files share only {names}, which does not tell their rows apart");
            return Err(make_prompt(&cause, proposals.into_iter().chain(shared_key)));
        }
    } else if matches.count_matched_rows() * 2 < left_row_count {
        if let Some((suspect, reduced_key)) = find_spurious_column(inputs, key, matches) {
            let cause =
                format!("Both files have a column {suspect}, but most rows match only without it");
            return Err(make_prompt(&cause, [reduced_key, KeyProposal::new(key, matches)]));
        }
        let proposals = propose_better_keys(2);
        if !proposals.is_empty() {
            let cause = format!("Most rows have no match on {names}, which both files have");
            return Err(make_prompt(&cause, proposals.into_iter().chain(shared_key)));
        }
    }
    Ok(())
}

fn make_prompt(cause: &str, proposals: impl IntoIterator<Item = KeyProposal>) -> Error {
    Error::new_prompt("join_on", format!("{cause}. Say which columns to match on."))
        .with_choices(proposals.into_iter().map(|proposal| proposal.choice))
}

/// Whether the key settles some right column that varies, as a race settles its winner on each candidate's row.
fn has_determined_column(
    inputs: &JoinInputs,
    key: &[&KeyColumnPair],
    matches: &JoinMatches,
) -> bool {
    inputs.tables[1].columns.iter().any(|column| {
        key.iter().all(|pair| pair.columns[1].get_name() != column.get_name())
            && column.get_keys().get_id_count() > 1
            && matches.list_conflicts(column).is_empty()
    })
}

/// Returns the name of a key column without which most rows match, and the key without it. A shared `date` may
/// be unrelated, but a `year` that never matches may indicate the wrong year's results, so the user must choose.
fn find_spurious_column(
    inputs: &JoinInputs,
    key: &[&KeyColumnPair],
    matches: &JoinMatches,
) -> Option<(String, KeyProposal)> {
    const MAX_CHECKED_KEY_COLUMNS: usize = 8;
    (2..=MAX_CHECKED_KEY_COLUMNS).contains(&key.len()).then_some(())?;
    key.iter().enumerate().find_map(|(index, suspect)| {
        let reduced_key = [&key[..index], &key[index + 1..]].concat();
        let mut seen = HashSet::new();
        let is_new = |identity| identity == Keys::MISSING || seen.insert(identity);
        compute_row_identities(&reduced_key, 1).into_iter().all(is_new).then_some(())?;
        let reduced_matches = JoinMatches::new(&reduced_key, inputs.tables[1]);
        (reduced_matches.count_matched_rows() > matches.count_matched_rows() * 2).then(|| {
            (format_key_names(&[suspect]), KeyProposal::new(&reduced_key, &reduced_matches))
        })
    })
}
