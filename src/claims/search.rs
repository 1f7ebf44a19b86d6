//! Searches convention sets in order of increasing size until one set explains all claims.
//!
//! Row selection is the only slow step, so each selection is evaluated for every claim and then dropped.

use std::{borrow::Cow, ops::RangeInclusive};

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{Metric, Report, Spec};
use forecheck_table::Files;

use super::{Claim, ClaimSubject, Convention, convention, point_estimate::MetricEvaluator};
use crate::{scoring::Grouping, select, select::Forecasts};

/// The maximum number of simultaneous convention changes, and of those that change the rows.
const MAX_CHANGE_COUNT: u32 = 3;
const MAX_ROW_CHANGE_COUNT: u32 = 2;

/// A bit set over the search's `conventions`.
pub type ConventionSet = u64;

#[derive(Debug, Clone, Copy)]
pub struct Attempt {
    pub set: ConventionSet,
    pub value: f64,
    pub truncated: bool,
    pub is_match: bool,
}

/// A claim and all the attempts to reproduce it.
pub struct ClaimEvaluation<'a> {
    pub claim: &'a Claim,
    pub subject: ClaimSubject,
    /// The conventions that could change its figure.
    pub relevant_set: ConventionSet,
    /// Sorted by ascending number of changes.
    pub attempts: Vec<Attempt>,
}

pub struct ConventionSearch<'a> {
    conventions: Vec<Convention>,
    pub evaluations: Vec<ClaimEvaluation<'a>>,
}

impl<'a> ConventionSearch<'a> {
    pub fn run_search(
        files: &Files,
        forecasts: &Forecasts,
        report: &Report,
        claims: impl Iterator<Item = (&'a Claim, ClaimSubject)>,
    ) -> Self {
        let conventions = Convention::list_applicable(forecasts);
        let build_evaluation = |(claim, subject): (&'a Claim, ClaimSubject)| {
            let relevant_set = build_convention_set(&conventions, |convention| {
                convention.affects_claim(claim, &subject, &forecasts.spec)
            });
            let clusters = subject.find_scores(report).filter(|_| claim.metric == Metric::Clusters);
            let attempts =
                clusters.map(|scores| Attempt::new(claim, 0, scores.clusters as f64, false));
            ClaimEvaluation {
                claim,
                subject,
                relevant_set,
                attempts: attempts.into_iter().collect(),
            }
        };
        let mut search = Self { evaluations: claims.map(build_evaluation).collect(), conventions };
        search.evaluate_claims(forecasts, 0, 0..=0);
        if search.is_resolved(0) {
            return search;
        }
        search.evaluate_claims(forecasts, 0, 1..=MAX_CHANGE_COUNT);

        let relevant_set = search
            .evaluations
            .iter()
            .fold(0, |union_set, evaluation| union_set | evaluation.relevant_set);
        let mut row_set =
            relevant_set & build_convention_set(&search.conventions, Convention::changes_rows);
        for set in search.list_subsets(row_set, MAX_ROW_CHANGE_COUNT).into_iter().skip(1) {
            if search.is_resolved(set.count_ones()) {
                break;
            } else if set & row_set != set {
                continue;
            }
            let patch = convention::build_spec_patch(&search.list_members(set));
            let reselected = if patch == Spec::default() {
                Ok(Cow::Borrowed(forecasts))
            } else {
                select::select_forecasts(files, &forecasts.spec.merge_with(&patch)).map(Cow::Owned)
            };
            let changes = 0..=MAX_CHANGE_COUNT - set.count_ones();
            let has_new_values = reselected
                .is_ok_and(|reselected| search.evaluate_claims(&reselected, set, changes));
            if !has_new_values && set.count_ones() == 1 {
                row_set &= !set;
            }
        }
        search
    }

    pub fn list_members(&self, set: ConventionSet) -> Vec<&Convention> {
        let indexed_conventions = self.conventions.iter().enumerate();
        indexed_conventions
            .filter(|(index, _)| set >> index & 1 == 1)
            .map(|(_, convention)| convention)
            .collect()
    }

    fn is_resolved(&self, max_changes: u32) -> bool {
        let candidates = self
            .evaluations
            .iter()
            .map(|evaluation| (evaluation.relevant_set, evaluation.iter_matching_sets().collect()));
        find_joint_set(candidates).is_some_and(|set| set.count_ones() <= max_changes)
    }

    /// Evaluates each claim on `forecasts`, selected under `row_set`, with a number of additional changes
    /// in `changes`. Returns whether any claim got a value that no previous attempt produced.
    fn evaluate_claims(
        &mut self,
        forecasts: &Forecasts,
        row_set: ConventionSet,
        changes: RangeInclusive<u32>,
    ) -> bool {
        let scoring_set = !build_convention_set(&self.conventions, Convention::changes_rows);
        let mut pending: Vec<usize> = (0..self.evaluations.len()).collect();
        pending.retain(|&index| self.evaluations[index].relevant_set & row_set == row_set);
        let has_groups =
            self.evaluations.iter().any(|evaluation| evaluation.subject.group.is_some());
        let grouping = has_groups.then(|| Grouping::new(forecasts).ok()?).flatten();
        let mut has_new_value = false;
        while let Some(&first) = pending.first() {
            let subject = ClaimSubject { bin: None, ..self.evaluations[first].subject.clone() };
            let mut evaluator = MetricEvaluator::new(
                forecasts,
                grouping.as_ref(),
                &subject,
                &self.list_members(row_set),
            );
            let is_same_subject = |candidate: &ClaimSubject| {
                ClaimSubject { bin: None, ..candidate.clone() } == subject
            };
            let subject_indices: Vec<usize> = pending
                .extract_if(.., |index| is_same_subject(&self.evaluations[*index].subject))
                .collect();
            for index in subject_indices {
                let ClaimEvaluation { claim, subject, relevant_set, .. } = &self.evaluations[index];
                let sets =
                    self.list_subsets(relevant_set & scoring_set, *changes.end()).into_iter();
                let sets =
                    sets.filter(|set| changes.contains(&set.count_ones())).map(|set| set | row_set);
                let attempts = sets.filter(|&set| self.is_consistent(set)).filter_map(|set| {
                    let members = self.list_members(set);
                    let value =
                        evaluator.as_mut()?.evaluate_metric(claim.metric, subject.bin, &members)?;
                    Some(Attempt::new(claim, set, value, members.contains(&&Convention::Truncated)))
                });
                let attempts: Vec<Attempt> = attempts.collect();
                let previous_attempts = &mut self.evaluations[index].attempts;
                has_new_value |= attempts.first().is_some_and(|new| {
                    !previous_attempts.iter().any(|old| old.has_same_result(new))
                });
                previous_attempts.extend(attempts);
                previous_attempts
                    .sort_shared_by_key(|attempt| (attempt.set.count_ones(), attempt.set));
            }
        }
        has_new_value
    }

    /// Returns the consistent subsets of `superset` with at most `max_size` members, smallest first.
    fn list_subsets(&self, superset: ConventionSet, max_size: u32) -> Vec<ConventionSet> {
        let mut sets: Vec<ConventionSet> = vec![0];
        for member in
            (0..self.conventions.len()).map(|index| 1 << index).filter(|bit| superset & bit != 0)
        {
            let extended =
                sets.iter().filter(|set| set.count_ones() < max_size).map(|set| set | member);
            sets.extend(extended.filter(|&set| self.is_consistent(set)).collect::<Vec<_>>());
        }
        sets.sort_shared_by_key(|set| set.count_ones());
        sets
    }

    fn is_consistent(&self, set: ConventionSet) -> bool {
        convention::collect_settings(self.list_members(set).into_iter()).len()
            == set.count_ones() as usize
    }
}

fn build_convention_set(
    conventions: &[Convention],
    predicate: impl Fn(&Convention) -> bool,
) -> ConventionSet {
    conventions
        .iter()
        .enumerate()
        .map(|(index, convention)| ConventionSet::from(predicate(convention)) << index)
        .sum()
}

/// Returns the smallest set under which every claim matches. Each item of `claims` holds the conventions
/// that affect a claim, and the subsets of those under which it matches.
pub fn find_joint_set(
    claims: impl Iterator<Item = (ConventionSet, Vec<ConventionSet>)>,
) -> Option<ConventionSet> {
    /// Only claims with too few digits to be informative produce more candidates than this.
    const MAX_CANDIDATE_SET_COUNT: usize = 256;
    let (mut sets, mut decided_set): (Vec<ConventionSet>, ConventionSet) = (vec![0], 0);
    for (relevant_set, matching_sets) in claims {
        let pairs = sets
            .iter()
            .flat_map(|&set| matching_sets.iter().map(move |&matching_set| (set, matching_set)));
        let compatible_pairs =
            pairs.filter(|(set, matching_set)| set & relevant_set == matching_set & decided_set);
        sets = compatible_pairs.map(|(set, matching_set)| set | matching_set).collect();
        sets.sort_shared_by_key(|&set| (set.count_ones(), set));
        sets.truncate(MAX_CANDIDATE_SET_COUNT);
        decided_set |= relevant_set;
    }
    sets.first().copied()
}

impl Attempt {
    fn new(claim: &Claim, set: ConventionSet, value: f64, truncated: bool) -> Self {
        let figure = claim.figure;
        let matching_range = if truncated {
            figure.get_truncation_interval()
        } else {
            figure.get_rounding_interval()
        };
        Self { set, value, truncated, is_match: matching_range.contains(value) }
    }

