//! Column-role inference on simulated rows, with headers modeled on public forecast files.

use super::*;

#[test]
fn non_forecast_columns_are_skipped() {
    let roles = format_inferred_roles(
        "Alpha,Beta,gamma,empty,obs,hit,neutral",
        |Event { id, p, y, .. }| {
            let (loss, hit) = ((p - f64::from(*y)) * (p - f64::from(*y)), (*p > 0.5) == (*y == 1));
            format!("{p},{},{loss:.4},,{y},{hit},{}", p / 2.0, id % 2)
        },
    );
    assert_eq!(roles, "forecast=Alpha+Beta outcome=obs");
}

#[test]
fn forecast_is_paired_with_matching_outcome() {
    let header =
        "season,date,team1,team2,prob1,prob1_outcome,probtie,probtie_outcome,prob2,prob2_outcome";
    let roles = format_inferred_roles(header, |Event { id, day, p, y }| {
        format!("2022,{day},t{},t{},{p},{y},0.05,0,{:.3},{}", id % 7, id % 11, 0.95 - p, 1 - y)
    });
    assert_eq!(
        roles,
        "forecast=prob1+probtie+prob2 category=team 1+draw+team 2 outcome=which(prob1_outcome == true, 'team 1', probtie_outcome == true, 'draw', prob2_outcome == true, 'team 2') time=date"
    );
    let roles = format_inferred_roles("away_prob,home_prob,home_win", |event| {
        format!("{:.3},{},{}", 1.05 - event.p, event.p, event.y)
    });
    assert_eq!(roles, "forecast=home_prob outcome=home_win");
}

#[test]
fn classifier_columns_are_matched_to_classes() {
    let roles = format_inferred_roles(
        "feature,prob_0,prob_1,y_pred,y_true",
        |Event { id, p, y, .. }| format!("0.{id},{:.3},{p},{},{y}", 1.0 - p, u8::from(*p > 0.5)),
    );
    assert_eq!(roles, "forecast=prob_1 outcome=y_true");

    let text = ".pred_cat,.pred_dog,.pred_class,species\n0.8,0.2,cat,cat\n0.3,0.7,dog,cat\n0.1,0.9,dog,dog\n";
    assert_eq!(get_outcomes(&select_and_verify(text, "{}")), [1.0, 1.0, 0.0]);

    let roles =
        format_inferred_roles("label,prediction,confidence", |Event { id, p, y, .. }| {
            format!("{},{},{:.3}", id % 2, (id + 1 + usize::from(*y)) % 2, 0.5 + p / 2.0)
        });
    assert_eq!(roles, "forecast=confidence outcome=prediction == label");
}

#[test]
fn infers_roles_of_election_file() {
    let header = "year,office,state,district,election_date,forecast_date,forecast_type,party,candidate,projected_voteshare,actual_voteshare,probwin,probwin_outcome";
    let roles = format_inferred_roles(header, |Event { id, p, y, .. }| {
        join_lines(0..8, |row| {
            let (party, p, y) = if row % 2 == 0 { ("D", *p, *y) } else { ("R", 1.0 - p, 1 - y) };
            let (kind, day) = (["lite", "deluxe"][row / 2 % 2], row / 4 + 1);
            format!(
                "2018,House,s{},{},2018-11-06,2018-10-0{day},{kind},{party},{party}{id},{:.1},5{y}.5,{p:.3},{y}",
                id / 6,
                id % 6,
                p * 100.0
            )
        })
    });
    let expected = "forecast=probwin outcome=probwin_outcome time=forecast_date known_at=election_date question=state+district side=party forecaster=forecast_type";
    assert_eq!(roles, expected);
}

#[test]
fn infers_roles_of_tournament_file() {
    let header = "question_id,user_id,createdTime,resolutionTime,probability,resolution";
    let roles = format_inferred_roles(header, |Event { id, p, y, .. }| {
        let (created_at, resolution) =
            (1_700_000_000_000 + *id as u64 * 86_400_000, ["NO", "YES"][*y as usize]);
        join_lines(0..3, |user| {
            format!("{id},{user},{created_at},{},{p}{user},{resolution}", created_at + 500_000_000)
        })
    });
    let expected = "forecast=probability outcome=resolution time=unix_time(createdTime) known_at=unix_time(resolutionTime) question=question_id forecaster=user_id";
    assert_eq!(roles, expected);
}

