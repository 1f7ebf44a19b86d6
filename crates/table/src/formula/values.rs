//! The result of a formula, with the labels and ordering that a breakdown needs.

use std::{cmp::Ordering, rc::Rc};

use forecheck_numerics::column::{DictionaryColumn, Keys, hash_text};
use forecheck_schema::calendar;

/// One value per row. NaN and empty text are missing.
#[derive(Debug, Clone)]
pub enum FormulaValues {
    Numbers(DictionaryColumn<f64>),
    /// Days since 1970.
    Dates(DictionaryColumn<f64>),
    /// 1 or 0.
    Boolean(DictionaryColumn<f64>),
    Text(DictionaryColumn<Rc<str>>),
    /// Each index is the number of edges at or below the row's value, so an interval includes its lower edge.
    Intervals {
        edges: IntervalEdges,
        interval_indices: DictionaryColumn<f64>,
    },
}

/// The edges passed to `cut`: at least one, ascending.
#[derive(Debug, Clone)]
pub struct IntervalEdges {
    pub(super) edges: Vec<f64>,
    pub(super) are_dates: bool,
}

impl IntervalEdges {
    fn format_interval(&self, interval_index: usize) -> String {
        let (below_word, above_word) =
            if self.are_dates { ("before", "later") } else { ("under", "more") };
        let format_edge = |&edge: &f64| {
            if self.are_dates { calendar::format_date(edge) } else { edge.to_string() }
        };
        match self.edges.split_at(interval_index) {
            ([.., from], [to, ..]) => {
                format!("{} to {below_word} {}", format_edge(from), format_edge(to))
            }
            ([.., from], []) => format!("{} or {above_word}", format_edge(from)),
            (_, above) => format!("{below_word} {}", format_edge(&above[0])),
        }
    }
}

impl FormulaValues {
    /// Missing values have the identity `Keys::MISSING`.
    pub fn to_keys(&self) -> Keys {
        match self.as_numbers_or_text() {
            Ok(numbers) => Keys::from_numbers(numbers),
            Err(text) => Keys::new(text.map(|text| hash_text(text))),
        }
    }

    /// `None` where the value is missing.
    pub fn format_label(&self, row: u32) -> Option<String> {
        let value = match self.as_numbers_or_text() {
            Ok(numbers) => Some(numbers.get(row as usize)).filter(|value| !value.is_nan())?,
            Err(text) => {
                return Some(get_text(text, row).to_owned()).filter(|label| !label.is_empty());
            }
        };
        Some(match self {
            Self::Dates(_) => calendar::format_date(value),
            Self::Boolean(_) => (value == 1.0).to_string(),
            Self::Intervals { edges, .. } => edges.format_interval(value as usize),
            _ => (value + 0.0).to_string(),
        })
    }

    /// Compares rows `a` and `b` in natural order. Text is alphabetical, with `Q2` before `Q10`.
    pub fn compare_rows(&self, a: u32, b: u32) -> Ordering {
        match self.as_numbers_or_text() {
            Ok(numbers) => numbers.get(a as usize).total_cmp(&numbers.get(b as usize)),
            Err(text) => make_natural_sort_key(get_text(text, a))
                .cmp(&make_natural_sort_key(get_text(text, b))),
        }
    }

    /// Returns the numeric representation, or the text as `Err`.
    fn as_numbers_or_text(&self) -> Result<&DictionaryColumn<f64>, &DictionaryColumn<Rc<str>>> {
        match self {
            Self::Numbers(values) | Self::Dates(values) | Self::Boolean(values) => Ok(values),
            Self::Intervals { interval_indices, .. } => Ok(interval_indices),
            Self::Text(text) => Err(text),
        }
    }
}

fn get_text(text: &DictionaryColumn<Rc<str>>, row: u32) -> &str {
    &text.get_values()[text.get_codes()[row as usize] as usize]
}

/// Returns a sort key in which runs of digits compare numerically.
pub fn make_natural_sort_key(text: &str) -> (Vec<(usize, Vec<u8>)>, &str) {
    let lower = text.to_lowercase();
    let runs = lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let length = |run: &[u8]| if run[0].is_ascii_digit() { run.len() } else { usize::MAX };
    (runs.map(|run| (length(run), run.to_vec())).collect(), text)
}
