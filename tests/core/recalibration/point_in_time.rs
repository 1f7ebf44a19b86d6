//! Leakage tests: no fit may use a test outcome or an outcome that was unknown at the cutoff.
//!
//! The forward delta is linear in the test outcomes only if the map is independent of them. It must
//! be invariant to any outcome that is excluded from both the training set and the test set.

use super::*;

fn compute_forward_deltas(bets: &[Bet], settings: &Value) -> Vec<f64> {
    run_audit(bets, settings.clone())
        .methods
        .iter()
        .map(|method_result| method_result.delta.value.unwrap())
        .collect()
}

fn map_outcomes(
    bets: &[Bet],
    predicate: impl Fn(&Bet) -> bool,
    transform: impl Fn(bool) -> bool,
) -> Vec<Bet> {
    bets.iter()
        .map(|bet| Bet { hit: if predicate(bet) { transform(bet.hit) } else { bet.hit }, ..*bet })
        .collect()
}

fn flip_outcomes(bets: &[Bet], predicate: impl Fn(&Bet) -> bool) -> Vec<Bet> {
    map_outcomes(bets, predicate, |hit| !hit)
}

#[test]
fn forward_fit_is_independent_of_test_outcomes() {
    // The first 5 of the 12 days are the training set.
    let (rows, is_test_row, default_settings) =
        (simulate_overconfident_bets(), |bet: &Bet| bet.day >= 5, json!({}));
    let [baseline, inverted, hits, misses] = [|hit| hit, |hit: bool| !hit, |_| true, |_| false]
        .map(|transform: fn(bool) -> bool| {
            compute_forward_deltas(&map_outcomes(&rows, is_test_row, transform), &default_settings)
        });
    for index in 0..3 {
        assert!((baseline[index] + inverted[index] - hits[index] - misses[index]).abs() < 1e-12);
    }
    assert_ne!(
        compute_forward_deltas(&flip_outcomes(&rows, |bet| bet.day == 4), &default_settings),
        baseline
    );
}

#[test]
fn outcome_unknown_at_cutoff_is_unused() {
    let rows = simulate_overconfident_bets();
    for settings in [json!({"lag": 3}), json!({"known_at": "day + 3"})] {
        let baseline = compute_forward_deltas(&rows, &settings);
        assert_eq!(
            compute_forward_deltas(
                &flip_outcomes(&rows, |bet| bet.day == 3 || bet.day == 4),
                &settings
            ),
            baseline
        );
        assert_ne!(
            compute_forward_deltas(&flip_outcomes(&rows, |bet| bet.day == 2), &settings),
            baseline
        );
    }
}

#[test]
fn cluster_spanning_cutoff_is_excluded_from_training() {
    let rows = simulate_overconfident_bets();
    let repeated_bets =
        rows.iter().filter(|bet| bet.day == 4).take(100).map(|bet| Bet { day: 8, ..*bet });
    let rows: Vec<Bet> = rows.iter().copied().chain(repeated_bets).collect();
    assert_contains(&run_audit(&rows, json!({})).forward.unwrap().sentence, "Fitted on 1,400 rows");
    let is_straddling = |bet: &Bet| bet.day == 4 && bet.id < 1300;
    assert_eq!(
        compute_forward_deltas(&flip_outcomes(&rows, is_straddling), &json!({})),
        compute_forward_deltas(&rows, &json!({}))
    );
}

#[test]
fn cluster_is_unresolved_until_last_forecast_with_keep_first() {
    let rows = simulate_overconfident_bets();
    let repeated_bets = rows.iter().filter(|bet| bet.day == 4).map(|bet| Bet { day: 8, ..*bet });
    let (rows, keep_first): (Vec<Bet>, _) =
        (rows.iter().copied().chain(repeated_bets).collect(), json!({"keep": "first"}));
    assert_eq!(
        compute_forward_deltas(&flip_outcomes(&rows, |bet| bet.id / 300 == 4), &keep_first),
        compute_forward_deltas(&rows, &keep_first)
    );
}

#[test]
fn leave_one_out_holds_out_entire_clusters() {
    let rows = simulate_overconfident_bets();
    let spread = rows.iter().flat_map(|bet| [*bet, Bet { day: bet.day + 1, ..*bet }]);
    let stacked = rows.iter().flat_map(|bet| [Bet { day: bet.day + 1, ..*bet }; 2]);
    let spread = run_recalibration(&build_csv(&spread.collect::<Vec<_>>()), json!({}));
    assert_eq!(
        spread.audit.leave_one_out,
        run_audit(&stacked.collect::<Vec<_>>(), json!({})).leave_one_out
    );
    assert_contains(&spread.remarks[0], "held out and resampled whole");
}

#[test]
fn timestamps_are_grouped_into_daily_periods() {
    let format_row = |bet: &Bet| {
        let (day, hour, hit) = (bet.day + 1, bet.id % 24, u8::from(bet.hit));
        format!("2025-03-{day:02}T{hour:02}:30,{},{},{hit}\n", bet.id, bet.forecast)
    };
    let text = "day,id,p,y\n".to_owned()
        + &simulate_overconfident_bets().iter().map(format_row).collect::<String>();
    let (with_timestamps, with_day_numbers) = (
        run_recalibration(&text, json!({})).audit,
        run_audit(&simulate_overconfident_bets(), json!({})),
    );
    assert_eq!(
        (with_timestamps.periods, with_timestamps.leave_one_out[0].period.as_str()),
        (12, "2025-03-01")
    );
    assert_eq!(with_timestamps.methods, with_day_numbers.methods);
}
