//! The choice of forecast and outcome, on simulated files with columns that invite a wrong one.

use super::*;
use crate::common::{analyze_csv, assert_contains};

#[test]
fn two_columns_need_no_prompt_under_any_names() {
    for header in ["forecast,outcome", "a,b", "Wahrscheinlichkeit,Ergebnis"] {
        let (forecast, outcome) = header.split_once(',').unwrap();
        let roles = format_inferred_roles(header, |Event { p, y, .. }| format!("{p},{y}"));
        assert_eq!(roles, format!("forecast={forecast} outcome={outcome}"));
    }
}

#[test]
fn constant_and_sparse_columns_are_not_outcomes() {
    let roles = format_inferred_roles(
        "isResult,prob,scored,result_override",
        |Event { id, p, y, .. }| format!("true,{p},{y},{}", ["0", "1"].get(*id).unwrap_or(&"")),
    );
    assert_eq!(roles, "forecast=prob outcome=scored");
}

#[test]
fn event_is_preferred_to_history_and_correctness() {
    let roles =
        format_inferred_roles("risk,diagnosis,family_history", |Event { id, p, y, .. }| {
            format!("{p},{y},{}", make_noise(*id, 1, 2))
        });
    assert_eq!(roles, "forecast=risk outcome=diagnosis");
    let roles =
        format_inferred_roles("Probability,Did it happen?,Correct?", |Event { p, y, .. }| {
            format!("{p},{y},{}", u8::from((*p > 0.5) == (*y == 1)))
        });
    assert_eq!(roles, "forecast=Probability outcome=Did it happen?");
}

#[test]
fn equally_plausible_outcomes_give_a_prompt() {
    let choices = list_choices("prob,alpha,beta", |Event { id, p, y, .. }| {
        format!("{p},{y},{}", make_noise(*id, 1, 2))
    });
    let outcomes: Vec<_> = choices.into_iter().filter_map(|choice| choice.outcome).collect();
    assert_eq!(outcomes, ["alpha", "beta"]);
}

#[test]
fn inverted_forecast_gives_a_prompt_that_offers_its_complement() {
    let choices = list_choices("model_prob,churned,tenure", |Event { id, p, y, .. }| {
        format!("{:.3},{y},{}", 1.0 - p, 200 + id)
    });
    let forecasts: Vec<_> = choices.into_iter().flat_map(|choice| choice.forecast).collect();
    assert_eq!(forecasts, ["model_prob", "1 - model_prob"]);
}

#[test]
fn features_and_order_books_are_not_forecasters() {
    let header = "density,humidity,best_bid,best_ask,probability,outcome";
    let roles = format_inferred_roles(header, |Event { id, p, y, .. }| {
        format!("0.{},0.{},0.001,0.999,{p},{y}", make_noise(*id, 1, 999), make_noise(*id, 2, 999))
    });
    assert_eq!(roles, "forecast=probability outcome=outcome");
}

#[test]
fn settled_prices_are_never_reported_as_skill() {
    let get_settled_price = |outcome: u8| ["0.001", "0.999"][usize::from(outcome)];
    let roles =
        format_inferred_roles("last_price,opening_price,outcome", |Event { p, y, .. }| {
            format!("{},{p},{y}", get_settled_price(*y))
        });
    assert_eq!(roles, "forecast=opening_price outcome=outcome");
    let text = simulate_csv("price,outcome", 120, |event| {
        format!("{},{}", get_settled_price(event.y), event.y)
    });
    assert_contains(&analyze_csv(&text, "{}").summary.headline, "after the outcomes were known");
}

#[test]
fn choices_keep_sentinels_and_unknown_values_missing() {
    let count_rows = |header: &str, cells: [&str; 3]| {
        let format_row = |Event { id, p, y, .. }: &Event| {
            format!(
                "{p},{}",
                cells[if id % 4 == 0 { 2 } else { usize::from(*y) }].replace('#', &id.to_string())
            )
        };
        let files = load_files(&simulate_csv(header, 120, format_row));
        let count_scored = |choice| select_forecasts(&files, choice).unwrap().rows_scored;
        list_choices(header, format_row).iter().map(count_scored).max()
    };
    assert_eq!(count_rows("pop,precip_mm", ["0", "#.5", "-999"]), Some(90));
    assert_eq!(count_rows("prob,result", ["Poor", "Good", "unknown"]), Some(90));
}

