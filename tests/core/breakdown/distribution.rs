//! Histograms, and the shares inside a window.

use serde_json::json;

use super::*;

const GAMES_CSV: &str = "id,t,size,p,y\n\
    1,2,small,0.9,1\n1,1,small,0.6,1\n\
    2,1,small,0.65,0\n2,1,small,0.285,0\n\
    3,1,big,1,1\n3,2,big,0.55,1\n";

fn build_settings(window: Value) -> Value {
    json!({ "by": "size", "cluster": "id", "time": "t", "views": "distribution", "window": window })
}

#[test]
fn first_forecast_is_selected_by_time_then_file_order() {
    let histograms = build_report(GAMES_CSV, build_settings(json!("0.55,0.65")))
        .distribution
        .unwrap()
        .forecasters
        .remove(0);
    let find_nonempty_bars =
        |bars: &[usize]| (0..=100).filter(|&bar| bars[bar] > 0).collect::<Vec<_>>();
    assert_eq!(find_nonempty_bars(&histograms.all.bars), [29, 55, 60, 65, 90, 100]);
    assert_eq!(find_nonempty_bars(&histograms.first.unwrap().bars), [60, 65, 100]);
}

#[test]
fn window_includes_both_endpoints() {
    let histograms = build_report(GAMES_CSV, build_settings(json!([0.55, 0.65])))
        .distribution
        .unwrap()
        .forecasters
        .remove(0);
    let get_window_counts = |histogram: &forecheck_schema::report::Histogram| {
        histogram.groups.iter().map(|group| (group.inside, group.rows)).collect::<Vec<_>>()
    };
    assert_eq!(get_window_counts(&histograms.all), [(1, 2), (2, 4)]);
    assert_eq!(get_window_counts(&histograms.first.unwrap()), [(0, 1), (2, 2)]);
    assert_near(histograms.all.overall.share.value, 0.5);
}

#[test]
fn invalid_window_is_rejected() {
    for window in ["0.7,0.6", "55,65", "0.5", "nan,1"] {
        assert!(Spec::from_json(&json!({ "window": window }).to_string()).is_err(), "{window}");
    }
}
