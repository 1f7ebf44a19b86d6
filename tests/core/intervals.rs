//! The choice of units and periods, and the intervals that are withheld or limited.

use forecheck_render::{
    chart::{Chart, Viewport},
    tables::TableKind,
};
use forecheck_schema::{
    Report,
    calendar::format_date,
    report::{Estimate, Unit, Verdict},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::SliceRandom};

use crate::common::{analyze_csv, assert_contains, assert_near, has_note, try_analyze_csv};

const TWO_MODELS: &str = r#"{"forecast": ["sharp", "noisy"]}"#;

fn join_rows(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().fold(header.to_owned(), |text, row| text + "\n" + &row)
}

/// Returns `sharp,noisy,won` for an event whose chance is `swing` above the first forecast.
fn simulate_event(swing: f64, rng: &mut Random) -> String {
    let probability: f64 = rng.random_range(0.25..0.75);
    let noisy = probability + rng.random_range(-0.24..0.24);
    format!("{probability:.3},{noisy:.3},{}", u8::from(rng.random_bool(probability + swing)))
}

/// One night per entry of `swings`, two years apart.
fn simulate_nights(swings: &[f64], race_count: usize) -> String {
    let rng = &mut Random::seed_from_u64(1);
    let format_row = |row: usize| {
        let night = row / race_count;
        format!("{}-11-05,{}", 2030 + 2 * night, simulate_event(swings[night], rng))
    };
    join_rows("date,sharp,noisy,won", (0..swings.len() * race_count).map(format_row))
}

/// Games of two forecasts each, on 40 dates that swing at random.
fn simulate_games(games_per_date: usize) -> Vec<String> {
    let rng = &mut Random::seed_from_u64(2);
    let swings: Vec<f64> = (0..40).map(|_| if rng.random() { 0.24 } else { -0.24 }).collect();
    let format_game = |game: usize| {
        let date = game / games_per_date;
        let row = format!(
            "g{game},{},{}",
            format_date(20_000.0 + date as f64),
            simulate_event(swings[date], rng)
        );
        [row.clone(), row]
    };
    (0..40 * games_per_date).flat_map(format_game).collect()
}

fn get_width(estimate: &Estimate) -> f64 {
    estimate.high.unwrap() - estimate.low.unwrap()
}

#[track_caller]
fn assert_resolved_spec_reproduces(csv: &str, report: &Report) {
    assert_eq!(try_analyze_csv(csv, &report.spec).unwrap().forecasters, report.forecasters);
}

