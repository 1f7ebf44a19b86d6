//! Odds and scores, in simulated match files.

use super::*;
use crate::common::{analyze_csv, assert_near, has_note};

/// Returns the home, draw and away odds, with a margin of 5%, and the goals of each side.
fn simulate_match(Event { id, p, y, .. }: &Event) -> ([String; 3], [usize; 2]) {
    let odds = [*p, (1.0 - p) * 0.4, (1.0 - p) * 0.6]
        .map(|probability| format!("{:.2}", 0.95 / probability));
    let goals = match y {
        1 => [2 + id % 3, id % 2],
        _ if id % 5 < 2 => [id % 3; 2],
        _ => [id % 2, 2 + id % 3],
    };
    (odds, goals)
}

#[test]
fn whole_book_is_scored_against_the_result_and_not_other_match_statistics() {
    let header = "HomeTeam,AwayTeam,FTHG,FTAG,FTR,HR,AR,XH,XD,XA";
    let roles = format_inferred_roles(header, |event| {
        let (odds, [home, away]) = simulate_match(event);
        let (result, id) = (["A", "D", "H"][(home.cmp(&away) as i8 + 1) as usize], event.id);
        format!(
            "t{},t{},{home},{away},{result},{},{},{}",
            id % 11,
            id % 13,
            id % 17 / 16,
            id % 19 / 18,
            odds.join(",")
        )
    });
    assert_eq!(
        roles,
        "forecast=decimal_odds(XH, XD, XA)+decimal_odds(XD, XH, XA)+decimal_odds(XA, XH, XD) category=home+draw+away outcome=FTR"
    );
}

#[test]
fn scattered_book_and_one_score_cell_give_the_same_rows() {
    let select_rows = |header: &str, format_row: fn([String; 3], [usize; 2]) -> String| {
        let text = simulate_csv(header, 120, |event| {
            let (odds, goals) = simulate_match(event);
            format_row(odds, goals)
        });
        let selection = select_and_verify(&text, "{}");
        (get_first_forecaster_values(&selection), get_outcomes(&selection))
    };
    let adjacent =
        select_rows("home_odds,draw_odds,away_odds,home_score,away_score", |odds, [home, away]| {
            format!("{},{home},{away}", odds.join(","))
        });
    let scattered =
        select_rows("away_odds,score,home_odds,venue,draw_odds", |odds, [home, away]| {
            format!("{},{home}-{away},{},x,{}", odds[2], odds[0], odds[1])
        });
    assert_eq!((adjacent.0.len(), &adjacent), (360, &scattered));
}

#[test]
fn home_odds_go_with_home_wins_in_any_column_order() {
    let roles = format_inferred_roles("away_odds,home_odds,home_win", |Event { p, y, .. }| {
        format!("{:.2},{:.2},{y}", 0.95 / (1.0 - p), 0.95 / p)
    });
    assert_eq!(roles, "forecast=decimal_odds(home_odds, away_odds) outcome=home_win");
}

#[test]
fn odds_of_an_unnamed_side_give_a_prompt() {
    let choice = get_first_suggested_fix("H,A,won", |Event { p, y, .. }| {
        format!("{:.2},{:.2},{y}", 0.95 / p, 0.95 / (1.0 - p))
    });
    assert_eq!(choice.forecast, ["decimal_odds(H, A)"]);
}

