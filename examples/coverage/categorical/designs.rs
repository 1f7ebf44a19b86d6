//! The categorical designs, and the questions of one simulated file.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random};

use crate::generators::sample_normal;

pub const FORECASTERS: [&str; 3] = ["calibrated", "overconfident", "biased"];
/// How far one update's signal for the winning category exceeds the others', in standard deviations.
const SIGNAL_STRENGTH: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct CategoricalDesign {
    pub name: &'static str,
    question_count: usize,
    /// Each shared category's mean log probability, up to a constant. Empty for 2 to 8 candidates.
    pub mean_logits: &'static [f64],
    logit_sd: f64,
    /// The inclusive range of the number of forecasts of one question.
    forecast_counts: [usize; 2],
    log_weight_sd: f64,
    /// Whether the file has times, and so an expanding reference.
    pub has_time: bool,
}

pub struct Question {
    pub winner_index: usize,
    pub weight: f64,
    /// For each update, each of `FORECASTERS`' probabilities.
    pub forecasts: Vec<[Vec<f64>; 3]>,
}

#[rustfmt::skip]
pub fn list_designs() -> Vec<CategoricalDesign> {
    let matches = CategoricalDesign {
        name: "", question_count: 0, mean_logits: &[0.3, -0.2, 0.0], logit_sd: 0.6,
        forecast_counts: [1, 1], log_weight_sd: 0.0, has_time: false,
    };
    let races = CategoricalDesign { mean_logits: &[], logit_sd: 1.2, ..matches };
    vec![
        CategoricalDesign { name: "3 categories, 30 questions", question_count: 30, ..matches },
        CategoricalDesign { name: "3 categories, 100 questions", question_count: 100, ..matches },
        CategoricalDesign { name: "3 categories, 1,000 questions, expanding rates", question_count: 1000, has_time: true, ..matches },
        CategoricalDesign { name: "3 categories, 200 questions, weighted", question_count: 200, log_weight_sd: 0.7, ..matches },
        CategoricalDesign { name: "3 categories, two rare, 300 questions", question_count: 300, mean_logits: &[3.0, 0.3, -0.5], ..matches },
        CategoricalDesign { name: "10 categories, 200 confident questions", question_count: 200, mean_logits: &[0.0; 10], logit_sd: 3.0, ..matches },
        CategoricalDesign { name: "3 categories, 40 questions × 8 forecasts", question_count: 40, forecast_counts: [8, 8], ..matches },
        CategoricalDesign { name: "2 to 8 candidates, 30 questions", question_count: 30, ..races },
        CategoricalDesign { name: "2 to 8 candidates, 500 questions", question_count: 500, ..races },
        CategoricalDesign { name: "2 to 8 candidates, 60 questions × 1 to 12 forecasts", question_count: 60, forecast_counts: [1, 12], ..races },
    ]
}

impl CategoricalDesign {
    pub fn simulate_questions(&self, dataset_index: u64) -> Vec<Question> {
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(self.name.as_bytes(), dataset_index);
        let rng = &mut Random::seed_from_u64(seed);
        (0..self.question_count).map(|_| self.simulate_question(rng)).collect()
    }

    fn simulate_question(&self, rng: &mut Random) -> Question {
        let mut logits = match self.mean_logits {
            [] => vec![0.0; rng.random_range(2..=8)],
            mean_logits => mean_logits.to_vec(),
        };
        logits.iter_mut().for_each(|logit| *logit += self.logit_sd * sample_normal(rng));
        let mut remainder = rng.random::<f64>();
        let winner_index = compute_softmax(logits.iter().copied()).iter().position(|probability| {
            remainder -= probability;
            remainder < 0.0
        });
        let winner_index = winner_index.unwrap_or(0);
        let [min_count, max_count] = self.forecast_counts;
        let mut forecasts = Vec::new();
        for _ in 0..rng.random_range(min_count..=max_count) {
            let overconfident =
                compute_softmax(logits.iter().map(|logit| 1.6 * logit + 0.3 * sample_normal(rng)));
            let biased = logits.iter().enumerate().map(|(index, logit)| {
                logit + 0.3 * sample_normal(rng) - if index == 1 { 0.7 } else { 0.0 }
            });
            forecasts.push([
                compute_softmax(logits.iter().copied()),
                overconfident,
                compute_softmax(biased),
            ]);
            // Bayes' rule for a normal signal, which keeps the first forecaster calibrated.
            for (index, logit) in logits.iter_mut().enumerate() {
                let mean = if index == winner_index { SIGNAL_STRENGTH } else { 0.0 };
                *logit += SIGNAL_STRENGTH * (mean + sample_normal(rng));
            }
        }
        let weight = (libm::exp(self.log_weight_sd * sample_normal(rng)) * 1e3).ceil() / 1e3;
        Question { winner_index, weight, forecasts }
    }
}

/// Rounds to five decimals, and never to 0.
fn compute_softmax(logits: impl Iterator<Item = f64>) -> Vec<f64> {
    let odds: Vec<f64> = logits.map(libm::exp).collect();
    let total: f64 = odds.iter().sum();
    odds.iter().map(|value| (value / total * 1e5).round().max(1.0) / 1e5).collect()
}
