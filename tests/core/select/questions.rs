//! The question, the cluster and the forecaster, in simulated files.

use super::*;
use crate::common::{analyze_csv, assert_contains};

/// Two elections in each of 30 states, each with two sides and three forecast dates.
fn simulate_elections() -> String {
    simulate_csv("year,state,district,date,party,prob,won", 60, |Event { id, p, y, .. }| {
        let (year, state) = (2018 + id / 30 * 4, id % 30);
        join_lines(1..4, |day| {
            let prefix = format!("{year},s{state},,{year}-10-0{day}");
            format!("{prefix},D,{p},{y}\n{prefix},R,{:.3},{}", 1.0 - p, 1 - y)
        })
    })
}

#[test]
fn keep_goes_by_question_and_not_by_cluster() {
    let selection =
        select_and_verify(&simulate_elections(), r#"{"cluster": "state", "keep": "last"}"#);
    assert_eq!(selection.spec.question, ["year", "state"]);
    assert_eq!((selection.rows_scored, selection.clusters.unwrap().count_used_ids()), (120, 30));
}

#[test]
fn blank_is_a_value_of_a_compound_key() {
    let spec = r#"{"question": ["year", "state", "district"]}"#;
    assert_eq!(select_and_verify(&simulate_elections(), spec).count_questions(), 60);
}

#[test]
fn version_1_cluster_is_also_the_question() {
    let spec = r#"{"version": 1, "forecast": "prob", "outcome": "won", "cluster": "state", "side": "party", "keep": "last"}"#;
    let selection = select_and_verify(&simulate_elections(), spec);
    assert_eq!((selection.spec.question, selection.rows_scored), (vec!["state".to_owned()], 60));
}

#[test]
fn one_title_forecast_on_many_dates_is_one_question() {
    let text = simulate_csv("date,team,prob,champion", 40, |Event { day, p, .. }| {
        join_lines(0..5, |team| {
            format!(
                "{day},t{team},{:.4},{}",
                if team == 0 { *p } else { (1.0 - p) / 4.0 },
                u8::from(team == 0)
            )
        })
    });
    assert_eq!(select_and_verify(&text, "{}").count_questions(), 1);
}

#[test]
fn contest_listed_from_each_side_is_one_question() {
    let roles = format_inferred_roles("date,team,opponent,prob,won", |Event { id, day, p, y }| {
        let (team, opponent) = (id % 7, 7 + id % 5);
        format!(
            "{day},t{team},t{opponent},{p},{y}\n{day},t{opponent},t{team},{:.3},{}",
            1.0 - p,
            1 - y
        )
    });
    assert!(roles.contains("question=date") && roles.contains("side="), "{roles}");
}

#[test]
fn tuned_models_are_not_pooled() {
    let roles =
        format_inferred_roles(".row,.config,.pred_yes,truth", |Event { id, p, y, .. }| {
            join_lines(1..4, |model| {
                format!("{id},Model{model},{p}{model},{}", ["no", "yes"][usize::from(*y)])
            })
        });
    assert_eq!(roles, "forecast=.pred_yes outcome=truth question=.row forecaster=.config");
}

#[test]
fn edit_time_does_not_displace_the_date() {
    let roles =
        format_inferred_roles("last_edited,date,prob,outcome", |Event { id, day, p, y }| {
            format!("2024-03-{:02},{day},{p},{y}", 1 + id % 28)
        });
    assert_eq!(roles, "forecast=prob outcome=outcome time=date");
}

#[test]
fn repeated_patient_is_the_cluster_but_not_the_question() {
    let roles = format_inferred_roles("patient_id,risk,died", |Event { id, p, y, .. }| {
        format!("{},{p},{y}", id / 3)
    });
    assert_eq!(roles, "forecast=risk outcome=died cluster=patient_id");
}

#[test]
fn spellings_of_one_name_are_one_forecaster() {
    let text = simulate_csv("question,forecaster,p,y", 30, |Event { id, p, y, .. }| {
        let name = ["ZOË LI", "Zoe\u{308} Li", "Ｚｏë  Li"].get(*id).unwrap_or(&"Zoë Li");
        format!("q{id},{name},{p},{y}\nq{id},,0.5,{y}")
    });
    let report = analyze_csv(&text, "{}");
    let mut forecasters: Vec<_> =
        report.forecasters.iter().map(|scores| (scores.name.as_str(), scores.rows)).collect();
    forecasters.sort();
    assert_eq!(forecasters, [("(unnamed)", 30), ("Zoë Li", 30)]);
}

#[test]
fn forecast_after_its_outcome_is_excluded_and_counted() {
    let text = simulate_csv("made,resolved,p,y", 50, |event| {
        let resolved = if event.id == 40 { "2022-01-01" } else { &event.day };
        format!("{} 15:00,{resolved},{},{}", event.day, event.p, event.y)
    });
    let selection = select_and_verify(&text, "{}");
    assert_eq!(selection.rows_scored, 49);
    assert_eq!(selection.excluded_rows[0].reason, "forecast was made after the outcome was known");
}

#[test]
fn last_reads_the_final_row_of_each_question() {
    let text = "game,minute,wp,lead\na,90,0.9,1\na,10,0.4,-1\nb,10,0.7,2\nb,90,0.1,-3\n";
    let spec =
        r#"{"forecast": "wp", "outcome": "last(lead) > 0", "question": "game", "time": "minute"}"#;
    assert_eq!(get_outcomes(&select_and_verify(text, spec)), [1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn unsorted_dates_under_an_unrelated_name_give_a_prompt() {
    let choices = list_choices("renewal,prob,outcome", |Event { id, p, y, .. }| {
        format!("2024-03-{:02},{p},{y}", 1 + id % 28)
    });
    let times: Vec<_> = choices.into_iter().filter_map(|choice| choice.time).collect();
    assert_eq!(times, ["renewal", "none"]);
}

#[test]
fn earliest_and_latest_forecasts_follow_the_report_weights() {
    let text = "game,day,p,won,w\na,1,0.6,1,3\na,2,0.7,1,3\na,3,0.8,1,3\na,4,0.9,1,3\nb,1,0.2,0,1\nb,2,0.3,0,1\n";
    let get_details = |setting: &str| {
        let spec = format!(
            r#"{{"forecast": "p", "outcome": "won", "question": "game", "time": "day", {setting}}}"#
        );
        analyze_csv(text, &spec).summary.details.join(" ")
    };
    assert_contains(&get_details(r#""equal_clusters": true"#), "of 0.1000, and the latest 0.0500.");
    assert_contains(&get_details(r#""weight": "w""#), "of 0.1300, and the latest 0.0300.");
}

#[test]
fn true_and_predicted_class_are_not_the_question() {
    let roles = format_inferred_roles(
        "sample_id,species,prediction,confidence,correct",
        |Event { id, p, y, .. }| {
            format!("{},s{},s{},{p},{y}", id / 2, id / 2 % 6, (id / 2 + 1 - usize::from(*y)) % 6)
        },
    );
    assert_eq!(roles, "forecast=confidence outcome=correct cluster=sample_id");
}
