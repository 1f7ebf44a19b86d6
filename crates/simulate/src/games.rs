//! Simulates a season of games whose lead is a random walk, with one forecast per minute.
//!
//! The market is calibrated. The model has three defects: it is overconfident, it opens at 60% for
//! small schools, which it has no rating for, and in overtime it is biased toward the pregame favorite.

use forecheck_schema::calendar;

use crate::{SimulationRng, compute_normal_cdf};

const GAME_COUNT: u32 = 600;
const GAMES_PER_DAY: u32 = 4;
const REGULATION_MINUTES: u32 = 48;
const OVERTIME_MINUTES: u32 = 5;
/// A final lead smaller than this, in one minute's standard deviations, goes to overtime.
const OVERTIME_LEAD_THRESHOLD: f64 = 1.0;
const OVERCONFIDENCE_FACTOR: f64 = 1.45;
/// The standard normal quantile of 60%.
const FALLBACK_Z_SCORE: f64 = 0.2533;

pub fn generate_csv(rng: &mut SimulationRng) -> String {
    let mut text = "date,game_id,division,quarter,minute,model,market,home_win\n".to_owned();
    let opening_day = calendar::from_parts(2024.0, 10.0, 22.0);
    for game in 0..GAME_COUNT {
        let date = calendar::format_date(opening_day + f64::from(game / GAMES_PER_DAY));
        let is_small = rng.sample_bernoulli(0.2);
        let (forecasts, home_win) = simulate_game(rng, is_small);
        let (id, division) = (game + 1, if is_small { "small" } else { "major" });
        for (minute, forecasts) in forecasts.into_iter().enumerate() {
            let [model, market] = forecasts.map(|forecast| forecast.clamp(0.001, 0.999));
            let (quarter, won) = (minute / 12 + 1, u8::from(home_win));
            text += &format!(
                "{date},G{id:03},{division},{quarter},{minute},{model:.3},{market:.3},{won}\n"
            );
        }
    }
    text
}

/// The model's and the market's forecast before each minute, and whether the home side won.
fn simulate_game(rng: &mut SimulationRng, is_unrated: bool) -> (Vec<[f64; 2]>, bool) {
    let pregame_z_score = 0.15 + 0.45 * rng.sample_normal();
    let (model_error, market_error) = (0.25 * rng.sample_normal(), 0.08 * rng.sample_normal());
    let (leads, final_lead) = simulate_random_walk(rng, pregame_z_score, REGULATION_MINUTES);
    let compute_forecast = |(lead, standard_deviation): (f64, f64)| {
        let unrated_error = (FALLBACK_Z_SCORE / OVERCONFIDENCE_FACTOR - pregame_z_score)
            * standard_deviation
            / f64::from(REGULATION_MINUTES).sqrt();
        let model =
            lead / standard_deviation + if is_unrated { unrated_error } else { model_error };
        let probability_above =
            |margin: f64| compute_normal_cdf((lead - margin) / standard_deviation + market_error);
        [
            compute_normal_cdf(OVERCONFIDENCE_FACTOR * model),
            probability_above(OVERTIME_LEAD_THRESHOLD)
                .midpoint(probability_above(-OVERTIME_LEAD_THRESHOLD)),
        ]
    };
    let mut forecasts: Vec<_> = leads.into_iter().map(compute_forecast).collect();
    if final_lead.abs() >= OVERTIME_LEAD_THRESHOLD {
        return (forecasts, final_lead > 0.0);
    }
    let (leads, final_lead) = simulate_random_walk(rng, 0.0, OVERTIME_MINUTES);
    let favorite_bias = 2.5 * pregame_z_score.signum();
    let compute_forecast = |(lead, standard_deviation): (f64, f64)| {
        [0.3 * lead / standard_deviation + favorite_bias, lead / standard_deviation]
            .map(compute_normal_cdf)
    };
    forecasts.extend(leads.into_iter().map(compute_forecast));
    (forecasts, final_lead > 0.0)
}

/// The expected final lead before each minute with its standard deviation, and the final lead.
fn simulate_random_walk(
    rng: &mut SimulationRng,
    initial_z_score: f64,
    minutes: u32,
) -> (Vec<(f64, f64)>, f64) {
    let mut lead = initial_z_score * f64::from(minutes).sqrt();
    let leads = (1..=minutes).rev().map(|minutes_left| {
        let state = (lead, f64::from(minutes_left).sqrt());
        lead += rng.sample_normal();
        state
    });
    (leads.collect(), lead)
}
