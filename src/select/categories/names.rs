//! Names the categories, and determines whether the questions share them and whether they have an order.

use forecheck_numerics::{
    column::{DictionaryColumn, Keys},
    shared_sort::SharedSort,
};
use forecheck_schema::{
    Error, ErrorKind, Result,
    format::{format_list, quote_and_truncate},
    note::MAX_EXAMPLE_COUNT,
};
use forecheck_table::formula::make_natural_sort_key;
use hashbrown::HashMap;

use super::ForecastSets;
use crate::select::Forecasts;

/// Categories are shared if at least this fraction of the sets have exactly the same ones.
const MIN_SHARED_FRACTION: f64 = 0.9;

/// The spellings of a match's three results, in their natural order, after `normalize_name`.
const RESULT_SPELLINGS: [[&[&str]; 3]; 5] = [
    [&["home", "homewin", "homewins"], DRAW_SPELLINGS, &["away", "awaywin", "awaywins"]],
    [&["h"], DRAW_SPELLINGS, &["a"]],
    [&["1", "team1"], DRAW_SPELLINGS, &["2", "team2"]],
    [&["win", "won"], DRAW_SPELLINGS, &["loss", "lose", "lost"]],
    [&["w"], DRAW_SPELLINGS, &["l"]],
];
const DRAW_SPELLINGS: &[&str] = &["draw", "drawn", "tie", "tied", "d", "t", "x"];

/// The fields of `Categories` with the same names.
pub struct CategoryNames {
    pub indices: DictionaryColumn<u32>,
    pub names: Vec<String>,
    pub is_shared: bool,
    pub is_ordered: bool,
}

#[inline(never)]
pub fn resolve_names(forecasts: &Forecasts, sets: &[ForecastSets]) -> Result<CategoryNames> {
    let declared_order = &forecasts.spec.category_order;
    let Some(side) = &forecasts.side else {
        if !declared_order.is_empty() {
            let message = "To put the categories in order, choose the column that names them.";
            return Err(Error::for_key(ErrorKind::MissingSetting, "side", message));
        }
        let indices = DictionaryColumn::from_constant(0, forecasts.outcome.len());
        let names = vec![String::new()];
        return Ok(CategoryNames { indices, names, is_shared: false, is_ordered: false });
    };
    let iter_sets = || sets.iter().flat_map(ForecastSets::iter_sets);
    let mut is_used = vec![false; side.get_id_count()];
    iter_sets().flatten().for_each(|&row| is_used[side.get_ids()[row as usize] as usize] = true);
    let side_names = forecasts.list_side_names()?.into_iter().enumerate();
    let mut categories: Vec<(usize, String)> = side_names.filter(|&(id, _)| is_used[id]).collect();
    categories.sort_shared_by_key(|(_, name)| (make_natural_sort_key(name).0, name.clone()));

    let names: Vec<&str> = categories.iter().map(|(_, name)| name.as_str()).collect();
    let positions = match declared_order[..] {
        [] => recognize_order(&names),
        _ => Some(find_declared_positions(&names, declared_order)?),
    };
    if let Some(positions) = &positions {
        let mut positioned: Vec<_> = positions.iter().zip(categories).collect();
        positioned.sort_shared();
        categories = positioned.into_iter().map(|(_, category)| category).collect();
    }
    let mut index_by_id = vec![0; side.get_id_count()];
    categories.iter().zip(0..).for_each(|((id, _), index)| index_by_id[*id] = index);
    Ok(CategoryNames {
        indices: DictionaryColumn::new(index_by_id, side.get_ids().clone()),
        is_shared: are_shared(forecasts, side, sets, categories.len()),
        is_ordered: positions.is_some(),
        names: categories.into_iter().map(|(_, name)| name).collect(),
    })
}

/// Whether several questions, and nearly all of them, have the same three or more categories.
fn are_shared(
    forecasts: &Forecasts,
    side: &Keys,
    sets: &[ForecastSets],
    category_count: usize,
) -> bool {
    let iter_sets = || sets.iter().flat_map(ForecastSets::iter_sets);
    let get_identity = |&row: &u32| side.get_identities()[side.get_ids()[row as usize] as usize];
    let mut set_counts = HashMap::<(u64, usize), usize>::new();
    for set in iter_sets() {
        let hash = set.iter().map(get_identity).fold(0, u64::wrapping_add);
        *set_counts.entry((hash, set.len())).or_default() += 1;
    }
    let min_set_count = MIN_SHARED_FRACTION * set_counts.values().sum::<usize>() as f64;
    let has_common_set = set_counts.iter().any(|(&(_, size), &set_count)| {
        set_count as f64 >= min_set_count && size >= 3 && category_count < 2 * size
    });
    let question_ids = forecasts.questions.as_ref().map(Keys::get_ids);
    let mut questions = iter_sets().map(|set| question_ids.map(|ids| ids[set[0] as usize]));
    let first_question = questions.next();
    has_common_set && questions.any(|question| Some(question) != first_question)
}

fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "")
}

/// Returns the position of each of `names`, if they are the three results of a match.
fn recognize_order(names: &[&str]) -> Option<Vec<usize>> {
    let names =
        <[&str; 3]>::try_from(names).ok()?.map(|name| normalize_name(name).replace('-', ""));
    RESULT_SPELLINGS.iter().find_map(|results| {
        let find_position =
            |name: &String| results.iter().position(|spellings| spellings.contains(&name.as_str()));
        let positions: Vec<usize> = names.iter().map(find_position).collect::<Option<_>>()?;
        (0..3).all(|position| positions.contains(&position)).then_some(positions)
    })
}

/// Returns the position of each of `names` in `declared_order`, ignoring case if there is no exact match.
fn find_declared_positions(names: &[&str], declared_order: &[String]) -> Result<Vec<usize>> {
    let normalized_order: Vec<String> =
        declared_order.iter().map(|name| normalize_name(name)).collect();
    let find_position = |name: &&str| {
        let normalized_name = normalize_name(name);
        let position = declared_order.iter().position(|declared| declared == name);
        let position = position
            .or_else(|| normalized_order.iter().position(|declared| *declared == normalized_name));
        position.ok_or_else(|| {
            let mut examples: Vec<String> =
                names.iter().take(MAX_EXAMPLE_COUNT).map(|name| quote_and_truncate(name)).collect();
            examples.extend((names.len() > MAX_EXAMPLE_COUNT).then(|| "others".to_owned()));
            let message = format!(
                "The order of the categories leaves out {}. Name each of {}, one at a time, in their natural order.",
                quote_and_truncate(name),
                format_list(&examples, "and")
            );
            Error::for_key(ErrorKind::InvalidSetting, "category_order", message)
        })
    };
    names.iter().map(find_position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn match_results_are_recognized_in_common_spellings() {
        for names in [
            ["away", "draw", "home"],
            ["A", "D", "H"],
            ["2", "X", "1"],
            ["Loss", "Tie", "Win"],
            ["away_win", "draw", "Home win"],
        ] {
            assert_eq!(recognize_order(&names), Some(vec![2, 1, 0]), "{names:?}");
        }
    }

    #[test]
    fn other_names_have_no_order() {
        for names in
            [&["a", "b", "c"][..], &["0", "1", "2"], &["h", "d", "x"], &["a", "d", "h", "z"]]
        {
            assert_eq!(recognize_order(names), None, "{names:?}");
        }
    }
}
