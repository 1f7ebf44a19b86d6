//! The rows in a reliability bin, or in one group's part of it.

use forecheck_numerics::stats::{Series, edges};
use forecheck_schema::{error::Result, report::BinQuery};

use super::{make_not_found_error, require_forecaster};
use crate::{
    scoring::{breakdown::Grouping, scorer::Scorer},
    select::Forecasts,
};

/// The scored rows, in the file's order.
pub fn select_bin_rows(query: BinQuery, forecasts: &Forecasts) -> Result<Vec<u32>> {
    let (forecaster_index, spec) =
        (require_forecaster(forecasts, query.forecaster)?, &forecasts.spec);
    let scorer = Scorer::new(forecasts);
    let mut rows = match query.category {
        Some(category) => {
            let categories = forecasts
                .categories
                .as_ref()
                .filter(|categories| category < categories.names.len());
            categories
                .ok_or_else(|| make_not_found_error("category"))?
                .select_category_rows(forecaster_index, category)
        }
        None => forecasts.get_forecaster_rows(forecaster_index),
    };
    let series = Series::new(scorer.get_full_sample(forecaster_index).take_rows(&rows));
    let bands = edges::compute_bin_ranges(&series, &spec.get_bins(), spec.get_closed_edge().into());
    let bands = bands.filter(|_| scorer.has_probabilities()).unwrap_or_default();
    let runs =
        &series.runs[bands.get(query.bin).ok_or_else(|| make_not_found_error("bin"))?.runs.clone()];

    if let Some(group) = query.group {
        let grouping =
            Grouping::new(forecasts)?.filter(|grouping| group < grouping.get_group_count());
        let group_indices = grouping.ok_or_else(|| make_not_found_error("group"))?.group_indices;
        rows.retain(|&row| group_indices.get(row as usize) as usize == group);
    }
    let forecast_range =
        runs.first().zip(runs.last()).map(|(low, high)| low.forecast..=high.forecast);
    let forecast = &forecasts.forecasters[forecaster_index].forecast;
    rows.retain(|&row| {
        forecast_range
            .as_ref()
            .is_some_and(|forecast_range| forecast_range.contains(&forecast.get(row as usize)))
    });
    Ok(rows)
}
