//! The names of the ids of a key, such as a side or a forecaster.

use std::rc::Rc;

use forecheck_numerics::column::Keys;
use forecheck_schema::Result;
use forecheck_table::formula::{Formula, TableView};

#[derive(Debug, Clone)]
pub enum KeyNames {
    /// The column or formula that the key was read from.
    Formula(String),
    /// One name per id, for categories that stand side by side.
    Listed(Rc<[String]>),
}

impl KeyNames {
    /// Returns the name of each id of `keys`: its commonest spelling, or "" if it has no row.
    pub fn list_names(&self, view: &TableView, keys: &Keys) -> Result<Vec<String>> {
        let formula = match self {
            Self::Listed(names) => return Ok(names.to_vec()),
            Self::Formula(text) => Formula::new(view, "side", text)?,
        };
        let values = formula.evaluate_values()?;
        let spellings =
            formula.as_column().map_or_else(|| keys.clone(), |column| view.get_keys(column));
        let mut row_counts = spellings.count_rows_per_id();
        let mut names = vec![(0, String::new()); keys.get_id_count()];
        for ((&id, &spelling), row) in
            keys.get_ids().iter().zip(spellings.get_ids().iter()).zip(0..)
        {
            let row_count = std::mem::take(&mut row_counts[spelling as usize]);
            if row_count > 0 {
                let name = match formula.as_column() {
                    Some(column) => view.get_entry(column, row),
                    None => values.format_label(row).unwrap_or_default(),
                };
                let best = &mut names[id as usize];
                if (row_count, &best.1) > (best.0, &name) {
                    *best = (row_count, name);
                }
            }
        }
        Ok(names.into_iter().map(|(_, name)| name).collect())
    }
}
