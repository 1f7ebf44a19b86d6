//! The report depends on a file's contents, and not on its layout or on unrelated columns.

use forecheck_schema::{ErrorKind, Report};
use proptest::prelude::*;

use super::*;
use crate::common::try_analyze_csv;

type Grid = Vec<Vec<String>>;

const FILE_COUNT: usize = 7;
const UNRELATED_NAMES: [&str; 14] = [
    "x", "notes", "flag", "code", "level", "humidity", "size", "group", "region", "batch",
    "extra_1", "is_new", "ratio", "updated",
];

fn simulate_file(index: usize) -> Grid {
    let get_result = |Event { id, y, .. }: &Event| [["A", "D"][id % 3 / 2], "H"][usize::from(*y)];
    let simulate =
        |header, format_rows: &dyn Fn(&Event) -> String| simulate_csv(header, 80, format_rows);
    let text = match index {
        0 => simulate("forecast,outcome", &|Event { p, y, .. }| format!("{p},{y}")),
        1 => simulate("date,risk,died", &|Event { day, p, y, .. }| format!("{day},{p},{y}")),
        2 => simulate("prob_0,prob_1,y_true", &|Event { p, y, .. }| {
            format!("{:.3},{p},{y}", 1.0 - p)
        }),
        3 => simulate("p_home,p_draw,p_away,result", &|event| {
            format!(
                "{},{:.4},{:.4},{}",
                event.p,
                (1.0 - event.p) * 0.3,
                (1.0 - event.p) * 0.7,
                get_result(event)
            )
        }),
        4 => simulate("home_odds,away_odds,home_win", &|Event { p, y, .. }| {
            format!("{:.2},{:.2},{y}", 0.95 / p, 0.95 / (1.0 - p))
        }),
        5 => simulate("question_id,user,probability,resolution", &|Event { id, p, y, .. }| {
            join_lines(1..4, |user| format!("{id},u{user},{p}{user},{y}"))
        }),
        _ => simulate("race,party,prob,won", &|Event { id, p, y, .. }| {
            format!("r{id},D,{p},{y}\nr{id},R,{:.3},{}", 1.0 - p, 1 - y)
        }),
    };
    text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn make_unrelated_cell(kind: u8, row: usize, salt: u64) -> String {
    let draw = |bound| make_noise(row, salt, bound);
    match kind {
        0 => draw(2).to_string(),
        1 => ["yes", "no"][draw(2) as usize].to_owned(),
        2 => format!("0.{:03}", draw(1000)),
        3 => draw(100).to_string(),
        4 => format!("{}.{:02}", 1 + draw(5), draw(100)),
        5 => ["red", "green", "blue"][draw(3) as usize].to_owned(),
        6 => format!("2024-05-{:02}", 1 + draw(28)),
        7 => row.to_string(),
        8 => "1".to_owned(),
        _ => String::new(),
    }
}

/// Returns `None` for a prompt. A row's resamples depend on its cells, so the intervals are left out.
fn summarize_grid(grid: &Grid) -> Option<String> {
    let report: Report =
        match try_analyze_csv(&join_lines(grid, |row| row.join(",")), &Spec::default()) {
            Err(error) if error.0.kind == ErrorKind::Prompt => return None,
            result => result.unwrap(),
        };
    let scores = report.forecasters.iter().map(|scores| {
        format!(
            "{} {} {:.9?} {:.9?}",
            scores.name, scores.rows, scores.brier.value, scores.skill.value
        )
    });
    Some(format!(
        "{:?} {:?} {:?}",
        scores.collect::<Vec<_>>(),
        report.rows.questions,
        report.rows.clusters
    ))
}

proptest! {
    #[test]
    fn unrelated_column_gives_the_same_report_or_a_prompt(
        file_index in 0..FILE_COUNT,
        name in prop::sample::select(&UNRELATED_NAMES[..]),
        kind in 0..10_u8,
        position: prop::sample::Index,
        salt: u64,
    ) {
        let mut grid = simulate_file(file_index);
        let expected = summarize_grid(&grid).unwrap();
        for (index, row) in grid.iter_mut().enumerate() {
            let cell = if index == 0 { name.to_owned() } else { make_unrelated_cell(kind, index, salt) };
            row.insert(position.index(row.len() + 1), cell);
        }
        if let Some(actual) = summarize_grid(&grid) {
            prop_assert_eq!(actual, expected);
        }
    }

    #[test]
    fn column_order_gives_the_same_report_or_a_prompt(
        file_index in 0..FILE_COUNT,
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let grid = simulate_file(file_index);
        let reorder_cells = |row: &Vec<String>| order.iter().filter_map(|&index| row.get::<usize>(index).cloned()).collect();
        if let Some(actual) = summarize_grid(&grid.iter().map(reorder_cells).collect()) {
            prop_assert_eq!(actual, summarize_grid(&grid).unwrap());
        }
    }
}
