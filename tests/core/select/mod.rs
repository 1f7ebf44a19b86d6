//! Row selection, from CSV text to scored rows. Every file here is simulated.

mod cells;
mod checks;
mod date_filters;
mod formulas;
mod interpretation;
mod layout_properties;
mod odds;
mod questions;
mod reference;
mod role_inference;
mod shaping;
mod sheets;
mod unused_cells;
mod wide_files;

use forecheck::{Forecasts, select_forecasts};
use forecheck_schema::{Result, Spec};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::common::load_files;

fn try_select(text: &str, spec: &str) -> Result<Forecasts> {
    select_forecasts(&load_files(text), &Spec::from_json(spec).unwrap())
}

/// Selects rows and asserts three invariants: the resolved spec reproduces the selection, role inference
/// is independent of row order, and scored plus excluded rows equal `rows_read`.
#[track_caller]
fn select_and_verify(text: &str, spec: &str) -> Forecasts {
    let first = try_select(text, spec).unwrap_or_else(|error| panic!("{error}"));
    let reselected = select_forecasts(&load_files(text), &first.spec).unwrap();
    assert_eq!(format_selection(&first), format_selection(&reselected));

    let mut lines: Vec<&str> = text.lines().collect();
    lines[1..].reverse();
    let reversed = try_select(&lines.join("\n"), spec).unwrap();
    assert_eq!((&first.spec, get_note_codes(&first)), (&reversed.spec, get_note_codes(&reversed)));

    let excluded_count: usize = first.excluded_rows.iter().map(|entry| entry.count).sum();
    assert_eq!(first.rows_scored + excluded_count, first.rows_read);
    first
}

fn format_selection(selection: &Forecasts) -> String {
    let (scored, context) = (
        (&selection.outcome, &selection.forecasters),
        (&selection.time, &selection.clusters, &selection.weight),
    );
    format!(
        "{:?}",
        (
            &selection.spec,
            scored,
            context,
            &selection.reference,
            &selection.excluded_rows,
            &selection.notes
        )
    )
}

/// Returns the spec key of the `InputError` that selection fails with.
fn get_error_key(text: &str, spec: &str) -> String {
    try_select(text, spec).map(|selection| selection.spec).unwrap_err().0.key.unwrap()
}

fn get_note_codes(forecasts: &Forecasts) -> Vec<&str> {
    forecasts.notes.iter().map(|note| note.code.as_str()).collect()
}

fn get_first_forecaster_values(forecasts: &Forecasts) -> Vec<f64> {
    forecasts.forecasters[0].forecast.iter().collect()
}

fn get_outcomes(forecasts: &Forecasts) -> Vec<f64> {
    forecasts.outcome.iter().collect()
}

/// One simulated event, with a unique `id` and `day`, probability `p` and outcome `y`.
struct Event {
    id: usize,
    day: String,
    p: f64,
    y: u8,
}

/// Builds a CSV with the lines that `format_rows` returns for each of `event_count` events.
fn simulate_csv(
    header: &str,
    event_count: usize,
    format_rows: impl Fn(&Event) -> String,
) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let events = (0..event_count).map(|id| {
        let p = f64::from(rng.random_range(100..900)) / 1000.0;
        let day = forecheck_schema::calendar::format_date(19_000.0 + id as f64);
        format_rows(&Event { id, day, p, y: rng.random_bool(p).into() })
    });
    format!("{header}\n{}\n", events.collect::<Vec<_>>().join("\n"))
}

fn join_lines<T>(items: impl IntoIterator<Item = T>, format_row: impl Fn(T) -> String) -> String {
    items.into_iter().map(format_row).collect::<Vec<_>>().join("\n")
}

/// Formats the roles as `key=value`, omitting those that are unset, and a cluster that is the question.
fn format_roles(spec: Spec) -> String {
    let roles = [
        ("forecast", Some(spec.forecast.join("+"))),
        ("category", Some(spec.category.join("+"))),
        ("outcome", spec.outcome),
        ("time", spec.time),
        ("known_at", spec.known_at),
        ("question", Some(spec.question.join("+"))),
        ("cluster", (spec.cluster != spec.question).then(|| spec.cluster.join("+"))),
        ("side", spec.side),
        ("forecaster", spec.forecaster),
    ];
    let format_role = |(key, value): (&str, Option<String>)| {
        value.filter(|text| text != "none" && !text.is_empty()).map(|text| format!("{key}={text}"))
    };
    roles.into_iter().filter_map(format_role).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn format_inferred_roles(header: &str, format_rows: impl Fn(&Event) -> String) -> String {
    format_roles(select_and_verify(&simulate_csv(header, 120, format_rows), "{}").spec)
}

/// Returns the choices of the prompt that a file gives. Each must lead to scores.
#[track_caller]
fn list_choices(header: &str, format_rows: impl Fn(&Event) -> String) -> Vec<Spec> {
    let text = simulate_csv(header, 120, format_rows);
    let error = try_select(&text, "{}").map(|selection| format_roles(selection.spec)).unwrap_err();
    let choices: Vec<Spec> = error.0.choices.into_iter().map(|choice| choice.spec).collect();
    for choice in &choices {
        select_forecasts(&load_files(&text), choice).unwrap();
    }
    choices
}

#[track_caller]
fn get_first_suggested_fix(header: &str, format_rows: impl Fn(&Event) -> String) -> Spec {
    list_choices(header, format_rows).swap_remove(0)
}

/// Returns a deterministic value below `bound` that is unrelated to the event's forecast and outcome.
fn make_noise(id: usize, salt: u64, bound: u64) -> u64 {
    forecheck_numerics::column::mix_hash(id as u64 + 1, salt) % bound
}
