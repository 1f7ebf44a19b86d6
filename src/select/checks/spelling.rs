//! Detects one forecaster under two spellings, which splits its rows.

use forecheck_numerics::shared_sort::SharedSort;
use forecheck_schema::{format::quote_and_truncate, note::Note};
use forecheck_table::normalize_spelling;

use crate::select::Forecasts;

pub fn check_similar_names(forecasts: &Forecasts) -> Option<Note> {
    forecasts.forecaster_keys.as_ref()?;
    let mut names: Vec<_> = forecasts
        .forecasters
        .iter()
        .map(|forecaster| (normalize_name(&forecaster.name), forecaster.name.as_str()))
        .collect();
    names.sort_shared();
    let similar_groups: Vec<_> =
        names.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1).collect();
    let message = format!(
        "{} and {} are scored as two forecasters, but their names differ only in a full stop or an accent. If they are one, spell them alike in the file.",
        quote_and_truncate(similar_groups.first()?[0].1),
        quote_and_truncate(similar_groups[0][1].1),
    );
    let examples = similar_groups.iter().flat_map(|run| run.iter().map(|entry| entry.1.to_owned()));
    Some(Note::new_warning("similar-names", message).with_examples(examples))
}

/// Also drops trailing periods, and combining accents.
fn normalize_name(name: &str) -> String {
    normalize_spelling(name.trim_end_matches('.'))
        .replace(|character| ('\u{300}'..='\u{36f}').contains(&character), "")
}
