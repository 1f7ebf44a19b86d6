//! Simulates 60 years of monthly recession forecasts, driven by an autoregressive stress variable.

use crate::{SimulationRng, compute_normal_cdf};

const FIRST_YEAR: usize = 1965;
const MONTH_COUNT: usize = 60 * 12;
const HORIZON_MONTHS: usize = 12;

pub fn generate_csv(rng: &mut SimulationRng) -> String {
    let mut stress = 0.0;
    let mut simulate_month = |_| {
        stress = 0.97 * stress + 0.26 * rng.sample_normal();
        let forecast = compute_normal_cdf(0.9 * stress - 0.95 + 0.15 * rng.sample_normal());
        let recession_starts = rng.sample_bernoulli(compute_normal_cdf(0.9 * stress - 2.6));
        if recession_starts {
            stress = -0.5;
        }
        (forecast, recession_starts)
    };
    let months: Vec<(f64, bool)> =
        (0..MONTH_COUNT + HORIZON_MONTHS).map(&mut simulate_month).collect();

    let mut text = "month,probability,recession_within_12_months\n".to_owned();
    for (index, window) in months.windows(HORIZON_MONTHS + 1).enumerate() {
        let (year, month, forecast) = (FIRST_YEAR + index / 12, index % 12 + 1, window[0].0);
        let outcome = u8::from(
            window[..HORIZON_MONTHS].iter().any(|&(_, recession_starts)| recession_starts),
        );
        text += &format!("{year}-{month:02},{forecast:.3},{outcome}\n");
    }
    text
}
