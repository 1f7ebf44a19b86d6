//! Simulates football seasons with Poisson goals, and two forecasts of each match's three results.
//!
//! The bookmaker is nearly calibrated, and its odds include a margin. The model's team ratings are noisy,
//! and it underrates draws.

use forecheck_schema::calendar;
use rand::RngExt;

use crate::SimulationRng;

const TEAMS: [&str; 20] = [
    "Ashford",
    "Bexley",
    "Calder",
    "Denholm",
    "Elmsworth",
    "Fenwick",
    "Garston",
    "Harlow Vale",
    "Ivybridge",
    "Kelby",
    "Langton",
    "Marlow",
    "Northam",
    "Oakley",
    "Penrose",
    "Redmoor",
    "Stanwick",
    "Thornby",
    "Upton",
    "Westmere",
];
const FIRST_YEAR: u32 = 2021;
const SEASON_COUNT: u32 = 4;
/// The expected goals of the home and away sides when they are equally strong.
const MEAN_GOALS: [f64; 2] = [1.45, 1.15];
const MAX_GOAL_COUNT: usize = 12;
/// The sum of the probabilities that the odds imply.
const OVERROUND: f64 = 1.05;
/// The model multiplies the odds of a draw by this.
const MODEL_DRAW_FACTOR: f64 = 0.65;

pub fn generate_csv(rng: &mut SimulationRng) -> String {
    let mut text = "date,season,home_team,away_team,Model home,Model draw,Model away,\
                    Bookmaker home,Bookmaker draw,Bookmaker away,result\n"
        .to_owned();
    for year in FIRST_YEAR..FIRST_YEAR + SEASON_COUNT {
        let strengths = TEAMS.map(|_| 0.25 * rng.sample_normal());
        let opening_day = calendar::from_parts(year.into(), 8.0, 14.0);
        for round in 0..2 * (TEAMS.len() - 1) {
            let date = calendar::format_date(opening_day + 7.0 * round as f64);
            for [home, away] in list_fixtures(round) {
                let cells = simulate_match(rng, strengths[home] - strengths[away]);
                text += &format!("{date},{year},{},{},{cells}\n", TEAMS[home], TEAMS[away]);
            }
        }
    }
    text
}

/// Returns the home and away team of each match in `round` of a double round robin, by the circle method.
fn list_fixtures(round: usize) -> impl Iterator<Item = [usize; 2]> {
    let rotating_count = TEAMS.len() - 1;
    (0..TEAMS.len() / 2).map(move |offset| {
        let first = (round + offset) % rotating_count;
        let second = if offset == 0 {
            rotating_count
        } else {
            (round + rotating_count - offset) % rotating_count
        };
        if (round + offset).is_multiple_of(2) { [first, second] } else { [second, first] }
    })
}

/// Returns the model's probabilities, the odds and the result, as CSV cells.
fn simulate_match(rng: &mut SimulationRng, strength_gap: f64) -> String {
    let [home, draw, _] = compute_result_probabilities(strength_gap);
    let result = match rng.0.random::<f64>() {
        value if value < home => "home",
        value if value < home + draw => "draw",
        _ => "away",
    };
    let mut model = compute_result_probabilities(strength_gap + 0.12 * rng.sample_normal());
    model[1] *= MODEL_DRAW_FACTOR;
    let [model_home, model_draw, model_away] = model.map(|value| value / model.iter().sum::<f64>());
    let [odds_home, odds_draw, odds_away] =
        compute_result_probabilities(strength_gap + 0.03 * rng.sample_normal())
            .map(|probability| (1.0 / (probability * OVERROUND)).max(1.01));
    format!(
        "{model_home:.3},{model_draw:.3},{model_away:.3},{odds_home:.2},{odds_draw:.2},{odds_away:.2},{result}"
    )
}

/// Returns the probabilities of a home win, a draw and an away win.
fn compute_result_probabilities(strength_gap: f64) -> [f64; 3] {
    let home = list_goal_probabilities(MEAN_GOALS[0] * libm::exp(strength_gap));
    let away = list_goal_probabilities(MEAN_GOALS[1] * libm::exp(-strength_gap));
    let mut probabilities = [0.0; 3];
    for (home_goals, home_probability) in home.iter().enumerate() {
        for (away_goals, away_probability) in away.iter().enumerate() {
            let result_index = (away_goals.cmp(&home_goals) as isize + 1) as usize;
            probabilities[result_index] += home_probability * away_probability;
        }
    }
    probabilities
}

fn list_goal_probabilities(mean: f64) -> [f64; MAX_GOAL_COUNT + 1] {
    let mut probability = libm::exp(-mean);
    std::array::from_fn(|goal_count| {
        let next_probability = probability * mean / (goal_count + 1) as f64;
        std::mem::replace(&mut probability, next_probability)
    })
}
