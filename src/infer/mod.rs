//! Infers the unset keys of a `Spec` from the names and contents of a table's columns.
//!
//! Each file of `layouts/` yields complete candidates, and `interpretation` accepts one or prompts. No
//! inference depends on the order of the rows.

mod candidate;
mod clusters;
mod description;
mod display_names;
mod fit;
mod forecast_columns;
mod forecast_sets;
mod forecaster;
mod grouping;
mod interpretation;
mod keys;
mod labels;
mod layouts;
mod mirrored_rows;
mod names;
mod odds;
mod outcome_counts;
mod outcomes;
mod profile;
mod prompt;
mod question_search;
mod question_type;
mod row_counts;
mod scale;
mod scores;
mod sides;
mod thresholds;
mod time;

pub use description::{describe_interpretation, describe_scored_side};
pub use display_names::{infer_question_noun, resolve_label};
pub use fit::is_settled;
pub use forecast_columns::{has_draw_probability, may_hold_prices};
pub use grouping::{GroupingInputs, infer_grouping, infer_question_by_name};
pub use interpretation::infer_interpretation;
pub use keys::{read_named_question_keys, sample_rows_by_key};
pub use labels::{find_label_in_forecast_name, suggest_outcome_conditions};
pub use layouts::lists::read_probability_lists;
pub use odds::is_incomplete_book;
pub use outcome_counts::OutcomeCounts;
pub use profile::could_have_role;
pub use question_type::{QuestionType, find_question_type_column};
pub use row_counts::{compute_share_where, count_rows_where, has_row_where};
pub use scale::infer_scale;
pub use scores::is_final_score_name;
pub use sides::find_category;
pub use time::{infer_times, list_opening_times};

/// One number per row, NaN where it is missing.
type Numbers = forecheck_numerics::column::DictionaryColumn<f64>;
