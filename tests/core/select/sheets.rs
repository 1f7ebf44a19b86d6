use forecheck::select_forecasts;
use forecheck_schema::{ErrorKind, Result, Spec, note::Severity};
use forecheck_table::Files;

use crate::{
    common::assert_contains,
    read::{load_named_files, read_fixture},
};

const FIRST: (&str, &str) = ("2023", "forecast,outcome\n0.7,1\n0.4,0\n");
const SECOND: (&str, &str) = ("2024", "outcome,forecast\n0,0.2\n");
const TEAMS: (&str, &str) = ("teams", "team,founded\na,1901\nb,1950\nc,1977\n");
const UNREADABLE: (&str, &str) = ("broken", "forecast,outcome\n\"0.5,1\n");

fn load_sheets(sheets: &[(&str, &str)]) -> Files {
    let mut files = Files::default();
    for (name, text) in sheets {
        files.add_text("book", Some(name), text.as_bytes(), None).unwrap();
    }
    files
}

/// Returns the inferred sheet, the row count and the severity of the `other-sheets` note.
fn summarize_selection(files: &Files) -> Result<(String, usize, Option<Severity>)> {
    let forecasts = select_forecasts(files, &Spec::default())?;
    let repeated = select_forecasts(files, &forecasts.spec)?;
    assert_eq!((&repeated.spec, &repeated.notes), (&forecasts.spec, &forecasts.notes));
    let note = forecasts.notes.iter().find(|note| note.code == "other-sheets");
    Ok((
        forecasts.spec.sheet.clone().unwrap(),
        forecasts.outcome.len(),
        note.map(|note| note.severity),
    ))
}

#[test]
fn sheets_with_one_header_are_stacked() {
    for (sheets, sheet, severity) in [
        (&[FIRST, SECOND][..], "*", None),
        (&[TEAMS, FIRST, SECOND], "*2023", Some(Severity::Detail)),
        (&[FIRST, UNREADABLE, SECOND], "*2023", Some(Severity::Warning)),
    ] {
        assert_eq!(summarize_selection(&load_sheets(sheets)).unwrap(), (sheet.into(), 3, severity));
    }
}

#[test]
fn stored_spec_keeps_its_inferred_sheet() {
    let spec = Spec::from_json(r#"{"sheet": "2023", "guessed": ["sheet"]}"#).unwrap();
    assert_eq!(select_forecasts(&load_sheets(&[FIRST, SECOND]), &spec).unwrap().outcome.len(), 2);
}

#[test]
fn different_tables_of_forecasts_cause_a_prompt() {
    let files = load_sheets(&[FIRST, TEAMS, ("market", "prob,won\n0.1,0\n"), SECOND]);
    let error = summarize_selection(&files).unwrap_err();
    assert_eq!(*error.get_kind(), ErrorKind::Prompt);
    let row_counts = error
        .0
        .choices
        .iter()
        .map(|choice| select_forecasts(&files, &choice.spec).unwrap().outcome.len());
    assert_eq!(row_counts.collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn unreadable_first_sheet_is_an_error_that_offers_the_others() {
    let error = summarize_selection(&load_sheets(&[UNREADABLE, FIRST])).unwrap_err();
    assert_contains(&error.to_string(), "In “broken”: Line 2");
    assert_eq!(error.0.choices[0].spec.sheet.as_deref(), Some("2023"));
}

#[test]
fn hidden_sheet_is_reported_but_not_stacked() {
    let files = load_named_files(&[("book", &read_fixture("hidden-sheet.xlsx"))]).unwrap();
    assert_eq!(
        summarize_selection(&files).unwrap(),
        ("Current".into(), 2, Some(Severity::Warning))
    );
}

#[test]
fn outcomes_are_joined_from_another_sheet() {
    let files = load_sheets(&[
        ("results", "game,won\na,yes\nb,no\n"),
        ("bets", "game,p\na,0.6\na,0.7\nb,0.2\n"),
    ]);
    assert_eq!(summarize_selection(&files).unwrap(), ("bets".into(), 3, None));
}

#[test]
fn nested_list_is_selected_only_if_it_holds_the_forecasts() {
    let history = r#"{"outcome": 1, "volume": 1500, "history": [{"prob": 0.6}, {"prob": 0.7}]}
        {"outcome": 0, "volume": 2600, "history": [{"prob": 0.2}]}"#;
    let tags = r#"{"outcome": 1, "prob": 0.6, "tags": [{"id": 501}, {"id": 502}]}
        {"outcome": 0, "prob": 0.2, "tags": [{"id": 501}]}"#;
    for (json, expected) in
        [(history, ("history".into(), 3, None)), (tags, ("records".into(), 2, None))]
    {
        let files = load_named_files(&[("f", json.as_bytes())]).unwrap();
        assert_eq!(summarize_selection(&files).unwrap(), expected);
    }
}
