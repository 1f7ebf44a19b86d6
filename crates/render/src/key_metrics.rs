//! The page's key metrics, each with a sentence that interprets its value.

use std::cmp::Ordering;

use forecheck_schema::{
    Metric, Report,
    format::{NumberFormat, format_integer, format_percent},
    report::{Bin, Estimate, Scores, Verdict},
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{
    metric_text::describe_reference,
    tables::{RELATIVE_BRIER_LABEL, format_interval_name, format_optional, format_span},
};

const MAX_LISTED_FORECASTERS: usize = 4;
const EXAMPLE_FORECAST: f64 = 0.7;
const MIN_EXAMPLE_CLUSTER_COUNT: usize = 15;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct KeyMetrics {
    pub cards: Vec<MetricCard>,
    /// The number of forecasters that the cards omit.
    pub unlisted_count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct MetricCard {
    pub label: String,
    /// The first is the subject of `detail` and `sentence`.
    pub values: Vec<ForecasterValue>,
    pub detail: String,
    pub sentence: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ForecasterValue {
    /// Index into `Report::forecasters`.
    pub forecaster: usize,
    pub text: String,
    /// Empty if the value has none.
    pub interval: String,
}

impl ForecasterValue {
    fn new(forecaster: usize, estimate: Option<&Estimate>, format: NumberFormat) -> Self {
        let interval = estimate.and_then(|estimate| {
            let condition = if estimate.if_independent.is_some() { " if independent" } else { "" };
            Some(format_span(estimate.get_displayed_bounds()?, format) + condition)
        });
        let text = format_optional(estimate.and_then(|estimate| estimate.value), format);
        Self { forecaster, text, interval: interval.unwrap_or_default() }
    }
}

/// Describes the forecaster at `selected_index`, or else the summary's subject and the first few others.
pub fn build_key_metrics(report: &Report, selected_index: Option<usize>) -> Option<KeyMetrics> {
    let (forecasters, summary_subject) = (&report.forecasters, report.summary.subject);
    let primary_index =
        selected_index.or(summary_subject.map(|subject| subject.forecaster)).unwrap_or(0);
    let primary = forecasters.get(primary_index)?;
    let mut indices = vec![primary_index];
    if selected_index.is_none() {
        indices.extend(
            report.list_forecasters_by_rank().into_iter().filter(|&index| index != primary_index),
        );
    }
    let unlisted_count = indices.len().saturating_sub(MAX_LISTED_FORECASTERS);
    indices.truncate(MAX_LISTED_FORECASTERS);

    let subject = if forecasters.len() > 1 { &primary.name } else { "it" };
    let build_card = |metric: Metric| {
        let estimate = primary.get_estimate(metric)?;
        let format = estimate.get_supported_format(metric.get_definition().format);
        let format_value = |&forecaster: &usize| {
            let scores = &forecasters[forecaster];
            let value = ForecasterValue::new(forecaster, scores.get_estimate(metric), format);
            let count = report.format_accuracy_count(scores).filter(|_| metric == Metric::Accuracy);
            ForecasterValue { text: count.unwrap_or(value.text), ..value }
        };
        Some(MetricCard {
            label: match metric {
                Metric::Auroc => format!("Ranking ({})", metric.get_label()),
                Metric::Accuracy => report.describe_accuracy_event().to_owned(),
                _ => metric.get_label().to_owned(),
            },
            values: indices.iter().map(format_value).collect(),
            detail: describe_interval(report, estimate, format),
            sentence: match estimate.value {
                Some(value)
                    if let (Metric::Accuracy, Some(expected)) =
                        (metric, primary.expected_accuracy) =>
                {
                    let [value, expected] =
                        [value, expected].map(|share| format.format_value(share));
                    match report.format_accuracy_count(primary) {
                        Some(_) => format!("That is {value}, where {subject} expected {expected}."),
                        None => format!("From its own forecasts, {subject} expected {expected}."),
                    }
                }
                Some(value) => {
                    describe_value(metric, value, format, subject, report)
                        + &qualify_skill(metric, primary, report).unwrap_or_default()
                }
                None => estimate.reason.clone().unwrap_or_default(),
            },
        })
    };
    let is_in_sample = summary_subject.is_some_and(|subject| subject.in_sample);
    let skill = if is_in_sample { Metric::SkillInSample } else { Metric::Skill };
    let metrics = match report.is_accuracy_informative(primary) {
        true => [Metric::Accuracy, Metric::Brier, skill],
        false => [Metric::Brier, skill, Metric::Auroc],
    };
    let cards = metrics.into_iter().filter_map(build_card);
    let relative_card =
        build_relative_card(report, &indices).filter(|_| !report.has_gaps_to_best());
    let card_count = 3 - usize::from(relative_card.is_some());
    let cards = relative_card.into_iter().chain(cards.take(card_count));
    let last_card = match report.list_score_metrics().contains(&Metric::Rps) {
        true => build_card(Metric::Rps),
        false => build_example_card(primary, primary_index, subject),
    };
    Some(KeyMetrics { cards: cards.chain(last_card).collect(), unlisted_count })
}

/// `None` unless the first of the forecasters at `indices` is ranked by a relative score.
fn build_relative_card(report: &Report, indices: &[usize]) -> Option<MetricCard> {
    let find_estimate =
        |index: usize| report.find_ranked(&report.forecasters[index].name)?.relative_brier.as_ref();
    let format = find_estimate(indices[0])?.get_supported_format(NumberFormat::Score);
    let format_value =
        |&forecaster: &usize| ForecasterValue::new(forecaster, find_estimate(forecaster), format);
    Some(MetricCard {
        label: RELATIVE_BRIER_LABEL.to_owned(),
        values: indices.iter().map(format_value).collect(),
        detail: describe_interval(report, find_estimate(indices[0])?, format),
        sentence: "The error less that of the others on the same questions. Below 0 is better than they did.".to_owned(),
    })
}

fn describe_interval(report: &Report, estimate: &Estimate, format: NumberFormat) -> String {
    estimate.get_displayed_bounds().map_or_default(|bounds| {
        let interval = format_span(bounds, format);
        match estimate.if_independent {
            Some(_) => format!("{interval} if independent"),
            None => format!("{} {interval}", format_interval_name(&report.spec)),
        }
    })
}

fn describe_value(
    metric: Metric,
    value: f64,
    format: NumberFormat,
    subject: &str,
    report: &Report,
) -> String {
    match metric {
        Metric::Brier if report.is_categorical() => {
            "The squared misses, summed over the outcomes. 0 is perfect, and 2 is the worst."
                .to_owned()
        }
        Metric::Brier => {
            "The average squared miss. 0 is perfect, and always saying 50% scores 0.25.".to_owned()
        }
        Metric::Skill | Metric::SkillInSample => format!(
            "Compared with {}, {subject} made {} {} error.",
            describe_reference(report, report.forecasters.first(), metric),
            format.format_value(value.abs()),
            if value < 0.0 { "more" } else { "less" }
        ),
        Metric::Auroc => format!(
            "Given one event that happened and one that didn’t, {subject} favoured the right one {} of the time.",
            format_percent(value)
        ),
        _ => format!("{}.", metric.get_definition().description),
    }
}

/// Returns a sentence to append to a skill card, if the summary would not call that skill significant.
fn qualify_skill(metric: Metric, scores: &Scores, report: &Report) -> Option<String> {
    let other_metric = match metric {
        Metric::Skill => Metric::SkillInSample,
        Metric::SkillInSample => Metric::Skill,
        _ => return None,
    };
    if scores.find_conflicting_skills(&report.spec).is_none() {
        let contains_zero = scores.get_estimate(metric)?.compare_interval(0.0)?.is_eq();
        return contains_zero.then(|| " That could be chance.".to_owned());
    }
    Some(format!(
        " That depends on the reference: against {}, skill is {}.",
        describe_reference(report, Some(scores), other_metric),
        NumberFormat::PrecisePercent.format_value(scores.get_estimate(other_metric)?.value?)
    ))
}

fn build_example_card(scores: &Scores, forecaster: usize, subject: &str) -> Option<MetricCard> {
    let bin = select_example_bin(&scores.bins)?;
    let is_miscalibrated = scores.verdict == Verdict::Miscalibrated;
    let excludes_zero = bin.gap.compare_interval(0.0).is_some_and(Ordering::is_ne);
    let sentence = match bin.gap.low {
        None if bin.gap.if_independent.is_some() => {
            "Events decided together can all miss the same way."
        }
        None => "That is too few to judge.",
        Some(_) if scores.verdict == Verdict::TooLittleData => {
            "There is too little independent data to judge that gap."
        }
        Some(_) if is_miscalibrated && bin.flagged => "That gap is more than chance explains.",
        Some(_) if is_miscalibrated && excludes_zero => {
            "That gap adds to the evidence of miscalibration."
        }
        Some(_) if excludes_zero => "That gap stands out, but with this many bins one often does.",
        Some(_) => "On its own, a gap of that size could be chance.",
    };
    Some(MetricCard {
        label: format!("When {subject} said about {}", format_percent(bin.mean_forecast?)),
        values: vec![ForecasterValue {
            forecaster,
            text: format_percent(bin.observed?),
            interval: String::new(),
        }],
        detail: format!("of {} such forecasts came true", format_integer(bin.rows)),
        sentence: sentence.to_owned(),
    })
}

/// Returns the sufficiently large bin nearest to `EXAMPLE_FORECAST`. Outcomes do not affect the choice.
fn select_example_bin(bins: &[Bin]) -> Option<&Bin> {
    let min_cluster_count =
        bins.iter().map(|bin| bin.clusters).max()?.clamp(1, MIN_EXAMPLE_CLUSTER_COUNT);
    let get_distance = |bin: &Bin| (bin.mean_forecast.unwrap_or(0.0) - EXAMPLE_FORECAST).abs();
    let large_bins = bins.iter().filter(|bin| bin.clusters >= min_cluster_count);
    large_bins.min_by(|a, b| get_distance(a).total_cmp(&get_distance(b)))
}

/// Compares the cell ECE of the forecaster at `index` with its null mean and with the pooled ECE.
pub fn describe_cell_ece(report: &Report, index: usize) -> Option<String> {
    let scores = report.forecasters.get(index)?;
    let cell_ece = scores.cell_ece.as_ref()?;
    let [value, null_mean, pooled] = [cell_ece.value, cell_ece.null_mean, scores.ece.value]
        .map(|value| format_optional(value, NumberFormat::Score));
    Some(format!(
        "The average gap within the groups is {value}, where chance alone gives {null_mean}. \
         With the groups pooled, so that gaps can cancel, it is {pooled}."
    ))
}
