//! Queries for the rows that a report is computed from. Results contain cells and ids, so they are
//! never stored in a report.

mod bin;
mod clusters;
mod rows;
mod trace;

pub use clusters::ClusterQuery;
use forecheck_numerics::column::Keys;
use forecheck_schema::{
    ErrorKind,
    error::{Error, Result},
};
pub use rows::RowQuery;

use crate::select::Forecasts;

fn make_not_found_error(item_name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("This report has no such {item_name}."))
}

fn require_forecaster(forecasts: &Forecasts, index: usize) -> Result<usize> {
    (index < forecasts.forecasters.len())
        .then_some(index)
        .ok_or_else(|| make_not_found_error("forecaster"))
}

fn require_questions(forecasts: &Forecasts) -> Result<&Keys> {
    let message =
        "Each row stands alone. Name the column that says which game or event a row is of.";
    let questions = forecasts.questions.as_ref().or(forecasts.clusters.as_ref());
    questions.ok_or_else(|| Error::for_key(ErrorKind::MissingSetting, "question", message))
}
