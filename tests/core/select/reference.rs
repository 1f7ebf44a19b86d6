use proptest::prelude::*;

use super::*;

#[derive(Debug, Clone)]
struct HistoryRow {
    cluster: u8,
    time: Option<u8>,
    known_at: Option<u8>,
    outcome: f64,
    is_scored: bool,
}

fn generate_row() -> impl Strategy<Value = HistoryRow> {
    let generate_time = || prop::option::weighted(0.9, 0..8_u8);
    (0..5_u8, generate_time(), generate_time(), 0..3_u8, prop::bool::weighted(0.8)).prop_map(
        |fields| HistoryRow {
            cluster: fields.0,
            time: fields.1,
            // A forecast after its own outcome would be excluded.
            known_at: fields.2.map(|known_at| known_at.max(fields.1.unwrap_or(0))),
            outcome: f64::from(fields.3) / 2.0,
            is_scored: fields.4,
        },
    )
}

/// Reference implementation of the expanding base rate that compares every pair of rows.
fn compute_naive_expanding_rates(
    rows: &[HistoryRow],
    has_clusters: bool,
    lag: Option<u8>,
    has_known_at: bool,
) -> Vec<f64> {
    let is_knowable = |past: &HistoryRow, current: &HistoryRow| {
        let (past_time, time) = (past.time?, current.time?);
        let cluster_rows = rows.iter().filter(|row| has_clusters && row.cluster == past.cluster);
        let is_resolved = match (has_known_at, lag) {
            (false, None) => cluster_rows.filter_map(|row| row.time).all(|row| row < time),
            _ => past.known_at.filter(|_| has_known_at).or(lag.map(|lag| past_time + lag))? <= time,
        };
        Some(past_time < time && is_resolved && !(has_clusters && past.cluster == current.cluster))
    };
    let compute_rate = |current: &HistoryRow| {
        let past: Vec<_> =
            rows.iter().filter(|row| is_knowable(row, current) == Some(true)).collect();
        let sum: f64 = past.iter().map(|row| row.outcome).sum();
        if past.is_empty() { 0.3 } else { sum / past.len() as f64 }
    };
    rows.iter().filter(|row| row.is_scored).map(compute_rate).collect()
}

proptest! {
    #[test]
    fn expanding_reference_matches_naive_implementation(
        rows in prop::collection::vec(generate_row(), 1..30),
        has_clusters: bool,
        lag in prop::option::of(0..4_u8),
        has_known_at: bool,
    ) {
        prop_assume!(rows.iter().any(|row| row.is_scored));
        let format_cell = |time: Option<u8>| time.map_or("NA".into(), |value| value.to_string());
        let lines = join_lines(&rows, |row| {
            let forecast = if row.is_scored { "0.5" } else { "" };
            format!("{},{},{},{forecast},{}", row.cluster, format_cell(row.time), format_cell(row.known_at), row.outcome)
        });
        let spec = serde_json::json!({
            "forecast": "p", "outcome": "y", "time": "t", "ties": "half", "lag": lag, "side": "none",
            "reference": "expanding", "reference_start": 0.3,
            "question": if has_clusters { "c" } else { "none" },
            "known_at": if has_known_at { "k" } else { "none" },
        });
        let selected = try_select(&format!("c,t,k,p,y\n{lines}\n"), &spec.to_string()).unwrap();
        let rates: Vec<f64> = selected.reference.unwrap().iter().collect();
        prop_assert_eq!(rates, compute_naive_expanding_rates(&rows, has_clusters, lag, has_known_at));
    }
}

fn select_reference(text: &str, spec: &str) -> Vec<f64> {
    select_and_verify(text, spec).reference.unwrap().iter().collect()
}

#[test]
fn calendar_lag_applies_to_year_column() {
    let text = "year,p,y\n2020,0.6,1\n2021,0.6,0\n2022,0.6,0\n2023,0.6,1\n";
    for lag in ["2 years", "18 months", "2"] {
        assert_eq!(select_reference(text, &format!(r#"{{"lag": "{lag}"}}"#)), [0.5, 0.5, 1.0, 0.5]);
    }
}

#[test]
fn reference_accepts_number_or_column() {
    let text = "p,usual,y\n0.6,20%,1\n0.3,,0\n0.2,40%,0\n";
    assert_eq!(select_reference(text, r#"{"reference": "30%"}"#), [0.3; 3]);
    assert_eq!(select_reference(text, r#"{"reference": "usual"}"#), [0.2, 0.4]);
    assert_eq!(get_error_key(text, r#"{"reference": 30}"#), "reference");
    assert_eq!(get_error_key(text, r#"{"reference": "expanding"}"#), "time");
}

#[test]
fn date_order_is_required_only_if_it_affects_result() {
    let build_csv = |second_date| {
        format!("date,p,y\n01/01/2024,0.6,1\n{second_date},0.3,0\n01/03/2024,0.7,1\n")
    };
    assert_eq!(select_and_verify(&build_csv("01/02/2024"), "{}").spec.date_order, None);
    assert_eq!(
        get_error_key(&build_csv("02/01/2024").replace("01/01", "01/02"), "{}"),
        "date_order"
    );
}

#[test]
fn keep_first_does_not_advance_outcome_known_time() {
    let text = "game,day,p,won\na,1,0.6,1\na,5,0.9,1\nb,2,0.3,0\nb,3,0.2,0\nc,4,0.5,1\nc,6,0.7,1\n";
    let spec = r#"{"cluster": "game", "time": "day", "keep": "first", "reference": "expanding"}"#;
    let reference = select_and_verify(text, spec).reference.unwrap();
    assert_eq!(reference.iter().collect::<Vec<_>>(), [0.5, 0.5, 0.0]);
}
