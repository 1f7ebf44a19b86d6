//! Expanding reference: the base rate of the outcomes that were available when each forecast was issued.
//!
//! Times are mapped to steps: indices into the sorted distinct times of the history. Each history row is
//! added at the first step at which its outcome is available, and prefix sums over the steps give the rates.
//! Outcomes are multiples of 0.5 and are summed as integers, so the totals do not depend on row order.

use forecheck_numerics::{
    column::DictionaryColumn,
    sort_keys::collect_sorted_distinct,
    sort_keys::{collect_sorted_by_bits, pack_u32_pair},
};
use forecheck_schema::{Spec, spec::Keep};
use forecheck_table::formula::combine_columns;

use crate::select::rows::WorkingRows;

/// A number of outcomes, and twice their sum.
#[derive(Debug, Clone, Copy, Default)]
struct OutcomeTotal {
    row_count: u32,
    doubled_outcome_sum: u32,
}

impl OutcomeTotal {
    fn add_total(self, other: Self) -> Self {
        Self {
            row_count: self.row_count + other.row_count,
            doubled_outcome_sum: self.doubled_outcome_sum + other.doubled_outcome_sum,
        }
    }

    fn subtract_total(self, other: Self) -> Self {
        Self {
            row_count: self.row_count - other.row_count,
            doubled_outcome_sum: self.doubled_outcome_sum - other.doubled_outcome_sum,
        }
    }

    /// NaN if `row_count` is 0.
    fn compute_rate(self) -> f64 {
        f64::from(self.doubled_outcome_sum) / 2.0 / f64::from(self.row_count)
    }
}

/// Each scored row's rate, missing where it has no history. `None` if there is no time.
pub fn compute_expanding_rates(
    history: &WorkingRows,
    scored: &WorkingRows,
    spec: &Spec,
) -> Option<DictionaryColumn<f64>> {
    let time = history.time.as_ref()?;
    let times = collect_sorted_distinct(time.issued_at.get_values().iter().copied());
    // A missing time maps to `sentinel_step`, one past the last step, where no outcome is available.
    let sentinel_step = times.len() as u32;
    let to_step = |time: &f64| {
        times.partition_point(|distinct_time| time.is_nan() || distinct_time < time) as u32
    };
    let issue_steps = time.issued_at.map(to_step);
    let outcomes = history.outcome_tokens.map(|mark| OutcomeTotal {
        row_count: 1,
        doubled_outcome_sum: (mark.to_number() * 2.0) as u32,
    });
    let known_steps = time.known_at.as_ref().map(|known_steps| known_steps.map(to_step));
    let get_available_step = |row: usize| {
        (issue_steps.get(row) + 1)
            .max(known_steps.as_ref().map_or(0, |steps| steps.get(row)))
            .min(sentinel_step)
    };

    let mut step_totals = vec![OutcomeTotal::default(); times.len() + 1];
    let mut add_to_step = |step: u32, total: OutcomeTotal| {
        let step_total = &mut step_totals[step.min(sentinel_step) as usize];
        *step_total = step_total.add_total(total);
    };
    // Keeping only an event's early forecast does not make its outcome known any sooner.
    let omits_later_forecasts = spec.get_keep() == Keep::First || spec.horizon.is_some();
    let end_steps = match time.last_issued_at.as_ref().filter(|_| omits_later_forecasts) {
        Some(last) => {
            combine_columns(&issue_steps, &last.map(to_step), |&own_step, &last| own_step.max(last))
        }
        None => issue_steps.clone(),
    };
    let questions = history.questions.as_ref().map(|keys| {
        (keys.get_ids(), compute_question_totals(keys, &end_steps, &outcomes, sentinel_step))
    });
    match &questions {
        Some((_, question_totals)) if known_steps.is_none() => {
            question_totals.iter().for_each(|&(last, total)| add_to_step(last + 1, total))
        }
        _ => (0..history.len())
            .for_each(|row| add_to_step(get_available_step(row), outcomes.get(row))),
    }
    let mut totals = compute_prefix_sums(step_totals.into_iter()).split_off(1);
    totals[sentinel_step as usize] = OutcomeTotal::default();

    // Outcomes that become available before their question's last forecast are subtracted for that question.
    let mut overlapping_rows: Vec<(u32, u32, OutcomeTotal)> = Vec::new();
    if let Some((ids, question_totals)) = questions.as_ref().filter(|_| known_steps.is_some()) {
        let entries = ids
            .iter()
            .enumerate()
            .map(|(row, &id)| (id, get_available_step(row), outcomes.get(row)));
        overlapping_rows
            .extend(entries.filter(|&(id, step, _)| step <= question_totals[id as usize].0));
        overlapping_rows =
            collect_sorted_by_bits(&overlapping_rows, |&(id, step, _)| pack_u32_pair(id, step));
    }
    let steps = scored.time.as_ref()?.issued_at.map(to_step);
    let Some(ids) = scored
        .questions
        .as_ref()
        .map(|keys| keys.get_ids())
        .filter(|_| !overlapping_rows.is_empty())
    else {
        return Some(steps.map(|&step| totals[step as usize].compute_rate()));
    };
    let own_question_totals = compute_prefix_sums(overlapping_rows.iter().map(|entry| entry.2));
    let compute_rate = |(&id, step): (&u32, u32)| {
        let start = overlapping_rows.partition_point(|entry| entry.0 < id);
        let end = overlapping_rows.partition_point(|entry| (entry.0, entry.1) <= (id, step));
        if step == sentinel_step {
            f64::NAN
        } else {
            totals[step as usize]
                .subtract_total(own_question_totals[end].subtract_total(own_question_totals[start]))
                .compute_rate()
        }
    };
    Some(ids.iter().zip(steps.iter()).map(compute_rate).collect())
}

