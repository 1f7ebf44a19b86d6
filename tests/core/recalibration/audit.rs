use forecheck_numerics::stats::distributions::compute_normal_quantile;
use forecheck_schema::report::{DecisionReason, DeploymentStatus};

use super::*;

fn get_decision(audit: &Audit) -> (DeploymentStatus, DecisionReason) {
    (audit.verdict.unwrap(), audit.decision_reason)
}

#[test]
fn constant_overconfidence_is_provisional_below_40_periods() {
    for method in ["isotonic", "platt", "beta"] {
        for (days, verdict) in
            [(39, DeploymentStatus::Provisional), (40, DeploymentStatus::Established)]
        {
            let audit =
                run_audit(&simulate_bets(0..days, 300, |_| 0.2), json!({"recalibrate": method}));
            assert_eq!(
                get_decision(&audit),
                (verdict, DecisionReason::Passed),
                "{}",
                audit.sentence
            );
            assert_eq!(audit.methods.len(), 3);
            assert!(
                audit.methods.iter().all(|method_result| method_result.delta.high.unwrap() < 0.0)
            );
        }
    }
}

#[test]
fn calibrated_forecaster_is_refused_for_no_gain() {
    let audit = run_audit(&simulate_bets(0..12, 300, |_| 1.0), json!({}));
    assert_eq!(get_decision(&audit), (DeploymentStatus::Refused, DecisionReason::NoGain));
}

#[test]
fn single_reversal_refuses_map_only_with_few_periods() {
    let few_periods =
        run_audit(&simulate_bets(0..14, 200, |day| if day == 2 { 1.2 } else { 0.2 }), json!({}));
    assert_eq!(
        (get_decision(&few_periods), few_periods.reversals),
        ((DeploymentStatus::Refused, DecisionReason::Reversal), 1)
    );
    assert_contains(&few_periods.sentence, "1 of 14 informative periods held out: 2.");

    let many_periods = run_audit(&simulate_bets(0..200, 30, |_| 0.4), json!({}));
    assert_eq!(many_periods.verdict, Some(DeploymentStatus::Established));
    assert!(many_periods.reversals > 10);
    assert!(
        (many_periods.thresholds[0].expected_reversals - many_periods.reversals as f64).abs()
            < 10.0
    );
}

#[test]
fn excess_reversals_refuse_map_with_many_periods() {
    let audit = run_audit(
        &simulate_bets(0..60, 300, |day| if day % 6 == 0 { 1.2 } else { 0.1 }),
        json!({}),
    );
    assert_eq!(
        (get_decision(&audit), audit.reversals),
        ((DeploymentStatus::Refused, DecisionReason::Reversal), 10)
    );
}

#[test]
fn verdict_sensitive_to_row_threshold_is_reported_as_fragile() {
    let mut rows = simulate_overconfident_bets();
    rows.extend((0..25).map(|index| Bet { day: 12, id: 9000 + index, forecast: 0.85, hit: true }));
    let strict = run_audit(&rows, json!({}));
    let verdicts: Vec<_> =
        strict.thresholds.iter().map(|threshold| threshold.verdict.get_name()).collect();
    assert_eq!(verdicts, ["refused", "provisional", "provisional", "provisional", "provisional"]);
    assert_contains(&strict.sentence, "fragile");

    let lenient = run_audit(&rows, json!({"period_rows": 26}));
    assert_eq!((lenient.verdict, lenient.reversals), (Some(DeploymentStatus::Provisional), 0));
    assert_eq!(lenient.leave_one_out[12].get_flag_labels(), ["uninformative"]);
}

#[test]
fn high_probability_bias_from_one_period_is_sign_flip() {
    let mut rows = simulate_bets(0..12, 600, |_| 0.0);
    rows.retain(|bet| bet.forecast <= 0.9);
    let make_high_probability_bet = |index: u32| Bet {
        day: index / 5,
        id: 90_000 + index,
        forecast: 0.95,
        hit: index / 5 != 3,
    };
    rows.extend((0..60).map(make_high_probability_bet));
    let audit = run_audit(&rows, json!({}));
    assert_eq!(
        (get_decision(&audit), audit.sign_flips),
        ((DeploymentStatus::Refused, DecisionReason::SignFlip), 1)
    );
    assert_contains(&audit.sentence, "changes sign without 3.");
}

