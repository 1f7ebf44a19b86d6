//! The distinct values of one `by`, named and in their natural order.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    calendar,
    error::Result,
    report::{Level, LevelOrder},
};
use forecheck_table::{
    Column,
    formula::{FormulaValues, make_natural_sort_key},
};

use super::group_limit;
use crate::select::RowSource;

/// The level index of a row that has no value.
pub const MISSING_LEVEL_INDEX: u32 = u32::MAX;

pub struct Levels {
    pub order: LevelOrder,
    pub levels: Vec<Level>,
    /// Each row's index into `levels`.
    pub level_indices: DictionaryColumn<u32>,
}

/// A distinct value, labeled from the first row that has it.
struct DistinctValue {
    id: usize,
    name: String,
    /// NaN for non-numeric text.
    number: f64,
}

impl Levels {
    /// The values of `by[which]`.
    pub fn new(source: &RowSource, by: &[String], by_index: usize) -> Result<Self> {
        let values = source.evaluate_formula("by", &by[by_index])?;
        let column = source.get_table().get_column(by[by_index].trim());
        // Reading a column as numbers would lose an `OT` among quarters, and merge long ids.
        let text_column = column.filter(|column| !is_lossless(&values, column));
        let keys = text_column
            .map_or_else(|| values.to_keys(), |column| source.get_frame().get_keys(column));

        let first_occurrences = find_first_rows(&keys);
        if first_occurrences.len() > group_limit::MAX_GROUP_COUNT {
            return Err(group_limit::make_too_many_groups_error(
                first_occurrences.len(),
                source,
                by,
                by_index,
            ));
        }
        let build_value = |(id, row): (usize, u32)| {
            let number = as_numbers(&values).map_or(f64::NAN, |numbers| numbers.get(row as usize));
            let source_text = text_column.filter(|_| number.is_nan() || is_long_id(number));
            let source_text = source_text.map(|column| source.get_frame().get_entry(column, row));
            DistinctValue {
                id,
                name: source_text.or_else(|| values.format_label(row)).unwrap_or_default(),
                number,
            }
        };
        let mut distinct_values: Vec<DistinctValue> =
            first_occurrences.into_iter().map(build_value).collect();
        distinct_values.sort_shared_by(|a, b| {
            let by_number = a.number.partial_cmp(&b.number);
            let by_number = by_number.unwrap_or(a.number.is_nan().cmp(&b.number.is_nan()));
            by_number
                .then_with(|| make_natural_sort_key(&a.name).cmp(&make_natural_sort_key(&b.name)))
        });

        let order = infer_order(&values, &distinct_values);
        if order == LevelOrder::Steps && matches!(values, FormulaValues::Text(_)) {
            distinct_values.sort_shared_by_key(|value| {
                !value.name.contains(|character: char| character.is_ascii_digit())
            });
        }
        let mut index_by_id = vec![MISSING_LEVEL_INDEX; keys.get_id_count()];
        distinct_values.iter().zip(0..).for_each(|(value, index)| index_by_id[value.id] = index);
        let are_months =
            column.is_none() && order == LevelOrder::Dates && distinct_values.iter().all(is_month);
        let build_level =
            |(rank, DistinctValue { mut name, number, .. }): (usize, DistinctValue)| {
                name.truncate(name.len() - if are_months { "-01".len() } else { 0 });
                let is_on_scale = matches!(order, LevelOrder::Numbers | LevelOrder::Dates);
                Level { name, at: if is_on_scale { number } else { rank as f64 } }
            };
        let levels = distinct_values.into_iter().enumerate().map(build_level).collect();
        Ok(Self {
            order,
            levels,
            level_indices: DictionaryColumn::new(index_by_id, keys.get_ids().clone()),
        })
    }
}

pub fn as_numbers(values: &FormulaValues) -> Option<&DictionaryColumn<f64>> {
    match values {
        FormulaValues::Numbers(numbers)
        | FormulaValues::Dates(numbers)
        | FormulaValues::Boolean(numbers) => Some(numbers),
        FormulaValues::Intervals { interval_indices, .. } => Some(interval_indices),
        FormulaValues::Text(_) => None,
    }
}

/// Whether `values` distinguishes all the distinct cells of `column`.
fn is_lossless(values: &FormulaValues, column: &Column) -> bool {
    let FormulaValues::Numbers(numbers) = values else { return true };
    column.get_numbers().unreadable.is_empty()
        && !numbers.get_values().iter().copied().any(is_long_id)
}

fn is_long_id(number: f64) -> bool {
    number.abs() >= 1e15
}

fn is_month(value: &DistinctValue) -> bool {
    value.number.fract() == 0.0 && matches!(calendar::to_parts(value.number), Some((_, _, 1)))
}

fn infer_order(values: &FormulaValues, distinct_values: &[DistinctValue]) -> LevelOrder {
    match values {
        FormulaValues::Text(_) if are_numbered_steps(distinct_values) => LevelOrder::Steps,
        FormulaValues::Text(_) | FormulaValues::Boolean(_) => LevelOrder::Names,
        FormulaValues::Intervals { .. } => LevelOrder::Steps,
        _ if distinct_values.iter().any(|value| is_long_id(value.number)) => LevelOrder::Names,
        _ if distinct_values.iter().any(|value| value.number.is_nan()) => LevelOrder::Steps,
        FormulaValues::Numbers(_) => LevelOrder::Numbers,
        FormulaValues::Dates(_) => LevelOrder::Dates,
    }
}

/// Whether the names are one word for a step and a number, as `Q1` to `Q4` or `Week 1` to `Week 17` are.
/// A last name without a number, such as `OT`, is allowed.
fn are_numbered_steps(distinct_values: &[DistinctValue]) -> bool {
    const STEP_WORDS: &str = "q quarter h half p period inning set w wk week r round d day m month y year \
        t step stage lead lag horizon season fy st nd rd th";
    let is_step = |value: &&DistinctValue| {
        let mut words = value
            .name
            .split(|character: char| !character.is_alphabetic())
            .filter(|word| !word.is_empty());
        value.name.contains(|character: char| character.is_ascii_digit())
            && words.all(|word| {
                STEP_WORDS.split(' ').any(|step_word| step_word.eq_ignore_ascii_case(word))
            })
    };
    let step_count = distinct_values.iter().filter(is_step).count();
    step_count >= 3 && step_count + 1 >= distinct_values.len()
}

/// Returns each non-missing key id that occurs, with the first row that has it.
fn find_first_rows(keys: &Keys) -> Vec<(usize, u32)> {
    let mut first_occurrences = vec![MISSING_LEVEL_INDEX; keys.get_id_count()];
    keys.get_ids()
        .iter()
        .enumerate()
        .rev()
        .for_each(|(row, &id)| first_occurrences[id as usize] = row as u32);
    let has_value =
        |&(id, row): &_| row != MISSING_LEVEL_INDEX && keys.get_identities()[id] != Keys::MISSING;
    first_occurrences
        .into_iter()
        .enumerate()
        .filter(|first: &(usize, u32)| has_value(first))
        .collect()
}