/// Each scored row's rate among the rows of its own side, starting at 1 ÷ the side count. `None` if there is
/// no time or no side.
pub fn compute_category_rates(
    history: &WorkingRows,
    scored: &WorkingRows,
    spec: &Spec,
) -> Option<DictionaryColumn<f64>> {
    let group_rows_by_side = |rows: &WorkingRows| {
        let side = rows.side.as_ref()?;
        let mut rows_by_side = vec![Vec::new(); side.get_id_count()];
        side.get_ids().iter().zip(0..).for_each(|(&id, row)| rows_by_side[id as usize].push(row));
        Some(rows_by_side)
    };
    let sides = group_rows_by_side(history)?.into_iter().zip(group_rows_by_side(scored)?);
    let sides: Vec<_> = sides.filter(|(_, scored_rows)| !scored_rows.is_empty()).collect();
    let mut rates = vec![1.0 / sides.len() as f64; scored.len()];
    for (history_rows, scored_rows) in &sides {
        let side_rates = compute_expanding_rates(
            &history.take_rows(history_rows),
            &scored.take_rows(scored_rows),
            spec,
        )?;
        for (&row, rate) in
            scored_rows.iter().zip(side_rates.iter()).filter(|(_, rate)| !rate.is_nan())
        {
            rates[row as usize] = rate;
        }
    }
    Some(rates.into())
}

/// Each question's last step, and the total of its rows that have a time.
fn compute_question_totals(
    questions: &forecheck_numerics::column::Keys,
    issue_steps: &DictionaryColumn<u32>,
    outcomes: &DictionaryColumn<OutcomeTotal>,
    sentinel_step: u32,
) -> Vec<(u32, OutcomeTotal)> {
    let last_steps = issue_steps.map(|&step| if step == sentinel_step { 0.0 } else { step.into() });
    // Packs `row_count` in the high 32 bits and `doubled_outcome_sum` in the low 32.
    let mut packed = outcomes.map(|total| 1 << 32 | u64::from(total.doubled_outcome_sum));
    if issue_steps.get_values().contains(&sentinel_step) {
        packed =
            combine_columns(
                &packed,
                issue_steps,
                |&bits, &step| if step == sentinel_step { 0 } else { bits },
            );
    }
    let totals = questions
        .compute_group_max(&last_steps)
        .into_iter()
        .zip(questions.sum_with_missing(&packed));
    let unpack =
        |sum: u64| OutcomeTotal { row_count: (sum >> 32) as u32, doubled_outcome_sum: sum as u32 };
    totals.map(|(last_step, sum)| (last_step as u32, unpack(sum))).collect()
}

/// Returns the total before each item, followed by the grand total.
fn compute_prefix_sums(items: impl Iterator<Item = OutcomeTotal>) -> Vec<OutcomeTotal> {
    let prefix_sums = items.scan(OutcomeTotal::default(), |total, item| {
        *total = total.add_total(item);
        Some(*total)
    });
    std::iter::once(OutcomeTotal::default()).chain(prefix_sums).collect()
}
