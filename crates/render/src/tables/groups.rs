//! The tables of a breakdown, and of the distribution of forecasts.

use forecheck_schema::{
    Metric, Report,
    format::{NumberFormat, format_bin_label},
    report::{Bin, BinQuery, Group, Scores, WindowShare},
};

use super::{
    CellEmphasis, CellFlag, ReportCell, ReportTable,
    cell::{
        make_bin_cell, make_count_cell, make_estimate_cell, make_null_mean_cell, make_number_cell,
    },
    format_interval_name, format_span,
    scores::{get_unit_header, make_metric_cell},
};
use crate::metric_text::{describe_reference, get_metric_label};

fn format_by_label(report: &Report) -> String {
    report.spec.list_by_labels().join(" × ")
}

/// Has one row per group for `forecaster` or, if that is `None`, one per group and forecaster.
#[inline(never)]
pub fn build_group_score_table(report: &Report, forecaster: Option<usize>) -> Option<ReportTable> {
    let unit_header = get_unit_header(report);
    let (mut metrics, first_scores) =
        (report.list_group_metrics(), report.get_first_group_scores().first()?);
    metrics.retain(|metric| !metric.get_definition().is_secondary);
    let has_names = forecaster.is_none() && report.forecasters.len() > 1;
    let build_row = |group: &Group, scores: &Scores| {
        let name =
            ReportCell::from(&*group.name).with_optional_detail(has_names.then_some(&scores.name));
        let mut cells = vec![name, make_count_cell(scores.get_forecast_count())];
        cells.extend(unit_header.as_ref().map(|_| make_count_cell(scores.clusters)));
        cells.extend(metrics.iter().map(|&metric| {
            let cell = make_metric_cell(scores, metric);
            // In the combined table one note replaces the reasons, which would repeat on many rows.
            if forecaster.is_none() { cell.without_reason() } else { cell }
        }));
        cells
    };
    let mut rows = Vec::new();
    for group in &report.groups {
        let indexed_scores = group.forecasters.iter().enumerate();
        let selected = indexed_scores
            .filter(|(index, _)| forecaster.is_none_or(|selected| selected == *index));
        rows.extend(selected.map(|(_, scores)| build_row(group, scores)));
    }
    let metric_names: Vec<_> =
        metrics.iter().map(|&metric| get_metric_label(first_scores, metric)).collect();
    let by_label = format_by_label(report);
    let count_header = if first_scores.categorical.is_some() { "Forecasts" } else { "Rows" };
    let header =
        [&[&*by_label, count_header], unit_header.as_deref().as_slice(), &metric_names].concat();
    let mut note = format!("With each score is its {}.", format_interval_name(&report.spec));
    let subject = match forecaster {
        Some(index) => &report.forecasters.get(index)?.name,
        None => {
            note += &format!(
                " Skill is against {}. A dash is a score that the group’s rows leave undefined.",
                describe_reference(report, Some(first_scores), Metric::Skill)
            );
            "Scores"
        }
    };
    Some(ReportTable::new(format!("{subject} in each group"), &header, rows).with_note(note))
}

pub fn build_cell_list(report: &Report, forecaster: usize) -> Option<ReportTable> {
    let (breakdown, unit_header) = (report.breakdown.as_ref()?, get_unit_header(report));
    let name_header = format!("{}, and forecast", format_by_label(report));
    let header =
        [&[&*name_header, "Rows"], unit_header.as_deref().as_slice(), &["Said", "Happened", "Gap"]]
            .concat();
    let title = format!("Bins by group: {}", report.forecasters.get(forecaster)?.name);
    let mut table = ReportTable::new(title, &header, Vec::new());
    for (group_index, group) in report.groups.iter().enumerate() {
        let scores = group.forecasters.get(forecaster)?;
        for (bin_index, bin) in scores.bins.iter().enumerate().filter(|(_, bin)| bin.rows > 0) {
            let is_sparse = breakdown.has_too_few_clusters(scores, bin);
            let name = format!("{}, {}", group.name, format_bin_label(bin.from, bin.to));
            let mut cells = vec![name.into(), make_count_cell(bin.rows)];
            cells.extend(unit_header.as_ref().map(|_| make_count_cell(bin.clusters)));
            cells.extend([bin.mean_forecast, bin.observed].map(|rate| {
                make_number_cell(rate, NumberFormat::PrecisePercent)
                    .with_emphasis_if(CellEmphasis::Faint, is_sparse)
            }));
            cells.push(
                make_estimate_cell(&bin.gap, NumberFormat::PercentagePoints)
                    .with_flag_if(CellFlag::Significant, bin.flagged)
                    .with_flag_if(CellFlag::Sparse, is_sparse),
            );
            table.rows.push(cells);
            table.bin_queries.push(BinQuery {
                forecaster,
                bin: bin_index,
                group: Some(group_index),
                category: None,
            });
        }
    }
    Some(table.with_note(format!(
        "Gaps are in percentage points, with the {}. * Further off than chance explains. A gap in brackets rests on too little independent data.",
        format_interval_name(&report.spec)
    )))
}

pub fn build_gap_table(report: &Report, forecaster: usize) -> Option<ReportTable> {
    let (breakdown, overall) = (report.breakdown.as_ref()?, report.forecasters.get(forecaster)?);
    let cell_ece = make_null_mean_cell(overall.cell_ece.as_ref()?).to_formatted();
    let build_row = |group: &Group| {
        let scores = group.forecasters.get(forecaster)?;
        let build_cell =
            |bin: &Bin| match make_number_cell(bin.gap.value, NumberFormat::PercentagePoints) {
                gap if bin.rows > 0 && breakdown.has_too_few_clusters(scores, bin) => {
                    gap.with_detail("thin").with_emphasis_if(CellEmphasis::Faint, true)
                }
                gap => gap.with_flag_if(CellFlag::Significant, bin.flagged),
            };
        Some(
            [group.name.as_str().into()]
                .into_iter()
                .chain(scores.bins.iter().map(build_cell))
                .collect(),
        )
    };
    let rows = report.groups.iter().filter_map(build_row).collect();
    let mut table = ReportTable::new(
        format!("Gaps in each group: {}", overall.name),
        &[&format_by_label(report)],
        rows,
    );
    table.head.extend(overall.bins.iter().map(make_bin_cell));
    Some(table.with_note(format!(
        "In percentage points. * More than chance explains. A thin bin has too little independent data to judge. Cell ECE: {} ({}).",
        cell_ece.text,
        cell_ece.detail.unwrap_or_default()
    )))
}

pub fn build_window_table(report: &Report, forecaster: usize, first: bool) -> Option<ReportTable> {
    let distribution = report.distribution.as_ref()?;
    let histograms = distribution.forecasters.get(forecaster)?;
    let histogram = if first { histograms.first.as_ref()? } else { &histograms.all };
    let build_row = |(name, window_share): (&str, &WindowShare)| {
        vec![
            name.into(),
            make_count_cell(window_share.rows),
            make_count_cell(window_share.inside),
            make_estimate_cell(&window_share.share, NumberFormat::PrecisePercent),
        ]
    };
    let groups = report.groups.iter().map(|group| &*group.name).zip(&histogram.groups);
    let rows = groups.chain([("All", &histogram.overall)]).map(build_row).collect();
    let title = format!(
        "{} from {}: {}",
        if first { "First forecasts" } else { "Forecasts" },
        format_span(distribution.window, NumberFormat::ExactPercent),
        report.forecasters.get(forecaster)?.name
    );
    Some(ReportTable::new(title, &["Group", "Rows", "In that range", "Share"], rows))
}