#[test]
fn many_people_side_by_side_are_all_scored() {
    let names: Vec<String> = ('a'..='y').map(|letter| format!("Jo{letter}na")).collect();
    let text =
        simulate_csv(&format!("{},outcome", names.join(",")), 120, |Event { id, p, y, .. }| {
            let forecasts =
                (0..25).map(|salt| format!("{:.2},", p + make_noise(*id, salt, 10) as f64 / 100.0));
            format!("{}{y}", forecasts.collect::<String>())
        });
    assert_eq!(select_and_verify(&text, "{}").spec.forecast, names);
}

#[test]
fn basis_states_the_columns_and_large_exclusions() {
    let get_basis = |blank_interval: usize| {
        let text = simulate_csv("prob,outcome", 100, |Event { id, p, y, .. }| {
            format!(
                "{p},{}",
                if id % blank_interval == 0 { "pending".to_owned() } else { y.to_string() }
            )
        });
        analyze_csv(&text, "{}").summary.basis.unwrap()
    };
    assert_eq!(get_basis(10), "Scored: “prob”, against “outcome”.");
    assert_contains(&get_basis(5), "Left out: 20 of 100 rows (20%).");
}

#[test]
fn headline_names_the_only_scored_side() {
    let text = simulate_csv("p_home,p_draw,p_away,result", 120, |Event { id, p, y, .. }| {
        format!("{p},0.05,{:.3},{}", 0.95 - p, [["A", "D"][id % 9 / 8], "H"][usize::from(*y)])
    });
    assert_contains(
        &analyze_csv(&text, r#"{"forecast": "p_home"}"#).summary.headline,
        "For home wins, ",
    );
}

#[test]
fn commonest_question_type_is_scored_and_the_others_are_offered() {
    let text =
        simulate_csv("id,type,options,forecast,resolution", 120, |Event { id, p, y, .. }| {
            match id % 6 {
                0 => format!("{id},numeric,,,{id}.5"),
                1 => format!(
                    r#"{id},multiple_choice,"['x','y','z']","[0.5,0.3,0.2]",{}"#,
                    ["x", "y", "z"][id / 6 % 3]
                ),
                _ => format!("{id},binary,,{p},{}", ["no", "yes"][usize::from(*y)]),
            }
        });
    let selection = select_and_verify(&text, "{}");
    let reasons: Vec<_> =
        selection.excluded_rows.iter().map(|entry| (entry.reason.as_str(), entry.count)).collect();
    assert_eq!(reasons, [("multiple-choice question", 20), ("numeric question", 20)]);
    let fix = &selection.notes[0].evidence.suggested_fixes[0].spec;
    let others = select_forecasts(&load_files(&text), fix).unwrap();
    assert_eq!((others.rows_scored, others.outcome.len()), (20, 60));
}

#[test]
fn forecaster_names_that_resemble_other_roles_are_scored() {
    let roles =
        format_inferred_roles("David,Hybrid,Weighted mean,outcome", |Event { p, y, .. }| {
            format!("{p},{p}1,{p}2,{y}")
        });
    assert_eq!(roles, "forecast=David+Hybrid+Weighted mean outcome=outcome");
}

#[test]
fn trace_of_rain_is_dry_and_a_sentinel_beside_it_is_missing() {
    let text = simulate_csv("pop,obs_precip", 120, |Event { id, p, y, .. }| {
        format!(
            "{p},{}",
            [["0.00", "T"][id % 2], "0.25", "-999"][if id % 10 == 0 { 2 } else { usize::from(*y) }]
        )
    });
    let choice = try_select(&text, "{}").map(drop).unwrap_err().0.choices.swap_remove(0).spec;
    let outcomes = get_outcomes(&select_forecasts(&load_files(&text), &choice).unwrap());
    assert_eq!(
        (outcomes.len(), outcomes.iter().sum::<f64>()),
        (108, text.matches(",0.25").count() as f64)
    );
}

#[test]
fn longer_labels_match_the_categories_that_they_contain() {
    let roles = format_inferred_roles("below,near,above,observed", |Event { id, p, y, .. }| {
        let label = [["Near", "Above"][id % 2], "Below"][usize::from(*y)];
        format!("{p},{0:.4},{0:.4},{label} normal", (1.0 - p) / 2.0)
    });
    assert_contains(&roles, "category=Below normal+Near normal+Above normal");
}

#[test]
fn list_of_final_prices_is_not_a_forecast() {
    let roles = format_inferred_roles(
        "outcomes,outcomePrices,price_7d,winner",
        |Event { p, y, .. }| {
            format!(r#""['Yes','No']","[{y},{}]",{p},{}"#, 1 - y, ["No", "Yes"][usize::from(*y)])
        },
    );
    assert_eq!(roles, "forecast=price_7d outcome=winner");
}

#[test]
fn most_related_of_many_unnamed_outcomes_is_offered_first() {
    let choice = get_first_suggested_fix(
        "fever,cough,rash,nausea,anemia,icu,probability",
        |Event { id, p, y, .. }| {
            let symptoms = (0..5).map(|salt| format!("{},", make_noise(*id, salt, 2)));
            format!("{}{y},{p}", symptoms.collect::<String>())
        },
    );
    assert_eq!(choice.outcome.unwrap(), "icu");
}

#[test]
fn predicted_amount_is_not_a_forecaster() {
    let roles = format_inferred_roles(
        "model_prediction,rain_probability,rained",
        |Event { p, y, .. }| format!("{:.3},{p},{y}", p * 1.3),
    );
    assert_eq!(roles, "forecast=rain_probability outcome=rained");
}

#[test]
fn mostly_blank_winner_does_not_displace_the_scores() {
    let header = "team1,team2,team1_score,team2_score,shootout_winner,win,draw,loss";
    let roles = format_inferred_roles(header, |Event { id, p, y, .. }| {
        let (goals, rest) = ([id % 2, 2][usize::from(*y)], (1.0 - p) / 2.0);
        let shootout_winner = if goals == 1 && *id < 40 {
            format!("{}{id}", ["a", "b"][id / 2 % 2])
        } else {
            String::new()
        };
        format!("a{id},b{id},{goals},1,{shootout_winner},{p},{rest:.4},{rest:.4}")
    });
    assert_contains(&roles, "outcome=winner(team1_score, team2_score)");
}

#[test]
fn accurate_classifier_is_not_taken_for_settled_prices() {
    let text =
        simulate_csv("true_class_id,age,probability,true_class", 120, |Event { id, y, .. }| {
            format!(
                "{y},{},{},{y}",
                20 + id % 60,
                ["0.001", "0.999"][usize::from((*y == 1) != (id % 30 == 0))]
            )
        });
    let report = analyze_csv(&text, r#"{"outcome": "true_class"}"#);
    assert_contains(&report.summary.headline, "the base rate");
    assert_eq!(
        (report.spec.forecast, report.rows.questions),
        (vec!["probability".to_owned()], Some(120))
    );
}

#[test]
fn probability_that_is_nearly_always_0_or_1_is_not_an_outcome() {
    let roles = format_inferred_roles(
        "temperature,rainy,probability_of_rain",
        |Event { id, p, y, .. }| {
            format!("{},{y},{}", 11 + id % 20, if *id == 0 { 0.25 } else { p.round() })
        },
    );
    assert_eq!(roles, "forecast=probability_of_rain outcome=rainy");
}

#[test]
fn outcome_that_agrees_with_the_scores_needs_no_prompt() {
    let header = "home_score,away_score,home_win,p_home,rating_prob_home";
    let roles = format_inferred_roles(header, |Event { id, p, y, .. }| {
        format!("{},110,{y},{p},{p}1", 100 + id % 9 + 12 * usize::from(*y))
    });
    assert_eq!(roles, "forecast=p_home+rating_prob_home outcome=home_win");
}
