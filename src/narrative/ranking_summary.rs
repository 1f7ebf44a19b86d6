//! Text summary of the ranking, accounting for the post hoc selection of the best forecaster.

use forecheck_schema::{
    format::{format_count, format_integer, format_list, format_score},
    note::Note,
    report::{Comparison, RankedForecaster, Report},
};

use super::{comparison, few_periods};
use crate::{
    scoring::{
        binary::ScoredForecaster,
        ranking::{self, MAX_SMALL_FIELD_SIZE, Ranking},
    },
    select::Forecasts,
};

pub const STAGGERED_CODE: &str = "staggered-forecasts";
const LUCK_CAVEAT: &str = "First place may be luck, which tends to flatter the winner’s scores.";
const SHARED_QUESTIONS_SUFFIX: &str = " on the questions they share";

pub struct RankingSummary {
    /// Index of the forecaster that the rest of the summary describes.
    pub subject: usize,
    /// The headline. `None` if the subject's accuracy is the headline.
    pub clause: Option<String>,
    /// The size of the subject's lead over its nearest rival.
    pub gap: Option<String>,
    pub caveats: Vec<String>,
}

/// `scored` holds every forecaster if `ranking.is_decided_by_pairs`, and otherwise at least the first.
pub fn summarize_ranking(
    forecasts: &Forecasts,
    scored: &[ScoredForecaster],
    comparisons: &[Comparison],
    ranking: &Ranking,
) -> RankingSummary {
    // Labels are unique, so the sentences below can identify forecasters by them.
    let (mut comparisons, mut ranking) = (comparisons.to_vec(), ranking.clone());
    let names = comparisons.iter_mut().flat_map(|pair| [&mut pair.a, &mut pair.b]);
    let names = names.chain(ranking.entries.iter_mut().map(|entry| &mut entry.name));
    for name in names.chain(ranking.unranked.iter_mut().map(|entry| &mut entry.name)) {
        *name = forecasts.get_label(name);
    }
    let (comparisons, ranking) = (&comparisons, &ranking);
    let mut summary = match ranking.is_decided_by_pairs {
        true => summarize_pairs(scored, comparisons, ranking),
        false => summarize_leaderboard(forecasts, scored, ranking),
    };
    summary.gap = describe_gap(&scored[summary.subject].scores.label, comparisons, ranking);
    if let Some(leaderboard) =
        ranking.leaderboard.filter(|counts| counts.ranked > 0 && counts.unranked > 0)
    {
        summary.caveats.push(format!(
            "Not ranked: {}. A rank takes {} that others also answered.",
            format_name_list(ranking.unranked.iter().map(|entry| &*entry.name).collect()),
            format_count(leaderboard.min_questions, "question"),
        ));
    }
    summary
}

/// `None` unless the pairs decide the ranking, since a leaderboard's chart gives its gaps.
fn describe_gap(name: &str, comparisons: &[Comparison], ranking: &Ranking) -> Option<String> {
    let rival = ranking
        .entries
        .iter()
        .find(|entry| entry.name != name)
        .filter(|_| ranking.is_decided_by_pairs)?;
    comparison::describe_gap(comparisons.iter().find(|pair| pair.is_between(name, &rival.name))?)
}

