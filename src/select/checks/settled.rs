//! Detects prices that were recorded after their markets had settled.

use forecheck_schema::{
    format::{format_list, quote_and_truncate},
    note::{MAX_EXAMPLE_COUNT, Note},
    spec::Scale,
};

use crate::{
    infer::{is_settled, may_hold_prices},
    select::{Forecaster, Forecasts},
};

pub fn check_settled_forecasts(forecasts: &Forecasts) -> Option<Note> {
    // Among many people, a few answer only 0% and 100% and are right.
    let min_count = if forecasts.forecasters.len() > MAX_EXAMPLE_COUNT {
        forecasts.forecasters.len() / 2
    } else {
        1
    };
    forecasts.list_settled_forecasters().nth(min_count - 1)?;
    let names =
        forecasts.list_settled_forecasters().map(|forecaster| quote_and_truncate(&forecaster.name));
    let names: Vec<String> = names.take(MAX_EXAMPLE_COUNT).collect();
    let message = format!(
        "Nearly every value of {} is within 2 points of its outcome, as prices are once a market has settled. If they were recorded after the outcomes were known, the scores say nothing about forecasting.",
        format_list(&names, "and")
    );
    Some(Note::new_warning("settled-forecasts", message))
}

impl Forecasts {
    pub fn list_settled_forecasters(&self) -> impl Iterator<Item = &Forecaster> {
        let has_prices =
            self.spec.scale != Some(Scale::Score) && may_hold_prices(self.source.get_frame());
        self.forecasters.iter().filter(move |forecaster| {
            let get_pair = |row: usize| (forecaster.forecast.get(row), self.outcome.get(row));
            has_prices
                && match &forecaster.rows {
                    Some(rows) => is_settled(rows.len(), |index| get_pair(rows[index] as usize)),
                    None => is_settled(self.outcome.len(), get_pair),
                }
        })
    }
}
