//! False-alarm rate of the "largest misses" cell test for a forecaster that is calibrated in every cell.

use forecheck_numerics::stats::distributions::compute_normal_quantile;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};
use serde_json::json;

use super::*;

/// Rows of forecast, outcome, group and cluster.
type SimulatedRows = Vec<(f64, bool, u32, u32)>;
type Design = (&'static str, fn(&mut Random) -> SimulatedRows);

const DESIGNS: [Design; 10] = [
    ("27 games, by quarter", |rng| simulate_games(rng, 27, 12, 1)),
    ("178 games, by quarter", |rng| simulate_games(rng, 178, 12, 1)),
    ("178 games, by minute", |rng| simulate_games(rng, 178, 1, 1)),
    ("178 games of uneven length, by quarter", |rng| simulate_games(rng, 178, 12, 8)),
    ("400 independent rows, 8 groups", |rng| simulate_independent_rows(rng, 400, 8, 1.0)),
    ("5,000 independent rows, 20 groups", |rng| simulate_independent_rows(rng, 5000, 20, 1.0)),
    ("5,000 rows at a 2% rate, 20 groups", |rng| simulate_independent_rows(rng, 5000, 20, 0.04)),
    ("20 groups of 4 clusters that share a shock", |rng| simulate_correlated_clusters(rng, 20, 4)),
    ("10 groups of 12 clusters that share a shock", |rng| {
        simulate_correlated_clusters(rng, 10, 12)
    }),
    ("5 groups of 40 clusters that share a shock", |rng| simulate_correlated_clusters(rng, 5, 40)),
];

fn sample_normal(rng: &mut Random) -> f64 {
    compute_normal_quantile(rng.random_range(1e-12..1.0))
}

fn compute_normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// Simulates each game's lead as a 48-minute random walk, with 1 to `max_rows_per_minute` rows per minute.
fn simulate_games(
    rng: &mut Random,
    game_count: u32,
    minutes_per_group: u32,
    max_rows_per_minute: usize,
) -> SimulatedRows {
    let mut rows = Vec::new();
    for game in 0..game_count {
        let mut lead = 4.0 * sample_normal(rng);
        let mut simulate_minute = |minute: u32| {
            let probability = compute_normal_cdf(lead / f64::from(48 - minute).sqrt());
            lead += sample_normal(rng);
            (probability, minute / minutes_per_group)
        };
        let probabilities: Vec<_> = (0..48).map(&mut simulate_minute).collect();
        for _ in 0..rng.random_range(1..=max_rows_per_minute) {
            rows.extend(
                probabilities
                    .iter()
                    .map(|&(probability, group)| (probability, lead > 0.0, group, game)),
            );
        }
    }
    rows
}

fn simulate_independent_rows(
    rng: &mut Random,
    row_count: u32,
    group_count: u32,
    max_probability: f64,
) -> SimulatedRows {
    let format_row = |row| {
        let probability = max_probability * rng.random::<f64>();
        (probability, rng.random_bool(probability), row % group_count, row)
    };
    (0..row_count).map(format_row).collect()
}

/// Each cluster has 40 events. A shared shock accounts for one third of their latent noise variance.
fn simulate_correlated_clusters(
    rng: &mut Random,
    group_count: u32,
    clusters_per_group: u32,
) -> SimulatedRows {
    let mut rows = Vec::new();
    for cluster in 0..group_count * clusters_per_group {
        let shock = sample_normal(rng) * (1.0f64 / 3.0).sqrt();
        for _ in 0..40 {
            let (signal, noise) =
                (sample_normal(rng) * 0.6, sample_normal(rng) * (2.0f64 / 3.0).sqrt());
            rows.push((
                compute_normal_cdf(signal),
                signal + shock + noise > 0.0,
                cluster % group_count,
                cluster,
            ));
        }
    }
    rows
}

fn estimate_false_alarm_rate((_, simulate): Design, run_count: u64) -> f64 {
    let has_false_alarm = |&seed: &u64| {
        let rows = simulate(&mut Random::seed_from_u64(seed)).into_iter();
        let rows = rows.map(|(p, y, group, id)| format!("{p:.5},{},{group},{id}", u8::from(y)));
        let report =
            build_report(&build_csv("p,y,g,id", rows), json!({ "by": "g", "cluster": "id" }));
        report.breakdown.unwrap().flagged_cells.found > 0
    };
    (0..run_count).filter(has_false_alarm).count() as f64 / run_count as f64
}

#[test]
fn mean_false_alarm_rate_is_at_most_5_percent() {
    let rates = DESIGNS.map(|design| estimate_false_alarm_rate(design, 30));
    assert!(rates.iter().sum::<f64>() / rates.len() as f64 <= 0.05, "{rates:?}");
}

#[test]
#[ignore = "takes over a minute; prints the table in docs/breakdowns.md"]
fn false_alarm_rate_is_at_most_5_percent_for_every_design() {
    let rates = DESIGNS.map(|design| estimate_false_alarm_rate(design, 1000));
    for ((name, _), rate) in DESIGNS.iter().zip(rates) {
        println!("| {name} | {:.1}% |", rate * 100.0);
    }
    assert!(rates.iter().all(|&rate| rate <= 0.05));
}