fn summarize_pairs(
    scored: &[ScoredForecaster],
    comparisons: &[Comparison],
    ranking: &Ranking,
) -> RankingSummary {
    let names: Vec<&str> = scored.iter().map(|forecaster| &*forecaster.scores.label).collect();
    let list_others =
        |name: &str| names.iter().copied().filter(|&other| other != name).collect::<Vec<_>>();
    let is_better_than = |name: &str, other: &str| {
        comparisons
            .iter()
            .any(|pair| pair.is_between(name, other) && pair.get_winner() == Some(name))
    };
    let winner = names
        .iter()
        .position(|name| names.iter().all(|other| other == name || is_better_than(name, other)));
    let subject = winner.unwrap_or_else(|| {
        ranking::find_baseline_index(scored.iter().map(|forecaster| &forecaster.scores))
    });
    let (name, count, all_names) =
        (names[subject], format_integer(names.len()), format_name_list(names.clone()));
    let has_same_rows = ranking.entries.iter().any(|entry| entry.gap_to_best.is_some());
    let shared_rows_suffix = if has_same_rows { "" } else { " on the rows they share" };

    let mut caveat = (!has_same_rows).then_some(
        "Their own scores rest on different rows, so only scores on shared rows can be compared.",
    );
    let untested_leader = few_periods::describe_untested_leader(scored, comparisons, subject);
    let clause = if let Some((clause, untested_caveat)) = untested_leader {
        caveat = Some(untested_caveat);
        clause + shared_rows_suffix
    } else if winner.is_some() {
        format!(
            "{name} did better than {}{shared_rows_suffix}",
            format_name_list(list_others(name))
        )
    } else if comparisons.iter().all(|pair| pair.get_advantage().is_none()) {
        let reason = if comparisons.is_empty() {
            "they have no rows in common"
        } else {
            "every outcome was the same"
        };
        caveat = None;
        format!("{all_names} cannot be compared, because {reason}")
    } else if scored.len() == 2 {
        format!("{all_names} cannot be told apart{shared_rows_suffix}")
    } else if !has_same_rows {
        format!("{count} forecasters cannot be ranked, because they did not forecast the same rows")
    } else {
        caveat = Some(LUCK_CAVEAT);
        let mut tied: Vec<&str> = ranking.entries.iter().map(|entry| &*entry.name).collect();
        tied.retain(|&other| other != name && !is_better_than(name, other));
        describe_tied_leader(name, names.len(), tied)
    };
    let names_best = winner.is_some() || (has_same_rows && scored.len() > 2);
    let first = ranking.entries.first().filter(|first| names_best && first.name != name);
    let order_caveat = first.map(|first| {
        format!(
            "That counts every row. The leaderboard counts each question once, and puts {} first.",
            first.name
        )
    });
    let caveats = caveat.map(str::to_owned).into_iter().chain(order_caveat).collect();
    RankingSummary { subject, clause: Some(clause), caveats, gap: None }
}

fn summarize_leaderboard(
    forecasts: &Forecasts,
    scored: &[ScoredForecaster],
    ranking: &Ranking,
) -> RankingSummary {
    let Some(entries @ [first, ..]) = ranking.entries.chunk_by(|a, b| a.group == b.group).next()
    else {
        let reason = match ranking.unranked.iter().any(|entry| entry.questions > 0) {
            true => "none has enough questions that others also answered",
            false => "they have no question in common",
        };
        let names = format_name_list(ranking.unranked.iter().map(|entry| &*entry.name).collect());
        let clause = Some(format!("{names} cannot be compared, because {reason}"));
        let subject =
            ranking::find_baseline_index(scored.iter().map(|forecaster| &forecaster.scores));
        return RankingSummary { subject, clause, caveats: Vec::new(), gap: None };
    };
    let mut caveats = Vec::new();
    let mut clause = describe_leader(entries);
    if let Some(group_count) = first.group.and(ranking.entries.last().and_then(|last| last.group)) {
        let groups_clause = format!(
            "The forecasters fall into {} that share no question, and are ranked separately",
            format_count(group_count, "group")
        );
        // The leader is the headline only if its group holds nearly everyone.
        if 5 * entries.len() >= 4 * ranking.entries.len() {
            caveats.push(groups_clause + ".");
        } else {
            caveats.push(format!("In group 1, {clause}."));
            clause = groups_clause;
        }
    }
    caveats.push(match forecasts.get_duration_standing() {
        Some(_) => "Each forecast is set against the others that stood at the same moment, so easy questions and late entry give no advantage.",
        None => "Each forecaster is set against the others who answered the same questions, so easy questions give no advantage.",
    }.to_owned());
    if entries.len() > 1 && first.rank_low.is_none() {
        caveats.push("These events alone cannot show who is better in general.".to_owned());
    } else if entries.len() > MAX_SMALL_FIELD_SIZE {
        caveats.push("Among so many, the leaders are partly the luckiest: expect their scores to be worse next time, even beyond their intervals.".to_owned());
    } else if entries.len() > 2 && entries[1..].iter().any(|entry| !entry.is_significant) {
        caveats.push(LUCK_CAVEAT.to_owned());
    }
    let subject =
        scored.iter().position(|forecaster| forecaster.scores.label == first.name).unwrap_or(0);
    RankingSummary { subject, clause: Some(clause), caveats, gap: None }
}

