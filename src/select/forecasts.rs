//! The scored rows, resolved once so that later stages only use them.

use std::rc::Rc;

use forecheck_numerics::column::{DictionaryColumn, Keys};
use forecheck_schema::{error::Result, note::Note, report::ExcludedRows, spec::Spec};
use forecheck_table::{
    Table,
    formula::{Formula, FormulaValues, TableView},
};

use super::{Categories, KeyNames, Standing, rows::WorkingRows};

/// Every column here has one entry per scored row, and there is at least one such row.
#[derive(Debug, Clone)]
pub struct Forecasts {
    /// The resolved spec, with inferred values and defaults filled in.
    pub spec: Spec,
    pub source: RowSource,
    /// 0, 1, or 0.5 for a tie.
    pub outcome: DictionaryColumn<f64>,
    /// Never empty, and each has at least one row.
    pub forecasters: Vec<Forecaster>,
    pub time: Option<ForecastTimes>,
    /// `None` if each row is its own question. A row with a blank key is a question of its own.
    pub questions: Option<Keys>,
    /// The resampling units, under the same rule for blanks.
    pub clusters: Option<Keys>,
    /// Which side of its event each row is.
    pub side: Option<Keys>,
    pub side_names: KeyNames,
    /// Each row's forecaster, in a long-format table.
    pub forecaster_keys: Option<Keys>,
    /// Positive and finite; includes the effect of `equal_clusters` and of `weighting`.
    pub weight: Option<DictionaryColumn<f64>>,
    /// Each row's reference forecast, or `None` for the sample's own base rate.
    pub reference: Option<DictionaryColumn<f64>>,
    /// Whether every side of each event is scored, which forces the outcomes to sum to the forecasts.
    pub has_all_sides: bool,
    /// Set if questions have three or more categories.
    pub categories: Option<Rc<Categories>>,
    /// How many of the last `forecasters` are a consensus of the others: one per forecast column of a long table.
    pub consensus_count: usize,
    /// Whether how long a question stayed open depends on its outcome. Tested only under `weighting: duration`,
    /// `horizon`, `keep: last` and `equal_clusters`.
    pub is_duration_outcome_dependent: bool,
    /// The rows before `horizon` and `keep` were applied. See `select_all_forecasts`.
    pub(super) unreduced_rows: Option<Rc<WorkingRows>>,
    pub rows_read: usize,
    /// Rows of the table. With categories side by side, each of those gives several scored rows.
    pub rows_scored: usize,
    pub excluded_rows: Vec<ExcludedRows>,
    pub notes: Vec<Note>,
}

impl Forecasts {
    /// Returns the name of each id of `side`.
    pub fn list_side_names(&self) -> Result<Vec<String>> {
        self.side
            .as_ref()
            .map_or(Ok(Vec::new()), |side| self.side_names.list_names(&self.source.frame, side))
    }

    pub fn is_consensus(&self, forecaster_index: usize) -> bool {
        forecaster_index + self.consensus_count >= self.forecasters.len()
    }

    /// Returns the standing intervals under `weighting: duration`, where each is finite and not empty.
    pub fn get_duration_standing(&self) -> Option<&Standing> {
        self.time.as_ref()?.standing.as_ref().filter(|_| self.spec.is_weighted_by_duration())
    }

    pub fn count_questions(&self) -> usize {
        self.questions.as_ref().map_or(self.outcome.len(), Keys::count_used_ids)
    }
}

/// Maps the scored rows to the source table.
#[derive(Debug, Clone)]
pub struct RowSource {
    pub(super) frame: TableView,
    /// The spec's `question`, or else its `cluster`.
    pub(super) question: Vec<String>,
}

impl RowSource {
    pub fn get_frame(&self) -> &TableView {
        &self.frame
    }

    pub fn get_table(&self) -> &Rc<Table> {
        self.frame.get_table()
    }

    /// The line of the file that a scored row begins on.
    pub fn get_line_number(&self, row: u32) -> u32 {
        self.frame.get_line_number(row)
    }

    pub fn get_table_row(&self, row: u32) -> u32 {
        self.frame.to_table_row(row)
    }

    /// Evaluates a column or a formula on the scored rows. `key` is the spec key that errors refer to.
    pub fn evaluate_formula(&self, key: &str, text: &str) -> Result<FormulaValues> {
        Formula::new(&self.frame, key, text)?.evaluate_values()
    }

    /// The cells that name a scored row's question, or its line if there are none.
    pub fn format_question_label(&self, row: u32) -> String {
        let get_cell = |text: &String| match self.get_table().get_column(text) {
            Some(column) => Some(self.frame.get_entry(column, row)).filter(|cell| !cell.is_empty()),
            None => Formula::new(&self.frame.select_rows(&[row]), "question", text)
                .ok()?
                .evaluate_values()
                .ok()?
                .format_label(0),
        };
        let cells: Vec<String> = self.question.iter().filter_map(get_cell).collect();
        if cells.is_empty() {
            format!("line {}", self.get_line_number(row))
        } else {
            cells.join(LABEL_SEPARATOR)
        }
    }
}

pub(super) const LABEL_SEPARATOR: &str = " · ";

#[derive(Debug, Clone)]
pub struct Forecaster {
    pub name: String,
    /// From 0 to 1 (any finite number, for a score) on this forecaster's rows.
    pub forecast: DictionaryColumn<f64>,
    /// This forecaster's scored rows, ascending, or `None` when it has all of them.
    pub rows: Option<Vec<u32>>,
}

#[derive(Debug, Clone)]
pub struct ForecastTimes {
    /// When each forecast was issued; NaN where the table has no value.
    pub issued_at: DictionaryColumn<f64>,
    /// When its outcome became known, from `known_at` or `lag`.
    pub known_at: Option<DictionaryColumn<f64>>,
    /// The `closes_at` column as the table has it.
    pub closes_at: Option<DictionaryColumn<f64>>,
    /// Set under `weighting: duration`, `horizon` and `consensus`.
    pub standing: Option<Standing>,
    /// When its cluster's last forecast was made, scored or not. Set only where it is needed.
    pub last_issued_at: Option<DictionaryColumn<f64>>,
    /// Whether the numbers are days since 1970, with the time of day as their fraction.
    pub is_calendar: bool,
}

/// The rows on which two forecasters can be compared: `first[i]` is matched with `second[i]`.
#[derive(Debug, Clone)]
pub enum MatchedRows {
    AllRows,
    Rows { first: Vec<u32>, second: Vec<u32> },
}
