//! Data points of the diagnostic charts, for `View::Curves`.

use forecheck_numerics::stats::{Series, cumulative_skill, curves, null_simulation::NullSimulator};
use forecheck_schema::report::{Curves, SkillTimePoint};

use super::{ScoredForecaster, Scorer};
use crate::scoring::categorical;

/// Returns curves in forecaster order.
#[inline(never)]
pub fn compute_curves(scorer: &Scorer, scored: &[ScoredForecaster]) -> Vec<Curves> {
    scored
        .iter()
        .enumerate()
        .map(|(index, scored)| compute_forecaster_curves(scorer, index, scored))
        .collect()
}

fn compute_forecaster_curves(scorer: &Scorer, index: usize, scored: &ScoredForecaster) -> Curves {
    let series = Series::new(scorer.get_sample(index));
    let roc_only = Curves { roc: curves::compute_roc_curve(&series), ..Curves::default() };
    let (Some(sums), Some(reliability)) = (&scored.resampled.sums, &scored.reliability) else {
        return roc_only;
    };
    let calibrated =
        NullSimulator::new(&series, reliability.correlation, scorer.get_spec().get_seed());
    let (rate, time) = (sums.compute_base_rate(), scorer.forecasts.time.as_ref());
    let running_skill = time.map_or_default(|time| {
        if let Some((rows, sample)) = categorical::build_row_sample(scorer, index, &scored.losses) {
            return cumulative_skill::compute_cumulative_skill(
                &sample,
                &time.issued_at.take_rows(&rows),
                rate,
            );
        }
        let own_rows = scorer.forecasts.forecasters[index].rows.as_ref();
        let forecast_times =
            own_rows.map_or(time.issued_at.clone(), |rows| time.issued_at.take_rows(rows));
        cumulative_skill::compute_cumulative_skill(&series.sample, &forecast_times, rate)
    });
    let to_time_point =
        |cumulative_skill::CumulativeSkillPoint { time, skill, reference, observed }| {
            SkillTimePoint { time, skill, observed, reference }
        };
    Curves {
        corp: curves::compute_corp_curve(&series),
        corp_band: curves::compute_corp_band(&calibrated, &scorer.bootstrap),
        murphy: curves::compute_murphy_curve(&series),
        murphy_base_rate: vec![[0.0, 0.0], [rate, 2.0 * rate * (1.0 - rate)], [1.0, 0.0]],
        over_time: running_skill.into_iter().map(to_time_point).collect(),
        is_calendar: time.is_some_and(|time| time.is_calendar),
        ..roc_only
    }
}
