//! Row queries: the rows of a bin, clusters ranked by cost, and a cluster's trace.

use forecheck::{RowPage, RowQuery};
use forecheck_schema::report::TimeAxisKind;
use serde_json::json;

use super::*;

const GAMES_CSV: &str = "id,home,t,p,q,y\n\
    7,Oslo,2,0.3,0.5,1\n7,Oslo,1,0.2,0.4,1\n\
    17,Bergen,1,0.9,0.1,0\n17,Bergen,2,0.8,0.2,0\n\
    9,Bodø,1,NA,0.5,1\n9,Bodø,2,0.9,0.9,1\n";

fn build_settings() -> Value {
    json!({ "forecast": ["p", "q"], "cluster": "id", "time": "t", "by": "t", "bins": "quantile:2" })
}

fn run_query(query: Value) -> Result<RowPage> {
    let query: RowQuery = serde_json::from_value(query).unwrap();
    forecheck::Analyzer::default().query_rows(
        &load_files(GAMES_CSV),
        &build_spec(build_settings()),
        &query,
    )
}

fn get_line_numbers(page: &RowPage) -> Vec<u32> {
    page.rows.iter().map(|row| row.line).collect()
}

#[test]
fn bin_query_total_equals_reported_row_count() {
    for (group_index, group) in build_report(GAMES_CSV, build_settings()).groups.iter().enumerate()
    {
        for (forecaster, scores) in group.forecasters.iter().enumerate() {
            for (bin_index, bin) in scores.bins.iter().enumerate() {
                let query = json!({ "bin": { "forecaster": forecaster, "bin": bin_index, "group": group_index } });
                assert_eq!(run_query(query).unwrap().total, bin.rows);
            }
        }
    }
}

#[test]
fn bin_rows_are_paginated_with_source_line_numbers() {
    let page = run_query(json!({ "bin": { "bin": 1 }, "start": 1, "count": 5 })).unwrap();
    assert_eq!((page.total, get_line_numbers(&page)), (3, vec![5, 7]));
}

#[test]
fn clusters_are_sorted_by_cost_and_searchable_by_any_cell() {
    let find_clusters =
        |query: Value| run_query(json!({ "clusters": query })).unwrap().clusters.unwrap().listed;
    let find_cluster_names = |query: Value| {
        find_clusters(query).into_iter().map(|cluster| cluster.name).collect::<Vec<_>>()
    };
    assert_eq!(find_cluster_names(json!({})), ["17", "7", "9"]);
    assert_eq!(find_cluster_names(json!({ "forecaster": 1 })), ["7", "17", "9"]);
    assert_eq!(find_cluster_names(json!({ "search": "7" })), ["7", "17"]);
    assert_eq!(find_cluster_names(json!({ "search": " BODØ " })), ["9"]);
    assert_near(Some(find_clusters(json!({}))[0].cost), 1.45 / (1.45 + 1.13 + 0.01));
}

#[test]
fn trace_lists_every_forecaster_in_time_order() {
    let oslo_cluster_id =
        run_query(json!({ "clusters": { "search": "oslo" } })).unwrap().clusters.unwrap().listed[0]
            .id;
    let page = run_query(json!({ "trace": oslo_cluster_id, "count": 9 })).unwrap();
    assert_eq!(get_line_numbers(&page), [3, 2]);
    let trace = page.trace.unwrap();
    let get_forecasts = |index: usize| {
        trace.lines[index].steps.iter().map(|step| step.forecast).collect::<Vec<_>>()
    };
    assert_eq!(
        (trace.axis_kind, get_forecasts(0), get_forecasts(1)),
        (TimeAxisKind::Numbers, vec![0.2, 0.3], vec![0.4, 0.5])
    );
}

#[test]
fn out_of_range_query_is_rejected() {
    let bins = [
        json!({ "bin": 9 }),
        json!({ "bin": 0, "group": 9 }),
        json!({ "bin": 0, "forecaster": 9 }),
    ];
    for query in bins.map(|bin| json!({ "bin": bin })).into_iter().chain([json!({ "trace": 99 })]) {
        assert_eq!(get_error_kind(run_query(query)), ErrorKind::NotFound);
    }
}
