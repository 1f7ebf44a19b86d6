//! The text of one column, which may be dictionary-encoded on first use.

use std::{cell::OnceCell, rc::Rc};

use forecheck_numerics::column::dictionary::{DictionaryBuilder, DictionaryEntries};

type Dictionary = (Rc<DictionaryEntries>, Rc<Vec<u32>>);

#[derive(Debug)]
pub struct ColumnCells {
    /// One entry per row, if encoding was deferred.
    rows: Option<DictionaryEntries>,
    dictionary: OnceCell<Dictionary>,
}

impl From<DictionaryBuilder> for ColumnCells {
    fn from(builder: DictionaryBuilder) -> Self {
        let (entries, codes) = builder.into_parts();
        Self::new(entries.into(), codes.into())
    }
}

impl ColumnCells {
    pub fn new(entries: Rc<DictionaryEntries>, codes: Rc<Vec<u32>>) -> Self {
        Self { rows: None, dictionary: (entries, codes).into() }
    }

    pub fn new_deferred(rows: DictionaryEntries) -> Self {
        Self { rows: Some(rows), dictionary: OnceCell::new() }
    }

    pub fn get_row_count(&self) -> usize {
        self.rows.as_ref().map_or_else(|| self.get_codes().len(), DictionaryEntries::len)
    }

    /// Does not encode the column.
    pub fn get_cell(&self, row: u32) -> &[u8] {
        match &self.rows {
            Some(rows) => rows.get(row),
            None => self.get_entries().get(self.get_codes()[row as usize]),
        }
    }

    /// Every cell at least once. Does not encode the column.
    pub fn get_stored_entries(&self) -> &DictionaryEntries {
        self.rows.as_ref().unwrap_or_else(|| self.get_entries())
    }

    pub fn get_entries(&self) -> &DictionaryEntries {
        &self.get_dictionary().0
    }

    pub fn get_codes(&self) -> &Rc<Vec<u32>> {
        &self.get_dictionary().1
    }

    fn get_dictionary(&self) -> &Dictionary {
        self.dictionary.get_or_init(|| {
            let rows = self.rows.as_ref().expect("a column without a dictionary has its rows");
            let (entries, codes) = DictionaryBuilder::from_rows(rows).into_parts();
            (entries.into(), codes.into())
        })
    }
}
