//! Detects questions whose duration depends on their outcome, such as "Will X happen by June?".

use forecheck_numerics::{
    batches::for_each_batch,
    column::{DictionaryColumn, Keys},
    stats::distributions::compute_normal_quantile,
};
use forecheck_schema::{
    Spec,
    note::{Note, SuggestedFix},
    spec::Keep,
};

use super::intervals::QuestionEnds;
use crate::select::{
    ForecastTimes, Forecasts,
    rows::{WorkingRows, split_keys},
};

/// The two-sided significance level, shared between the sides that are tested.
const SIGNIFICANCE_LEVEL: f64 = 0.01;
/// A side is tested only if it has this many resolved questions.
const MIN_QUESTION_COUNT: u32 = 8;

/// Whether duration depends on the outcome. `false` if `spec` has no setting that this affects.
pub fn test_outcome_dependence(rows: &WorkingRows, spec: &Spec) -> bool {
    let is_affected = spec.is_weighted_by_duration()
        || spec.horizon.is_some()
        || spec.get_keep() == Keep::Last
        || spec.equal_clusters == Some(true);
    let (Some(time), Some(questions), true) = (&rows.time, &rows.questions, is_affected) else {
        return false;
    };
    is_duration_outcome_dependent(
        time,
        questions,
        rows.side.as_ref(),
        &rows.compute_outcome_values(),
        spec,
    )
}

/// Tests each question's duration, how long before its end the forecasts stopped and, with `closes_at`, how
/// early it ended. Without a known end, a question lasts until its last forecast.
fn is_duration_outcome_dependent(
    time: &ForecastTimes,
    questions: &Keys,
    side: Option<&Keys>,
    outcome: &DictionaryColumn<f64>,
    spec: &Spec,
) -> bool {
    let ends = QuestionEnds::new(time, Some(questions), spec);
    let negated_starts = questions.compute_group_max(&time.issued_at.map(|time| -time));
    let last_times = questions.compute_group_max(&time.issued_at);
    let end_times = ends.end.get_values();
    let close_times = ends.scheduled_close.as_ref().map_or(end_times, DictionaryColumn::get_values);
    let measures: [&dyn Fn(usize) -> f64; 3] = [
        &|id| {
            negated_starts[id] + if end_times[id].is_nan() { last_times[id] } else { end_times[id] }
        },
        &|id| end_times[id] - last_times[id],
        &|id| close_times[id] - end_times[id],
    ];
    let observations = list_observations(questions, side, outcome);
    let side_count = side.map_or(1, Keys::get_id_count);
    measures.into_iter().any(|measure| {
        is_correlated(&(0..end_times.len()).map(measure).collect(), &observations, side_count)
    })
}

/// Whether some question ended before its `closes_at`. Otherwise that column may hold the actual closes.
fn has_early_ends(time: &ForecastTimes, questions: &Keys, spec: &Spec) -> bool {
    let ends = QuestionEnds::new(time, Some(questions), spec);
    let grace = f64::from(u8::from(time.is_calendar));
    let closes = ends.scheduled_close.iter().flat_map(DictionaryColumn::get_values);
    closes.zip(ends.end.get_values()).any(|(close, end)| close - end > grace)
}

impl Forecasts {
    /// Whether the scored rows or their weights favor one outcome, so that they cannot show calibration.
    pub fn has_outcome_dependent_rule(&self) -> bool {
        let (spec, Some(rows)) = (&self.spec, &self.unreduced_rows) else { return false };
        let has_scheduled_closes = || {
            rows.time
                .as_ref()
                .zip(rows.questions.as_ref())
                .is_some_and(|(time, keys)| has_early_ends(time, keys, spec))
        };
        self.is_duration_outcome_dependent
            && match spec.get_keep() {
                _ if spec.horizon.is_some() => !has_scheduled_closes(),
                Keep::First => false,
                Keep::Last => true,
                _ => spec.equal_clusters == Some(true),
            }
    }

    /// Whether the time that lead times count back from depends on the outcome.
    pub fn has_outcome_dependent_close(&self) -> bool {
        let (Some(time), Some(questions)) = (&self.time, &self.questions) else { return false };
        !has_early_ends(time, questions, &self.spec)
            && is_duration_outcome_dependent(
                time,
                questions,
                self.side.as_ref(),
                &self.outcome,
                &self.spec,
            )
    }
}

