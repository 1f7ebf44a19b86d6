//! Integer keys that sort in the order of the values that they encode.

use crate::batches::collect_in_batches;
pub use crate::radix_sort::sort_by_bits;

/// Returns `(key, index)` for each index below `length`, sorted.
#[inline(never)]
pub fn sort_indices_by_bits(length: usize, get_key: &dyn Fn(usize) -> u64) -> Vec<(u64, u32)> {
    let mut pairs = collect_in_batches(length, |index| (get_key(index), index as u32));
    sort_by_bits(&mut pairs);
    pairs
}

/// Returns `items` sorted by an integer key. Ties keep their order.
pub fn collect_sorted_by_bits<T: Copy>(items: &[T], get_key: impl Fn(&T) -> u64) -> Vec<T> {
    let order = sort_indices_by_bits(items.len(), &|index| get_key(&items[index]));
    collect_in_batches(items.len(), |rank| items[order[rank].1 as usize])
}

/// The standard sort, instantiated once.
#[inline(never)]
pub fn sort_integers(integers: &mut [u32]) {
    integers.sort_unstable();
}

/// Returns the number that has index `rank` once sorted, and the higher ones in any order.
#[inline(never)]
pub fn select_nth_number(numbers: &mut [f64], rank: usize) -> (f64, &[f64]) {
    let (_, number, higher) = numbers.select_nth_unstable_by(rank, f64::total_cmp);
    (*number, higher)
}

/// Maps `number` to an integer with the same sort order. −0 is treated as 0.
#[inline]
pub fn to_ordered_bits(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// Packs two integers into a key that sorts by `first`, then by `second`.
#[inline]
pub fn pack_u32_pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

pub(crate) fn from_ordered_bits(bits: u64) -> f64 {
    f64::from_bits(bits ^ ((!bits as i64 >> 63) as u64 | 1 << 63))
}

/// Returns the distinct `numbers`, ascending, without NaN.
pub fn collect_sorted_distinct(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let numbers = numbers.filter(|number| !number.is_nan());
    let mut pairs: Vec<_> = numbers.map(|number| (to_ordered_bits(number), 0)).collect();
    sort_by_bits(&mut pairs);
    pairs.dedup();
    pairs.into_iter().map(|(bits, _)| from_ordered_bits(bits)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collect_sorted_distinct_drops_nan_and_negative_zero() {
        let numbers = [2.5, -0.0, f64::NAN, -7.0, 0.0, 2.5, f64::INFINITY];
        assert_eq!(collect_sorted_distinct(numbers.into_iter()), [-7.0, 0.0, 2.5, f64::INFINITY]);
    }
}
