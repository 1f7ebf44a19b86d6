//! Single-entry cache keyed by `Spec`. A different key evicts the entry.

use std::cell::RefCell;

use crate::{Result, Spec};

#[derive(Debug)]
pub struct SingleEntryCache<T>(RefCell<Option<(Spec, T)>>);

impl<T> Default for SingleEntryCache<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T: Clone> SingleEntryCache<T> {
    /// `key` must contain every setting that `compute` depends on. Errors are not cached.
    pub fn get_or_compute(&self, key: &Spec, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        // Drop a stale entry before computing, so that two values are never in memory at once.
        let cached_entry = self.0.take().filter(|(cached_key, _)| cached_key == key);
        let value = cached_entry.map_or_else(compute, |(_, value)| Ok(value))?;
        self.0.replace(Some((key.clone(), value.clone())));
        Ok(value)
    }
}
