//! Finds the columns that could identify events, alone or in combination.

use forecheck_numerics::{
    column::{Keys, find_matching_codes, mix_hash},
    shared_sort::SharedSort,
};
use forecheck_table::{
    Column,
    formula::{TableView, ValueKind},
};

use super::{
    names::{
        ColumnName, EVENT_KEYWORDS, FORECAST_KEYWORDS, ID_KEYWORDS, Keywords, OUTCOME_KEYWORDS,
        YEAR_KEYWORDS,
    },
    row_counts::has_row_where,
    scores::has_score_lines,
};

/// Name keywords of values that are known only after the event, and so may leak the outcome.
const POST_OUTCOME_KEYWORDS: Keywords = "score* margin goals points pts final status hit correct brier error \
    payout profit pnl return amount total sum";
const PERIOD_KEYWORDS: Keywords = "week wk round month day date quarter district seat station site";
const MAX_COMBINABLE_COLUMN_COUNT: usize = 10;

pub struct KeyColumn<'a> {
    pub column: &'a Column,
    pub name: ColumnName,
    pub kind: ValueKind,
    pub keys: Keys,
}

impl KeyColumn<'_> {
    pub fn has_event_name(&self) -> bool {
        self.kind != ValueKind::Date
            && self.name.has_keyword(EVENT_KEYWORDS)
            && !self.name.has_keyword("type category by")
    }

    pub fn has_year_name(&self) -> bool {
        self.name.has_keyword(YEAR_KEYWORDS)
    }

    pub fn is_id(&self) -> bool {
        self.name.has_keyword(ID_KEYWORDS) || self.has_event_name()
    }

    /// Whether it can be part of a multi-column key. Integers without an id name are usually measurements.
    pub fn is_combinable(&self) -> bool {
        // A predicted and a true class together only restate whether the prediction was correct.
        (self.kind != ValueKind::Number
            && !self.name.has_only_keywords("pred prediction predicted class label"))
            || self.is_id()
            || self.has_year_name()
            || self.name.has_keyword(PERIOD_KEYWORDS)
    }
}

/// Returns the text, date and integer columns that are not in `assigned_columns`. Ids come first.
pub fn find_key_columns<'a>(view: &'a TableView, assigned_columns: &[&str]) -> Vec<KeyColumn<'a>> {
    let to_key_column = |column: &'a Column| {
        let (name, kind) = (ColumnName::new(column.get_name()), view.infer_column_kind(column));
        let is_result = kind != ValueKind::Date
            && (!name.has_keyword(ID_KEYWORDS) || name.has_keyword("true truth actual label gt"))
            && (name.has_keyword(POST_OUTCOME_KEYWORDS)
                || name.strip_keywords("target").has_keyword(OUTCOME_KEYWORDS)
                || has_score_lines(column));
        let is_measurement = kind == ValueKind::Number
            && !name.has_keyword(ID_KEYWORDS)
            && (name.has_keyword(FORECAST_KEYWORDS) && !name.has_keyword("forecaster predictor")
                || has_row_where(&view.get_numbers(column), |value| value.fract().abs() > 0.0));
        let is_key = !is_result && !is_measurement && column.get_keys().get_id_count() > 1;
        is_key.then(|| KeyColumn { column, name, kind, keys: view.get_name_keys(column) })
    };
    let columns = view
        .list_candidate_columns()
        .into_iter()
        .filter(|column| !assigned_columns.contains(&column.get_name()));
    let mut key_columns: Vec<KeyColumn> = columns.filter_map(to_key_column).collect();
    key_columns.sort_shared_by_key(|candidate| {
        (!candidate.has_event_name(), !candidate.is_id(), !candidate.is_combinable())
    });
    key_columns
}

/// Returns the column that is named as the question's id or title, preferring an id.
pub fn find_named_question_column(view: &TableView) -> Option<&Column> {
    let get_rank = |column: &Column| {
        let name = ColumnName::new(column.get_name());
        let is_question = name
            .strip_keywords(ID_KEYWORDS)
            .strip_keywords("name text")
            .has_only_keywords(EVENT_KEYWORDS);
        is_question.then(|| (!name.has_keyword(ID_KEYWORDS), name.get_words().len()))
    };
    let ranked = view
        .get_table()
        .get_columns()
        .iter()
        .filter_map(|column| Some((get_rank(column)?, column)));
    ranked.min_by_key(|(rank, column)| (*rank, column.get_name())).map(|(_, column)| column)
}

pub fn read_named_question_keys(view: &TableView) -> Option<Keys> {
    find_named_question_column(view).map(|column| view.get_name_keys(column))
}

/// Returns every combination of `size` of the leading combinable columns, as indices into `key_columns`.
pub fn generate_combinations(key_columns: &[KeyColumn], size: usize) -> Vec<Vec<usize>> {
    if size == 1 {
        return (0..key_columns.len()).map(|index| vec![index]).collect();
    }
    let combinable_count = key_columns
        .iter()
        .take(MAX_COMBINABLE_COLUMN_COUNT)
        .take_while(|key_column| key_column.is_combinable())
        .count();
    let masks = (0_u32..1 << combinable_count).filter(|mask| mask.count_ones() as usize == size);
    masks
        .map(|mask| (0..combinable_count).filter(|index| mask >> index & 1 == 1).collect())
        .collect()
}

/// Samples about `requested_count` rows, or more: all rows of the ids selected by a hash of their values.
/// Returns `None` if there are fewer than `3 * requested_count` rows.
pub fn sample_rows_by_key(keys: &Keys, requested_count: usize) -> Option<Vec<u32>> {
    let row_count = keys.get_ids().len();
    if row_count < requested_count * 3 {
        return None;
    }
    let hashes: Vec<u64> =
        keys.get_identities().iter().map(|&identity| mix_hash(1, identity)).collect();
    let min_hash = hashes.iter().copied().min()?;
    let limit = (u64::MAX / (row_count / requested_count) as u64).max(min_hash);
    let is_sampled: Vec<bool> = hashes.iter().map(|&hash| hash <= limit).collect();
    Some(find_matching_codes(keys.get_ids(), &is_sampled))
}