#[test]
fn insufficient_data_is_refused_with_reason() {
    for (rows, expected_message) in [
        (simulate_bets(0..10, 30, |_| 0.2), "needs 200 rows to fit on, and had 120"),
        (simulate_bets(0..1, 900, |_| 0.2), "no later period"),
        (simulate_bets(0..2, 900, |_| 0.2), "cannot be told from no gain"),
        (simulate_bets(0..39, 19, |_| -1.0), "no period has the 20 rows"),
        (simulate_bets(0..3, 3, |_| 0.2), "rests on 9 outcomes"),
        (simulate_bets(0..1, 1, |_| 0.2), "rests on 1 outcome"),
    ] {
        let audit = run_audit(&rows, json!({}));
        assert_eq!(audit.verdict, Some(DeploymentStatus::Refused));
        assert_contains(&audit.sentence, expected_message);
    }
}

#[test]
fn map_removes_high_probability_bias_and_certifies_observed_range() {
    let audit = run_audit(&simulate_bets(0..12, 1000, |_| 0.2), json!({}));
    let high_probability_gap = audit.favourites.unwrap();
    assert!(
        high_probability_gap.before.high.unwrap() < -0.25
            && high_probability_gap.after.value.unwrap().abs() < 0.05
    );
    let band = audit.certified.unwrap();
    assert_eq!((band.from, band.to), (0.5, 1.0));
    assert!(
        band.contains_forecast(0.5)
            && band.contains_forecast(1.0)
            && !band.contains_forecast(0.499)
    );
}

#[test]
fn certified_band_excludes_miscalibrated_range() {
    let mut rows = simulate_bets(0..12, 1000, |_| 0.2);
    let changed = rows.iter_mut().filter(|bet| bet.day > 5 && (0.8..0.9).contains(&bet.forecast));
    changed.for_each(|bet| bet.hit = true);
    let band = run_audit(&rows, json!({})).certified.unwrap();
    assert_eq!((band.from, band.to, band.contains_forecast(0.8)), (0.5, 0.8, false));
}

#[test]
fn bands_merge_until_rate_intervals_are_disjoint() {
    let sharp = run_audit(&simulate_bets(0..12, 60, |_| 1.0), json!({}));
    assert!(sharp.bands.len() > 1 && sharp.bands.len() < sharp.bins.len());
    assert!(sharp.bands.is_sorted_by(|a, b| a.observed.high.unwrap() < b.observed.low.unwrap()));
    assert_eq!(sharp.bands.iter().map(|band| band.rows).sum::<usize>(), 720);
    let uninformative = run_audit(&simulate_bets(0..12, 60, |_| 0.0), json!({}));
    assert_contains(&uninformative.bands_sentence, "indistinguishable from the base rate");

    let get_band_status = |outcome_count| {
        run_audit(&simulate_bets(0..1, outcome_count, |_| 1.0), json!({})).bands_status.get_name()
    };
    assert_eq!(
        [9, 10, 29, 30].map(get_band_status),
        ["refused", "provisional", "provisional", "established"]
    );
}

#[test]
fn audit_without_time_cross_validates_clusters_and_has_no_verdict() {
    // Each row is repeated 10 times: a fold that split a cluster would leak its outcome and show a false gain.
    let copies: Vec<Bet> =
        simulate_bets(0..1, 60, |_| 1.0).into_iter().flat_map(|bet| [bet; 10]).collect();
    let audit = run_audit(&copies, json!({"time": "none"}));
    assert_eq!((audit.verdict, &audit.forward), (None, &None));
    let cross_validation = audit.cross_validation.unwrap();
    assert_contains(&cross_validation.sentence, "10 folds of whole events");
    assert!(cross_validation.delta.value.unwrap() > 0.0);
}

