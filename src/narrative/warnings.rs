//! Notes derived from the scores: inverted forecasts, certain misses and unreliable intervals.

use forecheck_numerics::{shared_sort::SharedSort, stats::is_certain_miss};
use forecheck_schema::{
    format::{format_count, format_score},
    note::{MAX_EXAMPLE_COUNT, Note},
    report::{IntervalValidity, Unit, UnrankedForecaster},
    spec::Spec,
};

use super::{few_periods::make_few_periods_note, ranking_summary::format_name_list};
use crate::{
    infer,
    scoring::{binary::ScoredForecaster, scorer::Scorer},
    select::Forecasts,
};

/// Interval coverage has been measured at and above this unit count and `MIN_OUTCOME_COUNT`.
const MIN_UNIT_COUNT: usize = 25;
/// The equivalent limit on the effective unit count, for units of unequal size.
const MIN_EFFECTIVE_UNIT_COUNT: f64 = 20.0;
const MIN_OUTCOME_COUNT: usize = 10;
/// At a base rate below 5%, skill depends on the few correctly forecast events, so more are required.
const MIN_RARE_OUTCOME_COUNT: usize = 30;

pub fn build_notes(
    scorer: &Scorer,
    scored: &[ScoredForecaster],
    unranked: &[UnrankedForecaster],
) -> impl Iterator<Item = Note> + use<> {
    // The summary already says that the unranked have too little data, and a warning would apply to everyone.
    let is_ranked = |forecaster: &&ScoredForecaster| {
        unranked.iter().all(|entry| entry.name != forecaster.scores.name)
    };
    let mut ranked: Vec<&ScoredForecaster> = scored.iter().filter(is_ranked).collect();
    if ranked.is_empty() {
        ranked.extend(scored);
    }
    let has_intervals = scored
        .iter()
        .any(|forecaster| !matches!(forecaster.resampled.validity, IntervalValidity::Invalid(_)));
    let notes = [
        check_inverted_auroc(scored),
        make_few_periods_note(scorer),
        check_unit_count(scorer, &ranked).or_else(|| check_period_count(scorer)),
        check_outcome_count(scorer.resampling.unit, &ranked).filter(|_| has_intervals),
        check_certain_misses(scorer.forecasts, scored),
    ];
    notes.into_iter().flatten()
}

fn check_inverted_auroc(scored: &[ScoredForecaster]) -> Option<Note> {
    let below_half: Vec<_> = scored
        .iter()
        .filter(|forecaster| forecaster.scores.auroc.value.is_some_and(|auroc| auroc < 0.5))
        .collect();
    let min_auroc = below_half
        .iter()
        .filter_map(|forecaster| forecaster.scores.auroc.value)
        .reduce(f64::min)?;
    let message = format!(
        "{}: events that happened got lower forecasts than events that did not (AUROC {}). Check that the forecast \
         and the outcome refer to the same side. Nothing was flipped.",
        format_names(&below_half),
        format_score(min_auroc)
    );
    let is_significant = below_half.iter().any(|forecaster| {
        forecaster.scores.auroc.get_displayed_bounds().is_some_and(|[_, high]| high < 0.5)
    });
    Some(if is_significant {
        Note::new_warning("inverted", message)
    } else {
        Note::new_detail("inverted", message)
    })
}

fn check_unit_count(scorer: &Scorer, scored: &[&ScoredForecaster]) -> Option<Note> {
    let get_effective_unit_count =
        |forecaster: &ScoredForecaster| forecaster.resampled.support.units;
    let has_few_units = |forecaster: &&ScoredForecaster| {
        forecaster.scores.clusters < MIN_UNIT_COUNT
            || get_effective_unit_count(forecaster) < MIN_EFFECTIVE_UNIT_COUNT
    };
    let smallest_sample = scored
        .iter()
        .copied()
        .filter(has_few_units)
        .min_by(|a, b| get_effective_unit_count(a).total_cmp(&get_effective_unit_count(b)))?;
    let unit_count = smallest_sample.scores.clusters;
    let units = match scorer.resampling.unit {
        Unit::Cluster => format_count(
            unit_count,
            &format!(
                "independent {}",
                infer::infer_question_noun(scorer.get_spec())
                    .filter(|_| scorer.forecasts.count_questions()
                        == scorer.resampling.units.get_unit_count())
                    .unwrap_or("event")
            ),
        ),
        Unit::Block => format!("{} of time", format_count(unit_count, "independent block")),
        Unit::Row => format_count(unit_count, "row"),
    };
    let basis = match unit_count < MIN_UNIT_COUNT {
        true => format!("only {units}"),
        false => format!(
            "{units}, so uneven that they count as about {:.0}",
            get_effective_unit_count(smallest_sample)
        ),
    };
    let determiner =
        if scored.iter().copied().all(|forecaster| forecaster.scores.clusters == unit_count) {
            "The"
        } else {
            "Some"
        };
    let message = match scored
        .iter()
        .copied()
        .all(|forecaster| matches!(forecaster.resampled.validity, IntervalValidity::Invalid(_)))
    {
        true => format!("{determiner} scores rest on {basis}, which is too little for intervals."),
        false => format!("{determiner} intervals rest on {basis}. Treat them as rough."),
    };
    let note = Note::new_warning("few-clusters", message);
    Some(match scorer.resampling.block {
        Some(1) if scorer.forecasts.clusters.is_none() => note.with_suggested_fix(
            "Rows of one date are independent",
            Spec { independent: Some(true), ..Spec::default() },
        ),
        _ => note,
    })
}

