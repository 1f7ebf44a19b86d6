//! Tables about the file's rows: the row counts, and the results of row queries.

use forecheck_schema::{
    Metric,
    format::{NumberFormat, format_count, format_integer},
    report::{ClusterSearchResult, ClusterSummary, ExcludedRows, PreviewRow, RowCounts, RowPage},
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{
    CellEmphasis, ReportCell, ReportTable,
    cell::{make_count_cell, make_number_cell},
};

/// A table of row query results. Reports contain no rows, so each variant holds its data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum QueryTable {
    Rows {
        title: String,
        page: RowPage,
        /// Each column's roles in the spec. Columns with an empty string are de-emphasized.
        #[serde(default)]
        roles: Vec<String>,
    },
    Clusters {
        title: String,
        clusters: ClusterSearchResult,
        /// The id of the cluster to emphasize.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        selected_id: Option<u32>,
        #[serde(default)]
        show_ids: bool,
    },
}

impl QueryTable {
    pub fn build_table(&self) -> ReportTable {
        match self {
            Self::Rows { title, page, roles } => build_row_table(title, page, roles),
            Self::Clusters { title, clusters, selected_id, show_ids } => {
                build_cluster_table(title, clusters, *selected_id, *show_ids)
            }
        }
    }
}

fn build_row_table(title: &str, page: &RowPage, roles: &[String]) -> ReportTable {
    let build_row = |row: &PreviewRow| {
        let cells = row.cells.iter().enumerate().map(|(column, text)| {
            let is_unused = roles.get(column).is_some_and(String::is_empty);
            ReportCell::from(&**text).with_emphasis_if(CellEmphasis::Faint, is_unused)
        });
        [row.line.to_string().into()].into_iter().chain(cells).collect()
    };
    let mut table = ReportTable::new(title, &["Line"], page.rows.iter().map(build_row).collect());
    table.head.extend(page.columns.iter().enumerate().map(|(column, name)| {
        ReportCell::from(&**name)
            .with_optional_detail(roles.get(column).filter(|role| !role.is_empty()))
    }));
    table
}

fn build_cluster_table(
    title: &str,
    clusters: &ClusterSearchResult,
    selected_id: Option<u32>,
    show_ids: bool,
) -> ReportTable {
    let build_row = |cluster: &ClusterSummary| {
        let is_selected = selected_id == Some(cluster.id);
        let mut cells = vec![
            ReportCell::from(&*cluster.name).with_emphasis_if(CellEmphasis::Strong, is_selected),
        ];
        cells.extend(show_ids.then(|| cluster.id.to_string().into()));
        cells.extend([
            make_count_cell(cluster.rows),
            make_number_cell(cluster.brier, NumberFormat::Score),
            make_number_cell(cluster.cost, NumberFormat::Percent),
        ]);
        cells
    };
    let mut header = vec!["Question"];
    header.extend(show_ids.then_some("Id"));
    header.extend(["Rows", Metric::Brier.get_label(), "Share of error"]);
    ReportTable::new(title, &header, clusters.listed.iter().map(build_row).collect()).with_note(
        format!(
            "{} of {}. The score is the mean of a question’s rows, from 0 to 1. Even a calibrated forecaster has costly upsets.",
            format_integer(clusters.listed.len()),
            format_count(clusters.matching, "question")
        ),
    )
}

pub(super) fn build_row_count_table(counts: &RowCounts) -> ReportTable {
    let build_excluded_row = |ExcludedRows { reason, count, lines }: &ExcludedRows| {
        let line_numbers: Vec<String> = lines.iter().map(u32::to_string).collect();
        let detail = format!(
            "{} {}{}",
            if *count > 1 { "Lines" } else { "Line" },
            line_numbers.join(", "),
            if *count > lines.len() { " and more" } else { "" }
        );
        let header = ReportCell::from(format!("Left out: {reason}"));
        vec![
            header.with_optional_detail((!lines.is_empty()).then_some(detail)),
            make_count_cell(*count),
        ]
    };
    let mut rows = vec![vec!["Read".into(), make_count_cell(counts.read)]];
    rows.extend(counts.excluded.iter().map(build_excluded_row));
    let scored = make_count_cell(counts.scored).with_emphasis_if(CellEmphasis::Strong, true);
    rows.push(vec!["Scored".into(), scored]);
    ReportTable::new("Every row accounted for", &["What became of them", "Rows"], rows)
}