/// `entries` is one group, and is not empty.
fn describe_leader(entries: &[RankedForecaster]) -> String {
    let (first, others) = (&entries[0], &entries[1..]);
    let (name, count) = (&first.name, format_integer(entries.len()));
    let list_names = |is_significant: bool| {
        let matches = others.iter().filter(|entry| entry.is_significant == is_significant);
        matches.map(|entry| &*entry.name).collect::<Vec<_>>()
    };
    let joint_first: Vec<&str> =
        entries.iter().take_while(|entry| entry.rank == 1).map(|entry| &*entry.name).collect();
    let tied = list_names(false);
    match others {
        [] => format!("Only {name} answered enough questions to be ranked"),
        _ if first.rank_low.is_none() && joint_first.len() == 1 => {
            format!("{name} had the lowest relative Brier score of {count} forecasters")
        }
        _ if tied.is_empty() => {
            format!(
                "{name} did better than {}{SHARED_QUESTIONS_SUFFIX}",
                format_name_list(list_names(true))
            )
        }
        _ if joint_first.len() > 1 => {
            format!("{} share first place of {count} forecasters", format_name_list(joint_first))
        }
        [second] => {
            format!("{name} and {} cannot be told apart{SHARED_QUESTIONS_SUFFIX}", second.name)
        }
        _ => describe_tied_leader(name, entries.len(), tied),
    }
}

fn describe_tied_leader(name: &str, forecaster_count: usize, tied: Vec<&str>) -> String {
    const MAX_NAMED_RIVAL_COUNT: usize = 3;
    let rivals = match tied.len() {
        ..=MAX_NAMED_RIVAL_COUNT => format_name_list(tied),
        count if count + 1 == forecaster_count => "any of the others".to_owned(),
        count => format!("{} of the others", format_integer(count)),
    };
    format!(
        "{name} scored best of {} forecasters, but cannot be told apart from {rivals}",
        format_integer(forecaster_count)
    )
}

/// Describes the place in `field_report`'s leaderboard of each forecaster in `scored`.
pub fn summarize_focus(scored: &[ScoredForecaster], field_report: &Report) -> RankingSummary {
    const MAX_DESCRIBED_COUNT: usize = 5;
    let field_report = &field_report.clone().into_labeled();
    let describe_forecaster =
        |forecaster: &ScoredForecaster| describe_rank(&forecaster.scores.label, field_report);
    let caveats = scored.iter().take(MAX_DESCRIBED_COUNT).filter_map(describe_forecaster).collect();
    RankingSummary { subject: 0, clause: None, caveats, gap: None }
}

fn describe_rank(name: &str, report: &Report) -> Option<String> {
    let Some(entry) = report.find_ranked(name) else {
        let unranked = report.unranked.iter().find(|entry| entry.name == name)?;
        let questions = format_count(unranked.questions, "question");
        return Some(format!("{name} is not ranked, with {questions} that others also answered."));
    };
    let count = report.ranking.iter().filter(|other| other.group == entry.group).count();
    let group_suffix = entry.group.map_or_default(|group| format!(" in group {group}"));
    let score_suffix =
        entry.relative_brier.as_ref().and_then(|estimate| estimate.value).zip(entry.questions);
    let score_suffix = score_suffix.map_or_default(|(value, question_count)| {
        format!(
            ", with a relative Brier score of {} on {}",
            format_score(value),
            format_count(question_count, "question")
        )
    });
    let range = entry.rank_low.zip(entry.rank_high).filter(|(low, high)| low < high);
    let range_sentence = range.map_or_default(|(low, high)| {
        format!(
            " Allowing for luck, the rank could be anywhere from {} to {}.",
            format_integer(low),
            format_integer(high)
        )
    });
    Some(format!(
        "{name} is number {} of {}{group_suffix}{score_suffix}.{range_sentence}",
        format_integer(entry.rank),
        format_integer(count)
    ))
}

/// Warns if the leaderboard compares forecasts that were made at different times as if they were not.
pub fn check_entry_times(forecasts: &Forecasts, ranking: &Ranking) -> Option<Note> {
    let is_unadjusted = !ranking.is_decided_by_pairs
        && !ranking.entries.is_empty()
        && forecasts.spec.horizon.is_none()
        && forecasts.get_duration_standing().is_none();
    let message = "The forecasters answered the same questions at different times, and the ranking does not allow \
                   for that, so those who forecast later may have known more. Weighting by duration does, given \
                   when each question ended.";
    (is_unadjusted && forecasts.has_staggered_forecasts())
        .then(|| Note::new_warning(STAGGERED_CODE, message))
}

/// Lists the first `MAX_NAME_COUNT` names, followed by a count of the rest.
pub fn format_name_list(names: Vec<&str>) -> String {
    const MAX_NAME_COUNT: usize = 3;
    let mut items: Vec<String> =
        names.iter().take(MAX_NAME_COUNT).map(|&name| name.to_owned()).collect();
    if names.len() > MAX_NAME_COUNT {
        items.push(format_count(names.len() - MAX_NAME_COUNT, "other"));
    }
    format_list(&items, "and")
}
