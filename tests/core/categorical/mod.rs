//! Questions with three or more categories. Every file here is simulated.

mod claims;
mod comparisons;
mod recognition;
mod rendering;
mod scores;

use forecheck_schema::{Report, report::CategoricalScores};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use crate::common::{parse_spec, try_analyze_csv};

const RESULTS: [&str; 3] = ["home", "draw", "away"];
const HEADER: &str = "match,day,league,stake,side,won,model,market";

struct Match {
    day: usize,
    league: usize,
    stake: f64,
    winner_index: usize,
    /// The model's probabilities, which underrate draws, and the market's, which are calibrated.
    forecasts: [[f64; 3]; 2],
}

fn simulate_matches(match_count: usize) -> Vec<Match> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let simulate_match = |index: usize| {
        let (home, draw) = (rng.random_range(10..55), rng.random_range(24..36));
        let winner_index = match rng.random_range(0..100) {
            value if value < home => 0,
            value if value < home + draw => 1,
            _ => 2,
        };
        let forecasts = [[home + 6, draw - 12], [home, draw]].map(|[home, draw]| {
            [home, draw, 100 - home - draw].map(|percent| f64::from(percent) / 100.0)
        });
        Match {
            day: index / 4,
            league: index % 3,
            stake: (1 + index % 5) as f64,
            winner_index,
            forecasts,
        }
    };
    (0..match_count).map(simulate_match).collect()
}

/// Returns one line per match and result, without the header.
fn format_lines(matches: &[Match]) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, Match { day, league, stake, winner_index, forecasts }) in matches.iter().enumerate() {
        for (index, side) in RESULTS.iter().enumerate() {
            let (won, [model, market]) =
                (u8::from(index == *winner_index), forecasts.map(|set| set[index]));
            lines.push(format!("m{id},{day},{league},{stake},{side},{won},{model},{market}"));
        }
    }
    lines
}

/// Returns a spec with every role of `HEADER` set, and the keys of `overrides` replaced.
fn make_spec(overrides: &Value) -> forecheck::Spec {
    let roles = json!({
        "forecast": "model", "outcome": "won", "question": "match", "cluster": "match", "side": "side",
        "time": "none", "known_at": "none", "forecaster": "none",
    });
    parse_spec(&roles).merge_with(&parse_spec(overrides))
}

fn try_analyze_lines(lines: &[impl AsRef<str>], overrides: &Value) -> forecheck::Result<Report> {
    let lines: Vec<&str> = lines.iter().map(AsRef::as_ref).collect();
    try_analyze_csv(&format!("{HEADER}\n{}\n", lines.join("\n")), &make_spec(overrides))
}

#[track_caller]
fn analyze_lines(lines: &[impl AsRef<str>], overrides: &Value) -> Report {
    try_analyze_lines(lines, overrides).unwrap()
}

#[track_caller]
fn get_categorical(report: &Report) -> &CategoricalScores {
    report.forecasters[0].categorical.as_deref().expect("the report is not categorical")
}

fn compute_brier(probabilities: [f64; 3], winner_index: usize) -> f64 {
    1.0 - 2.0 * probabilities[winner_index] + probabilities.iter().map(|p| p * p).sum::<f64>()
}

fn compute_model_brier(game: &Match) -> f64 {
    compute_brier(game.forecasts[0], game.winner_index)
}

fn compute_mean<'a>(
    matches: impl IntoIterator<Item = &'a Match>,
    get_term: impl Fn(&Match) -> f64,
) -> f64 {
    let terms: Vec<f64> = matches.into_iter().map(get_term).collect();
    terms.iter().sum::<f64>() / terms.len() as f64
}

/// Returns each result's share of `matches`, or a third each if there are none.
fn compute_rates<'a>(matches: impl IntoIterator<Item = &'a Match> + Clone) -> [f64; 3] {
    let rates = [0, 1, 2]
        .map(|index| compute_mean(matches.clone(), |game| f64::from(game.winner_index == index)));
    rates.map(|rate| if rate.is_nan() { 1.0 / 3.0 } else { rate })
}
