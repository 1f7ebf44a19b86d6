//! A wide file is inferred on a sample. Its result must equal that of its used columns alone.

use forecheck::analyze;
use forecheck_schema::calendar::format_date;

use super::*;
use crate::common::analyze_csv;

const GAME_COUNT: usize = 640;
const PLAY_COUNT: usize = 20;
const UNUSED_COUNT: usize = 24;

/// Returns the narrow file and the wide one. `format_extra` writes the column `extra_name` in both.
fn simulate_pair(
    key_name: &str,
    extra_name: &str,
    format_extra: impl Fn(&Event, usize) -> String,
) -> [String; 2] {
    [0, UNUSED_COUNT].map(|unused_count| {
        let names: String = (0..unused_count).map(|index| format!(",detail_{index}")).collect();
        let header = format!("{key_name},minute,win_prob,won,{extra_name}{names}");
        simulate_csv(&header, GAME_COUNT, |event| {
            join_lines(0..PLAY_COUNT, |play| {
                let row = event.id * PLAY_COUNT + play;
                let format_unused = |index: usize| match make_noise(row, index as u64, 900) {
                    value if index.is_multiple_of(3) => format!(",{}", value + 2),
                    value if index % 3 == 1 => format!(",-{value}.25"),
                    value => format!(",Player {value}"),
                };
                let unused: String = (0..unused_count).map(format_unused).collect();
                let forecast = event.p + make_noise(row, 99, 90) as f64 / 1000.0;
                let extra = format_extra(event, play);
                format!("g{},{play},{forecast:.3},{},{extra}{unused}", event.id, event.y)
            })
        })
    })
}

fn shuffle_rows(text: &str) -> String {
    let mut lines: Vec<(usize, &str)> = text.lines().enumerate().collect();
    lines[1..].sort_by_key(|&(index, _)| make_noise(index, 5, u64::MAX));
    join_lines(lines, |(_, line)| line.to_owned())
}

/// Returns the roles, after asserting that both files have them and the same scores, in any row order.
#[track_caller]
fn assert_same_result([narrow, wide]: &[String; 2]) -> String {
    let expected = analyze_csv(narrow, "{}");
    for text in [wide, &shuffle_rows(wide)] {
        let actual = analyze_csv(text, "{}");
        assert_eq!(format_roles(actual.spec), format_roles(expected.spec.clone()));
        assert_eq!(actual.rows.scored, expected.rows.scored);
        assert_eq!(actual.forecasters[0].brier, expected.forecasters[0].brier);
    }
    format_roles(expected.spec)
}

#[test]
fn unused_columns_do_not_change_the_result() {
    // Two games share each date, so that only the key identifies a game.
    let format_day = |event: &Event, _| format_date(19_000.0 + (event.id / 2) as f64);
    for key_name in ["game_id", "ref"] {
        let roles = assert_same_result(&simulate_pair(key_name, "date", format_day));
        assert_eq!(roles, format!("forecast=win_prob outcome=won time=date question={key_name}"));
    }
}

#[test]
fn forecast_that_is_blank_in_the_sample_is_found() {
    // The sample is runs of 24 rows that start every 800 rows, which is every 40 games.
    let roles = assert_same_result(&simulate_pair("game_id", "market_prob", |event, _| {
        if event.id % 40 < 2 { String::new() } else { event.p.to_string() }
    }));
    assert_eq!(roles, "forecast=win_prob+market_prob outcome=won question=game_id");
}

#[test]
fn unused_column_is_loaded_when_a_setting_names_it() {
    let [_, wide] = simulate_pair("game_id", "date", |event, _| event.day.clone());
    let expected_count =
        (0..GAME_COUNT * PLAY_COUNT).filter(|&row| make_noise(row, 3, 900) + 2 > 450).count();
    let files = load_files(&wide);
    assert_eq!(analyze(&files, &Spec::default()).unwrap().rows.scored, GAME_COUNT * PLAY_COUNT);
    let spec = Spec::from_json(r#"{"where": "detail_3 > 450"}"#).unwrap();
    assert_eq!(analyze(&files, &spec).unwrap().rows.scored, expected_count);
}

#[test]
fn categories_side_by_side_are_screened_by_file_row() {
    for rows_per_match in [1, PLAY_COUNT] {
        let [narrow, wide] = [0, UNUSED_COUNT].map(|unused_count| {
            let names: String = (0..unused_count).map(|index| format!(",detail_{index}")).collect();
            let header = format!("match_id,p_home,p_draw,p_away,result{names}");
            simulate_csv(&header, GAME_COUNT * PLAY_COUNT / rows_per_match, |event| {
                let result =
                    ["away", "draw", "home", "home"][2 * usize::from(event.y) + event.id % 2];
                join_lines(0..rows_per_match, |play| {
                    let home = event.p - play as f64 / 1000.0;
                    let unused = format!(",{}", 2 + make_noise(event.id, play as u64, 900));
                    let chances = format!("{home:.3},0.1,{:.3}", 0.9 - home);
                    format!("m{},{chances},{result}{}", event.id, unused.repeat(unused_count))
                })
            })
        });
        assert!(assert_same_result(&[narrow, wide]).contains("category=home+draw+away"));
    }
}

#[test]
fn copies_are_counted_only_if_every_unused_cell_is_equal() {
    let [_, wide] = simulate_pair("game_id", "date", |event, _| event.day.clone());
    let first_rows = || wide.lines().skip(1).take(150);
    let copies = join_lines(first_rows(), str::to_owned);
    let report = analyze_csv(&format!("{wide}{copies}\n"), "{}");
    let note = report.notes.iter().find(|note| note.code == "duplicate-rows").unwrap();
    assert!(note.message.contains("has 150 rows that repeat"), "{}", note.message);

    let near_copies = join_lines(first_rows(), |line| format!("{line}0"));
    let report = analyze_csv(&format!("{wide}{near_copies}\n"), "{}");
    assert!(report.notes.iter().all(|note| note.code != "duplicate-rows"));
}