#[test]
fn one_night_has_only_conditional_intervals_and_no_winner() {
    let csv = simulate_nights(&[0.1], 900);
    let report = analyze_csv(&csv, TWO_MODELS);
    let independent = analyze_csv(&csv, r#"{"forecast": ["sharp", "noisy"], "independent": true}"#);
    let (brier, pair) = (&report.forecasters[0].brier, &report.comparisons[0]);
    assert_eq!((brier.low, brier.high), (None, None));
    assert_eq!(
        brier.get_displayed_bounds(),
        independent.forecasters[0].brier.get_displayed_bounds()
    );
    assert!(
        !pair.is_significant
            && pair.brier.p_value.is_none()
            && pair.brier.estimate.if_independent.is_some()
    );
    assert_eq!(independent.summary.headline, "sharp did better than noisy.");
    assert_eq!(
        report.summary.headline,
        "On events decided on one day, sharp had less squared error than noisy."
    );
    assert!(!serde_json::to_string(&report).unwrap().contains("did better"));
    assert_eq!(report.forecasters[0].verdict, Verdict::TooLittleData);
    assert_resolved_spec_reproduces(&csv, &report);

    let table = TableKind::Scores.build_table(&report).unwrap().to_formatted();
    assert_contains(table.rows[1][1].detail.as_deref().unwrap(), "if independent");
    let scene = Chart::Reliability { forecaster: None }
        .build_scene(&report, Viewport { width: 600.0, zoom: true });
    assert_contains(&scene.caption, "if the events were independent");
    let percentile = analyze_csv(&csv, r#"{"forecast": "sharp", "intervals": "percentile"}"#);
    assert!(percentile.forecasters[0].brier.low.is_some());
}

#[test]
fn one_night_and_a_few_runoffs_count_as_one_night() {
    let runoffs = (1..=12).map(|day| format!("2030-12-{day:02},0.6,0.5,{}", day % 2));
    let report = analyze_csv(&join_rows(&simulate_nights(&[0.1], 300), runoffs), TWO_MODELS);
    assert!(report.forecasters[0].has_conditional_intervals() && has_note(&report, "few-dates"));
}

#[test]
fn few_nights_give_t_interval_on_each_nights_score() {
    let csv = simulate_nights(&[0.2, -0.2, 0.1, -0.1], 200);
    let report = analyze_csv(&csv, r#"{"forecast": "sharp"}"#);
    let scores = &report.forecasters[0];
    assert_eq!(
        (report.rows.clusters, report.rows.periods, scores.verdict),
        (800, Some(4), Verdict::TooLittleData)
    );
    assert_eq!(
        scores.periods.iter().map(|period| &*period.name).collect::<Vec<_>>(),
        ["2030-11-05", "2032-11-05", "2034-11-05", "2036-11-05"]
    );
    let briers: Vec<f64> = scores.periods.iter().map(|period| period.brier).collect();
    let mean = briers.iter().sum::<f64>() / 4.0;
    assert_near(scores.brier.value, mean);
    let standard_error =
        (briers.iter().map(|brier| (brier - mean) * (brier - mean)).sum::<f64>() / 12.0).sqrt();
    // scipy.stats.t.ppf(0.975, 3)
    assert!(scores.brier.low.unwrap() <= mean - 3.182_446 * standard_error);
    let independent = analyze_csv(&csv, r#"{"forecast": "sharp", "independent": true}"#);
    assert!(get_width(&scores.ote) > 4.0 * get_width(&independent.forecasters[0].ote));
    assert_eq!(TableKind::Periods.build_table(&report).unwrap().rows.len(), 4);
    assert_resolved_spec_reproduces(&csv, &report);

    let by_night = analyze_csv(&csv, r#"{"forecast": "sharp", "by": "date"}"#);
    assert!(by_night.groups.iter().all(|group| group.forecasters[0].has_conditional_intervals()));
}

#[test]
fn few_years_are_periods_but_few_seasons_are_not() {
    let csv = simulate_nights(&[0.2, -0.2, 0.1], 100).replace("-11-05", "");
    let count_periods =
        |name: &str| analyze_csv(&csv.replacen("date", name, 1), TWO_MODELS).rows.periods;
    assert_eq!([count_periods("year"), count_periods("season")], [Some(3), None]);
}

#[test]
fn games_of_one_date_share_their_errors_in_any_row_order() {
    // The second count exceeds the number of buckets.
    for games_per_date in [20, 60] {
        let mut rows = simulate_games(games_per_date);
        let spec = r#"{"forecast": "sharp", "question": "game", "forecaster": "none"}"#;
        let csv = join_rows("game,date,sharp,noisy,won", rows.clone());
        let report = analyze_csv(&csv, spec);
        assert_eq!((report.rows.unit, report.rows.clusters), (Unit::Cluster, 40 * games_per_date));
        let by_game = analyze_csv(&csv, &spec.replace('}', r#", "block": 0}"#));
        assert!(
            get_width(&report.forecasters[0].ote) > 1.8 * get_width(&by_game.forecasters[0].ote)
        );
        let count_clusters = |report: &Report| {
            report.forecasters[0].bins.iter().map(|bin| bin.clusters).collect::<Vec<_>>()
        };
        assert_eq!(count_clusters(&report), count_clusters(&by_game));
        assert_resolved_spec_reproduces(&csv, &report);
        rows.shuffle(&mut Random::seed_from_u64(1));
        assert_eq!(
            analyze_csv(&join_rows("game,date,sharp,noisy,won", rows), spec).forecasters,
            report.forecasters
        );
    }
}

#[test]
fn panel_of_places_is_crossed_with_its_dates() {
    let rng = &mut Random::seed_from_u64(3);
    let format_row = |row: usize| {
        let (station, week) = (row % 30, row / 30);
        let swing = if station % 2 == 0 { 0.24 } else { -0.24 };
        format!(
            "s{station},{},{}",
            format_date(20_000.0 + 7.0 * week as f64),
            simulate_event(swing, rng)
        )
    };
    let csv = join_rows("station,date,sharp,noisy,won", (0..1800).map(format_row));
    let report = analyze_csv(&csv, r#"{"forecast": "sharp"}"#);
    assert_eq!((report.spec.cluster.join(""), report.rows.clusters), ("station".to_owned(), 30));
    assert!(report.rows.periods.is_some());
    let by_date = analyze_csv(&csv, r#"{"forecast": "sharp", "cluster": "none"}"#);
    assert!(get_width(&report.forecasters[0].ote) > 2.5 * get_width(&by_date.forecasters[0].ote));
}

#[test]
fn long_horizon_gives_blocks_only_to_an_overlapping_series() {
    let analyze_series = |window_length: usize| {
        let rng = &mut Random::seed_from_u64(4);
        let innovations: Vec<f64> = (0..300).map(|_| rng.random_range(-1.0..1.0)).collect();
        let format_row = |(day, window): (usize, &[f64])| {
            format!(
                "{},0.{},{}",
                format_date(20_000.0 + day as f64),
                4 + day % 3,
                u8::from(window.iter().sum::<f64>() > 0.0)
            )
        };
        let rows = innovations.windows(window_length).enumerate().map(format_row);
        analyze_csv(&join_rows("date,forecast,outcome", rows), r#"{"lag": "30 days"}"#)
    };
    assert_eq!(analyze_series(1).rows.unit, Unit::Row);
    assert_eq!(analyze_series(30).spec.block, Some(60));
}

#[test]
fn five_rows_have_no_intervals() {
    let csv = "a,b,y\n0.9,0.6,1\n0.2,0.4,0\n0.7,0.5,1\n0.1,0.3,0\n0.6,0.6,0";
    let spec = r#"{"forecast": ["a", "b"], "outcome": "y", "views": ["diagnostics"]}"#;
    let report = analyze_csv(csv, spec);
    let json = serde_json::to_string(&report).unwrap();
    assert_eq!(json.matches(r#""low":"#).count(), json.matches(r#""low":null"#).count());
    assert_eq!(report.summary.headline, "a had less squared error than b.");
    assert!(analyze_csv(&format!("{csv}\n0.5,0.5,1"), spec).forecasters[0].brier.low.is_some());
}

/// 100 forecasts of about 1% or 99%, of which `miss_count` were wrong.
fn analyze_classifier(miss_count: usize, jitter: f64) -> Report {
    let format_row = |row: usize| {
        let error = 0.01 + jitter * (row % 7) as f64;
        format!(
            "{:.4},{}",
            if row.is_multiple_of(2) { error } else { 1.0 - error },
            (row + usize::from(row < miss_count)) % 2
        )
    };
    analyze_csv(
        &join_rows("forecast,outcome", (0..100).map(format_row)),
        r#"{"forecast": "forecast", "outcome": "outcome"}"#,
    )
}

#[test]
fn classifier_has_limits_near_the_binomial_ones_and_beats_the_base_rate() {
    // scipy.stats.binomtest(miss_count, 100).proportion_ci(method="exact").high
    for (miss_count, binomial_limit) in [(0, 0.0362), (1, 0.0545), (3, 0.0852)] {
        for jitter in [0.0, 0.001] {
            let report = analyze_classifier(miss_count, jitter);
            let (brier_limit, skill_limit) = (
                report.forecasters[0].brier.high.unwrap(),
                report.forecasters[0].skill.low.unwrap(),
            );
            let context =
                format!("{miss_count} misses: Brier to {brier_limit}, skill from {skill_limit}");
            assert!((0.7..1.4).contains(&(brier_limit / binomial_limit)), "{context}");
            assert!((0.7..1.5).contains(&((1.0 - skill_limit) * 0.25 / brier_limit)), "{context}");
            assert_contains(&report.summary.details.join(" "), "Brier skill is");
        }
    }
}

#[test]
fn slope_that_hinges_on_one_row_names_that_cause() {
    let rows = (0..400).map(|row| format!("0.4,{}", row % 2)).chain(["0.8,0.5".to_owned()]);
    let report = analyze_csv(
        &join_rows("forecast,outcome", rows),
        r#"{"views": ["diagnostics"], "forecast": "forecast", "outcome": "outcome"}"#,
    );
    let slope = report.forecasters[0].slope.as_ref().unwrap();
    assert_contains(slope.reason.as_deref().unwrap(), "hinges on a single row");
}
