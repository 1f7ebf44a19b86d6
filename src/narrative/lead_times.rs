//! Describes how time enters the scores, because a pooled score hides the effect of lead time.

use forecheck_numerics::stats::categorical::compute_weighted_mean;
use forecheck_schema::{
    format::{
        NumberFormat, format_count, format_integer, format_percent, format_score,
        quote_and_truncate,
    },
    report::{LeadTimeRange, LeadTimeUnit, Report},
    spec::NONE,
};

use crate::{
    scoring::{
        categorical::{ForecastLoss, select_losses},
        scorer::Scorer,
    },
    select::Forecasts,
};

struct WeightedBrier {
    row: usize,
    brier: f64,
    weight: f64,
}

pub fn describe_lead_times(
    scorer: &Scorer,
    forecaster_index: usize,
    losses: &[ForecastLoss],
) -> Option<String> {
    let (forecasts, spec) = (&scorer.forecasts, scorer.get_spec());
    if let Some(horizon) = &spec.horizon {
        let has_close = spec.closes_at.as_deref().is_some_and(|text| text != NONE);
        let origin = if has_close { &spec.closes_at } else { &spec.known_at };
        return Some(format!(
            "Only the forecasts standing {horizon} before {} are scored.",
            quote_and_truncate(origin.as_deref()?)
        ));
    }
    if spec.is_weighted_by_duration() {
        return Some("Each forecast counts for as long as it stood: until its forecaster’s next one, or the question’s end.".to_owned());
    }
    let (earliest, latest) =
        forecasts.split_by_lead_time().filter(|_| scorer.has_probabilities())?;
    let format_brier = |rows: Vec<u32>| {
        let brier =
            compute_mean_brier(forecasts, &list_briers(forecasts, forecaster_index, losses, rows));
        brier.is_finite().then(|| format_score(brier))
    };
    Some(format!(
        "This averages every forecast of each event. The earliest alone have a Brier score of {}, and the latest {}.",
        format_brier(earliest)?,
        format_brier(latest)?
    ))
}

pub fn add_sentences(report: &mut Report) {
    let Some(mut lead_times) = report.lead_times.take() else { return };
    let (unit, origin) = (lead_times.unit, lead_times.get_origin_name());
    for range in &mut lead_times.ranges {
        range.sentence = describe_range(report, range, unit, origin).unwrap_or_default();
    }
    report.lead_times = Some(lead_times);
}

/// Describes the first forecaster of `range`.
fn describe_range(
    report: &Report,
    range: &LeadTimeRange,
    unit: LeadTimeUnit,
    origin: &str,
) -> Option<String> {
    let (noun, is_compared) = (report.rows.get_question_noun(), report.forecasters.len() > 1);
    let line = range.forecasters.first()?;
    let (earliest, latest) = (line.points.first()?, line.points.last()?);
    let questions = match line.questions == line.total_questions {
        true => format!("the same {}", format_count(line.questions, noun)),
        false => format!(
            "the {} of {} that had a forecast throughout",
            format_integer(line.questions),
            format_count(line.total_questions, noun)
        ),
    };
    let owner = if is_compared {
        let scores = report.forecasters.iter().find(|scores| scores.name == line.name);
        format!(
            " of {}",
            scores.map_or(report.spec.get_label(&line.name), |scores| scores.get_label())
        )
    } else {
        String::new()
    };
    let format_lead = |lead: f64| match lead {
        0.0 => format!("at the {origin}"),
        _ => format!("at {} before the {origin}", unit.format_lead(lead)),
    };
    let decided_clause = (latest.decided > 0).then(|| {
        let share = format_percent(latest.decided as f64 / line.questions as f64);
        format!(", when {share} of them had already been decided")
    });
    let format = latest.brier.get_supported_format(NumberFormat::Score);
    Some(format!(
        "On {questions}, the Brier score{owner} was {} {}, and {} {}{}.",
        format.format_value(earliest.brier.value?),
        format_lead(earliest.lead),
        format.format_value(latest.brier.value?),
        format_lead(latest.lead),
        decided_clause.unwrap_or_default()
    ))
}

fn list_briers(
    forecasts: &Forecasts,
    forecaster_index: usize,
    losses: &[ForecastLoss],
    mut rows: Vec<u32>,
) -> Vec<WeightedBrier> {
    if forecasts.categories.is_some() {
        let read_loss = |loss: ForecastLoss| WeightedBrier {
            row: loss.winner_row as usize,
            brier: loss.brier,
            weight: loss.weight,
        };
        return select_losses(losses, &rows).into_iter().map(read_loss).collect();
    }
    let forecaster = &forecasts.forecasters[forecaster_index];
    rows.retain(|row| {
        forecaster.rows.as_ref().is_none_or(|own_rows| own_rows.binary_search(row).is_ok())
    });
    let score_row = |row: usize| {
        let error = forecaster.forecast.get(row) - forecasts.outcome.get(row);
        let weight = forecasts.weight.as_ref().map_or(1.0, |weight| weight.get(row));
        WeightedBrier { row, brier: error * error, weight }
    };
    rows.into_iter().map(|row| score_row(row as usize)).collect()
}

/// Under `equal_clusters` each question counts once here too, however many forecasts it had in all.
fn compute_mean_brier(forecasts: &Forecasts, terms: &[WeightedBrier]) -> f64 {
    let Some(questions) =
        forecasts.questions.as_ref().filter(|_| forecasts.spec.equal_clusters == Some(true))
    else {
        return compute_weighted_mean(terms.iter().map(|term| (term.brier, term.weight)));
    };
    let get_question = |term: &WeightedBrier| questions.get_ids()[term.row] as usize;
    let mut totals = vec![0.0; questions.get_id_count()];
    terms.iter().for_each(|term| totals[get_question(term)] += term.weight);
    compute_weighted_mean(
        terms.iter().map(|term| (term.brier, term.weight / totals[get_question(term)])),
    )
}