    pub fn has_same_result(&self, other: &Self) -> bool {
        self.truncated == other.truncated
            && (self.value - other.value).abs() <= 1e-12 * self.value.abs().max(1.0)
    }
}

impl ClaimEvaluation<'_> {
    pub fn iter_matching_sets(&self) -> impl Iterator<Item = ConventionSet> {
        self.attempts.iter().filter(|attempt| attempt.is_match).map(|attempt| attempt.set)
    }

    /// Returns the attempts with at most `max_changes` changes, omitting those that repeat a simpler one's result.
    pub fn list_distinct_attempts(&self, max_changes: u32) -> Vec<Attempt> {
        let mut distinct: Vec<Attempt> = Vec::new();
        for attempt in
            self.attempts.iter().filter(|attempt| attempt.set.count_ones() <= max_changes)
        {
            if !distinct.iter().any(|previous| previous.has_same_result(attempt)) {
                distinct.push(*attempt);
            }
        }
        distinct
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joint_set_requires_agreement_on_shared_conventions() {
        let find_joint = |claims: [(ConventionSet, &[ConventionSet]); 2]| {
            find_joint_set(claims.into_iter().map(|(a, b)| (a, b.to_vec())))
        };
        assert_eq!(find_joint([(0b011, &[0b000]), (0b101, &[0b100])]), Some(0b100));
        assert_eq!(find_joint([(0b011, &[0b000]), (0b101, &[0b001])]), None);
        assert_eq!(find_joint([(0b011, &[0b000, 0b001]), (0b101, &[0b001])]), Some(0b001));
    }
}
