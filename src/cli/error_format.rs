//! Formats input errors and suggested fixes in terms of command-line flags.

use forecheck_schema::{
    Error, Spec,
    error::Span,
    note::{SuggestedFix, UnmatchedValues},
};
use serde_json::Value;

use crate::terminal::sanitize_text;

pub fn format_error(Error(input_error): &Error) -> String {
    let mut lines = vec![format!("forecheck: {}", input_error.message)];
    if let Some(Span { formula, start, end }) = &input_error.span {
        lines.push(format!("  {formula}"));
        lines.push(format!(
            "  {}{}",
            " ".repeat(*start),
            "^".repeat(end.saturating_sub(*start).max(1))
        ));
    }
    lines.extend(input_error.unmatched_values.iter().flat_map(format_unmatched_values));
    match &input_error.key {
        Some(key) if input_error.choices.is_empty() => {
            lines.push(format!("The flag for this is {}.", format_flag_name(key)))
        }
        _ => lines.extend(
            input_error.choices.iter().map(|choice| format!("  {}", format_suggested_fix(choice))),
        ),
    }
    lines.iter().map(|line| sanitize_text(line)).collect::<Vec<_>>().join("\n")
}

/// Lists each file's unmatched values side by side, one line each.
pub fn format_unmatched_values(
    UnmatchedValues { left, right, .. }: &UnmatchedValues,
) -> Vec<String> {
    const MAX_ROW_COUNT: usize = 30;
    let format_column = |values: Vec<&String>| {
        let mut lines: Vec<String> =
            values.iter().take(MAX_ROW_COUNT).map(|value| sanitize_text(value)).collect();
        lines.extend(
            (values.len() > MAX_ROW_COUNT)
                .then(|| format!("and {} more", values.len() - MAX_ROW_COUNT)),
        );
        lines.join("\n")
    };
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(["Unmatched in the first file", "In the second"]);
    table.add_row(
        [left.iter().map(|left| &left.value).collect(), right.iter().collect()].map(format_column),
    );
    let lines = table.lines().map(|line| format!(" {}", line.trim_end()));
    lines.chain(["  Pair two values with --join-pair FIRST=SECOND.".to_owned()]).collect()
}

pub fn format_suggested_fix(fix: &SuggestedFix) -> String {
    format!("{}: {}", fix.label, format_flags(&fix.spec))
}

/// Formats `spec` as shell-quoted command-line flags.
pub fn format_flags(spec: &Spec) -> String {
    let format_argument = |key: &str, value: &Value| match value {
        Value::Bool(true) => Some(format_flag_name(key)),
        Value::Bool(false) => None,
        Value::String(text) => {
            Some(format!("{} {}", format_flag_name(key), shlex::try_quote(text).ok()?))
        }
        number => Some(format!("{} {number}", format_flag_name(key))),
    };
    let keys = spec.to_json_map();
    let values = keys.iter().flat_map(|(key, value)| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().filter_map(|item| format_argument(key, item))
    });
    values.collect::<Vec<_>>().join(" ")
}

fn format_flag_name(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}
