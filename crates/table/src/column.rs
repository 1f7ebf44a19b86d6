//! One column of a table, and the views of it as text, numbers, dates and keys.

use std::{borrow::Cow, cell::OnceCell, rc::Rc};

use forecheck_numerics::column::{
    DictionaryColumn, Keys,
    dictionary::{DictionaryBuilder, DictionaryEntries},
    hash_number, hash_text,
};
use forecheck_schema::spec::DateOrder;

use crate::{
    cells::ColumnCells,
    values::{
        DateColumn, Dialect, NumberColumn, decode_cell, is_null_word, merge_spellings,
        normalize_cell,
    },
};

/// Text copied from a web page often contains these instead of ordinary spaces.
const NO_BREAK_SPACE: char = '\u{a0}';

/// Each view is computed once per distinct cell, and cached.
#[derive(Debug, Clone)]
pub struct Column {
    name: String,
    cells: Rc<ColumnCells>,
    pub(super) dialect: Rc<Dialect>,
    /// Whether stacking added this column, to name the file or sheet of each row.
    pub(super) is_source_label: bool,
    numbers: OnceCell<NumberColumn>,
    dates: [OnceCell<DateColumn>; 4],
    keys: OnceCell<Keys>,
    name_keys: OnceCell<Keys>,
}

impl Column {
    pub(super) fn new(name: String, cells: Rc<ColumnCells>, dialect: Rc<Dialect>) -> Self {
        let (numbers, dates, keys, name_keys) = Default::default();
        Self { name, cells, dialect, is_source_label: false, numbers, dates, keys, name_keys }
    }

    /// Trimmed, unique in its table, and never empty.
    pub fn get_name(&self) -> &str {
        &self.name
    }

    pub fn is_source_label(&self) -> bool {
        self.is_source_label
    }

