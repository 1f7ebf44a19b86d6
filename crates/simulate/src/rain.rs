//! Simulates four years of next-day rain probabilities from a forecaster with an upward bias.

use forecheck_schema::calendar;

use crate::{SimulationRng, compute_normal_cdf};

const DAY_COUNT: u32 = 4 * 365 + 1;

pub fn generate_csv(rng: &mut SimulationRng) -> String {
    let mut text = "date,chance_of_rain,rained\n".to_owned();
    let first_day = calendar::from_parts(2021.0, 1.0, 1.0);
    for day in 0..DAY_COUNT {
        let rain_z_score = 0.95 * rng.sample_normal() - 0.6;
        let forecast = (compute_normal_cdf(rain_z_score + 0.3) * 10.0).round() * 10.0;
        let rained =
            if rng.sample_bernoulli(compute_normal_cdf(rain_z_score)) { "yes" } else { "no" };
        text += &format!(
            "{},{forecast}%,{rained}\n",
            calendar::format_date(first_day + f64::from(day))
        );
    }
    text
}
