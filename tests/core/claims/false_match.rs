//! How often an incorrect claim falsely matches under some convention.

use super::*;

/// For claims with a relative error of 2% to 20%, returns the shares that match and that match without `weak`.
fn estimate_false_match_rates(metric: &str, decimal_count: usize) -> [f64; 2] {
    const CLAIM_COUNT: usize = 200;
    let (files, mut rng) =
        (load_files(&build_csv(&simulate_games())), Xoshiro256PlusPlus::seed_from_u64(1));
    let spec = GAMES_SPEC.replace('}', r#", "resamples": 100}"#);
    let check_claim =
        |claim: &str| analyze(&files, &build_claim_spec(&spec, &[claim])).unwrap().claims.remove(0);
    let true_value = check_claim(&format!("{metric}=0")).computed.unwrap().value.unwrap();
    let mut match_rates = [0.0; 2];
    for index in 0..CLAIM_COUNT {
        let wrong_value = true_value * (1.0 + rng.random_range(0.02..0.2) * [-1.0, 1.0][index % 2]);
        let claim = check_claim(&format!("{metric}={wrong_value:.decimal_count$}"));
        let is_false_match = claim.verdict == ClaimVerdict::MatchesUnder;
        match_rates[0] += f64::from(is_false_match) / CLAIM_COUNT as f64;
        match_rates[1] += f64::from(is_false_match && !claim.weak) / CLAIM_COUNT as f64;
    }
    println!(
        "{metric} to {decimal_count} decimals: {:.1}% match, {:.1}% firmly",
        match_rates[0] * 100.0,
        match_rates[1] * 100.0
    );
    match_rates
}

#[test]
fn false_match_rate_is_at_most_10_percent() {
    for metric in ["brier", "skill", "auroc", "log_loss", "ece"] {
        assert!(estimate_false_match_rates(metric, 4)[0] <= 0.1, "{metric}");
        assert!(estimate_false_match_rates(metric, 3)[1] <= 0.1, "{metric}");
        assert!(estimate_false_match_rates(metric, 2)[1] <= 0.1, "{metric}");
    }
}
