//! Cells that are nearly, or not at all, readable as forecasts and outcomes.

use super::{get_first_forecaster_values, get_outcomes, select_and_verify, try_select};

const ROLES: &str = r#"{"forecast": "p", "outcome": "y"}"#;

#[test]
fn rounding_error_is_read_as_the_end_of_the_scale_and_counted() {
    for cells in ["1.0000000000000002 1.0001 -0.0001 0.5 1.0002", "100.001 100.01 -0.01 50 100.02"]
    {
        let rows: String =
            cells.split(' ').zip([1, 1, 0, 0, 1]).map(|(p, y)| format!("{p},{y}\n")).collect();
        let forecasts = select_and_verify(&format!("p,y\n{rows}"), ROLES);
        assert_eq!(get_first_forecaster_values(&forecasts), [1.0, 1.0, 0.0, 0.5], "{cells}");
        let note = forecasts.notes.iter().find(|note| note.code == "rounded-forecasts").unwrap();
        assert_eq!(note.evidence.lines, [2, 3, 4]);
        assert_eq!(forecasts.excluded_rows[0].reason, "forecast is outside 0% to 100%");
    }
}

#[test]
fn logits_are_offered_and_converted() {
    let text = "p,y\n0,1\n-800,0\n800,1\n-1.0986122886681098,0\n";
    let choices = try_select(text, ROLES).map(drop).unwrap_err().0.choices;
    assert!(
        choices
            .iter()
            .any(|choice| choice.spec.scale == Some(forecheck_schema::spec::Scale::Logit))
    );
    let forecasts =
        select_and_verify(text, r#"{"forecast": "p", "outcome": "y", "scale": "logit"}"#);
    assert_eq!(get_first_forecaster_values(&forecasts), [0.5, 0.0, 1.0, 0.25]);
}

#[test]
fn cells_that_a_formula_cannot_read_are_noted() {
    let text = "home,away,goals,league\nEVEN,-100,2,a\n+300,-300,o,a\n-300,OFF,1,a\n50,-300,0,a\nOFF,1,x,b\n";
    let spec = r#"{"forecast": "american_odds(home, away)", "outcome": "goals > 0", "where": "league == 'a'"}"#;
    let forecasts = try_select(text, spec).unwrap();
    assert_eq!(get_first_forecaster_values(&forecasts), [0.5]);
    let notes = forecasts.notes.iter().filter(|note| note.code == "unreadable-cells");
    let evidence: Vec<_> =
        notes.map(|note| (note.evidence.lines.clone(), note.evidence.examples.concat())).collect();
    assert_eq!(evidence, [(vec![5], "50".into()), (vec![4], "OFF".into()), (vec![3], "o".into())]);
}

#[test]
fn none_is_blank_among_outcomes_unless_a_formula_names_it() {
    let text = "p,y\n0.7,True\n0.2,False\n0.4,None\n";
    assert_eq!(select_and_verify(text, ROLES).excluded_rows[0].reason, "no outcome");
    let forecasts = select_and_verify(text, r#"{"forecast": "p", "outcome": "y != 'None'"}"#);
    assert_eq!(get_outcomes(&forecasts), [1.0, 1.0, 0.0]);
}

#[test]
fn localised_excel_booleans_are_outcomes() {
    let pairs = "SANT/FALSKT SAND/FALSK SANN/USANN TOSI/EPÄTOSI PRAWDA/FAŁSZ PRAVDA/NEPRAVDA IGAZ/HAMIS \
        ИСТИНА/ЛОЖЬ ІСТИНА/ХИБНІСТЬ DOĞRU/YANLIŞ ΑΛΗΘΕΣ/ΨΕΥΔΕΣ ADEVĂRAT/FALS WAHR/FALSCH";
    for (yes, no) in pairs.split(' ').filter_map(|pair| pair.split_once('/')) {
        let forecasts = select_and_verify(&format!("p,y\n0.7,{yes}\n0.2,{no}\n"), ROLES);
        assert_eq!(get_outcomes(&forecasts), [1.0, 0.0], "{yes}");
    }
}

#[test]
fn day_numbers_named_made_and_resolved_are_times() {
    let text = "made,resolved,p,y\n45376,45400,0.7,1\n45380.5,45410,0.2,0\n";
    let forecasts = select_and_verify(text, ROLES);
    assert_eq!(forecasts.spec.known_at.as_deref(), Some("resolved"));
    assert_eq!(forecasts.time.unwrap().issued_at.iter().collect::<Vec<_>>(), [19_807.0, 19_811.5]);
}

#[test]
fn out_of_range_weight_is_not_called_missing() {
    let text = "p,y,w\n0.7,1,1e100\n0.2,0,1e101\n0.4,0,\n0.3,0,1\n";
    let forecasts = select_and_verify(text, r#"{"forecast": "p", "outcome": "y", "weight": "w"}"#);
    let reasons: Vec<_> =
        forecasts.excluded_rows.iter().map(|entry| (&*entry.reason, &entry.lines[..])).collect();
    assert_eq!(
        reasons,
        [
            ("weight is missing or not above 0", &[4][..]),
            ("weight is outside 1e-100 to 1e100", &[3])
        ]
    );
}