/// Returns a warning if `forecasts.has_outcome_dependent_rule()`.
pub fn check_early_closes(forecasts: &Forecasts) -> Option<Note> {
    let spec = forecasts.has_outcome_dependent_rule().then_some(&forecasts.spec)?;
    let (rule, fix_label, fix) = match spec.get_keep() {
        _ if spec.horizon.is_some() => ("Counting back from the actual end", "", None),
        Keep::Last => (
            "Keeping only the last forecast",
            "Score every forecast",
            Some(Spec { keep: Some(Keep::All), ..Spec::default() }),
        ),
        _ => (
            "Counting each question once",
            "Count every forecast",
            Some(Spec { equal_clusters: Some(false), ..Spec::default() }),
        ),
    };
    let message = format!(
        "How long these questions stayed open depends on their outcome, as when “Will it happen by June?” ends \
         as soon as it does. {rule} then makes even perfect forecasts look miscalibrated, and rewards \
         exaggeration. The scores and the chart follow that rule, but calibration is judged on every forecast."
    );
    let mut note = Note::new_warning("outcome-dependent-duration", message);
    note.evidence.suggested_fixes.extend(fix.map(|fix| SuggestedFix::new(fix_label, fix)));
    Some(note)
}

/// One side of one resolved question.
#[derive(Clone, Copy, Default)]
struct Observation {
    question: u32,
    side: u32,
    row_count: u32,
    doubled_outcome_sum: u32,
}

fn list_observations(
    questions: &Keys,
    side: Option<&Keys>,
    outcome: &DictionaryColumn<f64>,
) -> Vec<Observation> {
    let pairs = split_keys(questions, [side]);
    let mut observations = vec![Observation::default(); pairs.get_id_count()];
    for_each_batch(outcome.len(), &mut |rows| {
        for row in rows.filter(|&row| !outcome.get(row).is_nan()) {
            let observation = &mut observations[pairs.get_ids()[row] as usize];
            observation.question = questions.get_ids()[row];
            observation.side = side.map_or(0, |side| side.get_ids()[row]);
            observation.row_count += 1;
            observation.doubled_outcome_sum += (2.0 * outcome.get(row)) as u32;
        }
    });
    // Unnamed sides have mixed outcomes, and say nothing about which one happened.
    observations.retain(|observation| {
        observation.row_count > 0
            && (observation.doubled_outcome_sum == 0
                || observation.doubled_outcome_sum == 2 * observation.row_count)
    });
    observations
}

/// A rank-sum test for each side, of the `values` of the questions in which it happened against the others.
/// `values` has one entry per question id. Sums are integers, so that row order cannot matter.
fn is_correlated(
    values: &DictionaryColumn<f64>,
    observations: &[Observation],
    side_count: usize,
) -> bool {
    let (distinct, indices) = values.compute_ranks();
    let mut counts = vec![0u32; distinct.len() + 1];
    indices.iter().for_each(|index| counts[index as usize] += 1);
    let mut lower_count = 0;
    let compute_doubled_midrank = |&count: &u32| {
        lower_count += count;
        u128::from(2 * lower_count - count)
    };
    let ranks: Vec<u128> = counts.iter().map(compute_doubled_midrank).collect();
    let mut sums = vec![[0u128; 5]; side_count];
    for observation in observations {
        let index = indices.get(observation.question as usize) as usize;
        if index < distinct.len() {
            let (rank, outcome) = (ranks[index], u128::from(observation.doubled_outcome_sum > 0));
            let terms = [1, outcome, rank, rank * rank, rank * outcome];
            sums[observation.side as usize]
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, term)| *sum += term);
        }
    }
    sums.retain(|sums| sums[0] >= MIN_QUESTION_COUNT.into());
    let threshold =
        compute_normal_quantile(1.0 - SIGNIFICANCE_LEVEL / 2.0 / sums.len().max(1) as f64);
    sums.into_iter().any(|[count, positives, rank_sum, squared_sum, positive_rank_sum]| {
        let covariance = (count * positive_rank_sum).abs_diff(rank_sum * positives) as f64;
        let variance_product = (count * squared_sum - rank_sum * rank_sum) as f64
            * (positives * (count - positives)) as f64;
        (count - 1) as f64 * covariance * covariance > threshold * threshold * variance_product
    })
}