#[test]
fn book_without_its_draw_is_not_accepted() {
    let text = simulate_csv("home_odds,away_odds,home_win", 120, |event| {
        let ([home, _, away], _) = simulate_match(event);
        format!("{home},{away},{}", event.y)
    });
    assert!(try_select(&text, "{}").is_err());
    let report = analyze_csv(&text, r#"{"forecast": "decimal_odds(home_odds, away_odds)"}"#);
    assert!(has_note(&report, "incomplete-book"));
}

#[test]
fn winner_first_file_is_scored_on_both_sides() {
    let text = "Winner,Loser,OddsW,OddsL\na,b,1.2,4.8\nc,d,3.8,1.27\na,d,1.9,1.9\nb,c,1.2,4.8\n";
    let report = analyze_csv(text, "{}");
    let expected =
        [0.2, 3.8 / 5.07, 0.5, 0.2].map(|miss: f64| miss * miss).iter().sum::<f64>() / 4.0;
    assert_near(report.forecasters[0].brier.value, expected);
    assert_near(report.forecasters[0].reference_brier.value, 0.25);
}

#[test]
fn scores_are_the_outcome_of_a_numbered_side() {
    let roles = format_inferred_roles(
        "neutral,elo_prob1,score1,score2,flag",
        |Event { id, p, y, .. }| format!("{},{p},{},2,{}", id % 2, 1 + 2 * y, id % 3 % 2),
    );
    assert_eq!(roles, "forecast=elo_prob1 outcome=score1 > score2");
}

#[test]
fn frequent_draws_without_a_draw_forecast_give_a_prompt() {
    let choice = get_first_suggested_fix("prob1,prob2,score1,score2", |Event { id, p, .. }| {
        format!("{p},{:.3},{},{}", 1.0 - p, id % 4, id % 3)
    });
    assert_eq!(choice.outcome.unwrap(), "score1 > score2");
}

#[test]
fn each_margin_method_satisfies_its_definition() {
    let implied = [1.0 / 1.25, 1.0 / 3.5];
    let remove_margin = |method: &str| {
        let spec =
            serde_json::json!({"forecast": "decimal_odds(a, b)", "outcome": "y", "margin": method});
        let selection = select_and_verify("a,b,y\n1.25,3.5,1\n3.5,1.25,0\n", &spec.to_string());
        <[f64; 2]>::try_from(get_first_forecaster_values(&selection)).unwrap()
    };
    let assert_equal_for_both_sides = |method, compute: fn(f64, f64) -> f64| {
        let fair = remove_margin(method);
        assert_near(Some(fair[0] + fair[1]), 1.0);
        assert_near(Some(compute(fair[0], implied[0])), compute(fair[1], implied[1]));
    };
    assert_equal_for_both_sides("multiplicative", |fair, implied| fair / implied);
    assert_equal_for_both_sides("power", |fair, implied| libm::log(fair) / libm::log(implied));
    assert_equal_for_both_sides("odds_ratio", |fair, implied| {
        fair / (1.0 - fair) * (1.0 - implied) / implied
    });
    // With two sides, Shin's method subtracts the same amount from each.
    assert_equal_for_both_sides("shin", |fair, implied| implied - fair);
}

#[test]
fn odds_are_offered_with_the_winner_that_has_their_initial() {
    let choice = get_first_suggested_fix(
        "R_odds,B_odds,Winner,title_bout,better_rank",
        |Event { id, p, y, .. }| {
            format!(
                "{:.2},{:.2},{},{},{}",
                0.95 / p,
                0.95 / (1.0 - p),
                ["Blue", "Red"][usize::from(*y)],
                id % 9 == 0,
                ["Blue", "Red"][id % 2]
            )
        },
    );
    assert_eq!(
        format_roles(choice),
        "forecast=decimal_odds(B_odds, R_odds) outcome=Winner == 'Blue'"
    );
}

#[test]
fn totals_and_placings_are_offered_as_outcomes() {
    let total = get_first_suggested_fix(
        "home_goals,away_goals,Avg>2.5,Avg<2.5",
        |Event { id, p, y, .. }| {
            format!("{},1,{:.2},{:.2}", id % 2 + 2 * usize::from(*y), 0.95 / p, 0.95 / (1.0 - p))
        },
    );
    assert_eq!(total.outcome.unwrap(), "home_goals + away_goals > 2.5");
    let placing =
        get_first_suggested_fix("win_prob,finish_position", |Event { id, p, y, .. }| {
            format!("{p},{}", if *y == 1 { 1 } else { 2 + id % 9 })
        });
    assert_eq!(placing.outcome.unwrap(), "finish_position == 1");
}

#[test]
fn match_odds_are_not_offered_against_a_total() {
    let choices = list_choices("FTHG,FTAG,XH,XD,XA,YH,YD,YA,X>2.5,X<2.5", |event| {
        let (odds, [home, away]) = simulate_match(event);
        format!("{home},{away},{0},{0},1.8,2.{1}", odds.join(","), event.id % 3)
    });
    let totals = choices.iter().filter(|choice| choice.outcome.as_ref().unwrap().contains('+'));
    assert!(
        choices.len() > 1 && totals.into_iter().all(|choice| choice.forecast[0].contains("X>2.5"))
    );
}
