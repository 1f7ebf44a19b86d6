//! Detects odds formulas that lack one side of their book.

use forecheck_schema::{format::quote_and_truncate, note::Note};

use crate::{infer::is_incomplete_book, select::Forecasts};

pub fn check_incomplete_books(forecasts: &Forecasts) -> Option<Note> {
    let text = forecasts
        .spec
        .forecast
        .iter()
        .find(|text| is_incomplete_book(forecasts.source.get_frame(), text))?;
    let message = format!(
        "The odds in {} imply well under 100% in all, so a side such as the draw is missing. These are the chances if that side is ruled out, so leave out the rows where it happened, or add its odds.",
        quote_and_truncate(text)
    );
    Some(Note::new_warning("incomplete-book", message))
}
