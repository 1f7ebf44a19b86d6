//! The true scores of any rows lie within the bounds computed from their rounded bin table.

use proptest::prelude::*;

use super::*;

type ForecastOutcomePairs = Vec<(f64, bool)>;

fn generate_rows() -> impl Strategy<Value = ForecastOutcomePairs> {
    let forecast = prop_oneof![0.0..=1.0, (0..=20).prop_map(|step| f64::from(step) / 20.0)];
    let copies = prop_oneof![8 => Just(1), 1 => 1..400usize];
    prop::collection::vec((forecast, any::<bool>(), copies), 2..40).prop_map(|rows| {
        rows.into_iter().flat_map(|(p, y, copies)| std::iter::repeat_n((p, y), copies)).collect()
    })
}

fn format_bin_table(
    rows: &ForecastOutcomePairs,
    edges: &[f64],
    closed_right: bool,
    decimal_count: usize,
    has_means: bool,
) -> String {
    let inner_edges = &edges[1..edges.len() - 1];
    let find_bin = |p: f64| {
        inner_edges.partition_point(|&edge| if closed_right { edge < p } else { edge <= p })
    };
    let format_percent = |share: f64| format!("{:.decimal_count$}%", share * 100.0);
    let format_bin = |bin_index: usize| {
        let bin_rows: Vec<_> = rows.iter().filter(|row| find_bin(row.0) == bin_index).collect();
        let compute_row_mean = |term: fn(&(f64, bool)) -> f64| match bin_rows.len() {
            0 => "–".to_owned(),
            count => {
                format_percent(bin_rows.iter().map(|row| term(row)).sum::<f64>() / count as f64)
            }
        };
        let forecast = if has_means { compute_row_mean(|row| row.0) } else { String::new() };
        let (from, to) = (format_percent(edges[bin_index]), format_percent(edges[bin_index + 1]));
        format!(
            "{from}–{to},{},{forecast},{}\n",
            bin_rows.len(),
            compute_row_mean(|row| row.1.into())
        )
    };
    format!(
        "Range,Count,Mean forecast,Observed\n{}",
        (0..=inner_edges.len()).map(format_bin).collect::<String>()
    )
}

fn compute_auroc(rows: &ForecastOutcomePairs) -> f64 {
    let filter_forecasts =
        |outcome: bool| rows.iter().filter(move |row| row.1 == outcome).map(|row| row.0);
    let count_doubled_wins = |positive: f64| {
        filter_forecasts(false)
            .map(|negative| f64::from(positive > negative) + f64::from(positive >= negative))
            .sum::<f64>()
    };
    filter_forecasts(true).map(count_doubled_wins).sum::<f64>()
        / (2 * filter_forecasts(true).count() * filter_forecasts(false).count()) as f64
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]
    #[test]
    fn true_scores_are_within_feasible_range(
        rows in generate_rows(), bin_count in 2..12u32, closed_right: bool, decimal_count in 0..3usize, has_means: bool,
    ) {
        let edges: Vec<f64> = (0..=bin_count).map(|edge| f64::from(edge) / f64::from(bin_count)).collect();
        let text = format_bin_table(&rows, &edges, closed_right, decimal_count, has_means);
        let compute_row_mean = |term: fn(f64, f64) -> f64| {
            rows.iter().map(|&(p, y)| term(p, y.into())).sum::<f64>() / rows.len() as f64
        };
        let rate = compute_row_mean(|_, y| y);
        let true_scores = [
            ("brier", compute_row_mean(|p, y| (p - y) * (p - y))),
            ("auroc", compute_auroc(&rows)),
            ("log_loss", compute_row_mean(|p, y| -libm::log((1.0 - y - p).abs()))),
            ("gap", compute_row_mean(|p, y| y - p)),
            ("ote", rate / compute_row_mean(|p, _| p)),
            ("unc", rate * (1.0 - rate)),
        ];
        let true_scores = true_scores.iter().filter(|(_, value)| value.is_finite());
        let claims: Vec<String> = true_scores.map(|(key, value)| format!("{key}={value:.9}")).collect();
        let report = try_build_report(&text, "{}", &[&claims.join("\n")]).expect(&text);
        for claim in &report.claims {
            prop_assert!(!claim.verdict.is_failure(), "{}: {}\n{text}", claim.claim, claim.sentence);
        }
        prop_assert!(report.published.unwrap().checks.iter().all(|check| check.passed), "{text}");
    }
}

#[test]
fn bounds_are_tight() {
    // Best case: positives at 0.5 and 0.9, negatives at 0.1 and 0.5. Worst case: the reverse.
    let text = "Range,Count,Mean forecast,Events\n0–50%,2,30.000000%,1\n50–100%,2,70.000000%,1";
    let published = try_build_report(text, "{}", &[]).unwrap().published.unwrap();
    let (brier, auroc) = (published.brier, published.auroc.unwrap());
    assert!((brier.low - 0.13).abs() < 1e-7 && (brier.high - 0.53).abs() < 1e-7);
    assert_eq!((auroc.low, auroc.high), (0.25, 0.75));
}