fn check_period_count(scorer: &Scorer) -> Option<Note> {
    let resampling = &scorer.resampling;
    let period_count = resampling
        .count_periods()
        .filter(|&count| count < MIN_UNIT_COUNT && resampling.few_periods.is_none())?;
    let message = format!(
        "Events decided together can go wrong together, so the intervals rest on only {} of time. Treat them as rough.",
        format_count(period_count, "period")
    );
    let independent = Spec { independent: Some(true), ..Spec::default() };
    Some(
        Note::new_warning("few-clusters", message)
            .with_suggested_fix("These events are independent", independent),
    )
}

/// Also checks the effective count: sixty months of recession may be only a few independent episodes.
fn check_outcome_count(unit: Unit, scored: &[&ScoredForecaster]) -> Option<Note> {
    let effective_minority_count = scored
        .iter()
        .copied()
        .map(|forecaster| forecaster.resampled.support.get_minority_count())
        .reduce(f64::min)?
        .round() as usize;
    let count_minority_rows = |forecaster: &ScoredForecaster| {
        forecaster.scores.positives.min(forecaster.scores.rows - forecaster.scores.positives)
    };
    let minority_row_count = scored.iter().copied().map(count_minority_rows).min()?;
    let is_rare =
        scored.iter().copied().all(|forecaster| minority_row_count * 20 < forecaster.scores.rows);
    let basis = match unit {
        _ if minority_row_count == 0 => "One of the two outcomes never occurred".to_owned(),
        _ if (is_rare && minority_row_count < MIN_RARE_OUTCOME_COUNT)
            || (unit == Unit::Row && minority_row_count < MIN_OUTCOME_COUNT) =>
        {
            format!("The rarer outcome has only {}", format_count(minority_row_count, "row"))
        }
        _ if effective_minority_count < MIN_OUTCOME_COUNT
            && (unit != Unit::Row || minority_row_count > 2 * effective_minority_count) =>
        {
            let noun = if unit == Unit::Block { "episode" } else { "independent case" };
            format!(
                "The rarer outcome rests on only about {}",
                format_count(effective_minority_count.max(1), noun)
            )
        }
        _ => return None,
    };
    Some(Note::new_warning("few-outcomes", format!("{basis}, so the intervals may be too narrow.")))
}

fn check_certain_misses(forecasts: &Forecasts, scored: &[ScoredForecaster]) -> Option<Note> {
    let iter_with_misses = || {
        forecasts
            .forecasters
            .iter()
            .zip(scored)
            .filter(|(_, forecaster)| forecaster.scores.certain_misses > 0)
    };
    let total = iter_with_misses()
        .map(|(_, forecaster)| forecaster.scores.certain_misses)
        .reduce(|a, b| a + b)?;
    let mut lines = Vec::new();
    for (forecaster, _) in iter_with_misses() {
        let is_missed_row = |&row: &u32| {
            is_certain_miss(
                forecaster.forecast.get(row as usize),
                forecasts.outcome.get(row as usize),
            )
        };
        let rows: Vec<u32> = match &forecaster.rows {
            Some(rows) => {
                rows.iter().copied().filter(is_missed_row).take(MAX_EXAMPLE_COUNT).collect()
            }
            None => (0..forecasts.outcome.len() as u32)
                .filter(is_missed_row)
                .take(MAX_EXAMPLE_COUNT)
                .collect(),
        };
        lines.extend(rows.into_iter().map(|row| forecasts.source.get_line_number(row)));
    }
    lines.sort_shared();
    lines.dedup();
    let forecaster_names =
        format_names(&iter_with_misses().map(|(_, forecaster)| forecaster).collect::<Vec<_>>());
    let message = format!(
        "{forecaster_names} made {} of 0% or 100% that missed, so the log loss is infinite.",
        format_count(total, "forecast")
    );
    Some(Note::new_detail("certain-miss", message).with_lines(lines))
}

pub fn format_names(scored: &[&ScoredForecaster]) -> String {
    format_name_list(scored.iter().map(|forecaster| &*forecaster.scores.label).collect())
}
