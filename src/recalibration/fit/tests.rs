//! Compares each optimized leave-one-out fit with a reference: a full refit on the remaining rows.

use forecheck_schema::Spec;
use proptest::prelude::*;

use super::*;

fn make_rules() -> AuditThresholds {
    Spec { isotonic_rows: Some(5), logistic_rows: Some(5), ..Spec::default() }
        .get_audit_thresholds()
}

/// Generates rows with few or many distinct forecasts, ties, weights and weakly correlated outcomes.
fn generate_rows(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<AuditRow>> {
    let shape = (prop::sample::select(vec![3, 20, 1_000_000u32]), 1..12u32, any::<bool>());
    let rows = shape.prop_flat_map(move |(level_count, period_count, weighted)| {
        let make_row = move |(level, uniform_draw, weight, end_period): (u32, f64, f64, u32)| {
            let forecast = f64::from(level) / f64::from(level_count);
            let outcome = if uniform_draw > 0.97 {
                0.5
            } else {
                f64::from(uniform_draw < 0.2 + 0.6 * forecast)
            };
            let weight = if weighted { weight } else { 1.0 };
            AuditRow { forecast, outcome, weight, end_period, ..AuditRow::default() }
        };
        let parts = (0..=level_count, 0.0..1.0, 0.05..1.0, 0..period_count);
        prop::collection::vec(parts.prop_map(make_row), count.clone())
    });
    rows.prop_map(|mut rows| {
        rows.sort_by(|a, b| a.forecast.total_cmp(&b.forecast));
        rows
    })
}

fn check_refits(rows: &[AuditRow], method: Method, tolerance: f64) -> Result<(), TestCaseError> {
    let parts = Partition::new(rows.iter().map(|row| row.end_period));
    let maps = fit_leave_one_out(rows, &parts, method, &make_rules(), &|| ());
    prop_assert_eq!(maps.len(), parts.count);
    for (optimized, &period) in maps.iter().zip(&parts.ids) {
        let training_rows: Vec<AuditRow> =
            rows.iter().copied().filter(|row| row.end_period != period).collect();
        let reference = fit_map(&training_rows, method, &make_rules()).ok();
        prop_assert_eq!(optimized.is_some(), reference.is_some());
        let Some((optimized, reference)) = optimized.as_ref().zip(reference) else { continue };
        prop_assert!(optimized.is_valid());
        for row in rows {
            let (optimized, reference) =
                (optimized.map_forecast(row.forecast), reference.map_forecast(row.forecast));
            prop_assert!(
                (optimized - reference).abs() < tolerance,
                "{} against {}",
                optimized,
                reference
            );
        }
    }
    Ok(())
}

proptest! {
    #[test]
    fn isotonic_refits_match_reference_fit(rows in generate_rows(1..300)) {
        check_refits(&rows, Method::Isotonic, 1e-12)?;
    }

    #[test]
    fn logistic_refits_match_reference_fit(rows in generate_rows(300..1200)) {
        check_refits(&rows, Method::Platt, 1e-6)?;
        check_refits(&rows, Method::Beta, 1e-6)?;
    }
}

/// Builds ten rows for each `(forecast, positive_count)` pair.
fn make_rows_in_tens(positive_counts: &[(f64, u32)]) -> Vec<AuditRow> {
    let make_row = |forecast, is_positive| AuditRow {
        forecast,
        outcome: f64::from(is_positive),
        weight: 1.0,
        ..AuditRow::default()
    };
    positive_counts
        .iter()
        .flat_map(|&(forecast, positive_count)| {
            (0..10).map(move |index| make_row(forecast, index < positive_count))
        })
        .collect()
}

#[test]
fn platt_and_beta_agree_with_scikit_learn() {
    // LogisticRegression(C=inf, solver="newton-cholesky", tol=1e-14), on logit p and on [ln p, −ln(1 − p)]
    let rows = make_rows_in_tens(&[(0.05, 2), (0.3, 3), (0.6, 6), (0.8, 6), (0.97, 8)]);
    for (method, expected) in [(Method::Platt, 0.70262073495), (Method::Beta, 0.70194583413)] {
        let actual = fit_map(&rows, method, &make_rules()).unwrap().map_forecast(0.9);
        assert!((actual - expected).abs() < 1e-9, "{method:?} gives {actual}");
    }
}

#[test]
fn forecasts_of_zero_or_one_do_not_affect_logistic_fit() {
    let rows = make_rows_in_tens(&[(0.0, 1), (0.1, 1), (0.5, 4), (0.9, 9), (1.0, 9)]);
    for method in [Method::Platt, Method::Beta] {
        assert_eq!(
            fit_map(&rows, method, &make_rules()),
            fit_map(&rows[10..40], method, &make_rules())
        );
    }
}

#[test]
fn beta_map_is_nondecreasing() {
    for positive_counts in [[5, 2, 3, 9], [1, 7, 8, 5], [9, 6, 4, 1]] {
        let rows = make_rows_in_tens(
            &[0.05, 0.4, 0.6, 0.95].into_iter().zip(positive_counts).collect::<Vec<_>>(),
        );
        let map = fit_map(&rows, Method::Beta, &make_rules()).unwrap();
        assert!(
            (0..=20).map(|step| map.map_forecast(f64::from(step) / 20.0)).is_sorted(),
            "{map:?}"
        );
    }
}

#[test]
fn insufficient_rows_or_single_class_gives_fit_error() {
    let get_fit_error = |rows: &[AuditRow], method| {
        fit_map(rows, method, &Spec::default().get_audit_thresholds()).unwrap_err()
    };
    assert!(
        get_fit_error(&make_rows_in_tens(&[(0.5, 5); 19]), Method::Isotonic)
            .contains("needs 200 rows")
    );
    assert!(
        get_fit_error(&make_rows_in_tens(&[(0.5, 5); 4]), Method::Platt).contains("needs 50 rows")
    );
    assert!(
        get_fit_error(&make_rows_in_tens(&[(0.5, 10); 30]), Method::Isotonic)
            .contains("same outcome")
    );
    assert!(
        get_fit_error(&make_rows_in_tens(&[(0.5, 5); 30]), Method::Beta)
            .contains("vary too little")
    );
}
