//! Ranks clusters by a forecaster's total squared error, and searches them by text.

use std::cmp::Reverse;

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{
    ErrorKind,
    error::{Error, Result},
    report::{ClusterSearchResult, ClusterSummary},
    spec::Scale,
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{require_forecaster, require_questions};
use crate::select::{Forecasts, RowSource};

const MAX_LISTED_CLUSTER_COUNT: usize = 20;
/// Errors are summed as fixed-point integers at this scale, so the sums are independent of row order.
const FIXED_POINT_SCALE: f64 = (1u64 << 38) as f64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterQuery {
    /// Index of the forecaster whose errors rank the clusters.
    pub forecaster: usize,
    /// Words that must all occur in a cluster's name or first row. Case-insensitive.
    pub search: String,
}

#[derive(Clone, Copy, Default)]
struct ClusterTotals {
    first_row: u32,
    row_count: usize,
    weight: u64,
    squared_error: u64,
}

impl ClusterQuery {
    pub fn execute_query(&self, forecasts: &Forecasts) -> Result<ClusterSearchResult> {
        if forecasts.spec.scale == Some(Scale::Score) {
            return Err(Error::for_key(
                ErrorKind::IncompatibleSetting,
                "scale",
                "Scores have no error to rank clusters by.",
            ));
        }
        let cluster_totals =
            compute_cluster_totals(forecasts, require_forecaster(forecasts, self.forecaster)?)?;
        let total_error =
            cluster_totals.iter().map(|totals| totals.squared_error).sum::<u64>().max(1) as f64;
        let (source, search) = (&forecasts.source, self.search.trim().to_lowercase());

        let non_empty = cluster_totals.iter().zip(0..).filter(|(totals, _)| totals.row_count > 0);
        let labeled_clusters = non_empty
            .map(|(totals, id)| (totals, id, source.format_question_label(totals.first_row)));
        let mut matching_clusters: Vec<_> = labeled_clusters
            .filter(|(totals, _, name)| is_search_match(source, totals.first_row, name, &search))
            .collect();
        matching_clusters.sort_shared_by_key(|(totals, _, name)| {
            (name.to_lowercase() != search, Reverse(totals.squared_error), name.clone())
        });

        let matching = matching_clusters.len();
        let listed = matching_clusters.into_iter().take(MAX_LISTED_CLUSTER_COUNT).map(
            |(totals, id, name)| ClusterSummary {
                id,
                name,
                rows: totals.row_count,
                brier: totals.squared_error as f64 / totals.weight as f64,
                cost: totals.squared_error as f64 / total_error,
            },
        );
        Ok(ClusterSearchResult { matching, listed: listed.collect() })
    }
}

fn compute_cluster_totals(forecasts: &Forecasts, forecaster: usize) -> Result<Vec<ClusterTotals>> {
    let clusters = require_questions(forecasts)?;
    let weights = forecasts
        .weight
        .as_ref()
        .map(|weight_column| (weight_column, weight_column.iter().fold(0.0, f64::max)));
    let mut cluster_totals = vec![ClusterTotals::default(); clusters.get_id_count()];
    for row in forecasts.get_forecaster_rows(forecaster).into_iter().rev() {
        let row_index = row as usize;
        let residual = forecasts.forecasters[forecaster].forecast.get(row_index)
            - forecasts.outcome.get(row_index);
        let weight = weights
            .map_or(1.0, |(weight_column, max_weight)| weight_column.get(row_index) / max_weight);
        let weight = (weight * FIXED_POINT_SCALE).ceil();
        let totals = &mut cluster_totals[clusters.get_ids()[row_index] as usize];
        totals.first_row = row;
        totals.row_count += 1;
        totals.weight += weight as u64;
        totals.squared_error += (weight * residual * residual + 0.5) as u64;
    }
    Ok(cluster_totals)
}

/// Also searches the cells of `row`, so that a game with a numeric id can be found by its team names.
fn is_search_match(source: &RowSource, row: u32, name: &str, search: &str) -> bool {
    if search.is_empty() {
        return true;
    }
    let cells = source
        .get_table()
        .get_columns()
        .iter()
        .map(|column| column.get_cell(source.get_table_row(row)));
    let text = cells.fold(name.to_owned(), |text, cell| text + " " + &cell).to_lowercase();
    search.split_whitespace().all(|word| text.contains(word))
}