    /// Returns the raw text of the cell in `row`.
    pub fn get_cell(&self, row: u32) -> Cow<'_, str> {
        decode_cell(self.cells.get_cell(row))
    }

    pub(super) fn get_row_count(&self) -> usize {
        self.cells.get_row_count()
    }

    /// Returns each row's dictionary code. Every view shares these codes.
    pub fn get_codes(&self) -> &Rc<Vec<u32>> {
        self.cells.get_codes()
    }

    /// The size of the dictionary. In a mostly distinct column, entries may repeat.
    pub fn get_entry_count(&self) -> usize {
        self.cells.get_entries().len()
    }

    /// Returns the trimmed text of entry `code`, or "" for a missing-value token.
    pub fn get_entry(&self, code: u32) -> Cow<'_, str> {
        match self.get_entry_with_null_words(code) {
            text if is_null_word(&text) && self.get_numbers().has_blank_null_words => "".into(),
            text => text,
        }
    }

    /// Like `get_entry`, but a word such as `None` is returned even where it is a blank.
    pub(super) fn get_entry_with_null_words(&self, code: u32) -> Cow<'_, str> {
        match self.get_raw_entry(code) {
            Cow::Borrowed(text) if text.is_ascii() || !text.contains(NO_BREAK_SPACE) => {
                normalize_cell(text).into()
            }
            text => normalize_cell(&text).replace(NO_BREAK_SPACE, " ").into(),
        }
    }

    pub fn get_numbers(&self) -> &NumberColumn {
        self.numbers.get_or_init(|| {
            NumberColumn::from_entries(self.cells.get_entries(), self.get_codes(), &self.dialect)
        })
    }

    pub fn get_dates(&self, order: Option<DateOrder>) -> DateColumn {
        let cache_index = order.map_or(0, |order| 1 + order as usize);
        let parse_dates = || {
            DateColumn::from_entries(
                &self.name,
                self.get_numbers(),
                |code| self.get_entry(code),
                order,
                &self.dialect,
            )
        };
        self.dates[cache_index].get_or_init(parse_dates).clone()
    }

    /// Rows share a key when they hold the same number (`1` and `1.0`) or else the same text.
    pub fn get_keys(&self) -> &Keys {
        self.keys.get_or_init(|| {
            let identities =
                (0..self.get_entry_count() as u32).map(|code| self.compute_identity(code));
            Keys::new(DictionaryColumn::new(identities.collect(), self.get_codes().clone()))
        })
    }

    /// Like `get_keys`, but merges the spellings of one name.
    pub fn get_name_keys(&self) -> &Keys {
        self.name_keys.get_or_init(|| merge_spellings(self))
    }

    pub(super) fn compute_identity(&self, code: u32) -> u64 {
        match self.get_exact_number(code) {
            Some(number) => hash_number(number),
            None => hash_text(&self.get_entry(code)),
        }
    }

    /// Returns `None` for bounds and likely ids: from 1e15, rounding could merge distinct ids, and `12e34` is
    /// more likely a hash than a number.
    pub(super) fn get_exact_number(&self, code: u32) -> Option<f64> {
        let number = self.get_numbers().values.get_values()[code as usize];
        let is_id = |text: &[u8]| {
            let is_exponent = |pair: &[u8]| matches!(pair, [b'e' | b'E', b'0'..=b'9']);
            matches!(text.first(), Some(b'<' | b'>')) || text.windows(2).any(is_exponent)
        };
        (number.abs() < 1e15 && !is_id(self.cells.get_entries().get(code))).then_some(number)
    }

    /// Appends one row to `cells` for each of `codes`. `None` appends a blank.
    pub(super) fn copy_to(
        &self,
        cells: &mut DictionaryBuilder,
        codes: impl Iterator<Item = Option<u32>>,
    ) {
        let blank_index = self.get_entry_count();
        let mut code_map = vec![None; blank_index + 1];
        let copy_entry = |code: Option<u32>| {
            let text = || code.map(|code| self.get_raw_entry(code)).unwrap_or_default();
            *code_map[code.map_or(blank_index, |code| code as usize)]
                .get_or_insert_with(|| cells.intern_cell(text().as_bytes()))
        };
        let copied_codes: Vec<u32> = codes.map(copy_entry).collect();
        cells.extend_codes(copied_codes.into_iter());
    }

    /// Returns a column with a row for each of `codes`. `None` gives a blank.
    pub(super) fn gather_entries(&self, codes: impl Iterator<Item = Option<u32>>) -> Self {
        let mut cells = DictionaryBuilder::default();
        self.copy_to(&mut cells, codes);
        self.with_cells(cells.into())
    }

    /// Returns a column with a copy of each of `rows`. Does not encode this one.
    pub(super) fn copy_rows(&self, rows: &[u32]) -> Self {
        let mut cells = DictionaryEntries::default();
        rows.iter().for_each(|&row| _ = cells.push(self.cells.get_cell(row)));
        self.with_cells(ColumnCells::new_deferred(cells))
    }

    /// Returns a copy in which each entry is replaced where `find_replacement` returns text for its code.
    pub(super) fn replace_entries<'a>(
        &self,
        find_replacement: impl Fn(u32) -> Option<&'a str>,
    ) -> Self {
        let get_bytes = |code| {
            find_replacement(code)
                .map_or(self.cells.get_entries().get(code), str::as_bytes)
                .to_vec()
        };
        let cells: Vec<Vec<u8>> = (0..self.get_entry_count() as u32).map(get_bytes).collect();
        self.with_cells(ColumnCells::new(
            DictionaryEntries::from_cells(&cells).into(),
            self.get_codes().clone(),
        ))
    }

    /// Keeps the dialect, because the source file still decides how these cells are read.
    fn with_cells(&self, cells: ColumnCells) -> Self {
        let column = Self::new(self.name.clone(), cells.into(), self.dialect.clone());
        Self { is_source_label: self.is_source_label, ..column }
    }

    /// Returns `name` without case, spaces or underscores, for matching it with another file's.
    pub(super) fn normalize_name(name: &str) -> String {
        name.to_lowercase().replace([' ', '_'], "")
    }

    pub(super) fn get_normalized_name(&self) -> String {
        Self::normalize_name(&self.name)
    }

    pub(super) fn is_unnamed(&self) -> bool {
        self.name.strip_prefix("column ").is_some_and(|position| position.parse::<u32>().is_ok())
    }

    pub(super) fn set_name(&mut self, name: String) {
        self.name = name;
    }

    pub(super) fn is_blank(&self) -> bool {
        (0..self.get_entry_count() as u32).all(|code| self.get_entry(code).is_empty())
    }

    pub(super) fn get_byte_count(&self) -> usize {
        self.cells.get_entries().get_byte_count()
    }

    fn get_raw_entry(&self, code: u32) -> Cow<'_, str> {
        decode_cell(self.cells.get_entries().get(code))
    }
}
