//! Records the rows that were read but not scored, by reason.

use forecheck_numerics::{
    batches::for_each_batch,
    column::{DictionaryColumn, find_matching_codes},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    Error, ErrorKind, Result,
    format::{format_count, format_list},
    note::MAX_EXAMPLE_COUNT,
    report::ExcludedRows,
};
use forecheck_table::formula::TableView;

use crate::infer::has_row_where;

/// Why a row is excluded, or `None` if it is kept.
pub type ExclusionReason = Option<&'static str>;

#[derive(Default)]
pub struct ExclusionLog {
    pub entries: Vec<ExcludedRows>,
    /// The reason for each row of the table. Recorded only if initialized to `Some`.
    pub reasons_by_row: Option<Vec<ExclusionReason>>,
}

impl ExclusionLog {
    /// Records every row for which `get_reason` is `Some`. Returns the remaining rows, or `None` if no row
    /// was excluded. `key` is the spec key that the error refers to if no row remains.
    pub fn filter_rows<T: Copy>(
        &mut self,
        frame: &TableView,
        key: &str,
        values: &DictionaryColumn<T>,
        get_reason: impl Fn(T) -> ExclusionReason,
    ) -> Result<Option<Vec<u32>>> {
        if !has_row_where(values, |value| get_reason(value).is_some()) {
            return Ok(None);
        }
        let reasons = values.map(|&value| get_reason(value));
        self.exclude_rows(frame, key, &reasons)
    }

    #[inline(never)]
    fn exclude_rows(
        &mut self,
        frame: &TableView,
        key: &str,
        reasons: &DictionaryColumn<ExclusionReason>,
    ) -> Result<Option<Vec<u32>>> {
        let start = self.entries.len();
        let is_kept: Vec<bool> = reasons.get_values().iter().map(Option::is_none).collect();
        let kept = find_matching_codes(reasons.get_codes(), &is_kept);
        // A table row with several categories is excluded once, and only if none of them remains.
        let mut kept_table_rows = kept.iter().map(|&row| frame.to_table_row(row)).peekable();
        let mut last_excluded_row = None;
        for_each_batch(reasons.len(), &mut |rows| {
            for row in rows {
                let Some(reason) = reasons.get(row) else { continue };
                let table_row = frame.to_table_row(row as u32);
                while kept_table_rows.next_if(|&kept_row| kept_row < table_row).is_some() {}
                if kept_table_rows.peek() == Some(&table_row)
                    || last_excluded_row.replace(table_row) == Some(table_row)
                {
                    continue;
                }
                self.record_exclusion(reason, || frame.get_line_number(row as u32));
                if let Some(reasons_by_row) = &mut self.reasons_by_row {
                    reasons_by_row[table_row as usize] = Some(reason);
                }
            }
        });
        self.entries[start..].sort_shared_by(|a, b| a.reason.cmp(&b.reason));
        if kept.is_empty() { Err(self.make_no_rows_error(key)) } else { Ok(Some(kept)) }
    }

    fn record_exclusion(&mut self, reason: &str, get_line_number: impl FnOnce() -> u32) {
        let index =
            self.entries.iter().rposition(|entry| entry.reason == reason).unwrap_or_else(|| {
                self.entries.push(ExcludedRows {
                    reason: reason.to_owned(),
                    count: 0,
                    lines: Vec::new(),
                });
                self.entries.len() - 1
            });
        let entry = &mut self.entries[index];
        entry.count += 1;
        if entry.lines.len() < MAX_EXAMPLE_COUNT {
            entry.lines.push(get_line_number());
        }
    }

    fn make_no_rows_error(&self, key: &str) -> Error {
        let format_entry = |excluded: &ExcludedRows| {
            format!(
                "{} ({}, from line {})",
                excluded.reason,
                format_count(excluded.count, "row"),
                excluded.lines[0]
            )
        };
        let reasons =
            format_list(&self.entries.iter().map(format_entry).collect::<Vec<_>>(), "and");
        Error::for_key(
            ErrorKind::AllRowsExcluded,
            key,
            format!("No row is left to score: {reasons}."),
        )
    }
}
