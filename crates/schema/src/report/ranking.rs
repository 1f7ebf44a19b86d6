//! The leaderboard: each forecaster's rank and relative score.

use forecheck_numerics::shared_sort::SharedSort;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Difference, Estimate, Report};
use crate::Metric;

/// The number of leaders that a chart, a document, an embed and a link hold.
pub const MAX_LEADER_COUNT: usize = 20;
/// Up to this many forecasters with the same rows are presented side by side, not as a tournament.
const MAX_SIDE_BY_SIDE_COUNT: usize = 6;

/// The optional fields from `questions` on are absent for scores that are not probabilities, and in a report
/// from release 0.1.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "Option::is_none")])]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct RankedForecaster {
    pub name: String,
    /// From 1 in each `group`. Equal scores share a rank.
    pub rank: usize,
    /// The Brier score (categorical, with categories), or the AUROC of scores that are not probabilities.
    pub score: f64,
    /// Where all have the same rows: how much worse `score` is than the best one. `None` for the best.
    #[serde(rename = "behind")]
    pub gap_to_best: Option<Difference>,
    /// Whether it is significantly worse than the best, after multiple-comparison correction.
    #[serde(rename = "apart")]
    pub is_significant: bool,
    /// The number of its questions that another forecaster also answered.
    pub questions: Option<usize>,
    /// Its mean loss less that of the others on the same questions. Lower is better.
    pub relative_brier: Option<Estimate>,
    /// The interval for `rank`. Absent if `relative_brier` has no interval.
    pub rank_low: Option<usize>,
    pub rank_high: Option<usize>,
    /// From 1, by number of answers, if the forecasters fall into groups that share no question.
    pub group: Option<usize>,
}

/// A forecaster with too few shared questions for a rank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct UnrankedForecaster {
    pub name: String,
    /// The Brier score. `None` if it has no complete categorical forecast.
    pub score: Option<f64>,
    /// The number of its questions that another forecaster also answered.
    pub questions: usize,
    pub relative_brier: Estimate,
}

/// Describes the whole field, even if a link holds only its leaders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Leaderboard {
    pub ranked: usize,
    pub unranked: usize,
    /// The number of groups that are ranked separately.
    pub groups: usize,
    /// The fewest shared questions for a rank.
    pub min_questions: usize,
}

impl Report {
    /// Whether all forecasters have the same rows, so that each has a paired difference from the best.
    pub fn has_gaps_to_best(&self) -> bool {
        self.ranking.iter().any(|entry| entry.gap_to_best.is_some())
    }

    /// Whether the leaderboard is the main result.
    pub fn is_tournament(&self) -> bool {
        let max_count = if self.has_gaps_to_best() { MAX_SIDE_BY_SIDE_COUNT } else { 2 };
        self.spec.focus.is_empty()
            && self.leaderboard.is_some_and(|leaderboard| {
                leaderboard.ranked > 0 && leaderboard.ranked + leaderboard.unranked > max_count
            })
    }

    /// Returns `ranking` in the order of `score`, with ranks by it. Empty unless `has_gaps_to_best`.
    pub fn list_gaps_to_best(&self) -> Vec<(usize, &RankedForecaster)> {
        let ranking = if self.has_gaps_to_best() { &self.ranking[..] } else { &[] };
        let mut entries: Vec<_> = ranking.iter().map(|entry| (1, entry)).collect();
        let sign = if self.get_ranking_metric() == Metric::Brier { 1.0 } else { -1.0 };
        entries.sort_shared_by(|a, b| (sign * a.1.score).total_cmp(&(sign * b.1.score)));
        for index in 1..entries.len() {
            let (previous_rank, previous) = entries[index - 1];
            entries[index].0 =
                if previous.score == entries[index].1.score { previous_rank } else { index + 1 };
        }
        entries
    }

    pub fn find_ranked(&self, name: &str) -> Option<&RankedForecaster> {
        self.ranking.iter().find(|entry| entry.name == name)
    }

    /// Returns the indices of `forecasters` in the order of `ranking`, with the unranked last.
    pub fn list_forecasters_by_rank(&self) -> Vec<usize> {
        let find_index = |entry: &RankedForecaster| {
            self.forecasters.iter().position(|scores| scores.name == entry.name)
        };
        let ranked_indices = self.ranking.iter().filter_map(find_index);
        let mut indices: Vec<usize> = ranked_indices.take(self.forecasters.len()).collect();
        let unranked_indices: Vec<usize> =
            (0..self.forecasters.len()).filter(|index| !indices.contains(index)).collect();
        indices.extend(unranked_indices);
        indices
    }

    /// Returns the first `MAX_LEADER_COUNT` entries of `ranking`, shared among the groups by size, and those that
    /// `spec.focus` names.
    pub fn list_leaders(&self) -> Vec<&RankedForecaster> {
        const MIN_COUNT_PER_GROUP: usize = 2;
        let mut leaders = Vec::new();
        for group in self.ranking.chunk_by(|a, b| a.group == b.group) {
            let share = (MAX_LEADER_COUNT * group.len()).div_ceil(self.ranking.len());
            let count_per_group = share.max(MIN_COUNT_PER_GROUP);
            for (index, entry) in group.iter().enumerate() {
                let is_leader = index < count_per_group && leaders.len() < MAX_LEADER_COUNT;
                if is_leader || self.spec.focus.contains(&entry.name) {
                    leaders.push(entry);
                }
            }
        }
        leaders
    }

    /// Returns a copy that is small enough for a link: its lists of forecasters hold only the leaders.
    pub fn to_leaders_only(&self) -> Self {
        let mut report = self.clone();
        if self.leaderboard.is_none() {
            return report;
        }
        report.ranking = self.list_leaders().into_iter().cloned().collect();
        report.unranked.truncate(MAX_LEADER_COUNT);
        // Groups, curves and histograms refer to forecasters by index.
        let has_indices =
            !self.groups.is_empty() || !self.curves.is_empty() || self.distribution.is_some();
        if !has_indices && self.is_tournament() && self.forecasters.len() > MAX_LEADER_COUNT {
            let subject = self.summary.subject.map(|subject| subject.forecaster);
            let others =
                self.list_forecasters_by_rank().into_iter().filter(|&index| Some(index) != subject);
            let indices = subject.into_iter().chain(others).take(MAX_LEADER_COUNT);
            report.forecasters =
                indices.filter_map(|index| self.forecasters.get(index).cloned()).collect();
            report.summary.subject.iter_mut().for_each(|subject| subject.forecaster = 0);
            let is_kept =
                |name: &String| report.forecasters.iter().any(|scores| scores.name == *name);
            report.comparisons.retain(|pair| is_kept(&pair.a) && is_kept(&pair.b));
        }
        report
    }
}
