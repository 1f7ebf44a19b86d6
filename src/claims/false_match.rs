//! Selects which matches to accept. A search over many conventions can match any figure by chance.

use forecheck_numerics::shared_sort::SharedSort;

use super::search::{Attempt, ClaimEvaluation, ConventionSearch, ConventionSet, find_joint_set};

/// A match that needs more than one convention change is rejected unless its false-match rate is below this.
const MAX_FALSE_MATCH_RATE: f64 = 0.05;
/// A match whose false-match rate is at least this is reported as weak.
const WEAK_MATCH_RATE_THRESHOLD: f64 = 0.09;

pub struct MatchSelection {
    /// The attempt that explains the figure.
    pub attempt: Option<Attempt>,
    /// An attempt that matches the figure but was rejected for its false-match rate.
    pub rejected: Option<Attempt>,
    pub weakness: Option<WeakMatchReason>,
}

#[derive(Debug, Clone, Copy)]
pub enum WeakMatchReason {
    /// The other figures do not match under the same conventions.
    Contradicted,
    /// This many other conventions give the same printed figure.
    Ambiguous(usize),
    /// The fraction of nearby figures that would also have matched.
    FalseMatchRate(f64),
    OneDigit,
}

/// Returns a selection for each claim, and the convention set that explains all matched claims, if one exists.
pub fn select_matches(search: &ConventionSearch) -> (Vec<MatchSelection>, Option<ConventionSet>) {
    let accepted_sets: Vec<Vec<ConventionSet>> =
        search.evaluations.iter().map(list_accepted_sets).collect();
    let matched =
        search.evaluations.iter().zip(&accepted_sets).filter(|(_, sets)| !sets.is_empty());
    // A convention set that matches two figures at once is not treated as a false match.
    let has_multiple_matches = matched.clone().count() > 1;
    let get_candidate_sets = |(evaluation, sets): (&ClaimEvaluation, &Vec<ConventionSet>)| {
        (
            evaluation.relevant_set,
            if has_multiple_matches {
                evaluation.iter_matching_sets().collect()
            } else {
                sets.clone()
            },
        )
    };
    let joint_set = find_joint_set(matched.map(get_candidate_sets));
    let select_match = |(evaluation, accepted_sets): (&ClaimEvaluation, &Vec<ConventionSet>)| {
        let shared = joint_set.filter(|joint_set| {
            evaluation.iter_matching_sets().any(|set| set == joint_set & evaluation.relevant_set)
        });
        let set = match shared {
            Some(joint_set) => evaluation.iter_matching_sets().find(|set| set & joint_set == *set),
            None => accepted_sets.first().copied(),
        };
        let attempt =
            evaluation.attempts.iter().copied().find(|candidate| Some(candidate.set) == set);
        let is_corroborating = |other: &&ClaimEvaluation| {
            !std::ptr::eq(*other, evaluation)
                && other.iter_matching_sets().next().is_some_and(|other_set| Some(other_set) == set)
        };
        let is_corroborated =
            shared.is_some() && search.evaluations.iter().any(|other| is_corroborating(&other));
        let weakness = attempt.and_then(|attempt| match attempt.set {
            1.. if joint_set.is_none() && is_contradicted(evaluation, attempt.set, search) => {
                Some(WeakMatchReason::Contradicted)
            }
            1.. if is_corroborated => None,
            _ => find_weakness(evaluation, attempt),
        });
        let rejected = evaluation
            .attempts
            .iter()
            .copied()
            .find(|candidate| candidate.is_match && attempt.is_none());
        MatchSelection { attempt, rejected, weakness }
    };
    (search.evaluations.iter().zip(&accepted_sets).map(select_match).collect(), joint_set)
}

/// Whether some other figure matches, but never with these conventions.
fn is_contradicted(
    evaluation: &ClaimEvaluation,
    set: ConventionSet,
    search: &ConventionSearch,
) -> bool {
    search.evaluations.iter().filter(|other| other.iter_matching_sets().next().is_some()).any(
        |other| {
            let shared = set & other.relevant_set;
            shared != 0
                && !other
                    .iter_matching_sets()
                    .any(|other_set| other_set & evaluation.relevant_set == shared)
        },
    )
}

fn list_accepted_sets(evaluation: &ClaimEvaluation) -> Vec<ConventionSet> {
    let max_changes = (2..=3)
        .take_while(|&changes| {
            estimate_false_match_rate(evaluation, changes) < MAX_FALSE_MATCH_RATE
        })
        .last()
        .unwrap_or(1);
    evaluation.iter_matching_sets().filter(|set| set.count_ones() <= max_changes).collect()
}

fn find_weakness(evaluation: &ClaimEvaluation, attempt: Attempt) -> Option<WeakMatchReason> {
    let (claim, changes) = (evaluation.claim, attempt.set.count_ones());
    let is_alternative =
        |other: &Attempt| other.is_match && !other.truncated && other.set != attempt.set;
    let alternative_count =
        evaluation.list_distinct_attempts(changes).into_iter().filter(is_alternative).count();
    match estimate_false_match_rate(evaluation, changes) {
        _ if alternative_count > 0 && !attempt.truncated => {
            Some(WeakMatchReason::Ambiguous(alternative_count))
        }
        _ if claim.metric.is_count() && claim.figure.step <= 1.0 && changes == 0 => None,
        rate @ WEAK_MATCH_RATE_THRESHOLD.. => Some(WeakMatchReason::FalseMatchRate(rate)),
        _ if claim.figure.count_significant_digits() < 2 && claim.figure.step > 0.005 => {
            Some(WeakMatchReason::OneDigit)
        }
        _ => None,
    }
}

/// Returns the fraction of nearby figures that some attempt with at most `changes` changes would match.
/// Nearby means within 10% of the claimed figure or ten units of its last digit, whichever is larger.
fn estimate_false_match_rate(evaluation: &ClaimEvaluation, changes: u32) -> f64 {
    let figure = evaluation.claim.figure;
    let (claimed_steps, radius) =
        (figure.value / figure.step, (figure.value.abs() / figure.step / 10.0).max(10.0));
    let rounded_steps =
        evaluation.attempts.iter().filter(|candidate| candidate.set.count_ones() <= changes).map(
            |candidate| {
                let steps = candidate.value / figure.step;
                if candidate.truncated { steps.trunc() } else { steps.round() }
            },
        );
    let mut nearby_steps: Vec<i64> = rounded_steps
        .filter(|steps| (steps - claimed_steps).abs() <= radius)
        .map(|steps| steps as i64)
        .collect();
    nearby_steps.sort_shared();
    nearby_steps.dedup();
    nearby_steps.len() as f64 / (2.0 * radius.round() + 1.0)
}
