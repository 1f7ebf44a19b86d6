//! The table of each category's scores against the rest.

use forecheck_schema::{Metric, Report, report::Scores};

use super::{
    RelatedNumber, ReportTable,
    cell::make_count_cell,
    format_interval_name,
    scores::{make_metric_cell, make_verdict_cell},
};

const METRICS: [Metric; 5] =
    [Metric::Ote, Metric::Brier, Metric::Skill, Metric::Auroc, Metric::Ece];

pub fn build_category_table(report: &Report, forecaster: usize) -> Option<ReportTable> {
    let scores = report.forecasters.get(forecaster)?;
    let build_row = |category: &Scores| {
        let positive_count = make_count_cell(category.positives)
            .with_related_count(RelatedNumber::TotalCount, category.rows);
        let leading_cells =
            [category.name.as_str().into(), make_verdict_cell(category), positive_count];
        leading_cells
            .into_iter()
            .chain(METRICS.map(|metric| make_metric_cell(category, metric)))
            .collect()
    };
    let title = match report.forecasters.len() {
        1 => "Each outcome".to_owned(),
        _ => format!("Each outcome: {}", scores.name),
    };
    let header =
        [&["Outcome", "Verdict", "Came true"][..], &METRICS.map(Metric::get_label)].concat();
    let rows = scores.get_categories().iter().map(build_row).collect();
    Some(ReportTable::new(title, &header, rows).with_note(format!(
        "Each outcome is scored against the rest as a yes/no forecast, with its {}. The verdicts allow for the number of outcomes.",
        format_interval_name(&report.spec)
    )))
}
