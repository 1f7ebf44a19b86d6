//! Threads that encode columns while the caller splits the next batch. Each column stays on one thread and
//! gets its updates in order, so the result is independent of the thread count.

use std::{
    sync::{Arc, mpsc},
    thread,
};

use forecheck_numerics::column::dictionary::DictionaryBuilder;

use super::column_writer::ColumnUpdate;

/// A file with fewer batches is read before threads would pay.
const MIN_UPDATE_COUNT: usize = 32;
/// The thread that splits the text cannot keep more busy.
const MAX_THREAD_COUNT: usize = 4;
const MAX_QUEUED_UPDATE_COUNT: usize = 16;

type IndexedColumn = (usize, DictionaryBuilder);
type Worker =
    (mpsc::SyncSender<Arc<ColumnUpdate<'static>>>, thread::JoinHandle<Vec<IndexedColumn>>);

#[derive(Default)]
pub struct ColumnThreads {
    update_count: usize,
    workers: Vec<Worker>,
}

impl ColumnThreads {
    /// Passes `update` to the running threads. Once the file proves large, moves `columns` to new ones.
    pub fn forward_update(&mut self, update: ColumnUpdate, columns: &mut Vec<DictionaryBuilder>) {
        self.update_count += 1;
        if !self.workers.is_empty() {
            let update = Arc::new(to_owned_update(update));
            // A send fails only after a panic, which `join_threads` reports.
            self.workers.iter().for_each(|(sender, _)| _ = sender.send(update.clone()));
        } else if self.update_count == MIN_UPDATE_COUNT
            && let Ok(core_count @ 2..) = thread::available_parallelism().map(usize::from)
        {
            self.start_threads(std::mem::take(columns), core_count.min(MAX_THREAD_COUNT));
        }
    }

    fn start_threads(&mut self, columns: Vec<DictionaryBuilder>, thread_count: usize) {
        let mut shares: Vec<Vec<IndexedColumn>> = (0..thread_count).map(|_| Vec::new()).collect();
        for column in columns.into_iter().enumerate() {
            shares[column.0 % thread_count].push(column);
        }
        self.workers = shares.into_iter().map(spawn_worker).collect();
    }

    /// Returns the threads' columns, in their original order.
    pub fn join_threads(&mut self) -> impl Iterator<Item = DictionaryBuilder> + use<> {
        let mut columns = Vec::new();
        for (sender, handle) in self.workers.drain(..) {
            drop(sender);
            columns.extend(handle.join().expect("encoding a column does not panic"));
        }
        columns.sort_by_key(|&(index, _)| index);
        columns.into_iter().map(|(_, column)| column)
    }
}

fn spawn_worker(mut columns: Vec<IndexedColumn>) -> Worker {
    let (sender, receiver) = mpsc::sync_channel::<Arc<ColumnUpdate>>(MAX_QUEUED_UPDATE_COUNT);
    let apply_updates = move || {
        for update in receiver {
            columns.iter_mut().for_each(|(index, column)| update.apply_to_column(*index, column));
        }
        columns
    };
    (sender, thread::spawn(apply_updates))
}

fn to_owned_update(update: ColumnUpdate) -> ColumnUpdate<'static> {
    match update {
        ColumnUpdate::AppendRows { text, cells, row_starts } => ColumnUpdate::AppendRows {
            text: text.into_owned().into(),
            cells: cells.into_owned().into(),
            row_starts: row_starts.into_owned().into(),
        },
        ColumnUpdate::Reserve(row_count) => ColumnUpdate::Reserve(row_count),
        ColumnUpdate::EncodeDeferred => ColumnUpdate::EncodeDeferred,
    }
}

#[cfg(test)]
mod tests {
    use forecheck_cells::CellSpan;
    use proptest::prelude::*;

    use super::*;

    const COLUMN_COUNT: usize = 5;

    proptest! {
        #[test]
        fn any_thread_count_gives_the_columns_of_one_thread(
            rows in prop::collection::vec("[abc]{5}", 0..50),
            thread_count in 1..8usize,
        ) {
            let create_columns = || Vec::from_iter((0..COLUMN_COUNT).map(|_| DictionaryBuilder::default()));
            let (mut expected, mut threads) = (create_columns(), ColumnThreads::default());
            threads.start_threads(create_columns(), thread_count);
            for row in &rows {
                let cells = (0..COLUMN_COUNT).map(|index| CellSpan::new(index..index + 1)).collect();
                let update = ColumnUpdate::AppendRows { text: row.as_bytes().into(), cells, row_starts: vec![0].into() };
                expected.iter_mut().enumerate().for_each(|(index, column)| update.apply_to_column(index, column));
                threads.forward_update(update, &mut Vec::new());
            }
            let to_parts = |column: DictionaryBuilder| format!("{:?}", column.into_parts());
            prop_assert_eq!(Vec::from_iter(threads.join_threads().map(to_parts)), Vec::from_iter(expected.into_iter().map(to_parts)));
        }
    }
}