#[test]
fn weather_is_clustered_by_day_and_station() {
    let roles =
        format_inferred_roles("date,station,lead,PoP,rained", |Event { id, p, y, .. }| {
            join_lines(1..4, |lead| {
                format!("2024-01-{:02},s{},{lead},{:.0},{y}", id / 4 + 1, id % 4, p * 100.0)
            })
        });
    assert_eq!(roles, "forecast=PoP outcome=rained time=date question=date+station");
}

#[test]
fn column_derived_from_outcome_is_not_cluster() {
    let roles = format_inferred_roles("grade,how,p,y", |Event { id, p, y, .. }| {
        format!(
            "{},{},{p},{y}",
            id % 6 + 6 * usize::from(*y),
            ["lost", "ko", "points"][(1 + id % 2) * usize::from(*y)]
        )
    });
    assert_eq!(roles, "forecast=p outcome=y");
}

#[test]
fn winner_name_is_matched_to_forecast_side() {
    let format_row =
        |Event { id, p, y, .. }: &Event| format!("a{id},b{id},{p},{}{id}", ["b", "a"][*y as usize]);
    assert_eq!(
        format_inferred_roles("team1,team2,prob1,winner", format_row),
        "forecast=prob1 outcome=team1 == winner"
    );
    assert!(get_first_suggested_fix("red,blue,prob,winner", format_row).outcome.is_some());
}

#[test]
fn infers_roles_from_multiword_headers() {
    let header = "Question title,Forecast created by,Forecast (scale = 0-1),Forecast created at,Question created at,Question resolve by,Resolution,Resolved at,Your Brier score";
    let roles = format_inferred_roles(header, |Event { id, day, p, y }| {
        let resolution = if id % 20 == 0 { "AMBIGUOUS" } else { ["NO", "YES"][*y as usize] };
        join_lines(["Ada", "Bo"], |forecaster| {
            format!(
                "Will {id}?,{forecaster},{p},{day},2021-01-01,2024-01-01,{resolution},{day},0.{id}"
            )
        })
    });
    let expected = "forecast=Forecast (scale = 0-1) outcome=Resolution time=Forecast created at known_at=Resolved at question=Question title forecaster=Forecast created by";
    assert_eq!(roles, expected);
}

#[test]
fn infers_roles_of_survey_file() {
    let header = "ifp_id,cond,user_id,forecast_id,fcast_type,answer_option,value,fcast_date,q_status,outcome";
    let roles = format_inferred_roles(header, |Event { id, day, p, y }| {
        join_lines(0..6, |row| {
            let (option, p) = if row % 2 == 0 { ("a", *p) } else { ("b", 1.0 - p) };
            let (user, winner) = (row / 2, ["b", "a"][*y as usize]);
            format!("{id}-0,1,{user},{id}{user},{user},{option},{p:.3},{day},closed,{winner}")
        })
    });
    let expected = "forecast=value outcome=answer_option == outcome time=fcast_date question=ifp_id side=answer_option forecaster=user_id";
    assert_eq!(roles, expected);
}

#[test]
fn parameters_and_diagnostics_are_not_forecasts() {
    let format_row = |Event { id, p, y, .. }: &Event| format!("{p},0.{}1,{y}", id % 7);
    assert_eq!(
        format_inferred_roles("probability,p,y", format_row),
        "forecast=probability outcome=y"
    );
    assert_eq!(format_inferred_roles(".fitted,.hat,y", format_row), "forecast=.fitted outcome=y");
}

#[test]
fn forecast_of_opposite_event_suggests_complement() {
    let format_row = |Event { p, y, .. }: &Event| format!("{p},{y}");
    for (forecast, outcome) in
        [("p_dry", "rain"), ("prob_no_rain", "rained"), ("p_away", "home_won")]
    {
        let suggested =
            get_first_suggested_fix(&format!("{forecast},{outcome}"), format_row).forecast;
        assert_eq!(suggested, [format!("1 - {forecast}")]);
    }
    let format_percent_row = |Event { p, y, .. }: &Event| format!("{:.1},{y}", p * 100.0);
    assert_eq!(
        get_first_suggested_fix("prob_survival,died", format_percent_row).forecast,
        ["100 - prob_survival"]
    );
    assert_eq!(
        format_inferred_roles("p_away_loss,home_won", format_row),
        "forecast=p_away_loss outcome=home_won"
    );
}

