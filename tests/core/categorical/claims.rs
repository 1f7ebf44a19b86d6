//! Claims about categorical scores, and their conventions.

use forecheck_schema::report::ClaimVerdict;

use super::*;
use crate::common::analyze_csv;

#[test]
fn each_scaling_matches_under_its_own_convention() {
    let lines = format_lines(&simulate_matches(200));
    let report = analyze_lines(&lines, &json!({}));
    let (pooled, scores) = (&report.forecasters[0], get_categorical(&report));
    let [brier, log_loss, rps, accuracy, skill, pooled_log_loss, draw_auroc] = [
        &scores.brier,
        &scores.log_loss,
        &scores.rps,
        &scores.accuracy,
        &scores.skill,
        &pooled.log_loss,
        &scores.categories[1].auroc,
    ]
    .map(|estimate| estimate.value.unwrap());
    let classwise_ece =
        scores.categories.iter().map(|scores| scores.ece.value.unwrap()).sum::<f64>() / 3.0;
    for (name, value, expected_settings) in [
        ("brier", brier, json!({})),
        ("log_loss", log_loss, json!({})),
        ("RPS", rps, json!({})),
        ("accuracy", accuracy, json!({})),
        ("skill", skill, json!({})),
        ("auroc@draw", draw_auroc, json!({})),
        ("brier", brier / 2.0, json!({"brier": "half-sum"})),
        ("brier", brier / 3.0, json!({"brier": "mean"})),
        ("log_loss", log_loss / std::f64::consts::LN_2, json!({"log_base": 2})),
        ("log_loss", pooled_log_loss, json!({"categories": "pooled"})),
        ("rps", 2.0 * rps, json!({"rps": "sum"})),
        ("skill", 1.0 - 1.5 * brier, json!({"reference": "0.5"})),
        ("ece", classwise_ece, json!({"ece": "per-category"})),
    ] {
        let claim =
            &analyze_lines(&lines, &json!({"claim": format!("{name}={value:.6}")})).claims[0];
        assert!(!claim.verdict.is_failure(), "{name}: {}", claim.sentence);
        assert_eq!(Value::Object(claim.settings.clone()), expected_settings, "{name}");
    }
}

#[test]
fn count_of_matches_is_a_convention_and_a_wrong_figure_differs() {
    let report = analyze_lines(
        &format_lines(&simulate_matches(200)),
        &json!({"claim": ["n=200", "brier=0.512345"]}),
    );
    let verdicts: Vec<_> = report.claims.iter().map(|claim| claim.verdict).collect();
    assert_eq!(verdicts, [ClaimVerdict::MatchesUnder, ClaimVerdict::Differs]);
    assert_eq!(report.claims[1].computed.as_ref(), Some(&get_categorical(&report).brier));
}

#[test]
fn group_claim_and_its_scaled_interval_use_categorical_scores() {
    let lines = format_lines(&simulate_matches(200));
    let report = analyze_lines(&lines, &json!({"by": "league"}));
    let brier = &report.groups[2].forecasters[0].categorical.as_ref().unwrap().brier;
    let [value, low, high] =
        [brier.value, brier.low, brier.high].map(|number| number.unwrap() / 2.0);
    let spec =
        json!({"by": "league", "claim": format!("brier@2={value:.6} [{low:.4}, {high:.4}]")});
    let claim = &analyze_lines(&lines, &spec).claims[0];
    assert_eq!(Value::Object(claim.settings.clone()), json!({"brier": "half-sum"}));
    assert_eq!(claim.verdict, ClaimVerdict::MatchesUnder);
}

#[test]
fn margin_method_is_a_convention_for_odds() {
    let csv = forecheck_simulate::Example::Football.generate_csv();
    let shin = analyze_csv(&csv, r#"{"margin": "shin"}"#);
    let scores = shin.forecasters.iter().find(|scores| scores.name.contains("odds")).unwrap();
    let log_loss = scores.categorical.as_ref().unwrap().log_loss.value.unwrap();
    let spec = json!({"claim": format!("{}.log_loss={log_loss:.7}", scores.name)});
    let claim = &analyze_csv(&csv, &spec.to_string()).claims[0];
    assert_eq!(Value::Object(claim.settings.clone()), json!({"margin": "shin"}));
}
