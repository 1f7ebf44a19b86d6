//! Forecheck scores probability forecasts against their outcomes.
//!
//! ```text
//! bytes ──read──▶ Table ──select──▶ Forecasts ──score──▶ Report ──▶ page · embed · chart · terminal
//!                   │        ▲
//!                   └─infer─▶ Spec
//! ```
//!
//! [`analyze`] maps [`Files`] and a [`Spec`] to a [`Report`]. Each stage imports only earlier stages.

mod assembler;
mod claims;
mod infer;
mod inspect;
mod narrative;
mod recalibration;
mod scoring;
mod select;

pub use claims::REFUSED_CLAIM_CODE;
use claims::bin_table;
pub use forecheck_schema::{
    Error, Report, Result, Spec,
    report::{ClusterSummary, MappedRows, PreviewRow, RowPage},
};
pub use forecheck_table::Files;
pub use inspect::RowQuery;
pub use narrative::calibration::describe_calibration;
pub use recalibration::{RecalibratedExport, get_newest_map};
pub use select::{Forecasts, MatchedRows, select_forecasts};

/// Computes the report for `files`. Keys that `spec` omits are inferred or take their defaults.
pub fn analyze(files: &Files, spec: &Spec) -> Result<Report> {
    Analyzer::default().analyze(files, spec, &|_, _| ())
}

/// Analysis pipeline for one set of files. Caches the work that successive specs share.
#[derive(Debug, Default)]
pub struct Analyzer {
    selection: select::SelectionCache,
    assembler: assembler::Assembler,
}

impl Analyzer {
    /// Like [`analyze`], but calls `progress` during long-running steps.
    pub fn analyze(
        &self,
        files: &Files,
        spec: &Spec,
        progress: recalibration::ProgressCallback,
    ) -> Result<Report> {
        if files.is_empty() && (!spec.claim.is_empty() || files.get_article_text().is_some()) {
            files
                .get_article_text()
                .map(|_| bin_table::reject_row_level_settings(spec))
                .transpose()?;
            return claims::check_without_rows(files, None, &spec.with_defaults()?);
        }
        // If no table can be built yet, selection may still build one by inferring a sheet or a join.
        if let Ok(rows) = files.get_table(spec)
            && let Some(table) = bin_table::detect_bin_table(&rows, spec)?
        {
            return claims::check_without_rows(files, Some(&table), &spec.with_defaults()?);
        }
        let spec = &recalibration::apply_map_settings(files, spec)?;
        let forecasts = self
            .selection
            .get_or_select(files, spec)
            .map_err(|error| recalibration::add_missing_column_context(error, spec))?;
        self.assembler
            .assemble_report(&forecasts)
            .and_then(|report| claims::check_against_rows(report, files, &forecasts))
            .and_then(|report| match forecasts.spec.has_recalibration_map() {
                true => recalibration::extend_report(report, &forecasts, progress),
                false => Ok(report),
            })
            .map_err(|error| error.with_spec(forecasts.spec))
    }

    /// Returns the rows that `query` requests, reusing the selection of the last analysis.
    pub fn query_rows(&self, files: &Files, spec: &Spec, query: &RowQuery) -> Result<RowPage> {
        query.execute_query(files, spec, &|| self.select_reported(files, spec))
    }

    /// Writes all rows of `query` as CSV, ignoring its `start` and `count`.
    pub fn export_query_rows(
        &self,
        files: &Files,
        spec: &Spec,
        query: &RowQuery,
        output: impl std::io::Write,
    ) -> Result<()> {
        query.write_csv(files, spec, &|| self.select_reported(files, spec), output)
    }

    fn select_reported(&self, files: &Files, spec: &Spec) -> Result<Forecasts> {
        self.assembler.select_reported(self.selection.get_or_select(files, spec)?)
    }
}
