//! Applies each batch of rows to every column: on the caller's thread or, for a large file, on several.

use std::borrow::Cow;

use forecheck_cells::CellSpan;
use forecheck_numerics::column::dictionary::DictionaryBuilder;

#[cfg(not(target_family = "wasm"))]
use super::column_threads::ColumnThreads;

pub enum ColumnUpdate<'a> {
    /// `row_starts` holds the index in `cells` of each row's first cell.
    AppendRows {
        text: Cow<'a, [u8]>,
        cells: Cow<'a, [CellSpan]>,
        row_starts: Cow<'a, [u32]>,
    },
    /// The total row count.
    Reserve(usize),
    EncodeDeferred,
}

impl ColumnUpdate<'_> {
    pub fn apply_to_column(&self, index: usize, column: &mut DictionaryBuilder) {
        match self {
            Self::AppendRows { text, cells, row_starts } => {
                column.extend(text, cells.get(index..).unwrap_or_default(), row_starts)
            }
            Self::Reserve(row_count) => column.reserve(*row_count),
            Self::EncodeDeferred => column.encode_deferred(),
        }
    }
}

pub struct ColumnWriter {
    /// Empty while `threads` owns them.
    columns: Vec<DictionaryBuilder>,
    #[cfg(not(target_family = "wasm"))]
    threads: ColumnThreads,
}

impl ColumnWriter {
    pub fn new(columns: Vec<DictionaryBuilder>) -> Self {
        Self {
            columns,
            #[cfg(not(target_family = "wasm"))]
            threads: ColumnThreads::default(),
        }
    }

    pub fn apply_update(&mut self, update: ColumnUpdate) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            update.apply_to_column(index, column);
        }
        #[cfg(not(target_family = "wasm"))]
        self.threads.forward_update(update, &mut self.columns);
    }

    /// Waits for every update.
    pub fn take_columns(&mut self) -> Vec<DictionaryBuilder> {
        #[cfg(not(target_family = "wasm"))]
        self.columns.extend(self.threads.join_threads());
        std::mem::take(&mut self.columns)
    }
}