#[test]
fn score_of_at_least_half_is_confidence_in_predicted_class() {
    let format_row =
        |Event { p, y, .. }: &Event| format!("{y},{},{:.3}", u8::from(*p > 0.5), p.max(1.0 - p));
    assert_eq!(
        format_inferred_roles("label,pred,score", format_row),
        "forecast=score outcome=pred == label"
    );
    assert_eq!(
        format_inferred_roles("churn,prediction_label,prediction_score", format_row),
        "forecast=prediction_score outcome=prediction_label == churn"
    );
}

#[test]
fn priced_side_column_is_not_outcome() {
    let roles =
        format_inferred_roles("market,winner,outcome,price", |Event { id, p, y, .. }| {
            format!("m{id},{y},Yes,{p}\nm{id},{},No,{:.3}", 1 - y, 1.0 - p)
        });
    assert_eq!(roles, "forecast=price outcome=winner question=market");
}

#[test]
fn forecast_end_time_is_not_known_at() {
    let roles = format_inferred_roles(
        "question_id,start_time,end_time,prob,resolution",
        |Event { id, day, p, y }| {
            join_lines(1..4, |hour| format!("{id},{day} 0{hour}:00,{day} 0{}:00,{p},{y}", hour + 1))
        },
    );
    assert_eq!(roles, "forecast=prob outcome=resolution time=start_time question=question_id");
}

#[test]
fn small_forecasts_of_a_rare_event_are_not_taken_for_errors() {
    let text = simulate_csv("prob,model,outcome", 2000, |&Event { id, p, y, .. }| match id % 25 {
        0 => format!("{p},{},{y}", p * 0.9),
        _ => format!("{:.6},{:.6},0", p / 2000.0, p / 2200.0),
    });
    let common = format_inferred_roles("prob,model,outcome", |Event { p, y, .. }| {
        format!("{p},{},{y}", p * 0.9)
    });
    assert_eq!(format_roles(select_and_verify(&text, "{}").spec), common);
}

#[test]
fn two_rare_outcomes_give_a_prompt() {
    let text = simulate_csv("prob,outcome_a,outcome_b", 6000, |&Event { id, p, .. }| {
        let [first, second] = [0, 1].map(|offset| u8::from(id % 250 == offset));
        format!("{:.5},{first},{second}", if id % 250 < 4 { p / 2.0 } else { p / 500.0 })
    });
    assert_eq!(get_error_key(&text, "{}"), "outcome");
}

#[test]
fn errors_suggest_only_plausible_fixes() {
    let index = get_first_suggested_fix("Anxious Index,recess", |Event { p, y, .. }| {
        format!("{:.1},{y}", p * 99.0)
    });
    assert_eq!(index.forecast, ["Anxious Index"]);
    let rain = get_first_suggested_fix("pop,precip_in", |Event { id, p, y, .. }| {
        format!("{p},{y}.{}", id * usize::from(*y))
    });
    assert_eq!(rain.outcome.unwrap(), "precip_in > 0");
    let quoted = simulate_csv("\"p,y\"", 20, |Event { p, y, .. }| format!("\"{p},{y}\""));
    let error = try_select(&quoted, "{}").map(|selection| selection.spec).unwrap_err();
    assert_eq!(error.0.kind, forecheck_schema::ErrorKind::QuotedLines);
}