#[test]
fn both_sides_are_audited_as_the_picked_side() {
    let format_both_sides = |bet: &Bet| {
        let (Bet { day, id, forecast, .. }, hit) = (bet, u8::from(bet.hit));
        let [picked, other] = if id % 3 == 0 { ["over", "under"] } else { ["under", "over"] };
        format!(
            "{day},{id},{picked},{forecast},{hit}\n{day},{id},{other},{:.3},{}\n",
            1.0 - forecast,
            1 - hit
        )
    };
    let text = "day,id,side,p,y\n".to_owned()
        + &simulate_overconfident_bets().iter().map(format_both_sides).collect::<String>();
    for keep in ["all", "last"] {
        let both_sides = run_recalibration(&text, json!({"keep": keep}));
        assert_contains(&both_sides.remarks[0], "picked side");
        assert_eq!(both_sides.audit, run_audit(&simulate_overconfident_bets(), json!({})));
    }
}

#[test]
fn group_audit_equals_filtered_audit() {
    let text = build_csv(&simulate_overconfident_bets());
    let grouped = run_recalibration(&text, json!({"by": "id < 1800"}));
    let filtered = run_recalibration(&text, json!({"where": "id < 1800"})).audit;
    assert_eq!(grouped.audit, run_recalibration(&text, json!({})).audit);
    let early = grouped.groups.iter().find(|group| group.leave_one_out[0].period == "0").unwrap();
    assert_eq!(
        (&early.forward, &early.leave_one_out),
        (&filtered.forward, &filtered.leave_one_out)
    );
}

#[test]
fn audited_setting_selects_one_forecaster() {
    let text = build_csv(&simulate_overconfident_bets());
    let build_settings = |audited: Value| json!({"forecast": ["p * 0.9", "p"], "audited": audited});
    assert_eq!(run_recalibration(&text, build_settings(Value::Null)).forecaster, "p * 0.9");
    let second = run_recalibration(&text, build_settings("p".into()));
    assert_contains(&second.remarks[0], "“p” alone");
    assert_eq!(second.audit, run_recalibration(&text, json!({})).audit);
    let error =
        try_build_report(&text, json!({"recalibrate": "platt", "audited": "q"})).unwrap_err();
    assert_eq!(error.0.kind, ErrorKind::UnknownForecaster { forecaster: "q".into() });
    assert_eq!(error.0.choices.len(), 1);
}

#[test]
fn audit_is_invariant_to_row_order_and_round_trips_through_json() {
    let mut rows = simulate_overconfident_bets();
    for settings in [
        json!({"recalibrate": "beta", "weight": "p"}),
        json!({"recalibrate": "isotonic", "time": "none", "cluster": "none"}),
    ] {
        let first = try_build_report(&build_csv(&rows), settings.clone()).unwrap();
        rows.reverse();
        assert_eq!(
            try_build_report(&build_csv(&rows), settings).unwrap().recalibration,
            first.recalibration
        );
        let json = serde_json::to_string(&first).unwrap();
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap(), first);
    }
}

#[test]
fn weight_of_two_equals_duplicated_row() {
    let rows = simulate_overconfident_bets();
    let duplicated_rows =
        rows.iter().flat_map(|&bet| vec![bet; if bet.forecast > 0.8 { 2 } else { 1 }]);
    let copied = run_audit(&duplicated_rows.collect::<Vec<_>>(), json!({}));
    let weighted = run_audit(&rows, json!({"weight": "1 + floor(p / 0.8005)"}));
    assert_eq!([copied.leave_one_out.len(), weighted.leave_one_out.len()], [12; 2]);
    for (a, b) in copied.leave_one_out.iter().zip(&weighted.leave_one_out) {
        assert!((a.delta.unwrap() - b.delta.unwrap()).abs() < 1e-12);
    }
}

