//! Simulates two weeks of over/under player props, with a different calibration slope for each statistic.

use forecheck_numerics::stats::distributions::{compute_logit, compute_sigmoid};
use forecheck_schema::calendar;

use crate::SimulationRng;

const DAY_COUNT: u32 = 14;
const OUTLIER_DAY: u32 = 3;

/// A statistic's name, its props per day, and a function from day to true log odds ÷ model log odds.
type Market = (&'static str, u32, fn(u32) -> f64);

const MARKETS: [Market; 4] = [
    // Overconfident every day, so a recalibration map generalizes.
    ("points", 300, |_| 0.45),
    // Calibrated, so recalibration has no benefit.
    ("rebounds", 200, |_| 1.0),
    // Overconfident, except on `OUTLIER_DAY`, when nearly all favorites win.
    ("assists", 200, |day| if day == OUTLIER_DAY { 1.1 } else { 0.35 }),
    // Too few rows to fit a map.
    ("blocks", 12, |_| 0.5),
];

pub fn generate_csv(rng: &mut SimulationRng) -> String {
    let mut text = "date,stat,prop_id,side,p_win,hit\n".to_owned();
    let (opening_day, mut id) = (calendar::from_parts(2025.0, 1.0, 6.0), 0);
    for day in 0..DAY_COUNT {
        let date = calendar::format_date(opening_day + f64::from(day));
        for (stat, props_per_day, true_slope) in MARKETS {
            for _ in 0..props_per_day {
                let over_probability = (1000.0 * compute_sigmoid(1.7 * rng.sample_normal()))
                    .round()
                    .clamp(10.0, 990.0)
                    / 1000.0;
                let hit = rng.sample_bernoulli(compute_sigmoid(
                    true_slope(day) * compute_logit(over_probability),
                ));
                id += 1;
                for (side, forecast, hit) in
                    [("over", over_probability, hit), ("under", 1.0 - over_probability, !hit)]
                {
                    text +=
                        &format!("{date},{stat},P{id:05},{side},{forecast:.3},{}\n", u8::from(hit));
                }
            }
        }
    }
    text
}