#[test]
fn date_format_does_not_affect_time_or_cluster() {
    let read_times_and_clusters = |format_date: fn(&Event) -> String| {
        let text = simulate_csv("date,p,y", 60, |event| {
            format!("{},{},{}", format_date(event), event.p, event.y)
        });
        let selection = select_and_verify(&text, r#"{"lag": "2 days", "cluster": ["date"]}"#);
        let known: Vec<f64> = selection.time.unwrap().known_at.unwrap().iter().collect();
        (known, selection.clusters.unwrap().get_identities().to_vec())
    };
    let iso = read_times_and_clusters(|event| event.day.clone());
    assert_eq!(read_times_and_clusters(|event| (44_569 + event.id).to_string()), iso);
    assert_eq!(
        read_times_and_clusters(|event| event.day.rsplit('-').collect::<Vec<_>>().join(".")),
        iso
    );
    let ids = format_inferred_roles("candidate,p,y", |Event { id, p, y, .. }| {
        format!("{},{p},{y}", 44_569 + id)
    });
    assert_eq!(ids, "forecast=p outcome=y");
}

#[test]
fn class_condition_selects_forecast_of_that_class() {
    let text = simulate_csv("p_home,p_draw,p_away,result", 60, |event| {
        let (home, result) = (event.p * 0.7, ["H", "D", "A"][event.id % 3]);
        format!("{home:.3},0.25,{:.3},{result}", 0.75 - home)
    });
    for (class, forecast) in [("H", "p_home"), ("D", "p_draw"), ("A", "p_away")] {
        let spec = format!(r#"{{"outcome": "result == '{class}'"}}"#);
        assert_eq!(select_and_verify(&text, &spec).spec.forecast, [forecast]);
    }
    assert_eq!(get_error_key(&text, r#"{"outcome": "result != 'H'"}"#), "forecast");
}

#[test]
fn outcome_of_any_amount_is_paired_with_complement_of_first_class() {
    let text = simulate_csv("obs,p_cat0,p_cat1,p_cat2", 120, |Event { id, p, y, .. }| {
        format!("{},{:.3},{:.4},{:.4}", usize::from(*y) * id, 1.0 - p, p * 0.7, p * 0.3)
    });
    let choice = try_select(&text, "{}").map(drop).unwrap_err().0.choices.swap_remove(0).spec;
    assert_eq!(format_roles(choice), "forecast=1 - p_cat0 outcome=obs > 0");
}

#[test]
fn each_playoff_forecast_is_offered_with_its_own_outcome() {
    let header = "season,forecast_date,team,make_playoffs,make_playoffs_outcome,win_finals,win_finals_outcome";
    let format_rows = |Event { id, p, y, .. }: &Event| {
        let (season, team) = (2015 + id / 30, id % 30);
        join_lines(1..5, |day| {
            format!("{season},{season}-01-0{day},t{team},{p},{y},0.0{day},{}", u8::from(team == 0))
        })
    };
    let mut choices: Vec<_> =
        list_choices(header, format_rows).into_iter().map(format_roles).collect();
    choices.sort();
    assert_eq!(
        choices,
        [
            "forecast=make_playoffs outcome=make_playoffs_outcome",
            "forecast=win_finals outcome=win_finals_outcome"
        ]
    );
    let text = simulate_csv(header, 120, format_rows);
    assert_eq!(
        select_and_verify(&text, r#"{"forecast": "make_playoffs"}"#).spec.question,
        ["season", "team"]
    );
}

#[test]
fn correlated_probability_of_a_rarer_event_is_not_a_peer() {
    let roles = format_inferred_roles("win_prob,shutout_prob,win", |Event { p, y, .. }| {
        format!("{p},{:.4},{y}", p / 20.0)
    });
    assert_eq!(roles, "forecast=win_prob outcome=win");
}

#[test]
fn unrelated_label_is_not_the_outcome_of_named_probabilities() {
    let header = "opp_fg_prob,safety_prob,td_prob,posteam_type";
    let text = simulate_csv(header, 120, |Event { id, p, .. }| {
        let side = ["home", "away"][make_noise(*id, 1, 2) as usize];
        format!("{:.3},{:.4},{:.3},{side}", p / 5.0, p / 90.0, p / 2.0)
    });
    assert!(try_select(&text, "{}").is_err());
}

#[test]
fn flag_that_shares_a_name_with_one_of_many_probabilities_prompts() {
    let header = "safety_prob,td_prob,fg_prob,punt_prob,sack_prob,fumble_prob,safety";
    let choices = list_choices(header, |Event { id, p, y, .. }| {
        let others = (1..=5).map(|salt| format!("0.{},", 10 + make_noise(*id, salt, 80)));
        format!("{p},{}{y}", others.collect::<String>())
    });
    assert_eq!(choices[0].forecast, ["safety_prob"]);
}