#[test]
fn progress_counts_every_refit() {
    let progress_calls = std::cell::RefCell::new(Vec::new());
    let (files, spec) = (
        load_files(&build_csv(&simulate_overconfident_bets())),
        build_spec(json!({"recalibrate": "platt"})),
    );
    forecheck::Analyzer::default()
        .analyze(&files, &spec, &|done, total| progress_calls.borrow_mut().push((done, total)))
        .unwrap();
    assert_eq!(progress_calls.into_inner(), (1..=12).map(|done| (done, 12)).collect::<Vec<_>>());
}

#[test]
fn props_example_has_distinct_decision_reason_per_group() {
    let spec = Spec::from_json(r#"{"by": "stat", "views": "recalibration"}"#).unwrap();
    let report =
        forecheck::analyze(&load_files(&forecheck_simulate::Example::Props.generate_csv()), &spec);
    let groups = report.unwrap().recalibration.unwrap().groups;
    assert_eq!(
        groups.iter().map(|group| (group.name.as_str(), group.decision_reason)).collect::<Vec<_>>(),
        [
            ("assists", DecisionReason::Reversal),
            ("blocks", DecisionReason::NoForwardTest),
            ("points", DecisionReason::Passed),
            ("rebounds", DecisionReason::NoGain)
        ],
        "{:#?}",
        groups.iter().map(|group| &group.sentence).collect::<Vec<_>>()
    );
}

/// Simulates bets whose hit rate moves by a normal shock on each day.
fn simulate_date_shocks(day_count: u32, bets_per_day: u32, slope: f64, seed: u64) -> Vec<Bet> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample_shock = |_| 0.5 * compute_normal_quantile(rng.random_range(0.001..0.999));
    let shocks: Vec<f64> = (0..day_count).map(sample_shock).collect();
    let add_shock = |bet: Bet| {
        // The factor keeps the marginal slope near `slope`.
        let log_odds = 1.04 * slope * compute_logit(bet.forecast) + shocks[bet.day as usize];
        Bet { hit: rng.random::<f64>() < compute_sigmoid(log_odds), ..bet }
    };
    simulate_bets(0..day_count, bets_per_day, |_| slope).into_iter().map(add_shock).collect()
}

#[test]
fn date_shocks_neither_hide_nor_fake_a_correction() {
    let count_approvals = |slope| {
        let settings = json!({"recalibrate": "platt", "resamples": 200});
        let is_approved = |&seed: &u64| {
            run_audit(&simulate_date_shocks(30, 40, slope, seed), settings.clone()).verdict
                > Some(DeploymentStatus::Refused)
        };
        (0..20).filter(is_approved).count()
    };
    let [false_count, true_count] = [1.0, 0.4].map(count_approvals);
    assert!(false_count <= 1 && true_count >= 14, "{false_count} and {true_count} of 20 approved");
}

#[test]
fn correction_that_stopped_working_is_refused() {
    let audit =
        run_audit(&simulate_bets(0..20, 200, |day| if day < 10 { -0.5 } else { 1.0 }), json!({}));
    assert!(audit.leave_one_out_delta.as_ref().unwrap().value.unwrap() < 0.0);
    assert_eq!(get_decision(&audit), (DeploymentStatus::Refused, DecisionReason::NoGain));
}

#[test]
fn pool_groups_fits_one_map_despite_by() {
    let text = build_csv(&simulate_overconfident_bets());
    let pooled = run_recalibration(&text, json!({"by": "id < 1800", "pool_groups": true}));
    assert_eq!(pooled, run_recalibration(&text, json!({})));
}

#[test]
fn map_per_outcome_derived_group_is_rejected() {
    let settings = json!({"by": "y", "recalibrate": "platt"});
    let error =
        try_build_report(&build_csv(&simulate_overconfident_bets()), settings).unwrap_err().0;
    assert_eq!((error.key.as_deref(), error.choices[0].spec.pool_groups), (Some("by"), Some(true)));
}
