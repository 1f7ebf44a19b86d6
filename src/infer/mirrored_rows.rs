//! Recognizes files that list each contest twice, once from each contestant's view.

use forecheck_schema::{Spec, spec::NONE};
use forecheck_table::formula::{ValueKind, quote_name};

use super::{
    GroupingInputs,
    keys::KeyColumn,
    question_search::{QuestionKey, QuestionSearch},
    sides::find_side_families,
};

/// Returns the key of the contests, and its formulas: the time, and the two contestants in either order.
pub fn find_mirrored_key(
    inputs: &GroupingInputs,
    search: &QuestionSearch,
    key_columns: &[KeyColumn],
    spec: &Spec,
) -> Option<(QuestionKey, Vec<String>)> {
    let time = spec.time.as_ref().filter(|text| *text != NONE && !inputs.has_all_categories)?;
    let names = key_columns.iter().filter(|key_column| key_column.kind == ValueKind::Text);
    let headers: Vec<&str> = names.map(|key_column| key_column.column.get_name()).collect();
    find_side_families(&headers).iter().filter(|family| family.members.len() == 2).take(3).find_map(
        |family| {
            let [first, second] = [0, 1].map(|side| quote_name(headers[family.members[side].0]));
            let texts = vec![time.clone(), format!("pair({first}, {second})")];
            let key = search
                .evaluate_keys(Vec::new(), inputs.view.evaluate_keys("question", &texts).ok()??);
            key.get_side_index().map(|_| (key, texts))
        },
    )
}
