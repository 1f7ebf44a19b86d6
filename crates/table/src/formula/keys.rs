//! Groups rows by the values of columns or formulas: questions, clusters, sides and forecasters.

use forecheck_numerics::column::{Keys, hash_text};
use forecheck_schema::{Result, calendar, spec::NONE};

use super::{Formula, TableView};
use crate::Column;

impl TableView {
    /// Returns the compound key of `texts`, ignoring `none`. A blank is a value, unless every part is blank.
    pub fn evaluate_keys<'a>(
        &self,
        key: &str,
        texts: impl IntoIterator<Item = &'a String>,
    ) -> Result<Option<Keys>> {
        let mut combined: Option<Keys> = None;
        for text in texts.into_iter().filter(|text| *text != NONE) {
            let formula = Formula::new(self, key, text)?;
            let next = match formula.as_column() {
                Some(column) => {
                    read_date_keys(self, column).unwrap_or_else(|| self.get_name_keys(column))
                }
                None => formula.evaluate_values()?.to_keys(),
            };
            combined =
                Some(combined.map_or_else(
                    || next.clone(),
                    |combined| combined.combine_keeping_blanks(&next),
                ));
        }
        Ok(combined)
    }
}

/// Keys a column of whole dates by their ISO format, so that the input format cannot change an interval.
fn read_date_keys(view: &TableView, column: &Column) -> Option<Keys> {
    let days = view.has_dates(column).then(|| view.get_dates(column).ok())??;
    let is_day = |(code, day): (u32, &f64)| day.fract() == 0.0 || column.get_entry(code).is_empty();
    let to_identity = |&day: &f64| {
        if day.is_nan() { Keys::MISSING } else { hash_text(&calendar::format_date(day)) }
    };
    (0..).zip(days.get_values()).all(is_day).then(|| Keys::new(days.map(to_identity)))
}
