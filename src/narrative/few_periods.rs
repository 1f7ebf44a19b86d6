//! Sentences for a file whose outcomes fall on one day or a few, and for scores that have no interval.

use forecheck_schema::{
    Metric,
    format::{NumberFormat, format_count, format_percent, format_score},
    note::Note,
    report::{Comparison, Estimate, PeriodScores, Scores},
    spec::{Intervals, Spec},
};

use super::warnings::format_names;
use crate::scoring::{binary::ScoredForecaster, scorer::Scorer};

/// Returns the headline's opening words, if the outcomes fall on few days.
pub fn describe_scope(scorer: &Scorer) -> Option<String> {
    Some(match scorer.insufficient_date_count? {
        1 => "On events decided on one day, ".to_owned(),
        _ if is_single_period(scorer) => "On events decided mostly on one day, ".to_owned(),
        day_count => format!("On events decided over {}, ", format_count(day_count, "day")),
    })
}

fn is_single_period(scorer: &Scorer) -> bool {
    scorer.resampling.few_periods.as_ref().is_some_and(|times| times.is_single_period())
}

/// Says why `estimate`, a proportion, has no interval, and gives the one that holds if events are independent.
pub fn describe_missing_interval(estimate: &Estimate) -> String {
    match estimate.if_independent {
        Some(bounds) => format!(
            "If the events were independent, its interval would be {}.",
            NumberFormat::Percent.format_interval([bounds.low, bounds.high])
        ),
        None => estimate.reason.clone().unwrap_or_default(),
    }
}

/// Returns a headline clause and its caveat, if the forecaster at `subject` scored best in every comparison
/// and none of those has an interval.
pub fn describe_untested_leader(
    scored: &[ScoredForecaster],
    comparisons: &[Comparison],
    subject: usize,
) -> Option<(String, &'static str)> {
    let name = &scored[subject].scores.label;
    let others: Vec<&ScoredForecaster> =
        scored.iter().filter(|other| other.scores.label != *name).collect();
    let mut metric = None;
    for other in &others {
        let pair = comparisons.iter().find(|pair| pair.is_between(name, &other.scores.label))?;
        let advantage = pair.get_advantage().filter(|advantage| !advantage.has_interval)?;
        let margin = if pair.a == *name { advantage.margin.value } else { -advantage.margin.value };
        metric = Some((margin > 1e-12).then_some(advantage.metric)?);
    }
    let advantage = if metric? == Metric::Auroc { "a higher AUROC" } else { "less squared error" };
    let caveat = "These events alone cannot show who is better in general.";
    Some((format!("{name} had {advantage} than {}", format_names(&others)), caveat))
}

/// Describes how the forecaster at `subject` did on its one day, or on each of a few.
pub fn describe_periods(
    scorer: &Scorer,
    scored: &[ScoredForecaster],
    subject: usize,
) -> Option<String> {
    let (times, ScoredForecaster { scores, resampled, .. }) =
        (scorer.resampling.few_periods.as_ref()?, &scored[subject]);
    let name_suffix =
        if scored.len() > 1 { format!(" of {}", scores.label) } else { String::new() };
    if times.is_single_period() {
        let sums = resampled
            .sums
            .as_ref()
            .filter(|_| !scorer.forecasts.has_all_sides && scores.categorical.is_none())?;
        return Some(format!(
            "The forecasts{name_suffix} averaged {}, and {} of the events happened. One shared swing could explain any such gap.",
            format_percent(sums.compute_mean(&sums.forecast).value),
            format_percent(sums.compute_base_rate())
        ));
    }
    let compare_briers = |a: &&PeriodScores, b: &&PeriodScores| a.brier.total_cmp(&b.brier);
    let periods = Some(&scores.periods).filter(|periods| periods.len() > 1)?;
    let (best, worst) =
        (periods.iter().min_by(compare_briers)?, periods.iter().max_by(compare_briers)?);
    let noun = if times.is_calendar { "day" } else { "period" };
    let lead_sentence = count_periods_led(scores, scored).map_or_default(|count| {
        format!(
            " It was the lowest of any forecaster in {count} of the {}.",
            format_count(periods.len(), noun)
        )
    });
    Some(format!(
        "From one {noun} to another, the Brier score{name_suffix} ranged from {} ({}) to {} ({}).{lead_sentence}",
        format_score(best.brier),
        best.name,
        format_score(worst.brier),
        worst.name
    ))
}

/// `None` unless there are several forecasters, each with as many forecasts in every period.
fn count_periods_led(scores: &Scores, scored: &[ScoredForecaster]) -> Option<usize> {
    let mut is_led = vec![true; scores.periods.len()];
    for other in scored.iter().map(|other| &other.scores).filter(|other| other.name != scores.name)
    {
        (other.periods.len() == is_led.len()).then_some(())?;
        for ((own, other), is_led) in scores.periods.iter().zip(&other.periods).zip(&mut is_led) {
            (own.name == other.name && own.forecasts == other.forecasts).then_some(())?;
            *is_led &= own.brier < other.brier;
        }
    }
    (scored.len() > 1).then(|| is_led.iter().filter(|&&is_led| is_led).count())
}

pub fn make_few_periods_note(scorer: &Scorer) -> Option<Note> {
    let times = scorer.resampling.few_periods.as_ref()?;
    let is_adjusted = scorer.get_spec().get_interval_method() == Intervals::Adjusted;
    let (code, periods) = match times.get_count() {
        count if !times.is_calendar => (
            "few-clusters",
            format!("The outcomes fall in {} of time", format_count(count, "period")),
        ),
        2.. if times.is_single_period() => {
            ("few-dates", "Most of the outcomes fall on one calendar day".to_owned())
        }
        count => {
            ("few-dates", format!("The outcomes fall on {}", format_count(count, "calendar day")))
        }
    };
    let consequence = match times.is_single_period() {
        _ if !is_adjusted => {
            "these figures describe those events only, and their intervals may be too narrow"
        }
        true => "these figures describe that day only, and cannot show how another would go",
        false => "the intervals allow for that, and are wide",
    };
    let message = format!(
        "{periods}. Events decided together can all go wrong together, as polls do, so {consequence}."
    );
    let independent = Spec { independent: Some(true), ..Spec::default() };
    Some(
        Note::new_warning(code, message)
            .with_suggested_fix("These events are independent", independent),
    )
}
