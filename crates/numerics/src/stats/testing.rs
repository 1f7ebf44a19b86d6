//! Test samples, and their rows in a form that a reference implementation can iterate over.

use proptest::prelude::*;

use super::{Bootstrap, Resamples, Sample, Series, Units};
use crate::{
    column::{DictionaryColumn, Keys},
    options::IntervalMethod,
};

#[derive(Debug, Clone, Copy)]
pub struct TestSampleRow {
    pub forecast: f64,
    pub outcome: f64,
    pub weight: f64,
    pub unit: u32,
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "got {actual}, expected {expected}");
}

pub fn make_bootstrap(unit_count: usize, method: IntervalMethod) -> Bootstrap {
    Bootstrap { resamples: Resamples::new(unit_count, 200, 1), method, level: 0.95 }
}

/// From rows of forecast, outcome and cluster.
pub fn make_clustered_sample(rows: &[(f64, f64, u32)]) -> Sample {
    let clusters: DictionaryColumn<f64> = rows.iter().map(|row| f64::from(row.2)).collect();
    Sample {
        forecast: rows.iter().map(|row| row.0).collect(),
        outcome: rows.iter().map(|row| row.1).collect(),
        weight: None,
        reference: None,
        units: Units::from_keys(&Keys::from_numbers(&clusters), 1),
    }
}

/// From rows of forecast and outcome.
pub fn make_independent_series(rows: &[(f64, f64)]) -> (Series, Bootstrap) {
    let rows: Vec<_> = rows.iter().zip(0..).map(|(row, unit)| (row.0, row.1, unit)).collect();
    (
        Series::new(make_clustered_sample(&rows)),
        make_bootstrap(rows.len(), IntervalMethod::Adjusted),
    )
}

/// Few or many distinct forecasts, few or many units, with or without ties, weights and a reference.
pub fn generate_sample() -> impl Strategy<Value = Sample> {
    let shape = (
        prop::sample::select(vec![1, 4, 30, 100_000u32]),
        prop::sample::select(vec![1, 2, 5, 40, 5000u32]),
    );
    let rows = shape.prop_flat_map(|(level_count, unit_count)| {
        let outcome = prop::sample::select(vec![0.0, 0.0, 0.0, 0.5, 1.0, 1.0, 1.0]);
        let forecast =
            (0..=level_count).prop_map(move |level| f64::from(level) / f64::from(level_count));
        let row = ((forecast, outcome, 0..unit_count), 0.01..1.0f64);
        prop_oneof![prop::collection::vec(row.clone(), 1..6), prop::collection::vec(row, 6..500)]
    });
    (rows, prop::bool::weighted(0.3), any::<bool>()).prop_map(
        |(rows, is_weighted, has_reference)| {
            let (rows, fractions): (Vec<_>, Vec<f64>) = rows.into_iter().unzip();
            let fractions = DictionaryColumn::from(fractions);
            Sample {
                weight: is_weighted.then(|| fractions.clone()),
                reference: has_reference.then_some(fractions),
                ..make_clustered_sample(&rows)
            }
        },
    )
}

pub fn to_test_rows(sample: &Sample) -> Vec<TestSampleRow> {
    let make_row = |index| TestSampleRow {
        forecast: sample.forecast.get(index),
        outcome: sample.outcome.get(index),
        weight: sample.weight.as_ref().map_or(1.0, |weight| weight.get(index)),
        unit: sample.units.get_unit_ids().get(index),
    };
    (0..sample.forecast.len()).map(make_row).collect()
}
