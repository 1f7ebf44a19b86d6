//! Formats the result of `--rows` for a terminal.

use forecheck::{RowPage, RowQuery};
use forecheck_render::tables::QueryTable;
use forecheck_schema::format::format_count;

use crate::tables::format_grid;

const DEFAULT_ROW_COUNT: usize = 50;

pub fn parse_query(json: &str) -> serde_json::Result<RowQuery> {
    let query: RowQuery = serde_json::from_str(json)?;
    Ok(RowQuery { count: if query.count == 0 { DEFAULT_ROW_COUNT } else { query.count }, ..query })
}

pub fn format_page(page: &RowPage) -> String {
    let title = String::new();
    let (query_table, total_label) = match page.clusters.clone() {
        Some(clusters) => {
            let total_label = format_count(clusters.matching, "question");
            (
                QueryTable::Clusters { title, clusters, selected_id: None, show_ids: true },
                total_label,
            )
        }
        None => (
            QueryTable::Rows { title, page: page.clone(), roles: Vec::new() },
            format_count(page.total, "row"),
        ),
    };
    let table = query_table.build_table().to_formatted();
    let row_count = table.rows.len();
    let lines = [table.head].into_iter().chain(table.rows);
    let grid = format_grid(lines.map(|line| line.into_iter().map(|cell| cell.text).collect()));
    format!("{grid}\n{row_count} of {total_label}.")
}
