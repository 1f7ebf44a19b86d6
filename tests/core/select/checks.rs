use forecheck_schema::note::Severity;

use super::*;

fn get_warning_codes(forecasts: &Forecasts) -> Vec<&str> {
    let notes = forecasts.notes.iter().filter(|note| note.severity == Severity::Warning);
    notes.map(|note| note.code.as_str()).collect()
}

/// Asserts that `code` is the only warning and that its first suggested fix clears it.
/// Returns the scored row count after the fix.
fn count_rows_after_fix(text: &str, code: &str) -> usize {
    let before = select_and_verify(text, "{}");
    assert_eq!(get_warning_codes(&before), [code]);
    let note = before.notes.iter().find(|note| note.code == code).unwrap();
    let after =
        select_forecasts(&load_files(text), &note.evidence.suggested_fixes[0].spec).unwrap();
    assert_eq!(get_warning_codes(&after), [""; 0]);
    after.outcome.len()
}

const GAMES_HEADER: &str = "game_id,date,p,won";

/// Formats 12 plays of `game`. In the last two, the forecast equals the outcome.
fn format_plays(game: &Event, id: usize) -> String {
    join_lines(0..12, |play| {
        let p = if play < 10 {
            game.p + f64::from(play * (game.id as u32 + 1)) / 1e4
        } else {
            game.y.into()
        };
        format!("{id},{},{p:.4},{}", game.day, game.y)
    })
}

#[test]
fn clean_files_produce_no_warnings() {
    for text in [
        simulate_csv(GAMES_HEADER, 60, |event| format_plays(event, event.id)),
        simulate_csv("date,pop,rain", 400, |event| {
            format!("{},{:.1},{}", event.day, event.p, event.y)
        }),
        simulate_csv("p,y", 400, |event| format!("{:.1},{}", event.p, event.y)),
    ] {
        assert_eq!(get_warning_codes(&select_and_verify(&text, "{}")), [""; 0]);
    }
}

#[test]
fn both_sides_warning_has_working_fix() {
    let text = simulate_csv("prop,side,p,hit", 50, |event| {
        format!(
            "{0},over,{1},{2}\n{0},under,{3:.3},{4}",
            event.id,
            event.p,
            event.y,
            1.0 - event.p,
            1 - event.y
        )
    });
    assert!(select_and_verify(&text, "{}").has_all_sides);
    assert_eq!(count_rows_after_fix(&text, "both-sides"), 50);
}

#[test]
fn inconsistent_cluster_outcome_warning_has_working_fix() {
    let text = simulate_csv("season,home,away,p,won", 60, |event| {
        let get_outcome = |play| if event.id == 7 && play == 0 { 1 - event.y } else { event.y };
        join_lines(0..4, |play| {
            format!(
                "2020,h{},O'a{},{}{play},{}",
                event.id % 8,
                event.id / 8,
                event.p,
                get_outcome(play)
            )
        })
    });
    assert_eq!(count_rows_after_fix(&text, "outcome-varies-in-cluster"), 236);
}

#[test]
fn duplicate_rows_warning_has_working_fix() {
    let rows = simulate_csv("date,p,y", 100, |event| {
        join_lines(0..1 + u8::from(event.id < 5), |_| {
            format!("{},{},{}", event.day, event.p, event.y)
        })
    });
    assert_eq!(count_rows_after_fix(&rows, "duplicate-rows"), 100);
    let build_duplicated_game_csv = |duplicate_id: usize| {
        simulate_csv(GAMES_HEADER, 30, |event| match event.id {
            3 => format!("{}\n{}", format_plays(event, 3), format_plays(event, duplicate_id)),
            _ => format_plays(event, event.id),
        })
    };
    assert_eq!(
        get_warning_codes(&select_and_verify(&build_duplicated_game_csv(3), "{}")),
        ["duplicate-rows"]
    );
    assert_eq!(count_rows_after_fix(&build_duplicated_game_csv(99), "duplicate-rows"), 360);
}

#[test]
fn forecast_spike_warning_has_working_fix() {
    let text = simulate_csv("p,y", 400, |event| {
        format!(
            "{}%,{}",
            if event.id % 10 == 0 { 47.25 } else { (event.p * 1000.0).round() / 10.0 },
            event.y
        )
    });
    assert_eq!(count_rows_after_fix(&text, "forecast-spike"), 360);
}

#[test]
fn long_runs_warning_has_working_fix() {
    let text = simulate_csv("date,p,y", 300, |event| {
        format!("{},{},{}", event.day, event.p, u8::from(event.id % 60 < 12))
    });
    assert_eq!(count_rows_after_fix(&text, "long-runs"), 300);
}

#[test]
fn similar_forecaster_names_produce_note() {
    let has_similar_names_note = |variant_name: &str| {
        let text = simulate_csv("question,forecaster,p,y", 30, |Event { id, p, y, .. }| {
            let name = if *id == 3 { variant_name } else { "Zoë" };
            format!("q{id},{name},{p},{y}\nq{id},Bo,0.5,{y}")
        });
        get_note_codes(&select_and_verify(&text, "{}")).contains(&"similar-names")
    };
    assert!(has_similar_names_note("Zoë."));
    assert!(!has_similar_names_note("Zoë") && !has_similar_names_note("Zoë 2"));
}

#[test]
fn many_forecasts_after_an_inferred_date_give_a_warning_with_working_fix() {
    let text = simulate_csv("made,resolved,p,y", 50, |event| {
        let resolved = if event.id >= 40 { "2022-01-01" } else { &event.day };
        format!("{} 15:00,{resolved},{},{}", event.day, event.p, event.y)
    });
    assert_eq!(count_rows_after_fix(&text, "forecast-after-outcome"), 40);
}
