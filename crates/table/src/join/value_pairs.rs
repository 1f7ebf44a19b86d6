//! Values that the user declared equal, such as `LA` and `LAR`.

use hashbrown::{HashMap, HashSet};

use super::key::KeyColumnPair;
use crate::Column;

#[derive(Clone)]
pub struct ValuePairs {
    pairs: Vec<String>,
    /// Maps each paired value, in lowercase, to the one spelling of all the values that are paired with it.
    spellings: HashMap<String, String>,
}

impl ValuePairs {
    /// Each of `pairs` is `left=right`, split at the first `=`. The first file's spelling is kept.
    pub fn parse(pairs: &[String]) -> Self {
        let mut spellings = HashMap::<String, String>::new();
        for (left, right) in pairs.iter().filter_map(|pair| pair.split_once('=')) {
            let [kept, replaced] = [left.trim(), right.trim()].map(|value| {
                spellings.entry(value.to_lowercase()).or_insert_with(|| value.to_owned()).clone()
            });
            spellings
                .values_mut()
                .filter(|spelling| **spelling == replaced)
                .for_each(|spelling| spelling.clone_from(&kept));
        }
        Self { pairs: pairs.to_vec(), spellings }
    }

    /// Returns the `join_pair` that this was parsed from.
    pub fn get_pairs(&self) -> &[String] {
        &self.pairs
    }

    /// Returns `column` with its paired values in one spelling, or `None` if that changes nothing.
    pub fn respell_column(&self, column: &Column) -> Option<Column> {
        (!self.spellings.is_empty()).then_some(())?;
        let find_spelling = |code: u32| {
            let entry = column.get_entry(code);
            self.spellings
                .get(&entry.to_lowercase())
                .filter(|spelling| **spelling != entry)
                .map(String::as_str)
        };
        (0..column.get_entry_count() as u32).find_map(find_spelling)?;
        Some(column.replace_entries(find_spelling))
    }

    /// Respells the columns that mostly hold the key's text values, so that `team == winner` still holds.
    pub fn respell_related_columns(&self, columns: &mut [Column], key: &[&KeyColumnPair]) {
        if self.spellings.is_empty() {
            return;
        }
        let key_columns = key.iter().flat_map(|pair| &pair.columns);
        let key_values: HashSet<String> =
            key_columns.flat_map(|column| iter_text_values(column)).collect();
        for column in columns {
            let Some(respelled) = self.respell_column(column) else { continue };
            let key_value_count =
                iter_text_values(&respelled).filter(|value| key_values.contains(value)).count();
            let filled_count = (0..column.get_entry_count() as u32)
                .filter(|&code| !column.get_entry(code).is_empty())
                .count();
            if key_value_count * 2 > filled_count {
                *column = respelled;
            }
        }
    }
}

fn iter_text_values(column: &Column) -> impl Iterator<Item = String> {
    column.get_numbers().unreadable.iter().map(|&code| column.get_entry(code).to_lowercase())
}
