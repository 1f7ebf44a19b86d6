//! Cells that no score reads must not change a result.

use proptest::prelude::*;

use super::*;
use crate::common::analyze_csv;

/// Returns the same rows with each of two `note` columns, and the first reversed.
fn simulate_variants(header: &str, format_rows: impl Fn(&Event) -> Vec<String>) -> [String; 3] {
    let [first, second] = [1, 2].map(|salt| {
        simulate_csv(&format!("{header},note"), 300, |event| {
            join_lines(format_rows(event).iter().enumerate(), |(index, row)| {
                format!("{row},n{}", make_noise(event.id * 10 + index, salt, 1_000_000))
            })
        })
    });
    let mut lines: Vec<&str> = first.lines().collect();
    lines[1..].reverse();
    let reversed = lines.join("\n");
    [first, second, reversed]
}

#[test]
fn blank_keys_are_independent_of_unused_columns_and_row_order() {
    let variants = simulate_variants("game,p,y", |event| {
        let key = if event.id % 3 == 0 { String::new() } else { event.id.to_string() };
        vec![format!("{key},{:.1},{}", event.p, event.y); 2]
    });
    let spec = r#"{"forecast": "p", "outcome": "y", "question": "game"}"#;
    let [first, second, reversed] = variants.map(|text| analyze_csv(&text, spec).forecasters);
    assert_eq!((&first[0].brier, &first[0].brier), (&second[0].brier, &reversed[0].brier));
}

#[test]
fn tied_sides_are_picked_fairly_and_independently_of_unused_columns() {
    let variants = simulate_variants("race,p,y", |event| {
        (0..4).map(|side| format!("r{},0.25,{}", event.id, u8::from(side == 0))).collect()
    });
    let spec = r#"{"forecast": "p", "outcome": "y", "question": "race", "side": "none", "keep": "picked"}"#;
    let [first, second, reversed] =
        variants.map(|text| get_outcomes(&try_select(&text, spec).unwrap()));
    assert_eq!(first, second);
    assert!(first.iter().eq(reversed.iter().rev()));
    // 75 winners are expected, with a standard deviation of 7.5.
    assert!((52.0..98.0).contains(&first.iter().sum::<f64>()));
}

#[test]
fn unused_column_does_not_contradict_the_decimal_mark_of_the_forecasts() {
    let spec = r#"{"forecast": "p", "outcome": "y", "weight": "stake"}"#;
    for (forecasts, note, expected) in
        [(["0,6", "0,3"], "2.5", 2500.0), (["0.6", "0.3"], "2,5", 2.5)]
    {
        let [first, second] = forecasts;
        let text = format!("p;y;stake;note\n{first};1;2.500;{note}\n{second};0;1;{note}\n");
        let weights = try_select(&text, spec).unwrap().weight.unwrap();
        assert!((weights.get(0) / weights.get(1) - expected).abs() < 1e-9, "{text}");
    }
}

proptest! {
    /// A column of nothing but probabilities skips most checks. One filtered-out cell makes it take them.
    #[test]
    fn filtered_out_cell_does_not_change_the_selection(
        rows in prop::collection::vec((0..=100u8, any::<bool>()), 1..30),
        cell in "|-3|7|text",
    ) {
        let lines = join_lines(&rows, |&(percent, outcome)| format!("{},{},a", f64::from(percent) / 100.0, u8::from(outcome)));
        let spec = r#"{"forecast": "p", "outcome": "y", "where": "part == 'a'"}"#;
        let [plain, mixed] = ["0.5", &cell].map(|cell| {
            let selection = try_select(&format!("p,y,part\n0.4,0,a\n{lines}\n{cell},1,b\n"), spec).unwrap();
            (get_first_forecaster_values(&selection), selection.spec.scale, selection.excluded_rows)
        });
        prop_assert_eq!(plain, mixed);
    }
}
