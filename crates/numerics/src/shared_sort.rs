//! The standard library's stable sort, instantiated once. Each closure passed to `slice::sort_by` adds
//! about 5 kB of wasm, so only hot paths call that directly.

use std::cmp::Ordering;

pub trait SharedSort<T> {
    fn sort_shared_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Calls `get_key` once per item.
    fn sort_shared_by_key<K: Ord>(&mut self, get_key: impl FnMut(&T) -> K);

    fn sort_shared(&mut self)
    where
        T: Ord,
    {
        self.sort_shared_by(T::cmp);
    }
}

impl<T> SharedSort<T> for [T] {
    fn sort_shared_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = list_swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }

    fn sort_shared_by_key<K: Ord>(&mut self, get_key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(get_key).collect();
        let swaps = list_swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }
}

/// Returns the index to swap with each index, in ascending order, to sort `length` items.
#[inline(never)]
fn list_swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for index in 0..length {
        // An item from a lower index has already been swapped away.
        while sources[index] < index {
            sources[index] = sources[sources[index]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn shared_sorts_equal_the_stable_sort(items: Vec<(bool, u8)>) {
            let (mut expected, mut by_key, mut by_comparison) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.1 % 8);
            by_key.sort_shared_by_key(|item| item.1 % 8);
            by_comparison.sort_shared_by(|a, b| (a.1 % 8).cmp(&(b.1 % 8)));
            prop_assert_eq!((&by_key, &by_comparison), (&expected, &expected));
        }
    }
}
